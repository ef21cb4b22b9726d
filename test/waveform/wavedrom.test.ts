import fc from "fast-check";
import { expect, test } from "vitest";
import { bind, meaning, SEEDED } from "./meaning.js";

/** The lane under test is on line 3, and its wave starts in column 17. */
const withLanes = (lanes: string) => `{ signal: [ // wave: 'no'\n{name:'d',wave:'0'},\n${lanes}\n] }`;
const diagram = (lanes: string) => meaning("s.json5", withLanes(lanes)).replace(/^d=\S+ /, "");

test.each([
  ["{name:'q',wave:'01.|xz'}", "q=0,1,1,1,x,z"],
  ["{name:'q',wave:'.lhLH'}", "q=x,0,1,0,1"],
  ["{name:'q',wave:'=2.9',data:['0xA6',7,true]}", "q=166,7,7,1"],
  ["{name:'q',wave:'34',data:' 10  -1 '}", "q=10,255"],
  ["{name:'q',wave:'01',period:2}", "q=0,0,1,1"],
  ["{name:'q',wave:'01.0',phase:2}", "q=1,0"],
  ["{name:'q',wave:'01',phase:-1}", "q=x,0,1"],
  ["{name:'q',wave:'01',node:'.a'},{name:'clk',wave:'P.|p'}", "q=0,1,1,1"],
  ["{name:'q',wave:'0.11..'},{name:'clk',wave:'n..',period:2}", "q=0,1,1"],
  ["{name:'',wave:''},{name:'q',wave:'1'}", "q=1"],
  ["{},['Out',{name:'gap'},['Inner',{\"name\":'q',\"wave\":'1'}]],{node:'.a'}", "q=1"],
])("%s means %s", (lanes, expected) => {
  expect(diagram(lanes)).toBe(expected);
});

test.each([
  ["{name:'q',wave:'01',phase:0.5}", /^3:16 The phase of q/],
  ["{name:'q',wave:'01',period:1.5}", /^3:16 The period of q/],
  ["{name:'q',wave:'01',period:1e9}", /^3:16 .*10,000,000/],
  ["{name:'q',wave:'01',peroid:2}", /^3:16 q has "peroid"/],
  ["{name:'q',wave:'01u'}", /^3:19 "u" in the wave of q/],
  ["{name:'q',wave:'0<10>'}", /^3:18 "<"/],
  ["{name:'q',wave:'==',data:['1']}", /^3:18 .*no value/],
  ["{name:'q',wave:'=',data:'1 2'}", /^3:16 .*shows only 1/],
  ["{name:'q',wave:'=',data:[9007199254740993]}", /^3:16 .*exact number/],
  ["{name:'q',wave:'=',data:['head']}", /^3:17 "head" is not a value/],
  ["{name:'q',wave:'=',data:[256]}", /^3:17 .*too wide/],
  ["{name:'q',wave:'p.'}", /^3:16 q is drawn as a clock/],
  ["{name:'q',wave:'xx'}", /compares nothing/],
  ["{name:'q',wave:'1'},{name:'q',wave:'1'}", /^3:36 q is repeated/],
  ["{name:'q',wave:'1',wave:'0'}", /"wave" is repeated/],
  ["{name:'q',wav:'1'}", /"q" has "wav" but no wave/],
  ["{name:'q',wave:1}", /must be a string/],
  ["{wave:'1'}", /^3:7 .*no name/],
  ["{name:'q',wave:'01'},{name:'clk',wave:'p',period:2}", /^3:18 .*between steps/],
  ["{name:'clk',wave:'p.l'}", /^3:21 The clock clk/],
  ["{name:'clk',wave:'0101'}", /^3:19 clk is the clock/],
  ["{name:'q' wave:'1'}", /^3:11 This is not valid JSON5/],
  [`${"[".repeat(10_000)}${"]".repeat(10_000)}`, /nest at most/],
])("lane %# is refused", (lanes, problem) => {
  expect(diagram(lanes)).toMatch(problem);
});

test("only a signal diagram is a scenario", () => {
  expect(meaning("s.json", '{"reg":[]}')).toMatch(/"signal" list/);
  expect(meaning("s.json", '{"signal":[]}')).toMatch(/compares nothing/);
});

test.each(["'R-2: it holds'", "['tspan',{fill:'red'},'R-2: ',['tspan','it holds']]"])(
  "%s names the requirement",
  (title) => {
    const text = withLanes("{name:'q',wave:'1'}").replace("{", `{head:{text:${title}},`);
    expect(bind("s.json5", text)).toMatchObject({ value: { requirement: { id: "R-2", text: "it holds" } } });
  },
);

test("a diagram means the same as the table of its values", () => {
  const cell = fc.option(fc.nat(255).map(String), { nil: "" });
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (rest) => {
      const rows = [["1", "2"], ...rest];
      const signal = ["d", "q"].map((name, column) => ({
        name,
        wave: rows.map((row) => (row[column] ? "=" : ".")).join(""),
        data: rows.map((row) => row[column]).filter(Boolean),
      }));
      const table = ["cycle,d,q", ...rows.map((row, step) => [step, ...row].join())].join("\n");
      expect(meaning("s.json", JSON.stringify({ signal }))).toBe(meaning("s.csv", table));
    }),
    SEEDED,
  );
});

test("any JSON in a lane gives a scenario or a problem", () => {
  const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("q", "=.1", "p.", 1, 2));
  const lane = fc.record(
    { name: field, wave: field, data: field, period: field, phase: field },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(lane, (fields) => {
      expect(bind("s.json5", withLanes(JSON.stringify(fields)))).toHaveProperty("ok");
    }),
    SEEDED,
  );
});
