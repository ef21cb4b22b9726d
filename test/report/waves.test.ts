import { expect, test } from "vitest";
import { ChangeLog } from "../../src/waveform/change-log.js";
import { Project } from "../support/project.js";
import { checkIn, longRun, reportOn, valuesOf } from "./support.js";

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
  expect(valuesOf(waves, "n", [7, 2000, 2990, 3020, 3100]).actual).toEqual(["7", null, "2990", "3020", null]);
  expect(waves.signals.find(({ name }) => name === "ok")!.wrong).toEqual([[3000, 3001]]);
});

test("a bench has its golden waveform beside its own, and both of its files are expectations", async () => {
  const project = Project.copyOf("examples/pwm");
  project.write(
    "main.trellis",
    `workflow w { phase p { check c: rtl.benches { sources = ["rtl/*.v"], top = "pwm"
      benches = [{ top = "pwm_tb", files = ["tb/pwm_tb.v"], fail = "WRONG", golden = "tb/pwm.vcd" }] } } }`,
  );
  const [passed] = await casesOf(project, "p.c");
  expect(passed).toMatchObject({ name: "pwm_tb", passed: true, waves: { axis: { noun: "tick" } } });
  expect(passed!.waves!.signals.flatMap(({ wrong }) => wrong)).toEqual([]);

  project.edit("rtl/pwm.v", " < ", " <= ");
  for (const file of ["tb/pwm_tb.v", "tb/pwm.vcd"]) project.write(file, `${project.read(file)}\n`);
  const waves = (await casesOf(project, "p.c"))[0]!.waves!;
  expect(waves.difference).toMatchObject({ signal: "pwm_tb.out", when: "35ns" });
  expect(valuesOf(waves, "pwm_tb.out", [waves.difference!.step])).toEqual({ expected: ["0"], actual: ["1"] });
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
