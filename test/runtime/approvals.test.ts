import { describe, expect, test } from "vitest";
import { approve, propose } from "../../src/api/index.js";
import { L2, PASSES, workflow as w } from "../support/compile.js";
import { checkOf, Project, statuses, stepOf } from "../support/project.js";

function flashProject(command = "cat ${g.image} >> ../notes"): Project {
  const source = w(
    'param board: string = "a"',
    'mandatory phase p { check c { run = "cp source image", inputs = ["source"], outputs = { image = "image" } } }',
    "gate g { needs = [p], publish = { image = p.c.image } }",
    `action flash { needs = [g], ${L2}, inputs = ["pins"], preview = "echo to \${board}", run = "${command}" }`,
    'phase after { needs = [flash], check c { run = "true", inputs = ["source"] } }',
  );
  return new Project(source, { source: "v1\n", pins: "1" });
}

describe("an L2 action", () => {
  test("waits, runs once after an approval, and needs another in a new run", async () => {
    const project = flashProject();
    const first = await project.run();
    expect([first.status, statuses(first)]).toEqual([
      "waiting",
      { p: "passed", g: "passed", flash: "waiting", after: "blocked" },
    ]);
    expect((await project.run()).status).toBe("waiting");
    await project.approve("flash");
    expect(project.notes()).toEqual([]);
    expect(await project.run()).toMatchObject({ status: "passed", run: first.run });
    expect((await project.run()).status).toBe("waiting");
    expect(project.notes()).toEqual(["v1"]);
  });

  test("is proposed with its command, impact, preview and files", async () => {
    const project = flashProject();
    await project.run();
    const proposal = await propose("flash", { cwd: project.root });
    expect(proposal).toMatchObject({
      text: "cat .trellis/release/w/g/image >> ../notes",
      impact: ["Changes the board"],
      preview: "to a",
    });
    expect(Object.keys(proposal.files)).toEqual(
      expect.arrayContaining([".trellis/release/w/g/image", "pins"]),
    );
  });

  test.each<[string, (project: Project) => object | void]>([
    ["other published bytes", (project) => project.write("source", "v2\n")],
    ["another input", (project) => project.write("pins", "2")],
    ["another command", (project) => project.edit("main.trellis", "cat ", "cat -- ")],
    ["other params", () => ({ params: { board: "b" } })],
    ["another profile", () => ({ profile: "strict" })],
    ["a new run", () => ({ fresh: true })],
  ])("does not run on an approval after %s", async (_name, change) => {
    const project = flashProject();
    await project.run();
    await project.approve("flash");
    expect((await project.run(change(project) ?? {})).status).toBe("waiting");
    expect(project.notes()).toEqual([]);
  });

  test("never sees a released file that was edited after the approval", async () => {
    const project = flashProject();
    await project.run();
    await project.approve("flash");
    project.write(".trellis/release/w/g/image", "forged\n");
    await project.run();
    expect(project.notes()).toEqual(["v1"]);
  });

  test("cannot be approved early, for stale files, or for files that change while a person reads", async () => {
    const project = flashProject();
    await expect(project.approve("flash")).rejects.toMatchObject({ kind: "invalid" });
    await project.run();
    const proposal = await propose("flash", { cwd: project.root });
    project.write("pins", "2");
    await expect(approve(proposal, { cwd: project.root })).rejects.toThrow("changed while you were reading");
    project.write("source", "v2\n");
    await expect(project.approve("flash")).rejects.toThrow("source changed");
  });

  test("is not retried after it fails", async () => {
    const project = flashProject("echo tried >> ../notes; echo no cable; exit 1");
    await project.run();
    await project.approve("flash");
    expect(stepOf(await project.run(), "flash")).toMatchObject({ status: "failed", output: "no cable" });
    expect((await project.run({ force: true })).status).toBe("waiting");
    expect(project.notes()).toEqual(["tried"]);
  });

  test("is left out by verify, which spends no approval", async () => {
    const project = flashProject();
    await project.run();
    await project.approve("flash");
    const summary = await project.verify();
    expect([summary.status, statuses(summary), project.notes()]).toEqual([
      "passed",
      { p: "passed", g: "passed" },
      [],
    ]);
    await project.run();
    expect(project.notes()).toEqual(["v1"]);
  });

  test("can still be approved after verify, unless that failed", async () => {
    const project = flashProject();
    const { run } = await project.run();
    await project.verify();
    await project.verify();
    await project.approve("flash");
    project.remove("source");
    expect(await project.verify()).toMatchObject({ status: "failed", run });
    await expect(project.approve("flash")).rejects.toThrow("g has not passed");
  });

  test("is not repeated when its run goes on, whatever is redone before it", async () => {
    const project = new Project(
      w(
        'phase p { check c { run = "true", inputs = ["source"] } }',
        `action one { needs = [p], ${L2}, run = "echo one >> ../notes" }`,
        `action two { needs = [one], ${L2}, run = "echo two >> ../notes" }`,
      ),
      { source: "1" },
    );
    await project.run();
    await project.approve("one");
    expect(statuses(await project.run())).toMatchObject({ one: "passed", two: "waiting" });
    expect(statuses(await project.run({ force: true }))).toMatchObject({ one: "passed", two: "waiting" });
    project.write("source", "2");
    expect(statuses(await project.run())).toMatchObject({ one: "failed", two: "blocked" });
    expect(project.notes()).toEqual(["one"]);
  });
});

test.each([
  ["the work tree, behind a check with no inputs", 'check c { run = "true" }', "true", "source"],
  ["the Makefile that it runs", 'check c { run = "true", inputs = ["source"] }', "make -C hw", "hw/Makefile"],
])("an approval binds %s", async (_name, check, command, file) => {
  const project = new Project(
    w(`phase p { ${check} }`, `action a { needs = [p], ${L2}, run = "echo ran >> ../notes; ${command}" }`),
    { source: "", "hw/Makefile": "all:\n" },
  );
  await project.run();
  await project.approve("a");
  project.write(file, "other:\n");
  expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
});

test("an action whose program is missing is not started", async () => {
  const project = new Project(w(`action a { ${L2}, run = "no-such-flasher image" }`));
  await project.run();
  await project.approve("a");
  expect(stepOf(await project.run(), "a")).toMatchObject({
    status: "error",
    reason: expect.stringContaining("not started"),
  });
});

test("L0 and L1 actions need no approval and are never cached", async () => {
  const action = (risk: string) =>
    `risk = ${risk}, inputs = ["main.trellis"], run = "echo ${risk} >> ../notes"`;
  const project = new Project(w(`action a { ${action("L0")} }`, `action b { needs = [a], ${action("L1")} }`));
  await project.run();
  await project.run();
  expect(project.notes()).toEqual(["L0", "L1", "L0", "L1"]);
});

test("what an L1 action changes is checked again before a gate opens", async () => {
  const source = w(
    'phase p { check c { run = "grep good source", inputs = ["source"] } }',
    'action tidy { needs = [p], risk = L1, run = "echo bad > source" }',
    "gate g { needs = [tidy] }",
  );
  expect(statuses(await new Project(source, { source: "good" }).run())).toEqual({
    p: "failed",
    tidy: "passed",
    g: "blocked",
  });
});

test.each([
  ["g", "gate g { needs = [p], approval = true }"],
  ["l.i", 'checklist l { needs = [p], item i { confirm = "It is wired" } }'],
])("agreeing to %s holds only for the files that it was given for", async (id, step) => {
  const project = new Project(w('phase p { check c { run = "true", inputs = ["source"] } }', step), {
    source: "1",
  });
  expect((await project.run()).requests).toMatchObject([{ id }]);
  await project.approve(id);
  project.write("source", "2");
  expect((await project.run()).status).toBe("waiting");
  await project.approve(id);
  expect((await project.run()).status).toBe("passed");
});

test("a failed item fails its checklist, though another waits for a tick", async () => {
  const source = w('checklist l { item a { confirm = "Yes" }, item b { run = "false" } }');
  expect((await new Project(source).run()).status).toBe("failed");
});

describe("failure", () => {
  const HANDLER = 'action h { risk = L1, run = "echo handled >> ../notes" }';

  test("a handler runs once, and the run stays failed", async () => {
    const failing = 'on_failure = h, check c { run = "false" }';
    const project = new Project(
      w(`phase a { ${failing} }`, `phase b { ${failing} }`, `phase c { ${PASSES} }`, HANDLER),
    );
    const summary = await project.run();
    expect([summary.status, statuses(summary)]).toEqual([
      "failed",
      { a: "failed", b: "failed", c: "passed", h: "passed" },
    ]);
    expect(project.notes()).toEqual(["handled"]);
  });

  test("a handler does not run when all passes", async () => {
    const project = new Project(w(`phase a { on_failure = h, ${PASSES} }`, HANDLER));
    expect([statuses(await project.run()), project.notes()]).toEqual([{ a: "passed" }, []]);
  });

  test("an L2 handler waits for its approval too", async () => {
    const project = new Project(
      w('phase a { on_failure = h, check c { run = "false" } }', HANDLER.replace("risk = L1", L2)),
    );
    expect([statuses(await project.run()), project.notes()]).toEqual([{ a: "failed", h: "waiting" }, []]);
    await project.approve("h");
    expect([(await project.run()).status, project.notes()]).toEqual(["failed", ["handled"]]);
  });

  test("an L2 handler can undo a failed action, which is not tried again", async () => {
    const project = new Project(
      w(
        `action a { ${L2}, on_failure = h, run = "echo tried >> ../notes; false" }`,
        'checklist l { item i { confirm = "Yes" } }',
        HANDLER.replace("risk = L1", L2),
      ),
    );
    await project.run();
    await project.approve("a");
    expect((await project.run()).requests).toMatchObject([{ id: "h" }]);
    expect((await project.verify()).status).toBe("failed");
    await expect(project.approve("l.i")).rejects.toThrow("Waiting now: h");
    await project.approve("h");
    expect(await project.run()).toMatchObject({ status: "failed", requests: [] });
    expect(project.notes()).toEqual(["tried", "handled"]);
  });

  test.each([
    ["good", "passed", []],
    ["still bad", "failed", ["handled"]],
  ])("retry_from sets the task again until its attempts are spent (%s)", async (second, status, notes) => {
    const project = new Project(
      w(
        'phase work { task = "Mend it", attempts = 2 }',
        'phase test { needs = [work], retry_from = work, on_failure = h, check c { run = "grep -x good source" } }',
        HANDLER,
      ),
      { source: "bad" },
    );
    expect((await project.run()).requests).toMatchObject([{ id: "work", kind: "task", text: "Mend it" }]);
    await project.approve("work");
    expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
    project.write("source", second);
    await project.approve("work");
    expect([(await project.run()).status, project.notes()]).toEqual([status, notes]);
  });
});

describe("a secret", () => {
  const source = w(
    "param key: secret",
    'phase p { check c { run = "echo ${key} >> ../notes; echo key=${key}", inputs = ["main.trellis"] } }',
    'action a { needs = [p], risk = L1, run = "echo $KEY; exit 1", env = { KEY = key } }',
  );

  test("reaches its command, and is neither stored, shown nor trusted to be the same", async () => {
    const project = new Project(source);
    await project.run({ params: { key: "hunter1" }, cache: true });
    const summary = await project.run({ params: { key: "hunter2" }, cache: true });
    expect([project.notes(), stepOf(summary, "a").output]).toEqual([["hunter1", "hunter2"], "***"]);
    expect(project.state() + JSON.stringify(summary)).not.toContain("hunter");
  });

  test("cannot be passed on as a command's output", async () => {
    const project = new Project(source.replace("echo $KEY", "echo ${p.c.stdout}"));
    expect(checkOf(await project.run({ params: { key: "hunter1" } }), "p.c").summary).toContain(
      "holds a secret",
    );
    expect(project.state()).not.toContain("hunter");
  });

  test("that is missing makes the call invalid", async () => {
    expect(checkOf(await new Project(source).run(), "p.c")).toMatchObject({
      verdict: "invalid",
      summary: expect.stringContaining("TRELLIS_SECRET_KEY"),
    });
  });
});
