import { expect, test } from "vitest";
import { Project } from "../support/project.js";
import { inEveryFormat, reportOn } from "./support.js";

const rowsOf = async (project: Project) =>
  (await reportOn(project)).requirements.map(({ id, status }) => `${id} ${status}`);

test("two benches with one top each answer for their own requirement, and their vectors are expectations", async () => {
  const project = Project.copyOf("examples/pwm");
  const bench = (id: string, pass: string) =>
    `{ top = "pwm_tb", files = ["tb/pwm_tb.v"], ${pass}, covers = ["${id}"] }`;
  const benches = [bench("P-1", 'golden = "tb/pwm.vcd"'), bench("P-2", 'pass = "never printed"')];
  project.write("reqs.csv", "ID\nP-1\nP-2\n");
  project.write(
    "main.trellis",
    `workflow w { use r: std.fpga { sources = ["rtl/*.v"], top = "pwm", requirements = "reqs.csv", benches = [${benches.join(", ")}] } }`,
  );
  await project.run();
  expect(await rowsOf(project)).toEqual(["P-1 verified", "P-2 failed"]);
  expect((await inEveryFormat(await reportOn(project))).junit).toMatch(
    /pwm_tb \(bench 2\)"[^>]*><failure message="pwm_tb \(bench 2\)/,
  );
  expect(project.read(project.journal())).toMatch(/"expectations":\[[^\]]*tb\/duties.hex/);
});

test("a row that the run finds uncovered is not verified by a handler, or by another table's scenario", async () => {
  const project = Project.copyOf("examples/starter");
  project.write("other.csv", "ID\nREQ-1\nSAFE-9\n");
  const more = `phase other { on_failure = h, check c: requirements.covered { table = "other.csv" } }
    phase h { check k { run = "true", covers = ["SAFE-9"] } }`;
  project.edit("main.trellis", "action download", `${more}\naction download`);
  await project.verify();
  expect((await rowsOf(project)).sort()).toEqual([
    "REQ-1 uncovered",
    "REQ-1 verified",
    "REQ-2 verified",
    "SAFE-9 uncovered",
  ]);
});
