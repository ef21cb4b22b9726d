import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { projectBefore } from "../support/crash.js";
import { isAlive, Project, statuses } from "../support/project.js";

const w = (...members: string[]) => `workflow w {\n${members.join("\n")}\n}`;
const waitFor = (file: string) => `while [ ! -e ${file} ]; do sleep 0.02; done`;
const resume = async (project: Project, options: trellis.LoadRunOptions = {}) =>
  trellis.resume(await trellis.loadRun({ cwd: project.root, ...options }));

describe("cancel", () => {
  test("ends a waiting run with its approvals and its release", async () => {
    const project = await projectBefore(4);
    const { run } = await project.json("cancel");
    expect(project.has(".trellis/release/w/release")).toBe(false);
    expect(await project.gate("release")).toMatchObject({
      open: false,
      reason: expect.stringContaining("cancelled"),
    });
    await expect(resume(project)).rejects.toThrow("cancelled it");
    await expect(trellis.cancel({ cwd: project.root })).rejects.toThrow("nothing to cancel");
    expect(await project.json("status")).toMatchObject({
      exitCode: 1,
      runs: [{ standing: "cancelled", status: "blocked" }],
    });
    expect((await project.run()).run).not.toBe(run);
    expect(project.notes()).toEqual([]);
  });

  test("stops a check that is running", async () => {
    const project = new Project(
      w(`phase p { check c { run = "echo $$ > ../pid; ${waitFor("../never")}" } }`),
    );
    const running = project.cli("run");
    await project.appears("../pid");
    expect(await trellis.status({ cwd: project.root })).toMatchObject([
      { standing: "running", running: ["p.c"] },
    ]);
    await trellis.cancel({ cwd: project.root, by: "ann" });
    expect(await running).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("w was cancelled by ann"),
    });
    expect(await isAlive(project.read("../pid"))).toBe(false);
  });

  test("lets a running action end, and starts no other", async () => {
    const project = new Project(
      w(
        `action a { risk = L1, run = "touch ../started; ${waitFor("../go")}; echo whole >> ../notes" }`,
        'action b { needs = [a], risk = L1, run = "echo next >> ../notes" }',
      ),
    );
    const running = project.run();
    await project.appears("../started");
    await trellis.cancel({ cwd: project.root, onWait: () => project.write("../go", "") });
    expect([statuses(await running), project.notes()]).toEqual([{ a: "passed", b: "blocked" }, ["whole"]]);
  });
});

describe("resume", () => {
  const SOURCE = w(
    'param word: string = "default"',
    "param token: secret",
    'phase work { task = "Work" }',
    'phase a { needs = [work], check c { run = "echo ${word} >> ../notes" } }',
    'phase b { needs = [a], from = strict, check c { run = "test -e ../mended && test -n ${token}" } }',
  );
  const options = { profile: "strict", params: { word: "given", token: "hush" } };
  const failed = async () => {
    const project = new Project(SOURCE);
    await project.run(options);
    await project.approve("work");
    const { run, status } = await project.run(options);
    expect(status).toBe("failed");
    project.write("../mended", "");
    return { project, run };
  };

  test("takes up a failed run with its profile and params, and repeats no good step", async () => {
    const { project, run } = await failed();
    expect(await project.json("resume --param token=hush")).toMatchObject({
      exitCode: 0,
      run,
      profile: "strict",
    });
    expect(project.notes()).toEqual(["given"]);
    expect(project.state()).not.toContain("hush");
  });

  test("repeats a good step whose files have changed", async () => {
    const { project } = await failed();
    project.write("new", "");
    await resume(project, { params: { token: "hush" } });
    expect(project.notes()).toEqual(["given", "given"]);
  });

  test("never goes on under rules that have since changed, nor with an older run", async () => {
    const { project, run } = await failed();
    project.edit("main.trellis", "phase work", 'phase added { check c { run = "false" } }\nphase work');
    await expect(resume(project)).rejects.toThrow("its workflow or its params have changed");
    await project.run(options);
    await expect(resume(project, { run })).rejects.toThrow("is not the latest run");
  });

  test("retries an L1 action, but not once a handler has run", async () => {
    const deploy = (more: string) => `action deploy { risk = L1, run = "test -e ../mended" ${more} }`;
    const projects = [
      w(deploy("")),
      w(deploy(", on_failure = undo"), 'action undo { risk = L1, run = "true" }'),
    ].map((source) => new Project(source));
    for (const project of projects) {
      expect((await project.run()).status).toBe("failed");
      project.write("../mended", "");
    }
    expect((await resume(projects[0]!)).status).toBe("passed");
    await expect(resume(projects[1]!)).rejects.toThrow("its handler undo has run");
  });

  test("keeps a `verify` a `verify`", async () => {
    const project = new Project(
      w(
        'phase p { check c { run = "test -e ../mended" } }',
        'action a { needs = [p], risk = L2, impact = ["x"], run = "true" }',
      ),
    );
    await project.verify();
    project.write("../mended", "");
    expect(statuses(await resume(project))).toEqual({ p: "passed" });
  });
});

test("status exits 0 only for a pass that still holds", async () => {
  const project = new Project(
    w('phase p { check c { run = "true", inputs = ["a"] } }', "gate g { needs = [p] }"),
    { a: "1" },
  );
  expect(await project.cli("status")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Nothing has run"),
  });
  await project.run();
  expect(await project.cli("status")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("open     g"),
  });
  project.write("a", "2");
  const { exitCode, stdout } = await project.cli("status");
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringMatching(/out of date[^]*stale +p.c: a changed\nstale +g/),
  ]);
  project.write("a", "1");
  project.edit("main.trellis", "true", "false");
  expect(await project.json("status")).toMatchObject({
    exitCode: 1,
    runs: [{ planHolds: false, stale: {} }],
  });
});

describe("a dry run", () => {
  const forecast = async (project: Project, options = {}) =>
    Object.fromEntries(
      (await trellis.dryRun(await project.load(), options)).steps.map(({ id, would }) => [id, would]),
    );

  test("shows each command, runs none and leaves nothing", async () => {
    const project = new Project(
      w(
        "param token: secret",
        'phase p { check c { run = "echo ran >> ../notes; touch out", outputs = { file = "out" } } }',
        'action a { needs = [p], risk = L2, impact = ["board"], preview = "echo preview >> ../notes", run = "load ${p.c.file} ${token}" }',
      ),
    );
    const { exitCode, stdout } = await project.cli("run --dry-run --param token=hush");
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/would run +p.c[^]*would wait +a \(L2\)[^]*load '<p.c.file>' '\*\*\*'/),
    ]);
    expect([project.notes(), project.has(".trellis")]).toEqual([[], false]);
  });

  test("tells what is reused, and that an approved action would start, without spending the approval", async () => {
    const project = await projectBefore(4);
    const before = project.state();
    expect(await forecast(project)).toEqual({
      write: "reuse",
      "build.make": "reuse",
      release: "run",
      flash: "run",
      start: "wait",
    });
    expect(await forecast(project, { fresh: true })).toMatchObject({
      write: "wait",
      "build.make": "reuse",
      flash: "wait",
    });
    expect(await forecast(project, { verifyOnly: true })).not.toHaveProperty("flash");
    project.write("design.txt", "other");
    expect(await forecast(project)).toMatchObject({ "build.make": "run" });
    expect([project.state() === before, project.notes()]).toEqual([true, []]);
  });

  test("exits 1 for what could not start", async () => {
    const project = new Project(w('phase p { check c { run = "true", inputs = ["lost/*"] } }'));
    expect(await project.json("run --dry-run")).toMatchObject({
      exitCode: 1,
      steps: [{ would: "fail", reason: "`lost/*` matches no file" }],
    });
  });
});
