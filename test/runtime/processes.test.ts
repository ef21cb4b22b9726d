import { appendFileSync, statSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { L2, workflow as w } from "../support/compile.js";
import { checkOf, isAlive, Project, statuses } from "../support/project.js";

const waitFor = (file: string) => `until test -e ${file}; do sleep 0.02; done`;
const ends = (pid: string) => vi.waitUntil(async () => !(await isAlive(pid)), { timeout: 30_000 });

test("steps that do not need one another run side by side", async () => {
  const meets = (own: string, other: string) =>
    `phase ${own} { check c { run = "touch ../${own}; ${waitFor(`../${other}`)}" } }`;
  expect((await new Project(w(meets("a", "b"), meets("b", "a"))).run({ jobs: 2 })).status).toBe("passed");
});

test.each([1, 3])("no more than %i run at once", async (jobs) => {
  const project = new Project(w('phase p for n in [1, 2, 3, 4, 5, 6] { check c { run = "true" } }'));
  let [running, most] = [0, 0];
  await project.run({
    jobs,
    onEvent({ type }) {
      if (type === "check.started") most = Math.max(most, ++running);
      if (type === "check.finished") running--;
    },
  });
  expect(most).toBe(jobs);
});

test("a timeout ends the whole tree, also what ignores SIGTERM or has left the group", async () => {
  const script = `trap '' TERM
    sleep 600 & echo $! >> ../notes
    ${process.platform === "linux" ? "(setsid sleep 600 & echo $! >> ../notes)" : ""}
    echo $$ >> ../notes; wait`;
  const project = new Project(w('phase p { check c { run = "sh tree.sh", timeout = 2s } }'), {
    "tree.sh": script,
  });
  expect(checkOf(await project.run(), "p.c").summary).toContain("timed out");
  expect(project.notes().length).toBeGreaterThan(1);
  await Promise.all(project.notes().map(ends));
});

test("what a check leaves running is ended, and holds nothing up", async () => {
  const project = new Project(w('phase p { check c { run = "sleep 600 & echo $! > ../pid" } }'));
  expect((await project.run()).status).toBe("passed");
  await ends(project.read("../pid"));
});

test("a command can write to /dev/stdout and /dev/stderr", async () => {
  const command = "echo one > /dev/stderr && echo two | tee /dev/stdout";
  const project = new Project(w(`phase p { check c { run = "${command}", expect = "two\\ntwo" } }`));
  expect((await project.run()).status).toBe("passed");
});

test("a command that reads standard input does not hang", async () => {
  expect((await new Project(w('phase p { check c { run = "cat" } }')).run()).status).toBe("passed");
});

test("a log keeps its start and its end, and `expect` sees the middle too", async () => {
  const flood = "yes filler | head -n 2000000";
  const project = new Project(
    w(
      `phase p { check c { run = "echo first; ${flood}; echo ALL OK; ${flood}; echo last", expect = "ALL OK" } }`,
    ),
  );
  const { status, log = "" } = checkOf(await project.run(), "p.c");
  expect(status).toBe("passed");
  expect(statSync(project.path(log)).size).toBeLessThan(1_100_000);
  expect(project.read(log)).toMatch(/^first\n[^]*characters left out[^]*last\n$/);
});

test("`dir` and `env` apply, and files in holes are found from there", async () => {
  const source = w(
    'param g: glob = "top.txt"',
    'phase p { check c { run = "cat here ${g}; echo $N", dir = "sub", env = { N = 3 }, expect = "123" } }',
  );
  expect((await new Project(source, { "sub/here": "1", "top.txt": "2" }).run()).status).toBe("passed");
});

describe("a run that is cut off", () => {
  const holds = `echo $$ > ../pid; echo ran >> ../notes; touch ../started; ${waitFor("../go")}`;
  const CHECKS = w(
    'phase a { check c { run = "echo first >> ../notes" } }',
    `phase b { needs = [a], check c { run = "${holds}" } }`,
  );

  test("holds the lock until then", async () => {
    const project = new Project(CHECKS);
    const first = project.cli("run");
    await project.appears("../started");
    expect(await project.cli("run")).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining("locked"),
    });
    project.write("../go", "");
    expect((await first).exitCode).toBe(0);
  });

  test("by Ctrl-C ends its children", async () => {
    const project = new Project(CHECKS);
    const running = project.cli("run");
    await project.appears("../started");
    running.kill("SIGINT");
    expect(await running).toMatchObject({ exitCode: 130, stderr: "error: Stopped by SIGINT." });
    expect(await isAlive(project.read("../pid"))).toBe(false);
  });

  test("by SIGKILL goes on from its journal, even with a torn last line", async () => {
    const project = new Project(CHECKS);
    const running = project.cli("run");
    await project.appears("../started");
    running.kill("SIGKILL");
    await running;
    project.write("../go", "");
    const run = project.read(".trellis/latest/w").trim();
    appendFileSync(project.path(`.trellis/runs/${run}/journal.jsonl`), '{"type":"check.fini');
    expect(await project.json("run")).toMatchObject({ exitCode: 0, run });
    expect(project.notes()).toEqual(["first", "ran", "ran"]);
    const lines = project.read(`.trellis/runs/${run}/journal.jsonl`).trim().split("\n");
    expect(lines.map((line) => JSON.parse(line)).at(-1)).toMatchObject({
      type: "run.stopped",
      status: "passed",
    });
  });

  test.each([
    ["done", 0, "passed"],
    ["failed", 1, "failed"],
  ])("inside an action waits until a person records it as %s", async (outcome, exitCode, status) => {
    const project = new Project(w(`action flash { ${L2}, run = "${holds}" }`));
    await project.cli("run");
    await project.cli("approve flash --yes");
    const running = project.cli("run");
    await project.appears("../started");
    running.kill("SIGKILL");
    await running;
    project.write("../go", "");
    for (const command of ["run", "run --new", "run --force --profile strict"]) {
      expect(await project.json(command)).toMatchObject({ exitCode: 3, unknownOutcomes: ["flash"] });
    }
    expect((await project.cli("approve flash --yes")).exitCode).toBe(2);
    expect((await project.cli(`resolve flash --outcome ${outcome}`)).exitCode).toBe(0);
    const summary = await project.json("run");
    expect([summary.exitCode, statuses(summary), project.notes()]).toEqual([
      exitCode,
      { flash: status },
      ["ran"],
    ]);
  });
});
