import { posix } from "node:path";
import picomatch from "picomatch";
import type { ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";

export type Matcher = (path: string) => boolean;

/** Whether a path is among these globs. A plain path covers all inside it, and `!glob` takes away. */
export function matcher(globs: readonly string[]): Matcher {
  const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob);
  const included = globs.filter((glob) => !isExclusion(glob)).map(covering);
  const excluded = globs.filter(isExclusion).map((glob) => covering(glob.slice(1)));
  return (path) => included.some((covers) => covers(path)) && !excluded.some((covers) => covers(path));
}

function covering(pattern: string): Matcher {
  const glob = posix.normalize(pattern).replace(/(?<=.)\/$/, "");
  const matches = picomatch(glob, { dot: true, posix: true, flags: "s" });
  return (path) => glob === "." || path === glob || path.startsWith(`${glob}/`) || matches(path);
}

export function limitOf(args: ValueRecord, name: string): number | undefined {
  const value = args[name];
  if (typeof value !== "number") return undefined;
  if (Number.isInteger(value) && value >= 0) return value;
  throw invalidCall(`\`${name}\` must be a whole number, 0 or more, and is ${value}.`);
}
