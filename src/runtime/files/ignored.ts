import { existsSync } from "node:fs";
import { join } from "node:path";
import { searchUpward, walk } from "./walk.js";

/**
 * The files and folders under `root` that git ignores. Where git cannot tell, nothing is ignored:
 * more files can only void more results. An empty repository is made in `spareGitDir` to read the
 * `.gitignore` files of a project that has none.
 */
export async function ignoredPaths(root: string, spareGitDir: string): Promise<string[]> {
  const repository = searchUpward(root, (folder) => existsSync(join(folder, ".git")));
  const own = repository !== undefined ? await listIgnored(root) : undefined;
  // An outer repository that ignores the whole project says nothing about its files.
  const ignored =
    own && !own.some((path) => /^\.\.?(?:\/|$)/.test(path))
      ? own
      : await withSpareRepository(root, spareGitDir);
  const skipped = new Set(ignored);
  const nested: string[] = [];
  walk(root, "", { skips: (path) => skipped.has(path), onRepository: (folder) => nested.push(folder) });
  for (const folder of nested.filter((path) => path !== "")) {
    for (const path of (await listIgnored(join(root, folder))) ?? []) ignored.push(`${folder}/${path}`);
  }
  return ignored;
}

async function withSpareRepository(root: string, gitDir: string): Promise<string[]> {
  const hasRules =
    existsSync(join(root, ".gitignore")) || walk(root, "").some((path) => path.endsWith("/.gitignore"));
  if (!hasRules) return [];
  if (!existsSync(gitDir)) await git(root, ["init", "--quiet", "--bare", "--template=", gitDir]);
  return (await listIgnored(root, ["--git-dir", gitDir, "--work-tree", root])) ?? [];
}

async function listIgnored(folder: string, location: readonly string[] = []): Promise<string[] | undefined> {
  const listing = await git(folder, [
    ...location,
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  return listing?.split("\0").map((path) => path.replace(/\/$/, ""));
}

async function git(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const { execa } = await import("execa");
  // A git hook sets these for its own repository, and relative to its own folder.
  const env = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const { failed, stdout } = await execa("git", args, { cwd, env, reject: false, stdin: "ignore" });
  return failed ? undefined : stdout;
}
