import { appendFileSync } from "node:fs";
import { fitSummary } from "../../report/ci/annotations.js";
import type { Variables } from "./job.js";

/** Only GitHub Actions has one. */
export function addToSummary(markdown: string, variables: Variables = process.env): void {
  const file = variables["GITHUB_STEP_SUMMARY"];
  if (file) appendFileSync(file, `${fitSummary(markdown)}\n`);
}
