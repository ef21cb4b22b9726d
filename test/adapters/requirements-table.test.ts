import fc from "fast-check";
import { expect, test } from "vitest";
import { readRequirements } from "../../src/adapters/requirements/table.js";
import { cellName } from "../../src/waveform/index.js";
import { save, savings } from "../support/saving.js";
import { formatted, sheet, workbook } from "../support/workbook.js";
import { SEEDED } from "../waveform/meaning.js";

async function read(content: string | Uint8Array, file = typeof content === "string" ? "r.csv" : "r.xlsx") {
  const result = await readRequirements(file, Buffer.from(content));
  return result.ok
    ? result.value.map(({ id, text }) => `${id}=${text}`).join("|")
    : `${cellName(result.problem)} ${result.problem.message}`;
}

const CLEAN = "R-1=runs|R-2=stops";

test.each([
  "ID,Text\nR-1,runs\nR-2,stops",
  "Req. ID,Requirement\nR-1,runs\nR-2,stops",
  "Requirement,Description\nR-1,runs\nR-2,stops",
  "No.,Requirement,Text\n1,R-1,runs\n2,R-2,stops",
  "#,ID,Text\n1,R-1,runs\n2,R-2,stops",
  "Description,Owner,Key\nruns,Ann,R-1\nstops,Bob,R-2",
  "Summary,Issue id,Issue key\nruns,10001,R-1\nstops,10002,R-2",
  "Parent ID,requirement_id,Title,Test ID\nP-1,R-1,runs,T-1\nP-1,R-2,stops,T-1",
  "Punkt;Beschreibung\nR-1;runs\nR-2;stops",
  "Requirements\nSRS-7: Motor\nReference,SRS-7\n\nID,Text\nR-1,runs\n# R-9,withdrawn\nID,Text\nR-2,stops",
  "Section,ID,Text\nMotor,,\n,R-1,runs\nSafety,,\n,R-2,stops",
  "R-1,runs\nR-2,stops",
  "Motor starter, second draft\nR-1,runs\nR-2,stops",
  "Requirement\nR-1: runs\nR-2: stops",
  "R-1: runs\nR-2: stops",
])("the columns of %j are found", async (text) => {
  expect(await read(text)).toBe(CLEAN);
});

test.each([
  ["ID,Text\nR-1,runs, then stops\nR-2", "R-1=runs, then stops|R-2="],
  ['ID,Text\nR-1,"runs\nand, later, stops"', "R-1=runs and, later, stops"],
  ["No,Requirement\n1.1,It runs\n1.10,It stops", "1.1=It runs|1.10=It stops"],
  ["ID,Text\nSAFETY,a\nSYS 4,b\n#12,c", "SAFETY=a|SYS 4=b|#12=c"],
  ["ID\nR-1\nR-2", "R-1=|R-2="],
  ["R-1;a, b, c\nR-2;d, e", "R-1=a, b, c|R-2=d, e"],
])("%j is %j", async (text, entries) => {
  expect(await read(text)).toBe(entries);
});

test.each([
  ["ID,Text\nR-1,a\nr-1,b", /^A3 "r-1" is repeated: A2/],
  ["Text,ID\na,R-1\nb,", /^B3 "b" has no id/],
  ["ID,Text\nR-1,a\n,# of retries is 3", /^A3 .*has no id/],
  ["ID,Text\nR-1,a\nThe motor stops,", /^A3 .*is not an id/],
  ["ID,Text\nR-1,a\n#REF!,b", /^A3 .*the error #REF!/],
  ["ID,Text\nR-1,a\n########,it stops", /^A3 .*the error ####/],
  ["R-1,a\n####\n#ССЫЛКА!,it stops", /^A3 .*the error #ССЫЛКА!/],
  ["ID,Key,Text\n1,R-1,a", /^B1 Both "ID" and "Key"/],
  ["R-1,a\nID,Text\nR-2,b", /^A1 .*above the header/],
  ["SAFETY,a\nR-2,b", /^A1 .*a heading or a requirement/],
  ["SAFETY: a\nR-2: b", /^A1 .*a heading or a requirement/],
  ["R-2 The motor stops\nR-1: b", /^A1 .*a heading or a requirement/],
  ["R-1,R-2,R-3", /^B1 This cell or A1/],
  ["Section,ID,Text\nA,R-1,a\nR-2: stops", /^B3 .*has no id/],
  ["Section,ID,Text\nA,R-1,a\nR-2;stops;x", /^B3 .*has no id/],
  ["1,R-1,a\n2,R-2,b", /^B1 This cell or A1/],
  ['ID,Text\nR-1,"5 wide\nR-2,6"\nR-3,c', /^B2 .*takes in the rows/],
  ['ID,Text\nR-1,"a\nR-2,b', /^B2 .*never closed/],
  ['ID\n"R-1: a\nR-2: b"', /^A2 .*takes in the rows/],
])("%j is refused", async (text, problem) => {
  expect(await read(text)).toMatch(problem);
});

test("a sheet's ids are taken as it shows them, and its merged cells as they are meant", async () => {
  const HEADER = ["ID", "Text", "Owner"];
  const rows = [HEADER, ["The motor"], [formatted(1, '"R-"000'), "runs"], ["", "and rests"], [2, "stops"]];
  expect(await read(sheet(rows, ["A2:C2", "A3:A4"]))).toBe("R-001=runs and rests|2=stops");
  expect(await read(sheet([HEADER, ["R-1", "a"], ["", "it stops"]], ["B3:C3"]))).toMatch(/^A3 .*has no id/);
  expect(await read(sheet([HEADER, [formatted(1.1, "0.00"), "a"]]))).toBe("1.10=a");
  expect(await read(sheet([HEADER, ["R-1", "a"], ["R-2 It stops"]], ["A3:C3"]))).toMatch(
    /^A3 .*is not an id/,
  );
  expect(await read(sheet([HEADER, [formatted(45_292, "d-mmm"), "a"]]))).toMatch(/^A2 .*as the date/);
  expect(await read(sheet([HEADER, [{ xml: "<f>A1</f>" }, "a"]]))).toMatch(/^A2 .*no saved result/);
  expect(await read(sheet([HEADER, ["R-1: a\nR-2: b"]]))).toMatch(/^A2 .*several requirements/);
  expect(await read(workbook([{ rows }, { rows: [["R-9: more"]] }]))).toMatch(/Several sheets/);
});

test("every way of saving a requirements table gives the same rows", async () => {
  const texts = fc.array(fc.constantFrom("runs", "größe; 5, 6", 'a "b" c', "停止", "key", "a,b"), {
    minLength: 1,
  });
  const headers = fc.constantFrom([["ID", "Text"]], [["Requirement", "Description"]], []);
  await fc.assert(
    fc.asyncProperty(savings, headers, texts, async (how, header, given) => {
      const rows = given.map((text, index) => [`R-${index + 1}`, text]);
      const [file, bytes] = save(how, ["Motor starter, draft"], [...header, ...rows]);
      expect((await read(bytes, file)).toUpperCase()).toBe(
        rows.map((row) => row.join("=").toUpperCase()).join("|"),
      );
    }),
    SEEDED,
  );
});
