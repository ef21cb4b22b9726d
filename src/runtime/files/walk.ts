import { readdirSync, realpathSync, statSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing } from "../problem.js";

export interface WalkOptions {
  /** How many levels of folders to enter. */
  readonly depth?: number;
  /** Without it, a link to a folder is listed like a file. */
  readonly followLinks?: boolean;
  readonly skips?: (path: string) => boolean;
  readonly onFolder?: (folder: string) => void;
  /** Gets each folder that is the top of a git repository. */
  readonly onRepository?: (folder: string) => void;
}

const NEVER_WALKED = new Set([".git", ".trellis"]);

export function statOf(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** It differs once the file has been written or replaced. */
export function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}

/** The nearest of a folder and its parents for which `test` holds. */
export function searchUpward(folder: string, test: (folder: string) => boolean): string | undefined {
  if (test(folder)) return folder;
  return dirname(folder) === folder ? undefined : searchUpward(dirname(folder), test);
}

export function absolute(root: string, path: string): string {
  return path.startsWith("/") ? path : `${root}/${path}`;
}

/** The files under `folder`, sorted, each named as `folder` is: from the root, or absolutely. */
export function walk(root: string, folder: string, options: WalkOptions = {}): string[] {
  const files: string[] = [];
  const visit = (directory: string, depth: number): void => {
    const prefix = directory === "" || directory.endsWith("/") ? directory : `${directory}/`;
    const entries = unlessMissing(() => readdirSync(absolute(root, directory), { withFileTypes: true }));
    if (entries) options.onFolder?.(directory);
    for (const entry of entries ?? []) {
      const path = prefix + entry.name;
      if (entry.name === ".git") options.onRepository?.(directory);
      if (NEVER_WALKED.has(entry.name) || options.skips?.(path)) continue;
      const followed = entry.isSymbolicLink() && options.followLinks === true;
      const kind = followed ? statOf(absolute(root, path)) : entry;
      if (kind?.isFile() || kind?.isSymbolicLink()) files.push(path);
      else if (kind?.isDirectory() && depth > 0 && !(followed && loopsBack(root, path)))
        visit(path, depth - 1);
    }
  };
  visit(folder, options.depth ?? Infinity);
  return files.sort();
}

/** Whether a link leads to a folder that the walk has passed on its way here. */
function loopsBack(root: string, link: string): boolean {
  const target = realpathSync(absolute(root, link));
  const parts = absolute(root, link).split("/");
  return parts.some(
    (_part, length) => length > 0 && realpathSync(parts.slice(0, length).join("/") || "/") === target,
  );
}
