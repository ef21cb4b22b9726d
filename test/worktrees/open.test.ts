import { existsSync, readFileSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, test, vi } from "vitest";
import { listWorktrees, openWorktree } from "../../src/api/worktree.js";
import { worktreeMarkOf } from "../../src/runtime/store/worktree-mark.js";
import { requireName } from "../../src/runtime/worktrees/place.js";
import { BIN, Project, REPOSITORY } from "../support/project.js";
import { commit, git, Repository, runIn, SOURCE, write } from "./support.js";

const RULES = `rules:
  - { id: no-lock, type: constraint, description: d, action: block, message: m, match: { files: ["*.lock"], operations: [edit] } }
`;
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

afterEach(() => vi.unstubAllEnvs());

test("commands that start at once each get a tree, a branch, a temp folder and a lock", async () => {
  // Each waits for the other, so both are under way together.
  const script = `echo "$TMPDIR" > mine; touch "$MEET/$$"; while [ $(ls "$MEET" | wc -l) -lt 2 ]; do sleep 0.05; done`;
  const project = new Repository(`workflow w { action a { risk = L1, run = "sh a.sh", timeout = 90s } }`, {
    "a.sh": script,
  });
  project.write("../meet/.keep", "");
  const config = project.read(".git/config");
  const runs = await Promise.all(
    [1, 2].map(() => project.json("run --worktree w", { MEET: project.path("../meet") })),
  );
  for (const { exitCode, worktree } of runs) {
    const { name, branch, root, temp } = worktree;
    expect([exitCode, root, branch]).toEqual([0, `${project.root}.worktrees/${name}`, `trellis/${name}`]);
    expect(read(root, "mine")).toBe(`${temp}\n`);
    expect(git(root, "branch", "--show-current")).toBe(branch);
    expect(worktreeMarkOf(root)).toEqual({ name, branch, temp, origin: project.root });
  }
  expect(new Set(runs.map(({ worktree }) => worktree.temp)).size).toBe(2);
  expect([git(project.root, "status", "--short", "--ignored"), project.read(".git/config")]).toEqual([
    "",
    config,
  ]);
  expect(await listWorktrees({ cwd: runs[0].worktree.root })).toMatchObject(
    runs.map(() => ({ runs: [{ status: "passed" }], unmerged: [{ kind: "untracked", paths: ["mine"] }] })),
  );
});

test("of many that open one name at once, one makes it", async () => {
  const project = new Repository();
  const trees = await Promise.all(["a", "t", "t", "t"].map((name) => project.open({ name })));
  expect(trees.flatMap(({ name, created }) => (created ? name : []))).toEqual(["a", "t"]);
});

test("the commands that it prints lead into the tree", async () => {
  const project = new Repository("workflow w { gate g { approval = true } }");
  const { stdout, exitCode } = await project.cli("run --worktree-name t");
  const commands = Array.from(stdout.matchAll(/^ {2}trellis (.*)/gm), ([, words]) => words!);
  expect([exitCode, commands]).toEqual([
    3,
    ["approve g", "resume"].map((words) => `-C ${project.root}.worktrees/t ${words}`),
  ]);
  await project.approve("g", { cwd: `${project.root}.worktrees/t` });
  expect((await project.cli(commands[1]!)).exitCode).toBe(0);
  expect(await project.cli("worktree remove t")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("are kept"),
  });
});

test("a project below the top gets its uncommitted rails, and is told what stays behind", async () => {
  const project = new Repository("", { "app/main.trellis": SOURCE, "lib/x": "" });
  const files = {
    "app/main.trellis": `import "../shared.trellis"\npolicy more { rules = ["rules/*.yaml"] }\nworkflow w { action a { risk = L1, dir = "../lib", run = "echo $TMPDIR $PATH $GIT_DIR > ../../../seen" } }`,
    "shared.trellis": "",
    "app/rules/a.yaml": RULES,
    ".claude/settings.local.json": "{}",
    "app/.trellis/worktree.yaml": RULES,
    "a.txt": "edited",
    "new file.txt": "",
  };
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  const tree = await project.open({ cwd: project.path("app") });
  expect(tree).toMatchObject({ root: `${tree.path}/app`, notCarried: ["a.txt", "new file.txt"] });
  for (const [path, text] of Object.entries(files).slice(0, 5)) expect(read(tree.path, path)).toBe(text);
  expect(read(tree.path, "a.txt")).toBe("a");
  const path = process.env["PATH"];
  vi.stubEnv("PATH", `${project.root}/node_modules/.bin:${path}`);
  vi.stubEnv("GIT_DIR", project.path(".git"));
  await runIn(tree);
  expect(project.read("../seen")).toBe(`${tree.temp} ${tree.path}/node_modules/.bin:${path}\n`);
  await expect(project.open({ file: "shared.trellis" })).rejects.toThrow("belongs to the project in");
  await expect(project.open({ cwd: tree.root, name: "u" })).rejects.toThrow("work tree t already");
  expect(await project.obstacles()).toEqual([]);
});

test("packages are copied, and no link leads back to the main tree", async () => {
  const project = new Repository(SOURCE, { "pkg/index.js": "" });
  for (const path of ["node_modules/x/i.js", "pkg/node_modules/y/i.js", "../outside", ".env"])
    project.write(path, "1");
  const links = { relative: "../pkg", absolute: project.path("pkg"), out: "../../outside" };
  for (const [name, target] of Object.entries(links))
    symlinkSync(target, project.path(`node_modules/${name}`));
  const { root, copied } = await project.open();
  expect(copied).toEqual(["node_modules", "pkg/node_modules"]);
  expect(readlinkSync(`${root}/node_modules/relative`)).toBe("../pkg");
  expect(realpathSync(`${root}/node_modules/absolute`)).toBe(`${root}/pkg`);
  expect([read(root, "node_modules/out"), existsSync(`${root}/.env`)]).toEqual(["1", false]);
  write(root, "node_modules/x/i.js", "2");
  expect(project.read("node_modules/x/i.js")).toBe("1");

  const copy = '[".env", "**/node_modules", "!node_modules/x", "gone", "a.txt"]';
  project.edit("main.trellis", "phase", `options = { worktree = { copy = ${copy} } }, phase`);
  project.write("a.txt", "edited");
  const other = await project.open({ name: "u" });
  const has = (path: string) => existsSync(join(other.root, path));
  expect([".env", "pkg/node_modules/y/i.js", "node_modules/x"].map(has)).toEqual([true, true, false]);
  expect(other).toMatchObject({ warnings: ["`gone` matches nothing to copy"], notCarried: ["a.txt"] });
});

test("rules are checked first, are never replaced, and outlive `git clean`", async () => {
  const project = new Repository(SOURCE, {
    "../good.yaml": RULES,
    "../bad.yaml": "rules: [{ id: 1, typ: x }]",
    "../none.yaml": "rules: []",
  });
  await expect(project.open({ rules: "../bad.yaml" })).rejects.toThrow("bad.yaml:1");
  expect(project.has("../project.worktrees")).toBe(false);
  const { root } = await project.open({ rules: "../good.yaml" });
  project.write("../none.yaml", RULES.replace("*.lock", "nothing"));
  await expect(project.open({ rules: "../none.yaml" })).rejects.toThrow("already has other rules");
  git(root, "clean", "-xdf");
  expect(await project.open()).toMatchObject({ created: false });
  expect([read(root, ".trellis/worktree.yaml"), worktreeMarkOf(root)?.name]).toEqual([RULES, "t"]);
});

test("a submodule is checked out, and its own work is kept", async () => {
  const [project, library] = [new Repository(), new Repository()];
  git(project.root, "submodule", "add", "--quiet", library.root, "lib");
  commit(project.root);
  const { root } = await project.open();
  expect([read(root, "lib/a.txt"), git(root, "status", "--short")]).toEqual(["a", ""]);
  write(root, "lib/new.log");
  expect(await project.obstacles()).toEqual(["ignored lib/new.log"]);
  rmSync(`${root}/lib/new.log`);
  commit(`${root}/lib`);
  commit(root);
  git(project.root, "merge", "--quiet", "trellis/t");
  expect(await project.obstacles()).toEqual(["submodule lib"]);
  git(project.path("lib"), "fetch", "--quiet", `${root}/lib`);
  expect(await project.obstacles()).toEqual([]);
});

test.each(["", "-x", "../x", "a/b", "a b", ".state", "a..b", "a.lock", "a.", "a\n", "@", "x".repeat(61)])(
  "%j is no name",
  (name) => {
    expect(() => requireName(name)).toThrow("cannot name a work tree");
  },
);

test("what cannot be made says why, and leaves nothing", async () => {
  const bare = new Project(SOURCE);
  await expect(openWorktree({ cwd: bare.root })).rejects.toThrow("need a git repository");
  git(bare.root, "init", "--quiet");
  await expect(openWorktree({ cwd: bare.root })).rejects.toThrow("has no commit yet");

  const project = new Repository(SOURCE, { "../project.worktrees/mine/notes": "", "../far.trellis": "" });
  await expect(project.open({ name: "mine" })).rejects.toThrow("exists, and is no work tree");
  await expect(project.open({ workflow: "x" })).rejects.toThrow("no workflow `x`");
  git(project.root, "branch", "trellis/old");
  await expect(project.open({ name: "old" })).rejects.toThrow("The branch trellis/old exists");
  git(project.root, "branch", "trellis/t/in-the-way");
  await expect(project.open()).rejects.toThrow("`git worktree` failed");
  project.write("new/main.trellis", SOURCE);
  await expect(project.open({ cwd: project.path("new") })).rejects.toThrow("is committed yet");
  project.write("main.trellis", `import "../far.trellis"\n${SOURCE}`);
  await expect(project.open()).rejects.toThrow("lies outside the repository");
  expect([
    await listWorktrees({ cwd: project.root }),
    project.has("../project.worktrees/mine/notes"),
  ]).toEqual([[], true]);
  vi.stubEnv("PATH", "");
  await expect(project.open()).rejects.toThrow("git, which is not installed");
});

test.each([
  ["run --worktree-name t", 14],
  ["worktree remove t", 7],
])("after a kill in `%s`, the tree can be opened and removed", async (words, at) => {
  const project = new Repository();
  if (words.includes("remove")) await runIn(await project.open());
  const { signal } = await execa(
    process.execPath,
    ["--require", `${REPOSITORY}/test/support/kill-at.cjs`, BIN, ...words.split(" ")],
    {
      cwd: project.root,
      env: { KILL: JSON.stringify({ at, mode: "any change" }) },
      reject: false,
    },
  );
  expect([signal, await listWorktrees({ cwd: project.root })]).toMatchObject([
    "SIGKILL",
    [{ present: false }],
  ]);
  expect(read((await project.open()).root, "a.txt")).toBe("a");
  expect(project.has(".trellis/worktrees/t/.trellis/runs")).toBe(words.includes("remove"));
  expect(await project.obstacles()).toEqual([]);
  expect(git(project.root, "worktree", "list").split("\n")).toHaveLength(1);
});
