import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, findFaults, Reach, ScanFault, Simulation } from "../../src/softplc/index.js";
import { told } from "../adapters/project.js";
import { program } from "../support/plc.js";
import { REPOSITORY } from "../support/project.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";
import { rules, saved, Strict, survivors } from "./support.js";

const BITS = "VAR_INPUT a, b : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR";
const NUMBERS = "VAR_INPUT n : INT; END_VAR VAR_OUTPUT y : INT; END_VAR";
const plc = (declarations: string, body: string, scenario: string, before = "") =>
  new Strict({ "main.st": program(declarations, body, before), "s.csv": scenario });

const TANK = plc.bind(
  undefined,
  "VAR_INPUT level : INT; guard : BOOL; END_VAR VAR_OUTPUT pump, alarm : BOOL; END_VAR VAR late : TON; END_VAR",
  `IF level < 200 AND guard THEN pump := TRUE;
   ELSIF level >= 800 OR NOT guard THEN
     pump := FALSE;
   END_IF;
   late(IN := pump, PT := T#2s);
   alarm := late.Q;`,
);
const FILLS = "scan,level,guard,pump,alarm\n0,100,1,1,0\n5,,,,\n";

test("weak scenarios fail, and each survivor stands at its line", async () => {
  const outcome = await TANK(FILLS).check("plc.faults");
  expect(outcome.verdict).toBe("fail");
  expect(outcome.findings[0]?.message).toMatch(/"min_score" is 80%. Add scenarios that catch \d+ more/);
  expect(survivors(outcome)).toEqual(
    expect.arrayContaining([
      "2 `level < 200` has <= in place of its <",
      "2 `guard` is always TRUE",
      "2 `200` becomes 201",
      "3 `level >= 800 OR NOT guard` is always FALSE",
      "4 `pump := FALSE` is dropped",
      "6 `T#2s` becomes T#2s400ms",
      "6 `late(IN := pump, PT := T#2s)` is dropped",
    ]),
  );
  expect(survivors(outcome)).not.toContain("2 `pump := TRUE` is dropped");
  expect(outcome.outputs["coverage"]).toEqual({ statement: 80, branch: 33.3 });
  expect(outcome.findings.filter(({ rule }) => rule === "not-covered").map(({ line }) => line)).toEqual([
    3, 2,
  ]);
});

test("the saved scenarios pass, and catch what they are said to", async () => {
  const project = TANK(FILLS);
  const first = await project.check("plc.faults");
  const scenarios = ["s.csv", ...saved(first)];
  expect(told(await project.check("plc.scenarios", { scenarios }))).toBe("pass");
  const unexposed = first.findings
    .filter(({ rule }) => rule === "surviving-fault")
    .flatMap(
      ({ detail, attachments }) =>
        detail?.split("\n").filter((line) => !line.endsWith(".csv)")) ?? (attachments ? [] : [""]),
    );
  const second = await project.check("plc.faults", { scenarios });
  expect(survivors(second)).toHaveLength(unexposed.length);
  expect(second.verdict).not.toBe("fail");
});

test("the choice is seeded and bounded", async () => {
  const project = TANK(FILLS);
  const [one, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => project.check("plc.faults", { seed, max_faults: 10 })),
  );
  expect(one!.compared).toBe(10);
  expect(survivors(again!)).toEqual(survivors(one!));
  expect(survivors(other!)).not.toEqual(survivors(one!));
});

test.each([
  [80, "warn"],
  [80.1, "fail"],
  ["81%", "fail"],
  [0.8, "warn"],
  [0.9, "fail"],
  [1, "fail"],
  [0, "warn"],
  [101, "invalid"],
  [-1, "invalid"],
  ["most", "invalid"],
])("4 of 5 caught with min_score = %j is %s", async (min_score, verdict) => {
  const project = plc(BITS, "q := a AND NOT b;", "scan,a,b,q\n0,1,0,1\n1,0,,0\n");
  const outcome = await project.check("plc.faults", { min_score });
  expect(outcome.verdict).toBe(verdict);
});

test.each([
  ["a variable that nothing reads", `${NUMBERS} VAR m, k : INT; END_VAR`, "y := n; m := k + 5; k := m * n;"],
  [
    "a block that nothing calls",
    NUMBERS,
    "y := n;",
    "FUNCTION_BLOCK spare VAR k : INT; END_VAR k := 7; END_FUNCTION_BLOCK ",
  ],
])("faults in %s are left out", async (_, declarations, body, before) => {
  const outcome = await plc(declarations, body, "scan,n,y\n0,3,3\n", before).check("plc.faults");
  expect([outcome.compared, told(outcome)]).toEqual([1, "pass"]);
});

test("a fault that no input can show in any state is left out", async () => {
  const body = "t(IN := a, PT := T#50ms);\nq := t.Q AND (a OR b);";
  const scenario = "scan,a,q\n0,0,0\n9,1,\n14,,1\n16,0,0\n";
  const outcome = await plc(`${BITS} VAR t : TON; END_VAR`, body, scenario).check("plc.faults");
  // The timer is done only while `a` is on.
  expect(outcome.summary).toMatch(/ 2 more change nothing/);
  expect(survivors(outcome)).toEqual([]);
});

test.each([
  ["memory", "VAR manual AT %MX0.0 : BOOL; END_VAR", ""],
  ["a global", "VAR_EXTERNAL manual : BOOL; END_VAR", "VAR_GLOBAL manual : BOOL; END_VAR "],
  ["a variable with no value", "VAR manual : BOOL; END_VAR", ""],
  ["a flag that starts off", "VAR manual : BOOL := FALSE; END_VAR", ""],
])("code behind %s, which a panel may set, is not taken to be dead", async (_, more, before) => {
  const project = plc(
    `${BITS} ${more}`,
    "q := a;\nIF manual THEN q := b; END_IF;",
    "scan,a,q\n0,1,1\n1,0,0\n",
    before,
  );
  expect(survivors(await project.check("plc.faults"))).toContain("3 `q := b` is dropped");
});

test.each([
  [
    "a field",
    "VAR hmi : Panel; END_VAR",
    "hmi.running := a; q := a;\nIF hmi.manual THEN q := b; END_IF;",
    "TYPE Panel : STRUCT manual, running : BOOL; END_STRUCT; END_TYPE ",
    "3 `q := b` is dropped",
  ],
  [
    "an input that no call gives",
    "VAR m : Motor; END_VAR",
    "m(go := a); q := m.runs;",
    "FUNCTION_BLOCK Motor VAR_INPUT go, manual : BOOL; END_VAR VAR_OUTPUT runs : BOOL; END_VAR runs := go; IF manual THEN runs := TRUE; END_IF; END_FUNCTION_BLOCK ",
    "1 `runs := TRUE` is dropped",
  ],
])("nor is code behind %s", async (_, more, body, before, survivor) => {
  expect(
    survivors(await plc(`${BITS} ${more}`, body, "scan,a,q\n0,1,1\n1,0,0\n", before).check("plc.faults")),
  ).toContain(survivor);
});

test("an integer that is only compared is tried on each side of its limits", async () => {
  const declarations = "VAR_INPUT n : INT; END_VAR VAR_OUTPUT q : BOOL; END_VAR";
  const outcome = await plc(declarations, "q := n > 10 AND\nn > 5;", "scan,n,q\n0,11,1\n1,0,0\n").check(
    "plc.faults",
  );
  expect(survivors(outcome).filter((text) => text.startsWith("3"))).toEqual([]);
  expect(survivors(outcome)).toContain("2 `10` becomes 9");
});

test.each([
  [
    "a type's default",
    `${BITS} VAR s : Setup; t : TON; END_VAR`,
    "t(IN := a, PT := s.wait); q := t.Q;",
    "TYPE Setup : STRUCT wait : TIME := T#5s; END_STRUCT; END_TYPE ",
    "1 `T#5s` becomes T#6s",
  ],
  [
    "an input's default",
    `${BITS} VAR d : Late; END_VAR`,
    "d(go := a); q := d.done;",
    "FUNCTION_BLOCK Late VAR_INPUT go : BOOL; wait : TIME := T#5s; END_VAR VAR_OUTPUT done : BOOL; END_VAR VAR t : TON; END_VAR t(IN := go, PT := wait); done := t.Q; END_FUNCTION_BLOCK ",
    "1 `T#5s` becomes T#6s",
  ],
  [
    "a step's action",
    BITS,
    "INITIAL_STEP idle: END_STEP TRANSITION FROM idle TO busy := b; END_TRANSITION STEP busy: q(N); END_STEP",
    "",
    expect.stringMatching(/^2 `q.*` is dropped from its step/),
  ],
])("%s gets a fault", async (_, declarations, body, before, survivor) => {
  expect(
    survivors(await plc(declarations, body, "scan,a,q\n0,0,0\n", before).check("plc.faults")),
  ).toContainEqual(survivor);
});

test("a difference that random runs miss is found by trying every state", async () => {
  const body =
    "IF key = n * 7 + 3 THEN n := n + 1; ELSE n := 0; END_IF;\nIF n = 12 THEN n := 0; q := TRUE; END_IF;";
  const declarations = "VAR_INPUT key : USINT; END_VAR VAR_OUTPUT q : BOOL; END_VAR VAR n : USINT; END_VAR";
  const outcome = await plc(declarations, body, "scan,key,q\n0,0,0\n").check("plc.faults");
  expect(outcome.findings.find(({ line }) => line === 3)?.detail).toMatch(
    /`q := TRUE` is dropped \(suggested/,
  );
});

test("zero faults is no pass", async () => {
  const outcome = await plc(BITS, "IF a THEN RETURN; END_IF;", "scan,a,q\n0,1,0\n").check("plc.faults", {
    min_score: 0,
  });
  expect([outcome.verdict, rules(outcome)[0]]).toEqual(["fail", "error no-faults"]);
});

test("a scenario that fails anyway catches nothing", async () => {
  const outcome = await plc(BITS, "q := a AND b;", "scan,a,b,q\n0,1,1,0\n").check("plc.faults");
  expect(outcome).toMatchObject({ verdict: "fail", findings: [{ rule: "no-baseline", file: "s.csv" }] });
});

test("a tolerance that hides a wrong preset lowers the score", async () => {
  const project = plc(
    `${BITS} VAR t : TON := (PT := T#100ms); END_VAR`,
    "t(IN := a); q := t.Q;",
    "scan,a,q\n0,0,0\n5,1,\n15,,1\n30,,\n",
  );
  expect(survivors(await project.check("plc.faults"))).toEqual([]);
  expect(survivors(await project.check("plc.faults", { tolerance: { edges: "30ms" } }))).toEqual([
    "1 `T#100ms` becomes T#120ms",
    "1 `T#100ms` becomes T#80ms",
  ]);
});

const TRACES = join(REPOSITORY, "test/softplc/traces");

test("the faults in the recorded programs can be generated and run", () => {
  let count = 0;
  for (const folder of readdirSync(TRACES, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const text = readFileSync(join(TRACES, folder.name, "program.st"), "utf8");
    const design = compile([{ name: "program.st", text }]).design!;
    const faults = findFaults(design, new Reach(design.controller), []);
    for (const { swap } of faults.filter((_, index) => RUNS_SLOW_TESTS || index % 4 === 0)) {
      const simulation = new Simulation(design.controller, { driven: [], watched: [] }, "exact", { swap });
      try {
        count += [...simulation.run({ changes: [], scans: 2 })].length;
      } catch (error) {
        if (!(error instanceof ScanFault)) throw error;
      }
    }
  }
  expect(count).toBeGreaterThan(300);
});
