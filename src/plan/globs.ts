/** What a glob stands for, with no look at the disk. */
import picomatch from "picomatch/posix.js";

const matchers = new Map<string, (path: string) => boolean>();

/** Without `.`, a `..` that undoes a name, or a slash too many. The folder itself is the empty path. */
export function normalise(path: string): string {
  const isAbsolute = path.startsWith("/");
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name !== "..") names.push(name);
    else if (names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (!isAbsolute) names.push(name);
  }
  return (isAbsolute ? "/" : "") + names.join("/");
}

/** Whether a glob covers a path. A plain path covers itself and, as a folder, all inside it. */
export function covers(pattern: string, path: string): boolean {
  const glob = normalise(pattern);
  if (glob === "" || path === glob || path.startsWith(`${glob}/`)) return true;
  return hasWildcard(glob) && matcherFor(glob)(path);
}

export function hasWildcard(glob: string): boolean {
  return /[*?[{(]/.test(glob);
}

export function isExclusion(glob: string): boolean {
  return glob.startsWith("!") && !glob.startsWith("!(");
}

export function matcherFor(glob: string): (path: string) => boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    // `posix` makes `[!a]` a negation, as in the shell.
    const expression = picomatch.makeRe(glob, { dot: true, posix: true, flags: "s" });
    matchers.set(glob, (matcher = (path) => expression.test(path)));
  }
  return matcher;
}

/** Whether a path is one that a list of globs, exclusions and all, stands for. */
export function isAmong(globs: readonly string[], path: string): boolean {
  const matches = (glob: string): boolean => covers(isExclusion(glob) ? glob.slice(1) : glob, path);
  return (
    globs.some((glob) => !isExclusion(glob) && matches(glob)) &&
    !globs.some((glob) => isExclusion(glob) && matches(glob))
  );
}
