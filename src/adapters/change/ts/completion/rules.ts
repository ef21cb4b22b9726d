import type { Issue } from "../issue.js";

export const RULES = [
  "assertion-removed",
  "assertion-weakened",
  "assertion-trivial",
  "assertion-bypassed",
  "assertion-changed",
  "test-deleted",
  "test-skipped",
  "test-focused",
  "test-empty",
  "test-not-run",
  "check-silenced",
  "body-stubbed",
  "script-edited",
  "settings-loosened",
] as const;

export type Rule = (typeof RULES)[number];

export type Spot = Pick<Issue, "file" | "line" | "name">;

export function issue(
  rule: Rule,
  { file, line, name }: Spot,
  message: string,
  severity: Issue["severity"] = "error",
): Issue {
  return { severity, rule, file, line, name, message };
}
