import { describe, expect, test } from "vitest";
import type * as trellis from "../../src/api/index.js";
import { ChangeLog } from "../../src/waveform/change-log.js";
import { Project } from "../support/project.js";
import {
  checkIn,
  commitAll,
  inEveryFormat,
  lateStarter,
  longRun,
  reportOn,
  telling,
  valuesOf,
} from "./support.js";

describe("waveforms", () => {
  async function casesOf(project: Project, id: string) {
    await project.verify();
    return checkIn(await reportOn(project), id).cases;
  }

  const plc = (program: string, scenario: string) =>
    new Project(`workflow w { use p: std.plc { sources = ["a.st"], top = "main", scenarios = ["s.csv"] } }`, {
      "a.st": `PROGRAM main ${program} END_PROGRAM`,
      "s.csv": scenario,
    });

  test("a passing RTL scenario has waveforms, from the design and from its netlist", async () => {
    const project = Project.copyOf("examples/counter");
    await project.verify();
    const report = await reportOn(project);
    for (const id of ["rtl.simulate.match", "rtl.build.replay"]) {
      const [count] = checkIn(report, id).cases;
      expect(count).toMatchObject({ name: "spec/count.csv", passed: true, requirements: ["COUNT-1"] });
      expect(count!.waves).toMatchObject({ steps: 101, kept: [[0, 101]] });
      expect(valuesOf(count!.waves!, "digit", [0, 10, 100]).expected).toEqual([null, "9", "0"]);
      expect(valuesOf(count!.waves!, "digit", [10, 100]).actual).toEqual(["9", "0"]);
    }
  });

  test.each([
    [
      "c.v",
      `module c(input clk, output reg [15:0] n = 0, output ok); always @(posedge clk) n <= n + 1; assign ok = n != 3000; endmodule`,
    ],
    [
      "c.vhd",
      `library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
    entity c is port (clk : in std_logic; n : buffer unsigned(15 downto 0) := (others => '0'); ok : out std_logic); end;
    architecture a of c is begin n <= n + 1 when rising_edge(clk); ok <= '0' when n = 3000 else '1'; end;`,
    ],
  ])("an output of %s that is not checked is drawn only where it was sampled", async (file, design) => {
    const project = new Project(
      `workflow w { phase p { check c: rtl.scenarios { sources = ["${file}"], top = "c", clock = "clk", scenarios = ["s.csv"] } } }`,
      { [file]: design, "s.csv": "cycle,n,ok\n0,0,1\n1,x,\n5000,,\n" },
    );
    const waves = (await casesOf(project, "p.c"))[0]!.waves!;
    expect(waves.difference).toMatchObject({ signal: "ok", step: 3000, expected: "1", actual: "0" });
    expect(valuesOf(waves, "n", [7, 2000, 2990, 3020, 3100]).actual).toEqual([
      "7",
      null,
      "2990",
      "3020",
      null,
    ]);
    expect(waves.signals.find(({ name }) => name === "ok")!.wrong).toEqual([[3000, 3001]]);
  });

  test("a bench has its golden waveform beside its own, and both of its files are expectations", async () => {
    const project = Project.copyOf("examples/pwm");
    project.write(
      "main.trellis",
      `workflow w { phase p { check c: rtl.benches { sources = ["rtl/*.v"], top = "pwm"
      benches = [{ top = "pwm_tb", files = ["tb/pwm_tb.v"], fail = "WRONG", covers = ["P-1"], golden = "tb/pwm.vcd" }] } } }`,
    );
    const [passed] = await casesOf(project, "p.c");
    expect(passed).toMatchObject({
      name: "pwm_tb",
      passed: true,
      requirements: ["P-1"],
      waves: { axis: { noun: "tick" } },
    });
    expect(passed!.waves!.signals.flatMap(({ wrong }) => wrong)).toEqual([]);

    project.edit("rtl/pwm.v", " < ", " <= ");
    for (const file of ["tb/pwm_tb.v", "tb/pwm.vcd"]) project.write(file, `${project.read(file)}\n`);
    const waves = (await casesOf(project, "p.c"))[0]!.waves!;
    expect(waves.difference).toMatchObject({ signal: "pwm_tb.out", when: "35ns" });
    expect(valuesOf(waves, "pwm_tb.out", [waves.difference!.step])).toEqual({
      expected: ["0"],
      actual: ["1"],
    });
    const { files } = (await reportOn(project)).comparisons[0]!;
    expect(files.filter(({ isExpectation }) => isExpectation).map(({ path }) => path)).toEqual([
      "tb/pwm.vcd",
      "tb/pwm_tb.v",
    ]);
  });

  test("reals, bands and strings keep their values", async () => {
    const project = plc(
      `VAR_INPUT x : REAL; END_VAR VAR_OUTPUT y : REAL; s : STRING; END_VAR y := x * 2.0; s := 'on';`,
      "time,x,y,s\n0s,1.5,3±0.5,'on'\n20ms,2.25,-,\n40ms,,,\n",
    );
    const waves = (await casesOf(project, "p.simulate.match"))[0]!.waves!;
    expect(waves.axis).toEqual({ noun: "scan", stepSeconds: 0.01 });
    expect(valuesOf(waves, "x", [0, 2]).actual).toEqual(["1.5", "2.25"]);
    expect(valuesOf(waves, "y", [0, 2])).toEqual({ expected: ["3±0.5", null], actual: ["3", "4.5"] });
    expect(valuesOf(waves, "s", [4])).toEqual({ expected: ["'on'"], actual: ["'on'"] });
  });

  test("a program that stops is drawn as far as it ran", async () => {
    const project = plc(
      `VAR_INPUT d : INT; END_VAR VAR_OUTPUT q : INT; END_VAR q := 6 / d;`,
      "scan,d,q\n0,2,3\n4,0,\n9,,\n",
    );
    const [stopped] = await casesOf(project, "p.simulate.match");
    expect(stopped).toMatchObject({
      passed: false,
      waves: { notes: ["No output was recorded after scan 3."] },
    });
    expect(valuesOf(stopped!.waves!, "q", [3, 4]).actual).toEqual(["3", null]);
  });

  test("of a million scans, the start and the steps around the difference are kept, each with its true value", async () => {
    const waves = (await casesOf(longRun(), "p.simulate.match"))[0]!.waves!;
    expect(waves.kept).toEqual([
      [0, 1000],
      [986_653, 1_000_000],
    ]);
    const known = waves.signals[0]!.actual.filter(([, value]) => value !== null);
    expect(known.filter(([step, value]) => Number(value) !== step + 1)).toEqual([]);
    expect(JSON.stringify(waves).length).toBeLessThan(60_000);
  });

  test.each([3000, 3001, 5000, 5001, 123_456])("a log of %i changes knows which it dropped", (count) => {
    const log = new ChangeLog<number>();
    for (let step = 0; step < count; step++) log.add(step, -step);
    const { changes, lost } = log.history();
    expect(lost).toEqual(count > 3000 ? [[1000, count - 2000]] : []);
    expect([changes.length, changes[999], changes.at(-1)]).toEqual([
      3000,
      { step: 999, value: -999 },
      { step: count - 1, value: 1 - count },
    ]);
  });
});

describe("the requirement matrix", () => {
  const statuses = ({ requirements }: trellis.Report) =>
    Object.fromEntries(requirements.map(({ id, status }) => [id, status]));

  async function matrixOf(source: string, adapters: trellis.Adapter[], options: trellis.LoadOptions = {}) {
    const project = new Project(source, {}, adapters);
    await project.run(options);
    return reportOn(project, { adapters });
  }

  test("with no table, the rows are those that scenarios name", async () => {
    const report = await reportOn(await lateStarter());
    expect(statuses(report)).toEqual({ "REQ-1": "failed", "REQ-2": "verified" });
    expect(report.requirements[1]).toMatchObject({
      text: expect.stringContaining("an overload"),
      evidence: [{ check: "logic.simulate.match", case: "spec/overload.csv", result: "passed" }],
    });
  });

  test("the built-in table gives the rows, and is an expectation", async () => {
    const project = Project.copyOf("examples/starter");
    await project.verify();
    project.write("requirements.csv", `${project.read("requirements.csv")}REQ-3,It hums\n`);
    await project.verify();
    const report = await reportOn(project);
    expect(statuses(report)).toEqual({ "REQ-1": "verified", "REQ-2": "verified", "REQ-3": "uncovered" });
    expect(report.comparisons[0]!.files).toMatchObject([{ path: "requirements.csv", isExpectation: true }]);
  });

  test("a table's row is verified only if all that names it ran and passed", async () => {
    const row = (id: string, ...cases: string[]) => ({ id, text: id, file: "reqs.csv", line: 2, cases });
    const requirements = [
      row("OK", "a"),
      row("Spelt", "a"),
      row("UNKNOWN TO THE TABLE"),
      row("HALF", "a", "never"),
      row("BAD", "a"),
      row("LATER", "a"),
      row("SOFT"),
      row("NONE"),
    ];
    const cases = [
      {
        name: "a",
        passed: true,
        requirements: ["OK", " sPELT", "HALF", "BAD", "LATER", "UNKNOWN TO THE TABLE", "EXTRA"],
      },
      { name: "b", passed: false, requirements: ["bad"] },
    ];
    const report = await matrixOf(
      `workflow w {
      phase first { check table: my.table {}
        check soft { run = "false", severity = warn, covers = ["SOFT"] } }
      phase second { check run: my.run {} }
      phase third { needs = [second]
        check c { run = "true", covers = ["later"] } }
    }`,
      [telling("my.table", { requirements }), telling("my.run", { verdict: "fail", cases })],
    );
    expect(statuses(report)).toEqual({
      OK: "verified",
      Spelt: "verified",
      "UNKNOWN TO THE TABLE": "uncovered",
      HALF: "incomplete",
      BAD: "failed",
      LATER: "incomplete",
      SOFT: "failed",
      NONE: "uncovered",
      EXTRA: "verified",
    });
    expect(report.requirements.filter(({ unlisted }) => unlisted).map(({ id }) => id)).toEqual(["EXTRA"]);
  });

  test("a check that fails for no fault of its cases verifies none of them", async () => {
    const cases = [{ name: "a", passed: true, requirements: ["R"] }];
    const report = await matrixOf("workflow w { phase p { check c: my.run {} } }", [
      telling("my.run", { verdict: "fail", cases }),
    ]);
    expect(statuses(report)).toEqual({ R: "failed" });
  });

  test.each(["fast", "standard"])(
    "scenarios that a %s run did not reach may name any requirement",
    async (profile) => {
      const project = Project.copyOf("examples/starter");
      project.edit(
        "main.trellis",
        "  action",
        `  phase review { check c { run = "true", inputs = ["src/*"], covers = ["REQ-1"] } }\n  action`,
      );
      if (profile === "standard") project.edit("src/starter.st", "line :=", "line := :=");
      await project.verify({ profile });
      expect(statuses(await reportOn(project))).toEqual({ "REQ-1": "incomplete" });
    },
  );
});

describe("changed files", () => {
  const listed = ({ files }: trellis.Report["comparisons"][number]) =>
    files.map(({ path, kind, isExpectation }) => `${kind} ${path}${isExpectation ? "!" : ""}`);

  test("against the previous full pass, changed expectations come first, with their diffs", async () => {
    const project = Project.copyOf("examples/starter");
    const { run: base } = await project.verify();
    project.edit("src/starter.st", "T#3s", "T#4s");
    project.edit("spec/run_up.csv", "3.1s,,,,,0,\n3.2s", "4.1s,,,,,0,\n4.2s");
    project.remove("spec/overload.csv");
    project.edit("main.trellis", `top = "main"`, `top = "main", tolerance = { edges = 1s }`);
    await project.verify({ profile: "fast" });
    await project.verify();

    const report = await reportOn(project);
    const [comparison] = report.comparisons;
    expect(comparison!.base).toBe(base);
    expect(listed(comparison!)).toEqual([
      "changed (the workflow's plan)!",
      "removed spec/overload.csv!",
      "changed spec/run_up.csv!",
      "changed src/starter.st",
    ]);
    expect(comparison!.files[2]!.diff).toEqual(expect.arrayContaining(["-3.1s,,,,,0,", "+4.1s,,,,,0,"]));
    expect((await inEveryFormat(report)).markdown).toContain("**Warning:** Expectations were changed");
  });

  test("files that a failed run did not reach are not called removed", async () => {
    const project = Project.copyOf("examples/starter");
    await project.verify();
    project.edit("src/starter.st", "line :=", "line := :=");
    await project.verify();
    const [comparison] = (await reportOn(project)).comparisons;
    expect(listed(comparison!)).toEqual(["changed src/starter.st"]);
    expect(comparison!.notes.join()).toContain("3 files could not be compared");
  });

  test("against git, with no earlier run, in a folder of the repository", async () => {
    const project = Project.copyOf("examples/starter");
    project.write("../elsewhere.txt", "1");
    await commitAll(project.path(".."));
    project.write("../elsewhere.txt", "2");
    project.remove("spec/overload.csv");
    project.write("notes ü.txt", "private");
    project.edit("src/starter.st", "T#3s", "T#4s");
    await project.verify();
    project.edit("src/starter.st", "T#4s", "T#3s");

    const report = await reportOn(project);
    const [, comparison] = report.comparisons;
    expect(listed(comparison!)).toEqual([
      "removed spec/overload.csv!",
      "added notes ü.txt",
      "changed src/starter.st",
    ]);
    expect(comparison!.files[2]!.diff!.join()).toContain("+  run_up(IN := line, PT := T#4s);");
    expect(JSON.stringify(report)).not.toContain("private");
    expect(JSON.stringify((await inEveryFormat(report)).sarif.results)).toContain(
      `"uri":"project/spec/run_up.csv"`,
    );
  });

  test("a base is a commit, and never an option", async () => {
    const project = Project.copyOf("examples/starter");
    await project.verify();
    await expect(reportOn(project, { base: "HEAD" })).rejects.toThrow("git cannot read a repository here");
    await commitAll(project.root);
    project.edit("spec/overload.csv", "T#6s", "T#7s");
    await commitAll(project.root);
    await project.verify();
    expect(listed((await reportOn(project)).comparisons[1]!)).toEqual([]);
    expect(listed((await reportOn(project, { base: "HEAD~1" })).comparisons[1]!)).toEqual([
      "changed spec/overload.csv!",
    ]);
    for (const base of ["--output=made", "HEAD~1..HEAD", "HEAD:spec", "nowhere", ""])
      await expect(reportOn(project, { base })).rejects.toThrow("git knows no such commit");
    expect(project.has("made")).toBe(false);
  });
});
