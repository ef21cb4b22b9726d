import { isSame, isUnknown, type Value } from "../vcd/value.js";

/** Simulators print a real with 16 digits or with 17. */
const REAL_DIGITS = 16;

/** Whether an actual value is what is expected. Only the expectation's x stands for anything. */
export function fits(expected: Value, actual: Value, analog: number): boolean {
  if (isSame(expected, actual) || isUnknown(expected)) return true;
  if (typeof expected === "number" && typeof actual === "number") {
    const rounded = (real: number): number => Number(real.toPrecision(REAL_DIGITS));
    return (
      Math.abs(expected - actual) <= analog || rounded(expected) === actual || rounded(actual) === expected
    );
  }
  if (typeof expected !== "string" || typeof actual !== "string" || expected.length !== actual.length)
    return false;
  for (let at = 0; at < expected.length; at++)
    if (expected[at] !== "x" && expected[at] !== actual[at]) return false;
  return true;
}
