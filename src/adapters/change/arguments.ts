import { isAmong } from "../../plan/globs.js";
import type { ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";

export type Matcher = (path: string) => boolean;

export function matcher(globs: readonly string[]): Matcher {
  return (path) => isAmong(globs, path);
}

export function limitOf(args: ValueRecord, name: string): number | undefined {
  const value = args[name];
  if (typeof value !== "number") return undefined;
  if (Number.isInteger(value) && value >= 0) return value;
  throw invalidCall(`\`${name}\` must be a whole number, 0 or more, and is ${value}.`);
}
