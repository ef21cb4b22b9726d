import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../process/utility.js";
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
  if (!existsSync(gitDir)) await git(["init", "--quiet", "--bare", "--template=", gitDir], { cwd: root });
  return (await listIgnored(root, ["--git-dir", gitDir, "--work-tree", root])) ?? [];
}

async function listIgnored(folder: string, location: readonly string[] = []): Promise<string[] | undefined> {
  // That setting names a program, and a folder that is only opened in an editor must not start one.
  const listing = await git(
    [
      "-c",
      "core.fsmonitor=false",
      ...location,
      "ls-files",
      "-z",
      "--others",
      "--ignored",
      "--exclude-standard",
      "--directory",
    ],
    { cwd: folder },
  );
  return listing.problem === undefined
    ? listing.stdout.split("\0").map((path) => path.replace(/\/$/, ""))
    : undefined;
}
