import { readdirSync, utimesSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import { projectBefore } from "../support/crash.js";
import { Project, scratchFolder } from "../support/project.js";

const source = (options: string, more = "") =>
  `workflow w { options = { ${options} }\nphase p { check c { run = "cat a; grep -q good a", inputs = ["a"] } }\n${more} }`;
const idsOf = async (project: Project) =>
  (await trellis.listRuns({ cwd: project.root })).map(({ run }) => run);

async function runWith(project: Project, ...contents: string[]) {
  const ids = [];
  for (const content of contents) {
    project.write("a", content);
    ids.push((await project.run()).run);
  }
  return ids;
}

afterEach(() => void vi.useRealTimers().unstubAllEnvs());

test("prune removes old runs with their files, and what is left can still be replayed", async () => {
  vi.stubEnv("TMPDIR", scratchFolder());
  const project = new Project(source(""));
  const [first, second, third, fourth] = await runWith(
    project,
    "good first",
    "bad second",
    "good third",
    "bad fourth",
  );
  expect(await project.json("prune --keep 2 --dry-run")).toMatchObject({ removed: [second, first] });
  expect(await idsOf(project)).toHaveLength(4);
  expect((await project.cli("prune --keep 2")).stdout).toContain("2 runs removed");
  expect(await idsOf(project)).toEqual([fourth, third]);
  expect(project.state()).not.toMatch(/good first|bad second/);
  expect(await trellis.replay("p", { cwd: project.root, run: third })).toMatchObject({ status: "passed" });
  const [again] = await runWith(project, "good first", "bad");
  expect(await trellis.replay("p", { cwd: project.root, run: again })).toMatchObject({ status: "passed" });
});

test("no setting drops an approval, the audit log or the latest run", async () => {
  const project = await projectBefore(7);
  const [approved] = await idsOf(project);
  const journal = project.read(project.journal());
  const { run: between } = await project.run();
  const { run: latest } = await project.run({ fresh: true });
  const audit = project.read(".trellis/audit.log");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1000 });
  expect(await trellis.prune({ cwd: project.root, retention: { runs: 1, ageMs: 0 } })).toEqual({
    removed: [between],
    trimmed: [],
    spared: [{ run: approved, reason: "it holds an approval" }],
  });
  expect(project.read(`.trellis/runs/${approved}/journal.jsonl`)).toBe(journal);
  expect(project.read(".trellis/audit.log").startsWith(audit)).toBe(true);
  expect(readdirSync(project.path(".trellis/snapshots/refs/runs")).sort()).toEqual(
    [approved!, latest].sort(),
  );
  expect(trellis.verifyTraces({ cwd: project.root })).toMatchObject([{ intact: true }, { intact: true }]);
  project.write("design.txt", "other");
  await trellis.rollback({ to: "write" }, { cwd: project.root, run: approved });
  expect(project.read("design.txt")).toBe("flashed\n");
});

test("a run that made a release keeps its journal and its statement, also once the release is replaced", async () => {
  const project = new Project(
    source("retention = { runs = 1 }", 'gate g { needs = [p], publish = { file = "a" } }'),
  );
  const [first] = await runWith(project, "good 1");
  const statement = project.read(".trellis/release/w/g/trellis-evidence.intoto.json");
  const [, second, last] = await runWith(project, "good 1", "good 2", "bad");
  expect(await idsOf(project)).toEqual([last, second, first]);
  expect(readdirSync(project.path(`.trellis/runs/${first}`))).toEqual(["journal.jsonl"]);
  const [copy] = readdirSync(project.path(`.trellis/evidence/${first}`));
  expect(project.read(`.trellis/evidence/${first}/${copy}`)).toBe(statement);
});

test("`retention.age` applies after each run", async () => {
  const project = new Project(source("retention = { age = 30d }"));
  await runWith(project, "bad", "bad");
  expect(await idsOf(project)).toHaveLength(2);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * 86_400_000 });
  const latest = await runWith(project, "bad");
  expect(await idsOf(project)).toEqual(latest);
});

test("`sampling` thins out passed runs only", async () => {
  const project = new Project(source("sampling = 0"));
  const [, failed, , latest] = await runWith(project, "good", "bad", "good", "good");
  expect(await idsOf(project)).toEqual([latest, failed]);
});

test("with no settings a run prunes nothing, and a damaged journal is never pruned", async () => {
  const project = new Project(source(""));
  const [first] = await runWith(project, "bad", "bad", "bad");
  project.edit(`.trellis/runs/${first}/journal.jsonl`, "check.started", "check.startet");
  expect(await trellis.prune({ cwd: project.root, retention: { runs: 1 } })).toMatchObject({
    removed: [expect.any(String)],
    spared: [{ run: first }],
  });
});

test("the golden waveform that `wave accept` replaced is not pruned", async () => {
  const project = Project.copyOf("examples/pwm");
  const golden = project.read("tb/pwm.vcd");
  project.write("tb/pwm.vcd", golden.replace(/^1(\S+)$/m, "z$1"));
  await project.run();
  const previous = await trellis.acceptWave(trellis.proposeWaves({ cwd: project.root })[0]!);
  await project.run();
  expect(await trellis.prune({ cwd: project.root, retention: { runs: 1 } })).toMatchObject({
    removed: [],
    trimmed: [],
  });
  expect(project.has(previous!)).toBe(true);
});

test("prune removes what a session kept once it has been silent for a month", async () => {
  const files = ["calls/old.jsonl", "hooks/old.calls.json", "calls/new.jsonl"].map(
    (name) => `.trellis/${name}`,
  );
  const project = new Project(source(""), Object.fromEntries(files.map((file) => [file, ""])));
  for (const file of files.slice(0, 2)) utimesSync(project.path(file), 0, 0);
  await trellis.prune({ cwd: project.root });
  expect(files.map((file) => project.has(file))).toEqual([false, false, true]);
});
