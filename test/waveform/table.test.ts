import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_FILE_BYTES, type Port, stretchesOf } from "../../src/waveform/index.js";
import { bind, meaning, PORTS, SEEDED } from "./meaning.js";

const CLEAN = "# R-1: holds, then changes\ncycle,d,q\n0,1,\n1,,5\n3,2,-\n4,,6\n";
const table = (text: string | Uint8Array, ports = PORTS) => meaning("s.csv", text, ports);

test.each([
  ["no change", CLEAN],
  ["a byte-order mark and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  ["semicolons", CLEAN.replace(/,(?! )/g, ";")],
  ["tabs", CLEAN.replace(/,(?! )/g, "\t")],
  ["quotes", CLEAN.replace(/^#.*|[^,\n]+/g, '"$&"')],
  ["padding", CLEAN.replace(/,(?! )/g, " ,  ")],
  ["empty rows", CLEAN.replaceAll("\n", "\n\n,,\n")],
  ["trailing empty columns", CLEAN.replaceAll("\n", ",,\n")],
  ["a leading empty column", CLEAN.replace(/^(?=[\w])/gm, ",")],
  ["title rows", `Bench "B" results,,\nTime\n\n${CLEAN}`],
  ["another case", CLEAN.replace("cycle,d,q", "Cycle,D,Q")],
  ["bit ranges", CLEAN.replace("d,q", "d[7:0],q[7:0]")],
  ["scan for cycle", CLEAN.replace("cycle", "scan")],
  ["a comment line with a quote", CLEAN.replace("3,2", '# now,"two\n3,2')],
  ["a comment column", CLEAN.replace("d,q", "d,q,# note").replace("1,,5", '1,,5,"#1, on\ntwo lines"')],
  [
    "quotes within a comment",
    CLEAN.replace("d,q", "d,q,#").replace("1,,5", '1,,5,"a ""b"", c"').replace("4,,6", '4,,6,"6" wide'),
  ],
  ["padding around quotes", CLEAN.replace("3,2,-", '3, "2" , "-" ')],
  ["rows that stop short", CLEAN.replace("0,1,", "0,1")],
  ["a leading # column", CLEAN.replace("cycle", "#,cycle").replace(/^(?=\d)/gm, "#7,")],
  ["an empty clock column", CLEAN.replace("d,q", "d,q,clk")],
])("a table means the same with %s", (_, text) => {
  expect(table(text)).toBe("d=1,1,1,2,2 q=x,5,5,x,6");
  expect(bind("s.csv", text)).toMatchObject({
    value: { requirement: { id: "R-1", text: "holds, then changes" } },
  });
});

test.each([
  ["cycle,d,qq\n0,1,1", /^1:3 "qq" is not a port/],
  ["cycle,d,q,Q\n0,1,1,1", /^1:4 q is repeated/],
  ["cycle,d,q[3:0]\n0,1,1", /^1:3 .*not the whole/],
  ["cycle,d,q[3]\n0,1,1", /^1:3 .*not the whole/],
  ["# R: text\nd,cycle,q\n1,0,1", /^2:2 "cycle" must be the first column/],
  ["cycle,d,q,Notes\n0,1,1,fine", /^1:4 .*column of comments is named "# Notes"/],
  ["cycle,d,q\n0,1,1 # fine", /^2:3 .*A comment needs a line of its own/],
  ['cycle,d,q,#\n0,1,1,"two\nlines"\n1,1,256', /^4:3 .*too wide/],
  ["cycle,d,q\n0,1,1\n\n0,1,1", /^4:1 Cycles must rise/],
  ["cycle,d,q\n0,1,1\n1.5,1,1", /^3:1 .*between two steps/],
  ["cycle,d,q\n0,1,1\n1.000,1,1", /^3:1 .*not a cycle/],
  ["cycle,d,q\n0,1,1\n#REF!,1,2", /^3:1 .*not a cycle/],
  ["cycle,d,q\n0,1,1\n,1,2", /^3:1 .*no cycle/],
  ["cycle,d,q\n0,1,1\n99999999999,,", /^3:1 .*10,000,000/],
  ["cycle,d,q\n0,1,1,1", /^2:4 .*no name/],
  ["cycle,d,q\n0,x,1", /^2:2 d is an input/],
  ["cycle,d,q\n0,z,1", /^2:2 d is an input/],
  ["cycle,q\n0,1", /^1:1 Nothing drives the input d/],
  ["cycle,d,q\n1,1,1", /^2:2 .*in cycle 0/],
  ["cycle,d,q\n0,1,x\n5,,-", /^1:1 .*compares nothing/],
  ["cycle,d,q\n", /^1:1 .*compares nothing/],
  ["cycle\n0\n5", /^1:1 Nothing drives the input d/],
  ["cycle,clk,d,q\n0,0,1,1", /^2:2 clk is the clock/],
  ["time (ns),d,q\n0,1,1", /^1:1 A time column/],
  ["# R: text\nstep,d,q\n0,1,1", /^2:1 No header row/],
  ["", /^1:1 No header row/],
  ["0,1,1\ncycle,d,q\n1,1,1", /^1:1 .*above the header/],
  ['cycle,d,q,#\n0,1,1,"\n1,1,2,"\n', /^2:4 .*takes in the rows/],
  ['cycle,d,q\n0,1,1\n1,"1,2\n', /^3:2 .*never closed/],
])("%j is refused", (text, problem) => {
  expect(table(text)).toMatch(problem);
});

test("files that are not scenarios are refused by cause", () => {
  expect(table(Buffer.from(CLEAN, "utf16le"))).toMatch(/not UTF-8/);
  expect(table(new Uint8Array(MAX_FILE_BYTES + 1))).toMatch(/at most 32 MiB/);
  expect(meaning("s.doc", CLEAN)).toMatch(/A scenario is a table/);
});

test("a name that fits two ports by case is refused", () => {
  const ports = ["Ab", "aB"].map((name): Port => ({ name, direction: "output", width: 1 }));
  expect(table("cycle,ab\n0,1", ports)).toMatch(/could be Ab or aB/);
  expect(table("cycle,aB\n0,1", ports)).toBe("aB=1");
});

test("a sparse table stays sparse", () => {
  const bound = bind("s.csv", "cycle,d,q\n0,1,1\n9999999,,2");
  expect(bound.ok && stretchesOf(bound.value)).toEqual([
    { step: 0, length: 9_999_999 },
    { step: 9_999_999, length: 1 },
  ]);
});

test.each(
  Object.entries({
    166: [
      "166",
      "+166",
      "166.0",
      "0xA6",
      "0XA6",
      "0b1010_0110",
      "0o246",
      "8'hA6",
      "'d166",
      "16'ha6",
      "-90",
      "-8'd90",
    ],
    1: ["TRUE", "true", "01"],
    0: ["FALSE", "-0", "000"],
    128: ["-128"],
    255: ["-1", "4'shF"],
    z: ["z", "Z", "8'hzz"],
  }),
)("every spelling of %s is read", (value, spellings) => {
  for (const text of spellings) expect(table(`cycle,d,q\n0,0,${text}`), text).toBe(`d=0 q=${value}`);
});

test.each([
  ["256", /too wide for q, which has 8 bits/],
  ["-129", /too wide/],
  ["4'hA6", /its own 4 bits/],
  ["1.23E+15", /rounded by a spreadsheet/],
  ["1.5", /whole number/],
  ["1.000", /whole number/],
  ["0101", /binary or decimal/],
  ["4'b1x01", /mixes digits/],
  ["A6", /not a value/],
  ["0b12", /not a value/],
  ["8'd_", /not a value/],
  ["#N/A", /not a value/],
  ["constructor", /not a value/],
  ["9".repeat(100_001), /at most 100,000/],
])("value %# is refused", (text, problem) => {
  expect(table(`cycle,d,q\n0,0,${text}`)).toMatch(new RegExp(`^2:3 .*${problem.source}`));
});

test("any value is exact in any radix, and one bit more is too wide", () => {
  const prefixes = fc.constantFrom<[string, number]>(["", 10], ["0x", 16], ["0b", 2], ["'o", 8]);
  fc.assert(
    fc.property(fc.bigInt({ min: 2n, max: 2n ** 300n }), prefixes, (value, [prefix, radix]) => {
      const read = (width: number) =>
        table(`cycle,q\n0,${prefix}${value.toString(radix)}`, [{ name: "q", direction: "output", width }]);
      expect(read(value.toString(2).length)).toBe(`q=${value}`);
      expect(read(value.toString(2).length - 1)).toMatch(/too wide/);
    }),
    SEEDED,
  );
});

test("a damaged table gives a scenario or a located problem", () => {
  const junk = fc.string({ unit: fc.constantFrom(..."\",;\t\n#-x09'é ".split("")), maxLength: 5 });
  fc.assert(
    fc.property(fc.nat(CLEAN.length), fc.nat(4), junk, (at, cut, inserted) => {
      const bound = bind("s.csv", CLEAN.slice(0, at) + inserted + CLEAN.slice(at + cut));
      expect(bound.ok || (bound.problem.line > 0 && bound.problem.column > 0)).toBe(true);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});
