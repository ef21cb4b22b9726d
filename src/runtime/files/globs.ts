import picomatch from "picomatch";
import { covers, isExclusion, matcherFor, normalise } from "../../plan/globs.js";
import { WorkProblem } from "../problem.js";
import { absolute, statOf, walk } from "./walk.js";

export { covers, isAmong, isExclusion, normalise } from "../../plan/globs.js";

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

/** Whether one file could match both globs. In doubt, it says yes. */
export function mayOverlap(first: string, second: string): boolean {
  const [a, b] = [picomatch.scan(normalise(first)), picomatch.scan(normalise(second))];
  if (a.isGlob && b.isGlob) return covers(a.base, b.base) || covers(b.base, a.base);
  return covers(first, b.input) || covers(second, a.input);
}
