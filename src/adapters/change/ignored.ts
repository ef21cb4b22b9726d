import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { toolBroke } from "../outcome.js";
import type { Matcher } from "./arguments.js";
import type { Base } from "./base.js";
import { PROJECT, textsAt } from "./files.js";
import { fieldsOf, git, tryGit, type Place } from "./git.js";

/**
 * The files on disk, tracked or not, that git ignores now and would not by the base's `.gitignore` files.
 * `isWanted` is also asked about folders, which end with a slash, so that a large one need not be read.
 */
export async function newlyIgnored(base: Base, place: Place, isWanted: Matcher): Promise<string[]> {
  const list = async (...args: string[]): Promise<string[]> =>
    fieldsOf(await git(place, ["ls-files", "-z", "--ignored", "--exclude-standard", ...args])).filter(
      isWanted,
    );
  const isFolder: Matcher = (path) => path.endsWith("/");
  const [tracked, untracked] = await Promise.all([
    list("--cached", ...PROJECT),
    list("--others", "--directory", ...PROJECT),
  ]);
  const found = await unignoredAt(base, place, [...tracked, ...untracked]);
  const folders = found.filter(isFolder).map((path) => `:(literal)${path}`);
  const inner =
    folders.length > 0 ? await unignoredAt(base, place, await list("--others", "--", ...folders)) : [];
  return [...new Set([...found, ...inner])].filter((path) => !isFolder(path));
}

/** git itself judges, in a work tree that holds only the base's `.gitignore` files, so a reworded pattern is not new. */
async function unignoredAt(base: Base, place: Place, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const answer = await git(place, ["rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix"]);
  const [gitDir = "", top = "", prefix = ""] = answer.toString().split("\n");
  const rules = await textsAt(base, { ...place, root: top }, (path) => /(?:^|\/)\.gitignore$/.test(path));
  const root = mkdtempSync(join(tmpdir(), "trellis-ignore-"));
  try {
    for (const [path, text] of rules) {
      if (path.split("/").includes("..")) continue;
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    // With `./`, a name that starts with a colon is no pathspec.
    const spelled = (path: string): string => `./${prefix}${path}`;
    const { exitCode, bytes, complaint } = await tryGit(
      { ...place, root },
      [`--git-dir=${gitDir}`, `--work-tree=${root}`, "check-ignore", "-z", "--no-index", "--stdin"],
      { input: paths.map((path) => `${spelled(path)}\0`).join("") },
    );
    if (exitCode !== 0 && exitCode !== 1) throw toolBroke("git", exitCode, complaint);
    const ignored = new Set(fieldsOf(bytes));
    return paths.filter((path) => !ignored.has(spelled(path)));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
