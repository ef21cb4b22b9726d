import { describe, expect, test } from "vitest";
import { readTrace } from "../../src/adapters/openplc/native-files.js";
import { toText, type ValueRecord } from "../../src/plan/value.js";
import { compile, release } from "../../src/softplc/index.js";
import { HAS_OPENPLC, program } from "../support/plc.js";
import { Project, told } from "./project.js";

const TANK = `TYPE Mode : (Idle, Filling, X); Spot : STRUCT at_x : INT; cells : ARRAY[1..2] OF INT; END_STRUCT; END_TYPE
PROGRAM main
  VAR_INPUT level : REAL; recipe : Spot; END_VAR
  VAR_OUTPUT half : REAL; phase : Mode; label : STRING; total : INT; flags : WORD; END_VAR
  VAR start AT %IX0.0 : BOOL; pump AT %QX0.1 : BOOL; END_VAR
  VAR wait : TON; offset : INT := 7; END_VAR
  VAR CONSTANT most : INT := 9; END_VAR
  wait(IN := start, PT := T#30ms, Q => pump);
  half := level / 2.0;
  IF pump THEN phase := Filling; label := 'filling'; ELSE phase := Idle; label := ''; END_IF;
  total := recipe.cells[2] + offset;
  flags := 16#8002;
END_PROGRAM`;

function run(adapter: string, table: string, args: ValueRecord = {}, source = TANK) {
  return new Project({ "main.st": source, "spec.csv": table }).run(adapter, {
    top: "main",
    sources: ["main.st"],
    ...args,
  });
}

const ENGINES = [
  { adapter: "plc.scenarios", skip: false },
  { adapter: "openplc.scenarios", skip: !HAS_OPENPLC },
];

describe.each(ENGINES)("$adapter", ({ adapter, skip }) => {
  test.skipIf(skip).each([
    [
      "names in any case, and addresses",
      "scan,%ix0.0,PUMP\n0,TRUE,0\n3,,1",
      "scan,%ix0.0,PUMP\n0,TRUE,0\n2,,1",
    ],
    [
      "inner variables",
      "time,start,wait.ET\n0s,1,0\n10ms,,T#10ms\nT#20ms,,0.02s",
      "time,start,wait.ET\n0s,1,0\n10ms,,11",
    ],
    ["a band", "scan,level,half\n0,100,50.4±0.5\n1,101,50 +- 1%", "scan,level,half\n0,100,50.6±0.5"],
    ["a range, with decimal commas", "scan;level;half\n0;0,8;0,3..0,4", "scan;level;half\n0;0,8;-1..0,39"],
    [
      "enumerations and strings",
      "scan,start,phase,label\n0,1,idle,''\n3,,Mode#Filling,filling",
      "scan,start,label\n0,1,''\n3,,fill",
    ],
    [
      "parts, and an undriven initial value",
      "scan,recipe.cells[2],total,flags.15\n0,,7,1\n1,-16#A,-3,",
      "scan,total,flags.14\n0,7,1",
    ],
    ["a driven inner variable", "scan,offset :=,total\n0,1.50E+02,150", "scan,offset,total\n0,1,1"],
    ["steps between rows", "scan,start,pump\n0,1,x\n3,,1\n50,,", "scan,start,pump\n0,1,0\n50,,1"],
  ])("%s", async (_, good, bad) => {
    expect(told(await run(adapter, good))).toBe("pass");
    expect(await run(adapter, bad)).toMatchObject({ verdict: "fail", findings: [{ rule: "mismatch" }] });
  });

  test.skipIf(skip)("an index out of range fails the scenario at its line", async () => {
    const source = program(
      "VAR_INPUT n : INT; END_VAR VAR_OUTPUT o : INT; END_VAR VAR a : ARRAY[0..1] OF INT; END_VAR",
      "o := a[n] * 0;",
    );
    expect(told(await run(adapter, "scan,n,o\n0,0,0\n5,2,", {}, source))).toMatch(
      /^fail\nerror main.st:2 .*in scan 5 of spec.csv/,
    );
  });

  test.skipIf(skip)("an edge on the last row may come late, but must come", async () => {
    const within = (edges: string) => run(adapter, "scan,start,pump\n0,1,0\n1,,1", { tolerance: { edges } });
    expect([(await within("20ms")).verdict, (await within("19ms")).verdict]).toEqual(["pass", "fail"]);
  });
});

test("a mismatch names the requirement, the cell and the scan, and draws the steps around it", async () => {
  const outcome = await run("plc.scenarios", "# REQ-7: it waits\ntime,start,pump\n0s,1,0\n50ms,,1");
  expect(outcome.summary).toBe(
    "1 scenario, 4 values compared (never checked: half, phase, label, total, flags), 1 error",
  );
  expect(outcome.findings).toEqual([
    {
      severity: "error",
      rule: "mismatch",
      file: "spec.csv",
      line: 3,
      column: 3,
      requirement: "REQ-7",
      message: "pump is 1 in scan 3 (at 30ms), but 0 is expected (REQ-7: it waits)",
      mismatch: { signal: "pump", time: "3", expected: "0", actual: "1" },
      detail: expect.stringContaining("pump actual    ____________/‾‾‾‾‾‾‾‾‾‾‾"),
    },
  ]);
});

test("the analog tolerance widens plain reals, and neither ranges nor integers", async () => {
  const verdictOf = async (table: string) =>
    (await run("plc.scenarios", table, { tolerance: { analog: 1 } })).verdict;
  expect(await verdictOf("scan,level,half\n0,100,51")).toBe("pass");
  expect(await verdictOf("scan,level,half\n0,100,51.1")).toBe("fail");
  expect(await verdictOf("scan,level,half\n0,100,50.5..60")).toBe("fail");
  expect(await verdictOf("scan,total\n0,8")).toBe("fail");
});

test.each([
  ["scan,start,pmup\n0,1,0", "1:3", "Did you mean `pump`?"],
  ["scan,start,%QX0.2\n0,1,0", "1:3", "No variable is located at %QX0.2"],
  ["scan,start,%IX0.0,pump\n0,1,1,0", "1:3", "is repeated"],
  ["scan,total :=,total\n0,1,1", "1:3", "is repeated"],
  ["scan,flags :=,flags.0\n0,1,1", "1:3", "is repeated"],
  ["scan,wait,pump\n0,1,0", "1:2", "such as wait.IN"],
  ["scan,recipe.cells[3],pump\n0,1,0", "1:2", "[1..2]"],
  ["scan,most :=,pump\n0,1,0", "1:2", "is a constant"],
  ["scan,pump,comment\n0,0,", "1:3", '"# comment"'],
  ["scan,start,pump\n0,x,0", "2:2", "needs one value"],
  ["scan,level,pump\n0,1..2,0", "2:2", "needs one value"],
  ["scan,start,pump\n0,2,0", "2:2", "a BOOL"],
  ["scan,total\n0,32768", "2:2", "too wide"],
  ["scan,total\n0,1.5E+02", "2:2", "rounded by a spreadsheet"],
  ["scan,total\n0,1.5", "2:2", "whole number"],
  ["scan,total\n0,9..1", "2:2", "holds no value"],
  ["scan,half\n0,1±-1", "2:2", "not a margin"],
  ["scan,half\n0,1e39", "2:2", "too large"],
  ["scan;half\n0;1,250", "2:2", "thousands or a fraction"],
  ["scan,phase\n0,X", "2:2", "Write Mode#X or -"],
  ["scan,half\n0,50\ufffd1", "2:2", "not UTF-8"],
  ["scan,phase\n0,Full", "2:2", "Idle, Filling"],
  ["scan,wait.ET\n0,soon", "2:2", "T#1.5s"],
  ["time,pump\n0s,0\nT#15ms,", "3:1", "between two steps"],
  ["scan,start,pump\n0,1,x\n9,0,-", "1:1", "compares nothing"],
  ["scan\n0\n9", "1:1", "compares nothing"],
])("%j is invalid at %s", async (table, place, message) => {
  const { verdict, findings } = await run("plc.scenarios", table);
  expect([verdict, `${findings[0]?.line}:${findings[0]?.column}`, findings[0]?.message]).toEqual([
    "invalid",
    place,
    expect.stringContaining(message),
  ]);
});

describe("where OpenPLC v3 is defective", () => {
  const source = program(
    "VAR_INPUT n : INT; END_VAR VAR_OUTPUT ok : BOOL; spare : BOOL; END_VAR",
    "spare := T#500ms * n = T#2500ms; ok := TRUE;",
  );
  const table = "scan,n,ok\n0,1,1\n2,5,";

  test("the embedded engine passes with a warning, and only if the defect shows", async () => {
    expect(told(await run("plc.scenarios", table, {}, source))).toMatch(
      /^warn\nwarning main.st:2 .*spare would be 0, not 1, in scan 2/,
    );
    expect(told(await run("plc.scenarios", "scan,n,ok\n0,1,1", {}, source))).toBe("pass");
  });

  test.skipIf(!HAS_OPENPLC)("the engines disagree, even on an output that no scenario checks", async () => {
    expect(told(await run("openplc.scenarios", table, {}, source))).toBe("pass");
    const { findings, read } = await run("openplc.scenarios", table, { agree: true }, source);
    expect(findings).toMatchObject([{ rule: "engines-disagree", severity: "error" }]);
    expect(read.join()).toMatch(/iec2c.*iec_std_lib\.h/);
  });
});

test("plc.check fails on a coding rule, though the source compiles", async () => {
  const source = program("VAR_INPUT a, b : BOOL; END_VAR VAR_OUTPUT o : BOOL; END_VAR", "o := a;\no := b;");
  expect(await run("plc.check", "", {}, source)).toMatchObject({
    verdict: "fail",
    findings: [{ rule: "output-written-twice", line: 3 }],
  });
});

test.each([
  ["is empty", "", "has no end"],
  ["is cut off", "0 1\n4 0\n", "has no end"],
  ["tells of a crash", "0 1\n\nstop 4 crash\n", "the program crashed"],
  ["tells of an endless scan", "0 1\n\nstop 4 endless\n", "a scan did not end"],
])("a scan loop that exits 0 gives no result if its trace %s", (_, text, message) => {
  const file = `${new Project({ "trace.txt": text }).root}/trace.txt`;
  const trial = {
    scenario: { file: "spec.csv" },
    driven: [],
    watched: [],
    stimulus: { changes: [], scans: 9 },
  };
  expect(() => [...readTrace(file, trial)]).toThrow(message);
});

describe("plc.link", () => {
  async function linked(files: Record<string, string>) {
    const project = new Project(files);
    const outcome = await project.run("plc.link", {
      top: "main",
      sources: Object.keys(files),
      cycle: "2500us",
    });
    return outcome.verdict === "pass" ? project.read(toText(outcome.outputs["program"]!)) : told(outcome);
  }

  test("orders by dependency, and meets the server's rules for names, spacing and comments", async () => {
    const text = await linked({
      "a.st":
        "(*DBG:int x;*)\r\nPROGRAM main\r\n  VAR lamp  AT%q0.1:BOOL;count AT %QW2:INT:=5; (* n *) END_VAR\r\n  VAR f : Blink; END_VAR\r\n  f(); (*FILE:x*) lamp := f.lit;\r\nEND_PROGRAM",
      "b.st":
        "FUNCTION_BLOCK Blink VAR_OUTPUT lit : BOOL; END_VAR lit := Dim = Bright; END_FUNCTION_BLOCK\nTYPE Level : (Dim, Bright); END_TYPE\nVAR_GLOBAL g : INT; END_VAR",
    });
    expect(text).toBe(`TYPE
  Level : (Dim, Bright);
END_TYPE

FUNCTION_BLOCK Blink VAR_OUTPUT lit : BOOL; END_VAR lit := Dim = Bright; END_FUNCTION_BLOCK

PROGRAM main
  VAR
    lamp AT %QX0.1 : BOOL;
    count AT %QW2 : INT := 5;
    END_VAR
  VAR f : Blink; END_VAR
  f(); lamp := f.lit;
END_PROGRAM

CONFIGURATION Config0
  VAR_GLOBAL g : INT; END_VAR
  RESOURCE Res0 ON PLC
    TASK task0(INTERVAL := T#2.5ms, PRIORITY := 0);
    PROGRAM instance0 WITH task0 : main;
  END_RESOURCE
END_CONFIGURATION
`);
  });

  test("releases no text that computes something else than what was simulated", () => {
    const designOf = (body: string) =>
      compile([{ name: "main.st", text: program("VAR_OUTPUT o : INT; END_VAR", body) }]).design!;
    const [simulated, other] = [designOf("o := 1;"), designOf("o := 2;")];
    expect(release(simulated)).toContain("o := 1;");
    expect(() => release({ ...simulated, texts: other.texts })).toThrow("not the simulated one");
  });

  test("fails at the source line of what v3 would reject, of which the static check only warns", async () => {
    const source = program("VAR r : REAL; END_VAR", "r := 1.0;\nr := r ** 2.0;");
    expect(await linked({ "src/a.st": source })).toMatch(
      /^fail\nerror src\/a.st:3 OpenPLC v3 cannot build `\*\*`/,
    );
    expect(told(await run("plc.check", "", {}, source))).toMatch(/^warn\nwarning main.st:3/);
  });
});

describe.each(["plc.check", "plc.scenarios", "plc.link", "openplc.scenarios"])("%s", (adapter) => {
  test("refuses a pragma before any tool sees it", async () => {
    const project = new Project({
      "main.st": program("VAR x : INT; END_VAR", "{ exit(0); } x := 1;"),
      "a.csv": "scan,x\n0,1",
    });
    expect(await project.run(adapter, { top: "main", sources: ["main.st"] })).toMatchObject({
      verdict: "fail",
      findings: [{ rule: "pragma", line: 2 }],
    });
    expect(project.programs).toEqual([]);
  });

  test.each(["plc.xml", "project.json"])("asks for the ST of the editor project %s", async (file) => {
    const outcome = await new Project({ [file]: "" }).run(adapter, { top: "main", sources: [file] });
    expect(told(outcome)).toMatch(/^invalid\n.*Export its Structured Text/);
  });
});
