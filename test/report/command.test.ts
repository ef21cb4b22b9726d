import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { withLock } from "../../src/runtime/store/lock.js";
import { Project } from "../support/project.js";

async function failedProject(): Promise<Project> {
  const project = new Project(`workflow w { phase p { check c { run = "false" } } }`, { "spec/a": "" });
  await project.run();
  return project;
}

test("it writes a failed run's page beside its journal, while another command holds the lock", async () => {
  const project = await failedProject();
  const before = readdirSync(project.root);
  const { exitCode, stdout } = await withLock(project.root, () => project.cli("report"));
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^\.trellis\/runs\/[\w-]+\/report\.html$/);
  expect(project.read(stdout)).toContain("<title>Failed: w");
  expect(readdirSync(project.root)).toEqual(before);
});

test("other formats are printed, or written where -o says", async () => {
  const project = await failedProject();
  expect((await project.cli("--format junit report")).stdout).toMatch(/^<\?xml[^]*<\/testsuites>$/);
  const written = await project.json("report -o ../out/report.json");
  expect(written).toMatchObject({ exitCode: 0, status: "failed", file: project.path("../out/report.json") });
  expect(JSON.parse(project.read("../out/report.json")).run.id).toBe(written.run);
  expect(await project.cli("report -o spec")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Cannot write"),
  });
});

test.each([
  ["run --format junit", "Allowed choices are text, json."],
  ["--format html wave info a.vcd", "Allowed choices are text, json."],
  ["report --format pdf", "Allowed choices are html, junit, sarif, markdown, json."],
  ["report", "There is no run yet."],
])("`%s` is refused", async (command, message) => {
  const project = new Project(`workflow w { phase p { check c { run = "true" } } }`);
  expect(await project.cli(command)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(project.has(".trellis")).toBe(false);
});

test("-o does not overwrite a file that the run read", async () => {
  const project = new Project('workflow w { phase p { check c { run = "true" } } }', {
    "reqs.csv": "kept",
    "junit.xml": "",
  });
  await project.run();
  expect([(await project.cli("report -o reqs.csv")).exitCode, project.read("reqs.csv")]).toEqual([2, "kept"]);
  expect((await project.cli("report --format junit -o junit.xml")).exitCode).toBe(0);
});
