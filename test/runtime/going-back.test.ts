import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { execaSync } from "execa";
import { describe, expect, test, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import { projectBefore } from "../support/crash.js";
import { Project, statuses } from "../support/project.js";

const w = (...members: string[]) => `workflow w {\n${members.join("\n")}\n}`;

/** Every file's bytes and mode, and every link's target. */
function contentsOf(project: Project, folder = ".") {
  const paths = readdirSync(project.path(folder), { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    paths
      .filter((path) => !/^\.(?:trellis|git)(?:\/|$)/.test(path))
      .map((path) => {
        const file = project.path(`${folder}/${path}`);
        const stats = lstatSync(file);
        return [
          path,
          stats.isFile()
            ? `${stats.mode & 0o100} ${readFileSync(file, "latin1")}`
            : stats.isSymbolicLink() && readlinkSync(file),
        ];
      }),
  );
}

describe("replay", () => {
  const SOURCE = w(
    'param word: string = "good"',
    'phase build { check make { run = "cat in ../shared > out", inputs = ["in", "../shared"], outputs = { file = "out" } } }',
    'phase test { needs = [build], check grep { run = "./find.sh ${word} ${build.make.file}", inputs = ["find.sh"] } }',
    "gate g { needs = [test] }",
  );
  const FILES = { in: "bad", "../shared": "!", "find.sh": '#!/bin/sh\ncat "$2"; grep -q "$1" "$2"' };

  test("reruns a step on the files that it had, and changes nothing of today", async () => {
    const project = new Project(SOURCE, FILES);
    const { run } = await project.run();
    project.write("in", "good");
    project.write("../shared", "?");
    await project.run();
    const [files, journal] = [contentsOf(project, ".."), project.read(project.journal())];
    const replayed = await project.json(`replay --from ${run} --step test`);
    expect(replayed).toMatchObject({
      exitCode: 1,
      reproduced: true,
      checks: [{ id: "test.grep", output: "bad!" }],
    });
    expect(await trellis.replay("build.make", { cwd: project.root, run })).toMatchObject({
      status: "passed",
    });
    const isOwn = ([path]: [string, unknown]) => !path.includes(".trellis/");
    expect(Object.entries(contentsOf(project, "..")).filter(isOwn)).toEqual(
      Object.entries(files).filter(isOwn),
    );
    expect([project.read(project.journal()), (await project.gate("g")).open]).toEqual([journal, true]);
  });

  test("really runs what was cached, with the run's params, and tells of another verdict", async () => {
    const project = new Project(
      w(
        "param to: string",
        'phase p { check c { run = "echo ran >> ${to}; test $(wc -l < ${to}) = 1", inputs = ["a"] } }',
      ),
      { a: "" },
    );
    const params = { to: project.path("../notes") };
    await project.run({ params });
    expect((await project.run({ params })).steps[0]!.cached).toBe(true);
    expect(await trellis.replay("p", { cwd: project.root })).toMatchObject({
      status: "failed",
      reproduced: false,
      checks: [{ recorded: "pass" }],
    });
  });

  test("finds a mismatch of a simulation again after the design is mended", async () => {
    const project = Project.copyOf("examples/counter");
    const [file] = readdirSync(project.path("rtl")).map((name) => `rtl/${name}`);
    const design = project.read(file!);
    project.edit(file!, "+", "-");
    await project.run();
    project.write(file!, design);
    const { checks } = await trellis.replay("rtl.simulate", { cwd: project.root });
    expect(checks[0]!.findings).toContainEqual(expect.objectContaining({ rule: "mismatch" }));
  });

  test("refuses actions, gates, what never ran, and files of which there is no copy", async () => {
    const project = await projectBefore(5);
    const replay = (step: string) => trellis.replay(step, { cwd: project.root });
    await expect(replay("flash")).rejects.toThrow("is an action");
    await expect(replay("release")).rejects.toThrow("is a gate");
    await expect(replay("write")).rejects.toThrow("ran no check");
    expect(project.notes()).toEqual(["flashed"]);

    const secretive = new Project(
      w("param token: secret", 'phase p { check c { run = "true ${token}", inputs = ["a"] } }'),
      { a: "hush" },
    );
    await secretive.run({ params: { token: "hush" } });
    expect(secretive.state()).not.toContain("hush");
    secretive.write("a", "other");
    await expect(trellis.replay("p", { cwd: secretive.root })).rejects.toThrow(
      "a has changed since, and no copy",
    );
  });
});

describe("rollback", () => {
  const SOURCE = w(
    'phase plan { task = "Plan" }',
    'phase implement { needs = [plan], task = "Implement" }',
    'phase test { needs = [implement], check c { run = "test -e ../works" } }',
  );
  const FILES = {
    "src/a.txt": "a\r\nb\r\n",
    "src/ü *.txt": "odd name",
    "tool.sh": "#!/bin/sh",
    swap: "a file",
    "lib/.git/HEAD": "ref: refs/heads/main",
    "lib/inner.txt": "in a repository of its own",
    ".gitattributes": "* text eol=lf\n",
    ".gitignore": ".env\nbuild/\n",
    ".env": "kept",
  };

  function makeMess(project: Project) {
    project.write("src/a.txt", "changed");
    project.write("lib/inner.txt", "changed");
    project.write("new/deep/file", "added");
    for (const path of ["src/ü *.txt", "swap", "link", ".gitignore"]) project.remove(path);
    project.write("swap/now-a-folder", "x");
    chmodSync(project.path("tool.sh"), 0o644);
  }

  test.each([true, false])("restores every kind of change and can be undone (in git: %s)", async (inGit) => {
    const project = new Project(SOURCE, FILES);
    symlinkSync("src/a.txt", project.path("link"));
    const git = (...args: string[]) =>
      execaSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: project.root,
      });
    if (inGit) {
      for (const command of [
        "init -q",
        "add tool.sh",
        "commit -qm one",
        "add swap",
        "stash -q",
        "stash apply -q",
      ])
        git(...command.split(" "));
    }
    const repository = () => (inGit ? contentsOf(project, ".git") : {});
    const untouched = repository();
    await project.run();
    project.write("PLAN.md", "plan");
    await project.approve("plan");
    const { run } = await project.run();
    const before = contentsOf(project);
    makeMess(project);
    const mess = contentsOf(project);

    expect(await project.json(`rollback ${run} --to implement`)).toMatchObject({
      exitCode: 0,
      removed: ["new/deep/file"],
    });
    expect(contentsOf(project)).toEqual(before);
    await trellis.rollback({ undo: true }, { cwd: project.root });
    expect(contentsOf(project)).toEqual(mess);
    await trellis.rollback({ to: "plan" }, { cwd: project.root });
    expect([project.has("PLAN.md"), project.read(".env")]).toEqual([false, "kept"]);
    expect(repository()).toEqual(untouched);
  });

  test("saves an ignored file that it must replace", async () => {
    const project = new Project(SOURCE, { config: "old" });
    await project.run();
    project.write(".gitignore", "config\n");
    project.write("config", "precious");
    await trellis.rollback({ to: "plan" }, { cwd: project.root });
    expect(project.read("config")).toBe("old");
    await trellis.rollback({ undo: true }, { cwd: project.root });
    expect(project.read("config")).toBe("precious");
  });

  test.each([
    [{ to: "implement" }, false, ["implement"]],
    [{ to: "plan", after: true }, false, ["implement"]],
    [{ to: "implement", after: true }, true, []],
    [{ to: "test" }, true, []],
  ])("to %j sets the tasks again whose work it took away", async (target, hasWork, undone) => {
    const project = new Project(SOURCE);
    for (const task of ["plan", "implement"]) {
      await project.run();
      project.write(task, "work");
      await project.approve(task);
    }
    expect((await project.run()).status).toBe("failed");
    expect(await trellis.rollback(target, { cwd: project.root })).toMatchObject({ undone });
    project.write("../works", "");
    const { implement } = statuses(await trellis.resume(await trellis.loadRun({ cwd: project.root })));
    expect([project.has("implement"), implement]).toEqual([hasWork, hasWork ? "passed" : "waiting"]);
  });

  test("says why there is no snapshot, and a run needs none", async () => {
    const project = new Project(SOURCE);
    vi.stubEnv("PATH", "/nowhere");
    const warnings: string[] = [];
    await project
      .run({ onEvent: (event) => event.type === "run.warned" && warnings.push(event.message) })
      .finally(() => vi.unstubAllEnvs());
    expect(warnings).toEqual([expect.stringContaining("`git` is not installed")]);
    await expect(trellis.rollback({ to: "plan" }, { cwd: project.root })).rejects.toThrow(
      "has no snapshot from before plan",
    );
    await expect(trellis.rollback({ to: "pln" }, { cwd: project.root })).rejects.toThrow("has no step pln");
    await expect(trellis.rollback({ undo: true }, { cwd: project.root })).rejects.toThrow("nothing to undo");
  });
});
