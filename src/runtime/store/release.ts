import { copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import { SIGNATURE_FILE, STATEMENT_FILE } from "../evidence/statement.js";
import { digestOfText } from "../files/digest.js";
import { absolute, walk } from "../files/walk.js";
import type { WorkTree } from "../files/work-tree.js";
import { unlessMissing, WorkProblem } from "../problem.js";
import { fileName, namesIn, PATHS, scratchFolder } from "./layout.js";

export interface ReleasedFile {
  readonly source: string;
  /** Inside the gate's folder. */
  readonly name: string;
  /** What a check saw or wrote. */
  readonly digest: Digest;
}

/** Fills a gate's folder. It is built aside and checked first, so it is never seen in part. */
export function publish(
  tree: WorkTree,
  folder: string,
  files: readonly ReleasedFile[],
  statement: string,
): void {
  const { root } = tree;
  const all = [...files, { name: STATEMENT_FILE, digest: digestOfText(statement) }];
  const holds = (at: string): boolean =>
    all.every(({ name, digest }) => tree.digest(`${at}/${name}`) === digest);
  if (holds(folder) && releasedIn(root, folder).length === all.length) return;
  inScratch(root, (scratch) => {
    const staged = join(scratch, "new");
    mkdirSync(staged);
    for (const { source, name } of files) {
      mkdirSync(dirname(join(staged, name)), { recursive: true });
      copyFileSync(absolute(root, source), join(staged, name));
    }
    writeFileSync(join(staged, STATEMENT_FILE), statement);
    if (!holds(staged)) throw new WorkProblem("fail", "a file changed while it was being published");
    mkdirSync(dirname(join(root, folder)), { recursive: true });
    unlessMissing(() => renameSync(join(root, folder), join(scratch, "old")));
    renameSync(staged, join(root, folder));
  });
}

/** The files in a gate's folder. A signature of its statement may be added later, and is none of them. */
export function releasedIn(root: string, folder: string): string[] {
  return walk(root, folder).filter((path) => path !== `${folder}/${SIGNATURE_FILE}`);
}

/** Removes the folder of each of a workflow's gates but those named. */
export function withdrawAllBut(root: string, workflow: string, gates: () => readonly string[]): void {
  const folder = join(root, PATHS.releases(workflow));
  const present = namesIn(folder);
  const kept = new Set(present.length > 0 ? gates().map(fileName) : []);
  // It is moved first, so that it is never seen in part. That needs no room, so it works on a full disk too.
  const withdrawn = join(root, PATHS.withdrawn);
  for (const name of present.filter((each) => !kept.has(each))) {
    rmSync(withdrawn, { recursive: true, force: true });
    renameSync(join(folder, name), withdrawn);
    rmSync(withdrawn, { recursive: true });
  }
}

function inScratch(root: string, work: (scratch: string) => void): void {
  const scratch = scratchFolder(root);
  try {
    work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
