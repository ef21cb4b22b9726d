/** Keeps what judging a call needs for as long as what it was made from stands still. */
import { join } from "node:path";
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
import { buildId } from "../installation.js";
import type { Entry } from "../project.js";
import { sourceText, type Guarding } from "./guarding.js";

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
