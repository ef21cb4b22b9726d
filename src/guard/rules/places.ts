/** A rule's globs, held against absolute paths. */
import { covers, hasWildcard, isExclusion, normalise } from "../../plan/globs.js";
import { baseName, below, child, joined, knownFolder, withHome } from "../paths.js";
import { isKnown, UNKNOWN } from "../text.js";
import { cached, firstMatch, type Hearing } from "./hearing.js";

export interface Glob {
  /** As it was written. */
  readonly text: string;
  readonly isExclusion: boolean;
  /** The names before the first wildcard, and the rest. */
  readonly base: string;
  readonly rest: string;
  /** Text that every match holds. It spares most paths the cost of compiling `rest`. */
  readonly needle: string;
}

export const globsOf = cached((text): Glob => {
  const excludes = isExclusion(text);
  const names = normalise(excludes ? text.slice(1) : text).split("/");
  const wild = names.findIndex((name) => hasWildcard(name) || name.includes("\\"));
  const count = wild < 0 ? names.length : wild;
  const rest = names.slice(count).join("/");
  const base = names.slice(0, count).join("/") || (count > 0 && names.length > 1 ? "/" : "");
  const pieces = /[[{(\\|]/.test(rest) ? [] : rest.split(/[*?/]/);
  const needle = pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), "");
  return { text, isExclusion: excludes, base, rest, needle };
});

export function baseOf({ base }: Glob, { rails, disk }: Hearing): string {
  if (base === "") return rails.root;
  if (!/^(?:\/|(?:~|\.\.)(?:\/|$))/.test(base)) return child(rails.root, base);
  const path = normalise(joined(rails.root, withHome(base, rails.home)));
  // Paths are compared once resolved, and on macOS even `/tmp` is a link.
  return disk?.resolve(path) ?? path;
}

/** With `reaches`, a glob that starts with `**` also matches outside the project. */
export function isMatch(glob: Glob, path: string, hearing: Hearing, reaches: boolean): boolean {
  const isRootless = glob.base === "" && glob.rest.startsWith("**") && (reaches || glob.isExclusion);
  const rest = below(baseOf(glob, hearing), path) ?? (isRootless ? path.replace(/^\//, "") : undefined);
  if (rest === undefined) return false;
  if (glob.rest === "" || glob.rest === "**") return true;
  return rest.includes(glob.needle) && covers(glob.rest, rest);
}

export function matchOf(
  globs: readonly Glob[],
  path: string,
  hearing: Hearing,
  reaches: boolean,
): Glob | undefined {
  return firstMatch(globs, (glob) => isMatch(glob, path, hearing, reaches));
}

/** Whether something in a folder, or the folder itself, could match. */
export function mayMatchIn(glob: Glob, folder: string, hearing: Hearing): boolean {
  const base = baseOf(glob, hearing);
  const rest = below(base, folder);
  if (rest === undefined) return below(folder, base) !== undefined;
  if (glob.rest === "" || /\{[^}]*\//.test(glob.rest)) return true;
  const parts = glob.rest.split("/");
  for (const [index, name] of (rest === "" ? [] : rest.split("/")).entries()) {
    const part = parts[index];
    if (part === "**") return true;
    if (part === undefined || !covers(part, name)) return false;
  }
  return true;
}

/** Whether a path with unknown parts could match a glob of a rule that objects. */
export function mayMatch(glob: Glob, path: string, hearing: Hearing): boolean {
  const [name, last] = [baseName(path), baseName(glob.rest)];
  const endsOtherwise = isKnown(name) && last !== "" && !/\*\*|[{}()]/.test(last) && !covers(last, name);
  if (endsOtherwise) return false;
  const folder = knownFolder(path);
  if (folder === undefined || (glob.base === "" && glob.rest.startsWith("**"))) return true;
  return mayMatchIn(glob, folder, hearing);
}

/** Whether a list that says where writing is allowed has room for a path, whatever its unknown parts are. */
export function hasRoom(globs: readonly Glob[], path: string, isFolder: boolean, hearing: Hearing): boolean {
  if (path.startsWith(UNKNOWN)) return false;
  const isExcluded = (glob: Glob): boolean =>
    glob.isExclusion && (isKnown(path) ? isMatch(glob, path, hearing, true) : mayMatch(glob, path, hearing));
  const includes = (glob: Glob): boolean =>
    isMatch(glob, path, hearing, false) || (isFolder && isKnown(path) && mayMatchIn(glob, path, hearing));
  return globs.some((glob) => !glob.isExclusion && includes(glob)) && !globs.some(isExcluded);
}

/** A glob that names a place inside a folder. If the folder is there, that place must be too. */
export function heldBy(globs: readonly Glob[], folder: string, hearing: Hearing): Glob | undefined {
  const exists = (path: string): boolean => hearing.disk?.kindOf(path) !== undefined;
  return globs.find((glob) => {
    const base = baseOf(glob, hearing);
    if (glob.isExclusion || !below(folder, base) || (exists(folder) && !exists(base))) return false;
    return !globs.some((other) => other.isExclusion && isMatch(other, base, hearing, true));
  });
}
