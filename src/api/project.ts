import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { builtinAdapters } from "../adapters/index.js";
import type { Adapter } from "../plan/adapter.js";
import { searchUpward, statOf, walk } from "../runtime/files/walk.js";
import { isSystemError, TrellisError } from "../runtime/problem.js";
import { PATHS } from "../runtime/store/layout.js";

export const MAIN_FILE = "main.trellis";
const MAX_FILE_BYTES = 100_000_000;

export interface ProjectOptions {
  /** Where the search for `main.trellis` starts. The default is the current folder. */
  readonly cwd?: string;
  /** Use this file. Its folder is the project's root. */
  readonly file?: string;
  /** Adapters of your own, beside the built-in ones. */
  readonly adapters?: readonly Adapter[];
}

export interface Entry {
  /** Absolute. */
  readonly root: string;
  readonly name: string;
}

export function adaptersOf({ adapters = [] }: ProjectOptions): readonly Adapter[] {
  // A built-in action yields its name to the caller's adapter. A built-in check never does: the stdlib trusts it.
  const names = new Set(adapters.map(({ signature }) => signature.name));
  const kept = builtinAdapters.filter(
    ({ signature }) => signature.kind === "check" || !names.has(signature.name),
  );
  return [...kept, ...adapters];
}

export function startFolder({ cwd = "." }: ProjectOptions): string {
  if (!statOf(cwd)?.isDirectory()) throw new TrellisError("invalid", `There is no folder ${cwd}.`);
  return resolve(cwd);
}

export function findEntry(options: ProjectOptions): Entry {
  const start = startFolder(options);
  if (options.file !== undefined) {
    const path = resolve(start, options.file);
    return { root: dirname(path), name: basename(path) };
  }
  const root = nearestRoot(start);
  if (root !== undefined) return { root, name: MAIN_FILE };
  throw new TrellisError(
    "invalid",
    `There is no ${MAIN_FILE} in ${start} or above it. Write one with \`trellis init\`, or name a file with -f.`,
  );
}

/** The nearest of a folder and its parents that holds a `main.trellis`. */
export function nearestRoot(start: string): string | undefined {
  return searchUpward(start, (folder) => statOf(join(folder, MAIN_FILE)) !== undefined);
}

export function isSourceFile(path: string): boolean {
  return /\.trellis$/i.test(path);
}

/** The `.trellis` files in a folder and below it, but for those of packages and in hidden folders. */
export function sourcesUnder(folder: string): string[] {
  const skips = (path: string): boolean => /(?:^|\/)(?:node_modules|\.[^/]*)$/.test(path);
  return walk(folder, "", { skips }).filter(isSourceFile);
}

/** Where runs are kept. A plan that ran without its source has only its state to be found by. */
export function findStateRoot(options: ProjectOptions): string {
  const holdsProject = (folder: string): boolean =>
    [MAIN_FILE, PATHS.latestRuns].some((name) => statOf(join(folder, name)));
  const found = options.file === undefined ? searchUpward(startFolder(options), holdsProject) : undefined;
  return found ?? findEntry(options).root;
}

/** Reads a file that a user wrote, or says why it cannot be read. */
export function readUserFile(path: string): { readonly text: string } | { readonly problem: string } {
  try {
    const stats = path.includes("\0") ? undefined : statOf(path);
    if (!stats) return { problem: "there is no such file" };
    if (!stats.isFile()) return { problem: stats.isDirectory() ? "it is a folder" : "it is no regular file" };
    if (stats.size > MAX_FILE_BYTES) return { problem: `it is larger than ${MAX_FILE_BYTES / 1e6} MB` };
    return { text: new TextDecoder().decode(readFileSync(path)) };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return { problem: getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message };
  }
}
