import fc from "fast-check";
import { expect, test } from "vitest";
import { bindScenario, idsOf, readScenario, readScenarioFile } from "../../src/waveform/index.js";
import { save, savings } from "../support/saving.js";
import { meaning, PORTS, SEEDED } from "./meaning.js";

test("every way of saving a scenario gives the same steps, values and requirements", async () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(255)), { minLength: 3, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(savings, steps, async (how, values) => {
      const table = [
        ["time (s)", "d", "q", "# Größe"],
        ...values.map(([d, q], step) => [step * 0.625, d, q, 'a "b", c; ü']),
      ];
      const read = await readScenarioFile(
        ...save(how, ["R-1, R-2: zählt, immer", "R-3: hält"], table),
        625e6,
      );
      const bound = read.ok ? bindScenario(read.value, PORTS, "clk") : read;
      if (!bound.ok) throw new Error(bound.problem.message);
      const { inputs, outputs, requirement } = bound.value;
      expect(
        [...inputs, ...outputs].map(({ changes }) => changes.map(({ step, level }) => [step, level])),
      ).toEqual([0, 1].map((column) => values.map((row, step) => [step, BigInt(row[column]!)])));
      expect(idsOf(requirement).join().toUpperCase().match(/R-\d/g)).toEqual(["R-1", "R-2", "R-3"]);
      expect(idsOf(requirement)).toHaveLength(3);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test.each([
  ["REQ-1: text", "REQ-1"],
  ['"REQ-1: text, more",,', "REQ-1"],
  ["REQ-1:,text,", "REQ-1"],
  ["#\u00a0REQ-1\u00a0: text", "REQ-1"],
  ["# REQ-1; REQ-2 and REQ-3: text", "REQ-1 REQ-2 REQ-3"],
  ["# REQ-1", "REQ-1"],
  ["# Covers: REQ-1, REQ-2", "REQ-1 REQ-2"],
  ["# SYS 4: text", "SYS 4"],
  ["# Overload: text", "Overload"],
  ["Reviewer: Ann\n# REQ-1: text\n# SAFETY: more\n# Step 2: go", "REQ-1 SAFETY"],
  ["# REQ-1 is not tested here", ""],
  ["# TODO: REQ-1", ""],
  ["# Not covered: REQ-1", ""],
  ["Sheet1\n12:30", ""],
])("the title %j names %j", (title, ids) => {
  const read = readScenario("s.csv", Buffer.from(`${title}\ncycle,q\n0,1\n# REQ-9: below`));
  expect(read.ok && idsOf(read.value.requirement).join(" ")).toBe(ids);
});

test("a diagram names several requirements too", () => {
  const diagram = { head: { text: "R-1, R-2: a\nR-3: b" }, signal: [{ name: "q", wave: "1" }] };
  const read = readScenario("s.json", Buffer.from(JSON.stringify(diagram)));
  expect(read.ok && idsOf(read.value.requirement)).toEqual(["R-1", "R-2", "R-3"]);
});

test.each([
  ["sep=|\ncycle|d|q\n0E+00|1|1,66E+02", /^d=1 q=166$/],
  ["time\u00a0[ms];d\u00a0[7:0];q\n0;1;1\n1\u00a0s;\u200b2;2", /^d=1,2 q=1,2$/],
  ["time (s);d;q\n0;1;1\n1,250;1;1", /^3:1 The comma .* could mark thousands/],
  ["time (s);d;q\n0;1;1\n0,5;1;1\n0.7;1;1\n1,250;1;1", /^5:1 The comma/],
  ["time (s);d;q\n0;1;1\n0,5;1;1\n1.250;1;1", /^4:1 The point .* could mark thousands/],
  ["time (s);d;q\n0;1;1\nT#0,5s;1;1\n1.250;1;1", /^4:1 The point/],
  ["cycle;d;q\n0;1;1\n###;;2", /^3:1 .*not a cycle/],
  ["cycle;d;q\n0;1;1\n#ССЫЛКА!;1;2", /^3:1 .*not a cycle/],
  ['cycle,d,q\n0,1,1\n#NV memory is kept\n"####",section two\n#TODO!\n###\n1,1,2', /^d=1,1 q=1,2$/],
  ["100 ms,task interval\nScan,100 ms\nTime,12:30\ncycle,d,q\n0,1,1", /^d=1 q=1$/],
  ["cycle;d;q\n0;1;1\n#BEZUG!;1;2", /^3:1 .*not a cycle/],
  ['cycle,d,q\n0,1,1\n"#####",1,2', /^3:1 .*not a cycle/],
  ["cycle,d,q,#NAME?\n0,1,1,2", /^1:4 .*not a port/],
  ['#,cycle,d,q\n"a,0,1,1\nb,1,1,2\nc",2,1,3', /^2:1 .*takes in the rows/],
])("%j gives %s", (text, result) => {
  expect(meaning("s.csv", text, PORTS, "row")).toMatch(result);
});

test.each([
  ["# R-1: Größe\ncycle,d,q,# für\n0,1,2,läuft", /^d=1 q=2$/],
  ["cycle,d,q\n0,1\u00a0,2", /^2:2 This is not UTF-8/],
  ["cycle,d,q\u00a0\n0,1,2", /^1:3 This is not UTF-8/],
  ["time (µs),d,q\n0,1,2", /^1:1 This is not UTF-8/],
  ["time,d,q\n0,1,2\n5µs,1,2", /^3:1 This is not UTF-8/],
])("%j in Windows-1252 gives %s", (text, result) => {
  expect(meaning("s.csv", Buffer.from(text, "latin1"), PORTS, "row")).toMatch(result);
});
