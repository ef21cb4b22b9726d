import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { unlessMissing } from "../problem.js";

export const STATE_FOLDER = ".trellis";

/** Where state lives, from the project's root. */
export const PATHS = {
  /** Names the run that a command is driving. It outlives only a command that was killed. */
  running: `${STATE_FOLDER}/running`,
  cancelRequest: `${STATE_FOLDER}/cancel`,
  latestRuns: `${STATE_FOLDER}/latest`,
  latestRun: (workflow: string): string => `${STATE_FOLDER}/latest/${fileName(workflow)}`,
  plans: `${STATE_FOLDER}/plans`,
  plan: (digest: Digest): string => `${STATE_FOLDER}/plans/${digest}.json`,
  runs: `${STATE_FOLDER}/runs`,
  run: (run: string): string => `${STATE_FOLDER}/runs/${run}`,
  journal: (run: string): string => `${STATE_FOLDER}/runs/${run}/journal.jsonl`,
  /** A check may run more than once in a run; `serial` tells the tries apart. */
  work: (run: string, id: string, serial: number): string =>
    `${STATE_FOLDER}/runs/${run}/${serial}-${plainName(id)}`,
  calls: (run: string): string => `${STATE_FOLDER}/runs/${run}/calls`,
  reverted: (run: string): string => `${STATE_FOLDER}/runs/${run}/reverted`,
  results: `${STATE_FOLDER}/cache/results`,
  outputs: `${STATE_FOLDER}/cache/files`,
  result: (key: Digest): string => `${STATE_FOLDER}/cache/results/${key}.jsonl`,
  compiled: (key: Digest): string => `${STATE_FOLDER}/cache/compiled/${key}.jsonl`,
  workflowCode: `${STATE_FOLDER}/cache/temporal.jsonl`,
  archive: `${STATE_FOLDER}/archive`,
  archived: (digest: Digest): string => `${STATE_FOLDER}/archive/${digest}`,
  /** Where the runs of journal format 1 have their manifests. */
  cachedManifest: (digest: Digest): string => `${STATE_FOLDER}/cache/manifests/${digest}.json`,
  audit: `${STATE_FOLDER}/audit.log`,
  output: (digest: Digest, name: string): string => `${STATE_FOLDER}/cache/files/${digest}/${name}`,
  releases: (workflow: string): string => `${STATE_FOLDER}/release/${fileName(workflow)}`,
  release: (workflow: string, gate: string): string => `${PATHS.releases(workflow)}/${fileName(gate)}`,
  withdrawn: `${STATE_FOLDER}/withdrawn`,
  statements: (run: string): string => `${STATE_FOLDER}/evidence/${run}`,
  snapshots: `${STATE_FOLDER}/snapshots`,
  scratch: `${STATE_FOLDER}/tmp`,
  rails: (entry: string): string => `${STATE_FOLDER}/cache/rails/${entry}.json`,
  hookNotes: `${STATE_FOLDER}/hooks`,
  looseCalls: `${STATE_FOLDER}/calls`,
  sessionCalls: (session: string): string => `${STATE_FOLDER}/calls/${plainName(session)}.jsonl`,
  memory: (workflow: string): string => `${STATE_FOLDER}/memory/${fileName(workflow)}.md`,
  notes: `${STATE_FOLDER}/memory/notes.jsonl`,
  worktreeMark: `${STATE_FOLDER}/worktree.json`,
  worktreeRules: `${STATE_FOLDER}/worktree.yaml`,
  spareGit: `${STATE_FOLDER}/cache/git`,
} as const;

export function isProjectFile(path: string): boolean {
  return !path.startsWith(`${STATE_FOLDER}/`);
}

/** A name as one part of a path: a loop value in an id may hold anything. */
export function fileName(name: string): string {
  const escaped = name.replace(
    /[%/\\\p{Cc}]|^\./gu,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  if (escaped !== "" && Buffer.byteLength(escaped) <= 200) return escaped;
  return `${plainName(name)}-${digestOf(name).slice(0, 16)}`;
}

function plainName(name: string): string {
  return name
    .replace(/[^\w.-]+/g, "_")
    .slice(0, 60)
    .replace(/^\./, "_");
}

export function createStateFolder(root: string): void {
  const ignoreFile = join(root, STATE_FOLDER, ".gitignore");
  if (!existsSync(ignoreFile)) writeAtomically(ignoreFile, "*\n");
}

/** A reader sees the old file or the new one, never a part. */
export function writeAtomically(file: string, text: string | Uint8Array, mode?: number): void {
  const partial = `${file}.partial`;
  if (unlessMissing(() => (writeFileSync(partial, text, { mode }), true)) === undefined) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, text, { mode });
  }
  renameSync(partial, file);
}

/** The names in a folder, which need not exist. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** A new, empty folder. The caller holds the project's lock, and removes it. */
export function scratchFolder(root: string): string {
  mkdirSync(join(root, PATHS.scratch), { recursive: true });
  return mkdtempSync(`${join(root, PATHS.scratch)}/`);
}

export function readText(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, "utf8"));
}

/** The first line is the digest of the rest, so that damage shows. */
export function writeSealed(file: string, data: unknown): void {
  const text = JSON.stringify(data);
  writeAtomically(file, `"${digestOfText(text)}"\n${text}`);
}

/** Gives `undefined` for a file that is missing or damaged. */
export function readSealed<T>(file: string): T | undefined {
  const [seal, text = ""] = readText(file)?.split("\n") ?? [];
  return seal === `"${digestOfText(text)}"` ? parseJson(text) : undefined;
}

export function syncToDisk(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Gives `undefined` for state that is missing or damaged. */
export function parseJson<T>(text: string | undefined): T | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}
