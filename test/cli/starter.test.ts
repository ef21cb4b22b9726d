import { dirname } from "node:path";
import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { findProgram } from "../../src/runtime/process/tools.js";
import { HAS_OPENPLC } from "../support/plc.js";
import { Project } from "../support/project.js";

const RELEASED = ".trellis/release/starter/logic.release/program.st";

/** A PATH with no tool but what the download itself needs. */
function bareMachine(project: Project) {
  const folder = `${dirname(project.root)}/bin`;
  mkdirSync(folder);
  for (const name of ["sh", "bash", "cp"]) symlinkSync(findProgram(name, ".")!, `${folder}/${name}`);
  return { PATH: folder };
}

test("with only Node, the starter is simulated, approved and downloaded", async () => {
  const project = Project.copyOf("examples/starter");
  const env = bareMachine(project);
  const first = await project.cli("run", env);
  expect([first.exitCode, first.stdout]).toEqual([3, expect.not.stringContaining("warning")]);
  expect(project.has("controller.st")).toBe(false);
  await project.cli("approve download --yes", env);
  expect((await project.cli("run", env)).exitCode).toBe(0);
  expect(project.read("controller.st")).toBe(project.read(RELEASED));
});

test("a shorter dead time takes the download file away", async () => {
  const project = Project.copyOf("examples/starter");
  expect((await project.cli("verify")).exitCode).toBe(0);
  project.edit("src/starter.st", "T#100ms", "T#80ms");
  const { exitCode, stdout } = await project.cli("run");
  expect([exitCode, project.has(RELEASED)]).toEqual([1, false]);
  expect(stdout).toContain("delta is 1 in scan 159 (at 3.18s), but 0 is expected (REQ-1");
  project.edit("main.trellis", 'top = "main"', 'top = "main", tolerance = { edges = 20ms }');
  expect((await project.cli("verify")).exitCode).toBe(0);
});

test("a pass does not outlive its scenarios, and the fast profile releases nothing", async () => {
  const project = Project.copyOf("examples/starter");
  expect([(await project.cli("verify --profile fast")).exitCode, project.has(RELEASED)]).toEqual([0, false]);
  expect([(await project.cli("verify")).exitCode, project.has(RELEASED)]).toEqual([0, true]);
  project.write("spec/added.csv", "scan,line\n0,1");
  expect([(await project.cli("verify")).exitCode, project.has(RELEASED)]).toEqual([1, false]);
});

test("an engine that is not installed is an error, never a reason to use the other", async () => {
  const project = Project.copyOf("examples/starter");
  const env = bareMachine(project);
  project.edit("main.trellis", 'top = "main"', 'top = "main", engine = "both"');
  for (const command of ["verify", "plc sim src/starter.st --stimulus spec/run_up.csv --engine openplc"]) {
    const { exitCode, all } = await project.cli(command, env);
    expect([exitCode, all]).toEqual([
      4,
      expect.stringContaining("`iec2c` is not installed. Build OpenPLC v3"),
    ]);
  }
  expect(project.has(RELEASED)).toBe(false);
});

test.skipIf(!HAS_OPENPLC)("both engines pass the starter", async () => {
  const project = Project.copyOf("examples/starter");
  project.edit("main.trellis", 'top = "main"', 'top = "main", engine = "both"');
  const { exitCode, stdout } = await project.cli("verify");
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("passed   logic.simulate.target")]);
});

test("plc sim prints each scan, says that it compares nothing, and exits by what happened", async () => {
  const project = Project.copyOf("examples/starter");
  const command = "plc sim src/starter.st --stimulus spec/overload.csv";
  const { exitCode, stdout, stderr } = await project.cli(command);
  expect([exitCode, stdout.split("\n").length]).toEqual([0, 302]);
  expect(stdout).toMatch(/^scan,line,star,delta\n0,1,1,0\n[^]*\n49,1,1,0\n50,0,0,0\n/);
  expect(stderr).toContain("nothing is compared here");
  expect(await project.json(command)).toMatchObject({
    status: "done",
    columns: ["line", "star", "delta"],
    stretches: [
      { from: 0, to: 50, values: ["1", "1", "0"] },
      { from: 50, to: 301, values: ["0", "0", "0"] },
    ],
  });

  project.edit("src/starter.st", "delta := dead_time.Q;", "delta := 1 / BOOL_TO_INT(line) = 0;");
  expect(await project.cli(command)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Division by zero, in scan 50 (at 1s)"),
  });
  project.edit("src/starter.st", "END_VAR", "");
  expect(await project.cli(command)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining("src/starter.st:8:"),
  });
  expect(await project.cli("plc sim gone.st --stimulus spec/overload.csv")).toMatchObject({
    exitCode: 2,
    stderr: "error: There is no file gone.st.",
  });
});
