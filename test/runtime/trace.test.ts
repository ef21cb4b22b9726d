import { cpSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { projectBefore } from "../support/crash.js";
import { Project, REPOSITORY } from "../support/project.js";

const problemsOf = (project: Project) =>
  trellis.verifyTraces({ cwd: project.root }).flatMap(({ problems }) => problems);

describe("trace verify", () => {
  test("finds any changed byte, and any line that is dropped, doubled or moved", async () => {
    const project = await projectBefore(7);
    const original = Buffer.from(project.read(project.journal()));
    const lines = original.toString().split(/(?<=\n)/);
    expect(problemsOf(project)).toEqual([]);
    const line = fc.nat(lines.length - 1);
    const tampered = fc.oneof(
      fc
        .tuple(fc.nat(original.length - 1), fc.integer({ min: 1, max: 255 }))
        .map(([at, bits]) => original.map((byte, index) => (index === at ? byte ^ bits : byte))),
      line.map((at) => lines.toSpliced(at, 1).join("")),
      line.map((at) => lines.toSpliced(at, 0, lines[at]!).join("")),
      fc.nat(lines.length - 2).map((at) => lines.toSpliced(at, 2, lines[at + 1]!, lines[at]!).join("")),
      fc.nat(original.length - 1).map((length) => original.subarray(0, length)),
    );
    fc.assert(
      fc.property(fc.noBias(tampered), (content) => {
        project.write(project.journal(), content);
        expect(problemsOf(project)).not.toEqual([]);
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  test("of no run is no pass", () => {
    expect(() => problemsOf(new Project(""))).toThrow("nothing to verify");
  });

  test("a failure that is edited into a pass opens no gate", async () => {
    const project = new Project(
      'workflow w { phase p { check c { run = "false" } }\ngate g { needs = [p] } }',
    );
    await project.run();
    project.edit(project.journal(), '"verdict":"fail"', '"verdict":"pass"');
    expect(await project.cli("trace verify")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("line 3 is damaged"),
    });
    await expect(project.gate("g")).rejects.toThrow("is damaged at line 3");
    expect(await trellis.listRuns({ cwd: project.root })).toMatchObject([{ status: "damaged" }]);
  });

  test.each<[string, (project: Project) => void]>([
    [
      "the audit log's copy",
      (project) =>
        project.edit(".trellis/audit.log", '"decision":"approved","by":"', '"decision":"approved","by":"x'),
    ],
    [
      "taken out of the audit log",
      (project) =>
        project.write(
          ".trellis/audit.log",
          project.read(".trellis/audit.log").replace(/.*approval.given.*\n/, ""),
        ),
    ],
    ["its journal is gone", (project) => project.remove(project.journal())],
    ["its plan is missing", (project) => project.remove(".trellis/plans")],
    [
      "is lost or was replaced",
      (project) =>
        project.write(
          project.journal(),
          project
            .read(project.journal())
            .replace(/,"hash":"\w+"/g, "")
            .replace('"format":2', '"format":1'),
        ),
    ],
  ])("reports: %s", async (problem, damage) => {
    const project = await projectBefore(5);
    damage(project);
    expect(problemsOf(project)).toContainEqual(expect.stringContaining(problem));
  });
});

test("the audit log has a line for each decision", async () => {
  const project = await projectBefore(5);
  const entries = project
    .read(".trellis/audit.log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(entries.filter(({ id }) => id !== undefined).map(({ id, decision }) => `${id} ${decision}`)).toEqual(
    [
      "write asked",
      "write done",
      "release open",
      "flash asked",
      "flash approved",
      "release open",
      "flash started",
      "flash pass",
      "start asked",
    ],
  );
});

test("trace list shows runs newest first, and trace view opens at the first failure", async () => {
  const project = new Project(
    `workflow w {
      param token: secret
      phase a { check c { run = "echo fine" }, check advice { run = "false", severity = warn } }
      phase b { needs = [a], check c { run = "echo broke with \${token}; test -e ../mended" } }
    }`,
  );
  const params = { token: "hush" };
  const { run } = await project.run({ params });
  project.write("../mended", "");
  await project.run({ params });
  expect((await project.cli("trace list")).stdout).toMatch(
    new RegExp(`passed +w +standard\n${run} .* failed +w +standard +b.c$`),
  );
  const { stdout } = await project.cli(`trace view ${run.slice(-6)}`);
  expect(stdout).toMatch(
    /earlier records.\n\n\S+ b.c started\n +│ echo broke with '\*\*\*'[^]*b.c failed[^]*│ broke with \*\*\*/,
  );
  expect((await project.cli(`trace view ${run} --all`)).stdout).toContain("echo fine");
  expect(project.state()).not.toContain("hush");
  await expect(trellis.trace({ cwd: project.root, run: "2" })).rejects.toThrow("2 runs match");
  await expect(trellis.trace({ cwd: project.root, run: "../x" })).rejects.toThrow("There is no run `../x`");
});

describe("a run stored in journal format 1", () => {
  const stored = () => {
    const project = Project.copyOf("test/stored/journal-1/project");
    cpSync(join(REPOSITORY, "test/stored/journal-1/state"), project.path(".trellis"), { recursive: true });
    return project;
  };

  test("opens whole, and says that it has no chain", async () => {
    const project = stored();
    const { records, status } = await trellis.trace({ cwd: project.root });
    expect([records.length, status]).toEqual([
      project.read(project.journal()).trim().split("\n").length,
      "waiting",
    ]);
    expect(trellis.verifyTraces({ cwd: project.root })).toMatchObject([
      { intact: true, notes: [expect.stringContaining("format 1")] },
    ]);
  });

  test("goes on with its task and its approval, and is chained from there", async () => {
    const project = stored();
    const before = project.read(project.journal());
    expect(await trellis.resume(await trellis.loadRun({ cwd: project.root }))).toMatchObject({
      requests: [{ id: "start" }],
    });
    expect(project.notes()).toEqual(["flashed"]);
    expect([project.read(project.journal()).startsWith(before), problemsOf(project)]).toEqual([true, []]);
    project.edit(project.journal(), '"type":"approval.given"', '"type":"approval.given","by":"x"');
    expect(problemsOf(project)).not.toEqual([]);
  });
});
