import type { Verdict } from "../../plan/adapter.js";
import type { Status } from "../../plan/journal.js";
import type { Check } from "../../plan/plan.js";

/** Whether the work itself succeeded, and so has outputs. */
export function succeeded(verdict: Verdict | undefined): boolean {
  return verdict === "pass" || verdict === "warn";
}

/** A check with `severity = warn` may fail. Its tool may not be missing, nor its call invalid. */
export function effectiveVerdict({ blocking }: Check, verdict: Verdict): Verdict {
  return verdict === "fail" && !blocking ? "warn" : verdict;
}

export function statusOf(verdict: Verdict): Status {
  if (succeeded(verdict)) return "passed";
  return verdict === "fail" ? "failed" : "error";
}

/** What the user must mend first comes first. */
const GRAVITY: readonly Verdict[] = ["invalid", "fail", "error", "warn", "pass"];

export function worst(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((a, b) => (GRAVITY.indexOf(b) < GRAVITY.indexOf(a) ? b : a), "pass");
}
