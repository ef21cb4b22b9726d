import { posix } from "node:path";
import picomatch from "picomatch";
import { WorkProblem } from "../problem.js";
import { absolute, statOf, walk } from "./walk.js";

const matchers = new Map<string, (path: string) => boolean>();

export function normalise(path: string): string {
  const normal = posix.normalize(path).replace(/(?<=.)\/$/, "");
  return normal === "." ? "" : normal;
}

/** Whether a glob covers a path. A plain path covers itself and, as a folder, all inside it. */
export function covers(pattern: string, path: string): boolean {
  const glob = normalise(pattern);
  if (glob === "" || path === glob || path.startsWith(`${glob}/`)) return true;
  return /[*?[{(]/.test(glob) && matcherFor(glob)(path);
}

/** The files that one glob matches, sorted. A file with that very name wins, whatever characters it has. */
export function matchGlob(root: string, pattern: string): string[] {
  if (pattern === "" || pattern.includes("\0")) return [];
  const path = normalise(pattern);
  const found = statOf(absolute(root, path));
  if (found?.isDirectory()) return walk(root, path, { followLinks: true });
  if (found) return found.isFile() ? [path] : [];
  const { base, glob, isGlob } = picomatch.scan(path, { unescape: true });
  if (!isGlob) return [];
  const depth = glob.includes("**") ? Infinity : glob.split("/").length - 1;
  const matches = matcherFor(glob);
  const skipped = base === "" || base.endsWith("/") ? base.length : base.length + 1;
  return walk(root, base, { depth, followLinks: true }).filter((file) => matches(file.slice(skipped)));
}

/** The files of several globs in their order, less those that a `!glob` matches. Each glob must give one. */
export function expandGlobs(root: string, globs: readonly string[], { mayBeEmpty = false } = {}): string[] {
  const excluded = globs.filter(isExclusion).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !isExclusion(glob));
  if (included.length === 0 && globs.length > 0 && !mayBeEmpty) {
    throw new WorkProblem("fail", `\`${globs[0]}\` only excludes, so no file is matched`);
  }
  const files = included.flatMap((glob) => {
    const matched = matchGlob(root, glob).filter(
      (path) => !excluded.some((pattern) => covers(pattern, path)),
    );
    if (matched.length === 0 && !mayBeEmpty) throw new WorkProblem("fail", `\`${glob}\` matches no file`);
    return matched;
  });
  return [...new Set(files)];
}

export function isExclusion(glob: string): boolean {
  return glob.startsWith("!") && !glob.startsWith("!(");
}

function matcherFor(glob: string): (path: string) => boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    // `posix` makes `[!a]` a negation, as in the shell.
    const expression = picomatch.makeRe(glob, { dot: true, posix: true, flags: "s" });
    matchers.set(glob, (matcher = (path) => expression.test(path)));
  }
  return matcher;
}

/** Whether one file could match both globs. In doubt, it says yes. */
export function mayOverlap(first: string, second: string): boolean {
  const [a, b] = [picomatch.scan(normalise(first)), picomatch.scan(normalise(second))];
  if (a.isGlob && b.isGlob) return covers(a.base, b.base) || covers(b.base, a.base);
  return covers(first, b.input) || covers(second, a.input);
}

/** Whether a path is one that a list of globs, exclusions and all, stands for. */
export function isAmong(globs: readonly string[], path: string): boolean {
  const matches = (glob: string): boolean => covers(isExclusion(glob) ? glob.slice(1) : glob, path);
  return (
    globs.some((glob) => !isExclusion(glob) && matches(glob)) &&
    !globs.some((glob) => isExclusion(glob) && matches(glob))
  );
}
