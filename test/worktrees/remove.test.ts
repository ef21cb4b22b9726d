import { existsSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { listWorktrees } from "../../src/api/worktree.js";
import { RunRecord } from "../../src/runtime/store/run-record.js";
import { commit, git, Repository, runIn, SOURCE, write } from "./support.js";

const committed = (root: string) => (write(root, "b.txt"), commit(root));

test("a tree stays for each kind of file that is in no commit", async () => {
  const tracked = { deleted: "", staged: "a", overlooked: "" };
  const project = new Repository(SOURCE, { ...tracked, "node_modules/x/i.js": "", "../old/x": "" });
  const { root } = await project.open();
  git(root, "update-index", "--assume-unchanged", "overlooked");
  git(root, "config", "status.showUntrackedFiles", "no");
  for (const path of ["a.txt", "staged", "overlooked", "x/a\nb", "notes.log", "node_modules/x/i.js"])
    write(root, path);
  git(root, "add", "staged");
  write(root, "staged", "a");
  rmSync(`${root}/deleted`);
  renameSync(project.path("../old"), `${root}/node_modules/old`);
  expect(await project.obstacles()).toEqual([
    "uncommitted a.txt deleted staged overlooked",
    "untracked x/a\nb",
    "ignored node_modules/old/x node_modules/x/i.js notes.log",
  ]);
  expect(existsSync(`${root}/notes.log`)).toBe(true);
});

test("a tree stays for unmerged commits, wherever its HEAD is, and where git cannot tell", async () => {
  const project = new Repository();
  const { root } = await project.open();
  git(root, "switch", "--create", "other");
  committed(root);
  expect(await project.obstacles()).toEqual(["commits"]);
  git(root, "switch", "--force-create", "trellis/t");
  git(root, "branch", "--delete", "other");
  git(root, "update-ref", "refs/remotes/origin/trellis/t", "HEAD");
  git(root, "switch", "--detach");
  git(root, "worktree", "lock", root);
  expect(await project.obstacles()).toEqual(["detached", "commits", "locked"]);
  rmSync(`${root}/.git`);
  expect(await project.obstacles()).toEqual(["unknown"]);
  expect(existsSync(`${root}/b.txt`)).toBe(true);
});

test("a merged tree goes with its branch and temp folder, and its journal and release are kept", async () => {
  const project = new Repository(
    'workflow w { mandatory phase p { check c { run = "true", inputs = ["a.txt"] } }\ngate g { needs = [p], publish = { a = "a.txt" } } }',
    { "node_modules/x/i.js": "" },
  );
  const tree = await project.open();
  const { run } = await runIn(tree);
  committed(tree.root);
  write(tree.root, "node_modules/.vite/results.json");
  project.write("node_modules/x/i.js", "upgraded");
  git(project.root, "merge", "--quiet", tree.branch);
  const { removed, kept } = await project.removeTree();
  expect([removed, existsSync(tree.path), existsSync(tree.temp)]).toEqual([true, false, false]);
  expect(git(project.root, "branch", "--format=%(refname:short)")).toBe("main");
  expect(trellis.verifyTraces({ cwd: kept })).toMatchObject([{ run, problems: [] }]);
  expect(project.read(".trellis/worktrees/t/.trellis/release/w/g/a.txt")).toBe("a");
  await runIn(await project.open());
  expect((await project.removeTree()).kept).toBe(`${kept}-2`);
  await expect(project.removeTree()).rejects.toThrow("There is no work tree `t`");
});

test("after a squash the tree goes, and its branch stays", async () => {
  const project = new Repository();
  committed((await project.open()).root);
  git(project.root, "merge", "--squash", "trellis/t");
  git(project.root, "commit", "--message", "Squash");
  expect(await project.removeTree()).toMatchObject({ removed: true, branchKept: true });
  expect(git(project.root, "show", "trellis/t:b.txt")).toBe("text");
});

test("the commits of a tree that was deleted by hand are kept, and it can be made again", async () => {
  const project = new Repository();
  const { root } = await project.open();
  committed(root);
  rmSync(root, { recursive: true });
  expect(await project.obstacles()).toEqual(["commits"]);
  await project.open();
  expect([existsSync(`${root}/b.txt`), await project.obstacles()]).toEqual([true, ["commits"]]);
});

test("a tree stays while its run is under way, waits, or has an unknown outcome", async () => {
  const project = new Repository(`workflow w {
    phase p { check c { run = "touch ../../began; while [ ! -e ../../go ]; do sleep 0.02; done" } }
    action a { needs = [p], risk = L2, impact = ["x"], run = "true" }
  }`);
  const tree = await project.open();
  const running = runIn(tree);
  await project.appears("../began");
  const during = [await listWorktrees({ cwd: project.root }), await project.obstacles()];
  project.write("../go", "");
  await running;
  expect(during).toMatchObject([[{ runs: [{ status: "running" }] }], ["run"]]);
  expect(await project.obstacles()).toEqual(["run"]);
  const started = {
    type: "action.started",
    id: "a",
    subject: "",
    command: "true",
    consumed: { key: "", inputs: "" },
  } as const;
  await RunRecord.latest(tree.root, "w")!.writing((run) => run.append(started));
  expect(await project.obstacles()).toEqual(["outcome"]);
  await trellis.resolve("a", "failed", { cwd: tree.root });
  await runIn(tree);
  expect(await project.obstacles()).toEqual([]);
});
