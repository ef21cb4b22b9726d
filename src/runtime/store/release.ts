import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import { absolute, statOf, walk } from "../files/walk.js";
import type { WorkTree } from "../files/work-tree.js";
import { unlessMissing, WorkProblem } from "../problem.js";
import { fileName, PATHS } from "./layout.js";

export interface ReleasedFile {
  readonly source: string;
  /** Inside the gate's folder. */
  readonly name: string;
  /** What a check saw or wrote. */
  readonly digest: Digest;
}

/** Fills a gate's folder. It is built aside and checked first, so it is never seen in part. */
export function publish(tree: WorkTree, folder: string, files: readonly ReleasedFile[]): void {
  const { root } = tree;
  const holds = (at: string): boolean =>
    files.every(({ name, digest }) => tree.digest(`${at}/${name}`) === digest);
  if (holds(folder) && walk(root, folder).length === files.length) return;
  inScratch(root, (scratch) => {
    const staged = join(scratch, "new");
    mkdirSync(staged);
    for (const { source, name } of files) {
      mkdirSync(dirname(join(staged, name)), { recursive: true });
      copyFileSync(absolute(root, source), join(staged, name));
    }
    if (!holds(staged)) throw new WorkProblem("fail", "a file changed while it was being published");
    mkdirSync(dirname(join(root, folder)), { recursive: true });
    unlessMissing(() => renameSync(join(root, folder), join(scratch, "old")));
    renameSync(staged, join(root, folder));
  });
}

/** Removes the folder of each of a workflow's gates but those named. */
export function withdrawAllBut(root: string, workflow: string, gates: () => readonly string[]): void {
  const folder = join(root, PATHS.releases(workflow));
  const present = statOf(folder) ? readdirSync(folder) : [];
  const kept = new Set(present.length > 0 ? gates().map(fileName) : []);
  for (const name of present) {
    if (!kept.has(name)) inScratch(root, (scratch) => renameSync(join(folder, name), join(scratch, "old")));
  }
}

function inScratch(root: string, work: (scratch: string) => void): void {
  mkdirSync(join(root, PATHS.scratch), { recursive: true });
  const scratch = mkdtempSync(join(root, PATHS.scratch, "release-"));
  try {
    work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
