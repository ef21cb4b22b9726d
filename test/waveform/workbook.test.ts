import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import fc from "fast-check";
import { expect, test } from "vitest";
import { namingCell, readScenarioFile } from "../../src/waveform/index.js";
import { formatted, type SheetCell, sheet, workbook } from "../support/workbook.js";
import { SEEDED } from "./meaning.js";

/** Each column's cells as `step:text`, or the message. */
async function read(bytes: Uint8Array, file = "s.xlsx"): Promise<string> {
  const result = await readScenarioFile(file, bytes, "row");
  if (!result.ok) return namingCell(file, result.problem).message;
  return result.value.tracks
    .map(({ name, cells }) => `${name}=${cells.map(({ step, text }) => `${step}:${text}`).join()}`)
    .join(" ");
}

const HEADER = ["cycle", "d", "q"];
const ROWS = [HEADER, [0, 1, 2], [1, "", 3]];
const CLEAN = "d=0:1 q=0:2,1:3";
const holding = (cell: SheetCell) => [
  ["cycle", "q"],
  [0, cell],
];
const RICH = '<is><r><t>0x</t></r><r><rPr><b/></rPr><t>A6</t></r><rPh sb="0"><t>aid</t></rPh></is>';

test.each(["libreoffice", "openpyxl"])("a file that %s wrote is read", async (writer) => {
  expect(await read(readFileSync(`${import.meta.dirname}/workbooks/${writer}.xlsx`))).toBe(
    "start=0:FALSE,1:TRUE level=0:0.3,1:0.001,2:1E+20 name=0:Müller,2:a,b n=0:7,1:12 day=0:2024-02-29 clock=0:06:30:00",
  );
});

test.each<[SheetCell, string]>([
  [0.1 + 0.2, "0.3"],
  [{ xml: "<v>1E-3</v>" }, "0.001"],
  [2.9999999999999996, "3"],
  [999_999_999_999_999, "999999999999999"],
  [1_234_567_890_123_456, "1.23456789012346E+15"],
  [true, "TRUE"],
  [{ type: "inlineStr", xml: RICH }, "0xA6"],
  ["\u00a0a_x000D_\n_x005F_x0041_ ", "a\n_x0041_"],
  [{ xml: "<f>1+2</f><v>3</v>" }, "3"],
  [{ type: "str", xml: '<f>"x"</f><v>x</v>' }, "x"],
  [formatted(101, "0000"), "0101"],
  [formatted(1234.56, "#,##0_);[Red](#,##0)"), "1234.56"],
  [formatted(150, "0.00E+00"), "150"],
  [formatted(20, '0" ms"'), "20 ms"],
  [formatted(2, "General\\s"), "2s"],
  [formatted(45_351, 14), "2024-02-29"],
  [formatted(45_351.25, "[$-407]dd.mm.yyyy"), "2024-02-29-06:00:00"],
  [formatted(0.25, "[h]:mm"), "06:00:00"],
  [{ type: "d", format: 14, xml: "<v>2024-02-29T00:00:00</v>" }, "2024-02-29"],
])("the cell %j is %j", async (cell, text) => {
  expect(await read(sheet(holding(cell)))).toBe(`q=0:${text}`);
});

test.each<[SheetCell, RegExp]>([
  [formatted(0.5, 9), /shows 50% and holds 0.5/],
  [formatted(0.5, "0.0%"), /shows 50%/],
  [formatted(5000, "#,##0,"), /drops thousands/],
  [formatted(1e12, 14), /formatted as a date/],
  [{ xml: "<f>1+2</f><v/>" }, /no saved result/],
  [{ type: "str", xml: "<f>A1</f>" }, /no saved result/],
  [{ type: "e", xml: "<v>#REF!</v>" }, /the error #REF!/],
])("the cell %j is refused as a value, a step or a name, but not as a comment", async (cell, cause) => {
  const refusal = (name: string) => new RegExp(`^Cell ${name}: .*${cause.source}`);
  expect(await read(sheet(holding(cell)))).toMatch(refusal("B2"));
  expect(await read(sheet([...ROWS, [cell, 1, 1]]))).toMatch(refusal("A4"));
  expect(
    await read(
      sheet([
        [...HEADER, cell],
        [0, 1, 2, 3],
      ]),
    ),
  ).toMatch(refusal("D1"));
  expect(await read(sheet([[cell], [...HEADER, "#"], [0, 1, 2, cell], [1, "", 3]]))).toBe(CLEAN);
});

test("a workbook's settings say how to take its dates and its formulas", async () => {
  const under = (settings: string, cell: SheetCell) =>
    read(workbook([{ rows: holding(cell) }], { settings }));
  expect(await under('<workbookPr date1904="1"/>', formatted(43_889, 14))).toBe("q=0:2024-02-29");
  for (const stale of ['fullCalcOnLoad="1"', 'calcMode="manual" calcOnSave="0"'])
    expect(await under(`<calcPr ${stale}/>`, { xml: "<f>1+2</f><v>0</v>" })).toMatch(
      /^Cell B2: .*no saved result/,
    );
});

test("a value may be merged downwards, but not across signals or over another", async () => {
  expect(await read(sheet([["Title"], ...ROWS], ["A1:C1", "B3:B4"]))).toBe(CLEAN);
  expect(await read(sheet([HEADER, [0, 1]], ["B2:C2"]))).toMatch(/^Cell B2: .*merged up to C2/);
  expect(await read(sheet(ROWS, ["C2:C3"]))).toMatch(/^Cell C3: .*hidden under the merged cell C2/);
});

test("no sheet with a table is passed over, unless its name says so", async () => {
  const beside = (other: Parameters<typeof workbook>[0][number]) => read(workbook([other, { rows: ROWS }]));
  expect(await beside({ rows: [["Written for the lab"], ["in May"]] })).toBe(CLEAN);
  expect(await beside({ rows: ROWS, name: "# old" })).toBe(CLEAN);
  expect(await beside({ rows: ROWS, hidden: true })).toMatch(
    /^Several sheets .*"Sheet1" \(hidden\), "Sheet2"/,
  );
  expect(
    await beside({
      rows: [
        ["step", "q"],
        [0, 1],
      ],
    }),
  ).toMatch(/^Several sheets/);
  expect(await read(sheet([]))).toMatch(/^Every sheet is empty/);
});

test("what is no readable workbook is refused by cause", async () => {
  expect(await read(sheet(ROWS), "s.ods")).toMatch(/^A .ods file cannot be read/);
  expect(await read(sheet(ROWS), "s.csv")).toMatch(/^This is a workbook/);
  expect(await read(Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0))).toMatch(/encrypted, or is an .xls/);
  expect(await read(strToU8("cycle,q\n0,1"))).toMatch(/^This is not a workbook/);
  expect(await read(zipSync({ mimetype: strToU8("ods") }))).toMatch(/OpenDocument/);
  const cutOff = strToU8('<worksheet><sheetData><row><c t="s"><v>0</v></c></row>');
  expect(await read(workbook([{ rows: ROWS }], { parts: { "xl/0.xml": cutOff } }))).toMatch(/damaged/);
});

test("a workbook that unpacks past the limit is refused, whatever size it states", async () => {
  const SIZE = 65 * 1024 * 1024;
  const packed = deflateRawSync(new Uint8Array(SIZE), { level: 1 });
  const bytes = Buffer.from(workbook([{ rows: ROWS }], { parts: { "xl/0.xml": packed } }));
  // The part was stored as it is. Its header now says that it is deflated, and states a size.
  const name = bytes.indexOf("xl/0.xml");
  bytes.writeUInt16LE(8, name - 22);
  for (const stated of [SIZE, 100]) {
    bytes.writeUInt32LE(stated, name - 8);
    expect(await read(bytes)).toMatch(/at most 64 MiB/);
  }
});

test("a workbook that is cut short is whole or refused", async () => {
  const bytes = sheet(ROWS);
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length), async (length) => {
      expect(await read(bytes.subarray(0, length))).toMatch(new RegExp(`^${CLEAN}$|damaged|not a workbook`));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});
