/** Puts what a worker wrote into the project, and never over anything that the worker was not given. */
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { normalise } from "../../runtime/files/globs.js";
import { absolute } from "../../runtime/files/walk.js";
import { unlessMissing } from "../../runtime/problem.js";
import { isProjectFile, scratchFolder } from "../../runtime/store/layout.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import type { Changes, Entry, Reply } from "../job.js";
import type { Store } from "../store/store.js";

/** Gives the paths that were left as they are. The worker's files of those names go under `setAside(place)`. */
export async function bringBack(
  changes: Changes,
  sent: ReadonlyMap<string, Entry>,
  place: string,
  store: Store,
  workspace: Workspace,
): Promise<string[]> {
  const { root } = workspace;
  const mayWrite = (path: string): boolean =>
    path === normalise(path) &&
    (sent.has(path) ||
      path.startsWith(`${place}/`) ||
      workspace.isDeclaredOutput(path) ||
      (isProjectFile(path) && !/^(?:\/|\.\.\/|\.git\/)/.test(path)));
  const scratch = scratchFolder(root);
  try {
    // All is fetched first, so that nothing comes between the look at a file and the write.
    const digests = new Set(changes.flatMap(([, entry]) => (entry?.kind === "file" ? entry.digest : [])));
    await Promise.all([...digests].map((digest) => store.fetchFile(digest, join(scratch, digest))));
    const refused: string[] = [];
    for (const [path, entry] of changes) {
      const [file, given] = [absolute(root, path), sent.get(path)];
      const isUntouched = given?.kind === "folder" ? isVacant(file) : holds(path, given ?? null, workspace);
      if (
        mayWrite(path) &&
        (entry || !isBehindLink(path, root)) &&
        (isUntouched || holds(path, entry, workspace))
      )
        // A link that leads out of the project was sent as the file that it names.
        write(given?.kind === "file" && entry && isUntouched ? realpathSync(file) : file, entry, scratch);
      else {
        refused.push(path);
        if (entry?.kind === "file") write(join(root, setAside(place), resolve("/", path)), entry, scratch);
      }
    }
    return refused;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function setAside(place: string): string {
  return `${place}/not-taken`;
}

/** What a worker wrote afresh, though the project has another file there that was not sent. */
export function unsentTwins(
  { changes }: Reply,
  sent: ReadonlyMap<string, Entry>,
  workspace: Workspace,
): string[] {
  return changes.flatMap(([path, entry]) =>
    sent.has(path) || holds(path, null, workspace) || holds(path, entry, workspace) ? [] : path,
  );
}

function holds(path: string, entry: Entry | null, { root, tree }: Workspace): boolean {
  const file = absolute(root, path);
  const stats = unlessMissing(() => lstatSync(file));
  if (!entry || !stats) return !entry && !stats;
  if (entry.kind === "link") return stats.isSymbolicLink() && readlinkSync(file) === entry.target;
  return entry.kind === "folder" ? stats.isDirectory() : tree.digest(path) === entry.digest;
}

/** The worker had a plain folder there, so it may have meant to remove only the link. */
function isBehindLink(path: string, root: string): boolean {
  const real = unlessMissing(() => realpathSync(dirname(absolute(root, path))));
  return real !== undefined && real !== join(realpathSync(root), dirname(path));
}

function isVacant(folder: string): boolean {
  return unlessMissing(() => readdirSync(folder))?.length === 0;
}

function write(file: string, entry: Entry | null, fetched: string): void {
  if (entry?.kind === "folder") return void mkdirSync(file, { recursive: true });
  rmSync(file, { force: true, recursive: true });
  if (!entry) return;
  mkdirSync(dirname(file), { recursive: true });
  if (entry.kind === "link") return symlinkSync(entry.target, file);
  copyFileSync(join(fetched, entry.digest), file);
  chmodSync(file, entry.mode);
}
