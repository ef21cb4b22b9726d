import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { Manifest } from "../../plan/journal.js";
import { absolute, searchUpward, statOf } from "../files/walk.js";
import { WorkTree } from "../files/work-tree.js";
import { TrellisError } from "../problem.js";
import { Archive } from "../store/archive.js";
import { PATHS } from "../store/layout.js";

export interface Rebuilt {
  /** It stands for the project's root. */
  readonly folder: string;
  /** Copies of today's files that the archive does not take, such as one with a secret. */
  readonly borrowed: readonly string[];
}

/**
 * Makes a folder with exactly these files. It lies outside the project and has no link into it but
 * `node_modules`, so that neither a command nor git finds today's files from there.
 */
export function rebuild(root: string, files: Manifest, id: string): Rebuilt {
  const [archive, today] = [new Archive(root), new WorkTree(root, join(root, PATHS.spareGit))];
  const entries = Object.entries(files).flatMap(([path, digest]) => {
    const content = digest === null || isAbsolute(path) ? undefined : archive.content(digest);
    if (digest !== null && !content && today.digest(path) !== digest)
      throw new TrellisError(
        "stale",
        `${id} cannot be replayed: ${path} has changed since, and no copy of it was kept.`,
      );
    return digest === null || isAbsolute(path) ? [] : { path, content, stats: statOf(absolute(root, path)) };
  });
  const top = realpathSync(mkdtempSync(join(tmpdir(), "trellis-replay-")));
  const packages = searchUpward(root, (above) => statOf(join(above, "node_modules")) !== undefined);
  if (packages !== undefined) symlinkSync(join(packages, "node_modules"), join(top, "node_modules"));
  // Files above the root must land inside the copy too.
  const levels = entries.reduce((most, { path }) => Math.max(most, path.split("/").lastIndexOf("..") + 1), 0);
  const folder = join(top, "files", ...root.split("/").slice(-levels - 1));
  mkdirSync(folder, { recursive: true });
  const borrowed: string[] = [];
  for (const { path, content, stats } of entries) {
    const target = join(folder, path);
    mkdirSync(content || stats?.isFile() ? dirname(target) : target, { recursive: true });
    if (content) writeFileSync(target, content, { mode: stats?.mode ?? 0o755 });
    else if (stats?.isFile()) {
      copyFileSync(absolute(root, path), target);
      borrowed.push(target);
    }
  }
  return { folder, borrowed };
}
