import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { gateStandings } from "../../src/api/authoring/gates.js";
import { PASSES, workflow as w } from "../support/compile.js";
import { Project } from "../support/project.js";
import { type Editor, sharedServer } from "./editor.js";

const edit = sharedServer();
const READS = 'phase a { check c { run = "grep -q ok a.txt", inputs = ["a.txt"] } }';
const FILES = { "a.txt": "ok" };

async function titles(editor: Editor, file = "main.trellis"): Promise<string[]> {
  const lenses = await editor.ask("codeLens", { textDocument: { uri: editor.uri(file) } });
  return lenses.map(({ range, command }) => `[${editor.slice(range, file)}] ${command.title}`);
}

test("a gate goes from closed to open, to stale, to closed, as `trellis gate` has it", async () => {
  const editor = await edit(Project.copyOf("examples/starter"));
  const { project } = editor;
  const expectTitle = async (title: unknown, exitCode: number) => {
    expect(await titles(editor)).toEqual([title]);
    expect((await project.cli("gate logic.release")).exitCode).toBe(exitCode);
  };
  await editor.open("main.trellis");
  await expectTitle("[logic] logic.release: closed — starter has not been run", 1);
  expect(project.has(".trellis")).toBe(false);
  await project.cli("verify");
  await expectTitle("[logic] logic.release: open", 0);
  project.edit("src/starter.st", "T#3s", "T#2s");
  await expectTitle(
    "[logic] logic.release: stale — logic.static.rules no longer holds: src/starter.st changed",
    1,
  );
  await project.cli("verify");
  await expectTitle(
    expect.stringMatching(
      /^\[logic\] logic.release: closed — logic.simulate.match failed at spec\/\w+.csv:\d+: star is /,
    ),
    1,
  );
});

test.each([
  ["an input is deleted", (project: Project) => project.remove("a.txt"), /^\[g\] g: stale — .*a\.txt/],
  [
    "its published file is replaced",
    (project: Project) => project.write(".trellis/release/w/g/a.txt", "x"),
    /^\[g\] g: stale — .*release\/w\/g\/a\.txt changed/,
  ],
  [
    "the workflow is changed",
    (project: Project) => project.edit("main.trellis", "grep -q", "grep"),
    /^\[g\] g: stale — the workflow in main.trellis has changed/,
  ],
  [
    "the workflow is broken",
    (project: Project) => project.write("main.trellis", "{"),
    /^\[g\] g: stale — main.trellis has a mistake/,
  ],
  [
    "the journal is damaged",
    (project: Project) => project.edit(project.journal(), "check.finished", "check.finishec"),
    /^\[g\] g: closed — .*damaged/,
  ],
])("it is not open once %s", async (_name, change, title) => {
  const editor = await edit(w(READS, 'gate g { needs = [a], publish = { file = "a.txt" } }'), FILES);
  await editor.project.cli("run");
  expect(await titles(editor)).toEqual(["[g] g: open"]);
  change(editor.project);
  expect(await titles(editor)).toEqual([expect.stringMatching(title)]);
});

test("an open gate says so only of what is saved", async () => {
  const editor = await edit(w(READS, "gate g { needs = [a] }"), FILES);
  await editor.project.cli("run");
  await editor.open("a.txt", "changed");
  expect(await titles(editor)).toEqual(["[g] g: open for the saved files, but a.txt is not saved"]);
  await editor.replace("gate g", "gate h", "main.trellis");
  expect(await titles(editor)).toEqual(["[h] h: closed — the latest run did not have it"]);
  await vi.waitFor(() => expect(editor.server.requests).toContain("workspace/codeLens/refresh"), 10_000);
});

test("it names the run's profile and params, and follows the loops that they make", async () => {
  const editor = await edit(
    w("param boards: list<string>", READS, 'gate g for b in boards { needs = [a], approval = b == "y" }'),
    FILES,
  );
  await editor.project.cli("run --profile strict --param boards=x,y");
  expect(await titles(editor)).toEqual([
    '[g] g["x"]: open (under strict, with boards=x,y)',
    expect.stringMatching(/^\[g\] g\["y"\]: closed — .*approv/),
  ]);
});

test("it says that an approval will expire, and is stale once it has", async () => {
  const editor = await edit(w(READS, "gate g { needs = [a], approval = { expires = 1h } }"), FILES);
  const { project } = editor;
  await project.run();
  await project.approve("g");
  await project.run();
  expect(await titles(editor)).toEqual(["[g] g: open (until the approval of g expires)"]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60 * 1000 });
  onTestFinished(() => void vi.useRealTimers());
  const { gates } = await gateStandings({ root: project.root, name: "main.trellis" }, "w");
  expect(gates.get("g")).toEqual({ state: "stale", detail: expect.stringContaining("expired after 1h") });
});

test("a gate has none in the stdlib's own file", async () => {
  const editor = await edit(w('use rtl: std.fpga { sources = ["a.v"], top = "a" }'), { "a.v": "" });
  const [{ uri }] = await editor.point("std.fpga").ask("definition");
  await editor.open(fileURLToPath(uri));
  expect(editor.text()).toContain("gate release");
  expect(await titles(editor, fileURLToPath(uri))).toEqual([]);
});

test("`fast` leaves it closed", async () => {
  const editor = await edit(w(`mandatory phase a { from = standard, ${PASSES} }`, "gate g { needs = [a] }"));
  await editor.project.cli("run --profile fast");
  expect(await titles(editor)).toEqual([expect.stringMatching(/^\[g\] g: closed — /)]);
});

test("an imported gate is shown in its own file and on its `use`", async () => {
  const editor = await edit(`import "v.trellis"\n${w("use u: v {}")}`, {
    ...FILES,
    "v.trellis": `workflow v { ${READS}, gate g { needs = [a] } }`,
  });
  await editor.project.cli("run");
  await editor.open("v.trellis");
  expect([await titles(editor), await titles(editor, "v.trellis")]).toEqual([
    ["[u] u.g: open"],
    ["[g] u.g: open"],
  ]);
});

test("no command of the workflow or of git's settings is run, whatever is asked", async () => {
  const note = (word: string) => `echo ${word} >> ../notes`;
  const text = `adapter mine { run = "./answer", version = "${note("adapter")}; echo 1" }\n${w(
    `phase a { check c { run = "${note("run")}", version = "${note("version")}; echo 1" }, check d: mine {} }`,
    "gate g { needs = [a] }",
    `action f { needs = [g], risk = L2, impact = ["x"], preview = "${note("preview")}", run = "${note("action")}" }`,
  )}`;
  const answer = `#!/bin/sh\n${note("answer")}\necho '{"verdict":"pass","compared":1}'\n`;
  const project = new Project(text, { answer, "../monitor": `#!/bin/sh\n${note("monitor")}\n` });
  await execa("git", ["init", "--quiet"], { cwd: project.root });
  await execa("git", ["add", "."], { cwd: project.root });
  expect((await project.cli("run")).exitCode).toBe(3);
  await execa("git", ["config", "core.fsmonitor", project.path("../monitor")], { cwd: project.root });
  const [notes, state] = [project.notes(), project.state()];
  expect(notes).toEqual(expect.arrayContaining(["adapter", "version", "run", "answer"]));

  const editor = await edit(project);
  await editor.open("main.trellis");
  expect(await editor.marks()).toEqual([]);
  expect(await titles(editor)).toEqual(["[g] g: open (if no `version` command prints anything new)"]);
  for (const method of ["hover", "completion", "definition", "semanticTokens/full"])
    await editor.point("./answer").ask(method);
  expect([project.notes(), project.state()]).toEqual([notes, state]);
});
