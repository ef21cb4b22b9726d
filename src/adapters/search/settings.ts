import type { ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";

/** A whole number among a check's arguments. */
export function wholeArgument(args: ValueRecord, name: string, low: number, high: number): number {
  const value = args[name];
  if (typeof value === "number" && Number.isInteger(value) && value >= low && value <= high) return value;
  throw invalidCall(`"${name}" must be a whole number from ${low} to ${high.toLocaleString("en-US")}.`);
}

export function seedOf(args: ValueRecord): number {
  return wholeArgument(args, "seed", 0, 2 ** 31 - 1);
}

export function runsOf(args: ValueRecord): number {
  return wholeArgument(args, "search_runs", 1, 1_000_000);
}
