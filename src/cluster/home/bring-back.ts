/** Puts what a worker wrote into the project, and never over anything that the worker was not given. */
import { chmodSync, copyFileSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { normalise } from "../../runtime/files/globs.js";
import { absolute } from "../../runtime/files/walk.js";
import { unlessMissing } from "../../runtime/problem.js";
import { isProjectFile, scratchFolder } from "../../runtime/store/layout.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import type { Changes, Entry } from "../job.js";
import type { Store } from "../store/store.js";

/** Gives the paths that were left as they are, since they were edited here meanwhile. */
export async function bringBack(
  changes: Changes,
  sent: ReadonlyMap<string, Entry>,
  place: string,
  store: Store,
  workspace: Workspace,
): Promise<string[]> {
  const { root } = workspace;
  const isExpected = (path: string): boolean =>
    sent.has(path) || path.startsWith(`${place}/`) || workspace.isDeclaredOutput(path);
  const wanted = changes.filter(
    ([path]) =>
      path === normalise(path) &&
      (isExpected(path) || (isProjectFile(path) && !/^(?:\/|\.\.\/|\.git\/)/.test(path))),
  );
  const scratch = scratchFolder(root);
  try {
    // All is fetched first, so that nothing comes between the look at a file and the write.
    const digests = new Set(wanted.flatMap(([, entry]) => (entry?.kind === "file" ? entry.digest : [])));
    await Promise.all([...digests].map((digest) => store.fetchFile(digest, join(scratch, digest))));
    const conflicts: string[] = [];
    for (const [path, entry] of wanted) {
      if (holds(path, sent.get(path) ?? null, workspace) || holds(path, entry, workspace))
        write(absolute(root, path), entry, scratch);
      else if (isExpected(path)) conflicts.push(path);
    }
    return conflicts;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function holds(path: string, entry: Entry | null, { root, tree }: Workspace): boolean {
  const file = absolute(root, path);
  const stats = unlessMissing(() => lstatSync(file));
  if (!entry || !stats) return !entry && !stats;
  if (entry.kind === "link") return stats.isSymbolicLink() && readlinkSync(file) === entry.target;
  return entry.kind === "folder" ? stats.isDirectory() : tree.digest(path) === entry.digest;
}

function write(file: string, entry: Entry | null, fetched: string): void {
  if (entry?.kind === "folder") return void mkdirSync(file, { recursive: true });
  rmSync(file, { force: true });
  if (!entry) return;
  mkdirSync(dirname(file), { recursive: true });
  if (entry.kind === "link") return symlinkSync(entry.target, file);
  copyFileSync(join(fetched, entry.digest), file);
  chmodSync(file, entry.mode);
}
