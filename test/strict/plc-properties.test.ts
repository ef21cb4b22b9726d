import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { told } from "../adapters/project.js";
import { program } from "../support/plc.js";
import { REPOSITORY } from "../support/project.js";
import { rules, saved, Strict } from "./support.js";

const original = (file: string) => readFileSync(join(REPOSITORY, "test/acceptance/starter", file), "utf8");
const NEVER = "REQ-3: never star and delta together";
const STOPS = "REQ-4: after stop, line is off within one scan";
const RESTS = "REQ-5: delta only after star has been off for 100 ms";

function starter(old = "", replacement = "", scenario = original("spec/run_up.csv")) {
  const source = original("src/starter.st");
  expect(source).toContain(old);
  const files = { "main.st": source.replace(old, replacement), "s.csv": scenario };
  return new Strict(files, { properties: [NEVER, STOPS, RESTS] });
}

test("the starter keeps its interlocks, and the search says only what it did", async () => {
  const checked = await starter().check("plc.properties");
  expect([told(checked), checked.summary]).toEqual(["pass", "3 properties in 301 scans of 1 scenario"]);
  expect(checked.cases?.map(({ requirements, passed }) => [...requirements, passed])).toEqual([
    ["REQ-3", true],
    ["REQ-4", true],
    ["REQ-5", true],
  ]);
  const searched = await starter().check("plc.search", { search_runs: 200 });
  expect(told(searched)).toBe("pass");
  expect(searched.summary).toMatch(/^3 properties: no violation in 200 random runs \([\d,]+ scans\)$/);
});

test("a violation in a scenario is drawn, also where the scenario checks nothing", async () => {
  const project = starter("T#100ms", "T#80ms", "scan,start,line\n0,1,1\n200,,\n");
  const { verdict, findings } = await project.check("plc.properties", { properties: [RESTS] });
  expect(verdict).toBe("fail");
  expect(findings).toMatchObject([{ file: "s.csv", requirement: "REQ-5" }]);
  expect(`${findings[0]!.message}\n${findings[0]!.detail}`).toMatchInlineSnapshot(`
    ""REQ-5: delta only after star has been off for 100 ms" is violated in scan 154 (at 3s80ms) of this scenario: what must come first has held for only 4 scans of 5
    scan      0   150 153 154
    start     ‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾
    stop      ________________
    overload  ________________
    delta     ____________/‾‾‾
    star      ‾‾‾‾\\___________
                          ^"
  `);
});

test.each([
  [
    "a stop that is ignored in the dead time",
    "AND NOT stop AND",
    "AND NOT (stop AND (dead_time.Q OR NOT run_up.Q)) AND",
    STOPS,
  ],
  [
    "a start in the one scan in which delta closes",
    "AND NOT run_up.Q;",
    "AND NOT run_up.Q OR start AND dead_time.Q AND NOT delta;",
    NEVER,
  ],
])("the search finds %s, and saves a short scenario that shows it", async (_, old, replacement, property) => {
  const project = starter(old, replacement);
  const properties = [property];
  expect(told(await project.check("plc.scenarios"))).toBe("pass");
  expect(told(await project.check("plc.properties", { properties }))).toBe("pass");
  const found = await project.check("plc.search", { properties });
  expect([found.verdict, found.summary]).toEqual(["fail", "1 of 1 property violated"]);
  const scenarios = saved(found);
  expect(project.read(scenarios[0]!).trim().split("\n").length).toBeLessThanOrEqual(7);
  expect(rules(await project.check("plc.properties", { properties, scenarios }))).toEqual([
    "error property-violated",
  ]);

  const mended = starter("", "", project.read(scenarios[0]!));
  expect(told(await mended.check("plc.scenarios"))).toBe("pass");
  expect((await mended.check("plc.properties", { properties })).verdict).not.toBe("fail");
});

test.each([
  ["one value of a word", "VAR_INPUT n : DINT; END_VAR", "q := n = 123456;"],
  ["a narrow band of a REAL", "VAR_INPUT n : REAL; END_VAR", "q := n > 70.0 AND n < 70.5;"],
  [
    "the twentieth press",
    "VAR_INPUT n : BOOL; END_VAR VAR e : R_TRIG; k : INT; END_VAR",
    "e(CLK := n); IF e.Q THEN k := k + 1; END_IF; q := k = 20;",
  ],
  ["an hour's wait", "VAR_INPUT n : BOOL; END_VAR VAR t : TON; END_VAR", "t(IN := n, PT := T#1h); q := t.Q;"],
  ["a bit that a panel sets", "VAR_INPUT n : BOOL; END_VAR VAR m AT %MX0.0 : BOOL; END_VAR", "q := m AND n;"],
])("the search reaches %s", async (_, declarations, body) => {
  const source = program(`${declarations} VAR_OUTPUT q : BOOL; END_VAR`, body);
  const project = new Strict(
    { "main.st": source, "s.csv": "scan,n,q\n0,0,0\n" },
    { properties: ["never q"] },
  );
  const scenarios = saved(await project.check("plc.search"));
  expect(rules(await project.check("plc.properties", { scenarios }))).toEqual(["error property-violated"]);
});

const GUARDED = "VAR_INPUT guard : BOOL; END_VAR VAR_OUTPUT motor : BOOL; END_VAR";

test.each([
  [
    "a command that the program clears",
    "VAR jog : BOOL; END_VAR",
    "motor := jog; jog := FALSE;",
    "scan,jog :=,motor\n0,0,0\n",
  ],
  [
    "a time that nothing names",
    "VAR_INPUT late : TIME; END_VAR VAR t : TOF; END_VAR",
    "t(IN := NOT guard, PT := late); motor := t.Q AND t.ET > T#0s;",
    "scan,motor\n0,0\n",
  ],
  [
    "the end of a long preset",
    "VAR t : TON; END_VAR",
    "t(IN := TRUE, PT := T#8h); motor := t.Q;",
    "scan,motor\n0,0\n",
  ],
  ["the very first scan", "", "motor := guard;", "scan,motor\n0,0\n"],
])("a violation by %s is found, and its scenario outlasts the mending", async (_, more, body, scenario) => {
  const withBody = (text: string, table: string) =>
    new Strict(
      { "main.st": program(`${GUARDED} ${more}`, text), "s.csv": table },
      { properties: ["never motor and guard"] },
    );
  const project = withBody(body, scenario);
  const [file] = saved(await project.check("plc.search", { search_runs: 60 }));
  const mended = withBody(`${body} motor := motor AND NOT guard;`, project.read(file!));
  expect(told(await mended.check("plc.scenarios"))).toBe("pass");
});

test("what the search cannot wait for, or does not drive, is named", async () => {
  const body = "t(IN := TRUE, PT := T#30d); motor := (t.Q OR manual) AND guard;";
  const source = program(
    `${GUARDED} VAR t : TON; END_VAR VAR_EXTERNAL manual : BOOL; END_VAR`,
    body,
    "VAR_GLOBAL manual : BOOL; END_VAR ",
  );
  const project = new Strict({ "main.st": source, "s.csv": "scan,motor\n0,0\n" });
  const { findings } = await project.check("plc.search", { properties: ["never motor"], search_runs: 5 });
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^No random run waited for 30d or longer/),
    expect.stringMatching(/^The search leaves manual as it starts/),
  ]);
});

const IDLE = "scan,start,line\n0,0,0\n9,,\n";

test("a trigger that never fired is flagged, and verifies no requirement", async () => {
  const outcome = await starter("", "", IDLE).check("plc.properties");
  expect(outcome.verdict).toBe("warn");
  expect(outcome.findings.map(({ message }) => /never fired, as (".*")/.exec(message)?.[1])).toEqual([
    '"star"',
    '"stop"',
    '"delta"',
  ]);
  expect(outcome.cases).toEqual([]);
  const traced = await starter("", "", `# REQ-3: idle\n${IDLE}`).check("plc.properties", { traced: true });
  expect(traced.findings.map(({ severity, requirement }) => `${severity} ${requirement}`)).toEqual([
    "error REQ-4",
    "error REQ-5",
    "warning REQ-3",
  ]);
});

test("so is one that the search cannot fire", async () => {
  const outcome = await starter().check("plc.search", {
    properties: ["after star and delta, line is off within 1 scan"],
    search_runs: 50,
  });
  expect(rules(outcome)).toEqual(["warning property-untested"]);
});

test("a program that stops fails on a scenario, and warns in a random run", async () => {
  const source = program("VAR_INPUT n : INT; END_VAR VAR_OUTPUT y : INT; END_VAR", "y := 100 / (n - 7);");
  const files = { "main.st": source, "s.csv": "scan,n,y\n0,8,100\n", "t.csv": "scan,n,y\n0,8,100\n1,7,\n" };
  const project = new Strict(files, { properties: ["never y > 100"] });
  expect(told(await project.check("plc.properties"))).toMatch(
    /^fail\nerror main.st:2 t.csv did not run to its end/,
  );
  expect(told(await project.check("plc.search", { scenarios: ["s.csv"], search_runs: 50 }))).toMatch(
    /^warn\nwarning main.st:2 A random run was cut short/,
  );
});

test("every invalid property is reported, with its place", async () => {
  const { verdict, findings } = await starter().check("plc.properties", {
    properties: ["never star and detla", NEVER, "always"],
  });
  expect(verdict).toBe("invalid");
  expect(findings.map(({ detail }) => detail)).toEqual([
    "never star and detla\n               ^",
    "always\n      ^",
  ]);
  expect((await starter().check("plc.search", { properties: [] })).verdict).toBe("invalid");
  expect((await starter().check("plc.search", { search_runs: 0 })).verdict).toBe("invalid");
});
