import { expect, test } from "vitest";
import { L2, workflow as w } from "../support/compile.js";
import { Project, statuses, stepOf } from "../support/project.js";

const BUILD =
  'phase build { check c { run = "cp source image", inputs = ["source"], outputs = { image = "image" } } }';
const SMOKE =
  'phase smoke { needs = [deploy], check c { run = "grep good ../board", inputs = ["main.trellis"] } }';

test("a test of the board is never taken from the cache", async () => {
  const project = new Project(w(BUILD, `action deploy { needs = [build], ${L2}, run = "true" }`, SMOKE), {
    source: "good",
  });
  for (const [board, status] of [
    ["good", "passed"],
    ["bad", "failed"],
  ] as const) {
    project.write("../board", board);
    await project.run();
    await project.approve("deploy");
    expect(statuses(await project.run())["smoke"]).toBe(status);
  }
});

test.each([
  ['inputs = ["source"],', true],
  ["", false],
])("a check behind an L1 action with `%s` is reused: %s", async (inputs, reused) => {
  const project = new Project(w(`action deploy { risk = L1, ${inputs} run = "cp source ../board" }`, SMOKE), {
    source: "good",
  });
  await project.run();
  expect(stepOf(await project.run(), "smoke").cached).toBe(reused);
  project.write("source", "bad");
  expect((await project.run()).status).toBe("failed");
});

test("an edit made while an action runs does not pass as what it deployed", async () => {
  const deploy =
    'action deploy { needs = [build], risk = L1, run = "cp ${build.c.image} ../board; echo bad > source" }';
  const project = new Project(w(BUILD, deploy, SMOKE, "gate g { needs = [smoke] }"), { source: "good" });
  const summary = await project.run();
  expect(statuses(summary)).toMatchObject({ deploy: "failed", g: "blocked" });
  expect(stepOf(summary, "deploy").reason).toContain("image changed");
});

test("a run that goes on deploys again, and tests again, only if the action's inputs changed", async () => {
  const deploy =
    'action deploy { risk = L1, inputs = ["source"], run = "cp source ../board; echo ran >> ../notes" }';
  const project = new Project(w(deploy, SMOKE, "gate g { needs = [smoke], approval = true }"), {
    source: "good",
  });
  await project.run();
  await project.approve("g");
  project.write("source", "also good");
  expect([(await project.run()).status, (await project.run()).status, project.notes().length]).toEqual([
    "waiting",
    "waiting",
    2,
  ]);
  await project.approve("g");
  expect([(await project.run()).status, (await project.gate("g")).open]).toEqual(["passed", true]);
  project.write("source", "bad");
  expect((await project.gate("g")).reason).toBe("deploy ran for other files: source changed");
});

test("an action that writes into the work tree runs once, and the run goes on", async () => {
  const project = new Project(
    w(
      'mandatory phase p { check c { run = "true" } }',
      'gate g { needs = [p], publish = { a = "source" } }',
      'phase q { needs = [g], check c { run = "cat ${g.a}", inputs = ["source"] } }',
      'action stage { needs = [q], risk = L1, run = "echo stage >> ../notes; date > staged" }',
      `action one { needs = [stage], ${L2}, run = "echo one >> ../notes; cp \${g.a} board" }`,
      `action two { needs = [one], ${L2}, run = "echo two >> ../notes" }`,
    ),
    { source: "1" },
  );
  for (const id of ["one", "two"]) {
    expect((await project.run()).requests).toMatchObject([{ id }]);
    await project.approve(id);
  }
  expect([(await project.run()).status, project.notes()]).toEqual(["passed", ["stage", "one", "two"]]);
});

test("an action is not excused by what a later one changes", async () => {
  const project = new Project(
    w(
      'phase p { check c { run = "true", inputs = ["source"] } }',
      'action flash { needs = [p], risk = L1, run = "cp source ../board", on_failure = undo }',
      'action deploy { needs = [flash], risk = L1, run = "echo bad > source" }',
      'action undo { risk = L1, run = "echo undone >> ../notes" }',
      SMOKE,
    ),
    { source: "good" },
  );
  expect([statuses(await project.run()), project.notes()]).toEqual([
    { p: "passed", flash: "failed", deploy: "passed", smoke: "blocked" },
    [],
  ]);
});

test("an edit is not taken for the work of an action that then runs again", async () => {
  const project = new Project(
    w(
      'phase p { check c { run = "true" } }',
      'action note { needs = [p], risk = L1, run = "echo x >> log" }',
      `action deploy { needs = [note], ${L2}, run = "cp source ../board" }`,
      "gate g { needs = [deploy], approval = true }",
    ),
    { source: "good" },
  );
  await project.run();
  await project.approve("deploy");
  expect(statuses(await project.run())["g"]).toBe("waiting");
  project.write("source", "bad");
  expect(statuses(await project.run())).toMatchObject({ deploy: "failed", g: "blocked" });
});

test.each(["true && ./flash.sh", "cp flash.sh made.sh && ./made.sh"])(
  "the script of `%s` is among what it is given",
  async (command) => {
    const files = { source: "", "flash.sh": "#!/bin/sh\necho good > ../board" };
    const project = new Project(
      w(`action deploy { risk = L1, inputs = ["source"], run = "${command}" }`, SMOKE),
      files,
    );
    expect((await project.run()).status).toBe("passed");
    project.edit("flash.sh", "good", "bad");
    expect(statuses(await project.run())).toEqual({ deploy: "passed", smoke: "failed" });
  },
);

test("a release that the last action wrote into is removed", async () => {
  const gate = "gate g { needs = [build], publish = { image = build.c.image } }";
  const project = new Project(
    w(BUILD, gate, 'action a { needs = [g], risk = L1, run = "echo bad > ${g.image}" }'),
    { source: "good" },
  );
  await project.run();
  expect([project.has(".trellis/release/w/g"), (await project.gate("g")).open]).toEqual([false, false]);
});
