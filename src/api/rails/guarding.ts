/** All that judging a call needs, kept for as long as what it was made from stands still. */
import { join, resolve } from "node:path";
import type { Rails } from "../../guard/rails.js";
import { matchGlob } from "../../runtime/files/globs.js";
import { statOf } from "../../runtime/files/walk.js";
import { isSystemError } from "../../runtime/problem.js";
import {
  createStateFolder,
  namesIn,
  parseJson,
  PATHS,
  readText,
  writeAtomically,
} from "../../runtime/store/layout.js";
import type { Limits } from "../../runtime/tasks/limits.js";
import type { Recollection } from "../../runtime/tasks/memory.js";
import { buildId } from "../installation.js";
import { readUserFile, type Entry } from "../project.js";

export interface Guarding {
  readonly rails: Rails;
  /** Set while a run is open. `file` is its call log, from the root. */
  readonly turn?: {
    readonly file: string;
    readonly limits?: Limits;
    readonly memory?: Recollection & { readonly every: number };
  };
  /** The run whose webhook is told of a denial. */
  readonly reportsTo?: string;
  /** The text of each file that it was compiled from, or `null` for one that was looked for in vain. */
  readonly sources: Readonly<Record<string, string | null>>;
}

interface Kept extends Guarding {
  readonly stamp: string;
  readonly ruleFilesFound: string;
}

const inMemory = new Map<string, Kept>();

export async function guardingOf(entry: Entry): Promise<Guarding> {
  const { root, name } = entry;
  const file = join(root, PATHS.rails(name));
  const stamp = stampOf(root);
  const holds = (kept: Kept | undefined): Kept | undefined =>
    kept?.stamp === stamp && sourcesHold(root, kept) ? kept : undefined;
  let kept = holds(inMemory.get(file)) ?? holds(parseJson(readText(file)));
  if (!kept) {
    const made = await (await import("./make-guarding.js")).makeGuarding(entry);
    kept = { ...made, stamp, ruleFilesFound: ruleFilesFound(root, made) };
    store(root, file, kept);
  }
  inMemory.set(file, kept);
  return kept;
}

/** A journal only grows, so its size tells whether the run has moved. */
function stampOf(root: string): string {
  const runs = namesIn(join(root, PATHS.latestRuns)).map((name) => {
    const run = readText(join(root, PATHS.latestRuns, name))?.trim() ?? "";
    return [run, statOf(join(root, PATHS.journal(run)))?.size];
  });
  return JSON.stringify([buildId, root, process.env["HOME"], runs]);
}

function sourcesHold(root: string, kept: Kept): boolean {
  return (
    Object.entries(kept.sources).every(([path, text]) => sourceText(root, path) === text) &&
    ruleFilesFound(root, kept) === kept.ruleFilesFound
  );
}

export function sourceText(root: string, path: string): string | null {
  const read = readUserFile(resolve(root, path));
  return "text" in read ? read.text : null;
}

function ruleFilesFound(root: string, { rails }: Guarding): string {
  return rails.ruleFiles.flatMap((glob) => matchGlob(root, glob)).join("\n");
}

function store(root: string, file: string, kept: Kept): void {
  try {
    createStateFolder(root);
    writeAtomically(file, JSON.stringify(kept));
  } catch (error) {
    // Another hook may be writing it too, and a project that cannot be written is still judged.
    if (!isSystemError(error)) throw error;
  }
}
