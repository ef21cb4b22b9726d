import { LEVELS, type Level, type Step } from "../../plan/plan.js";
import { NEVER, type StepDraft } from "../check/drafts.js";
import { blocksWhenLeftOut, type Reads } from "./reads.js";

/** Leaves out what the level does not include. An ordinary phase is bridged over; a stage stays, and blocks. */
export function stepsAtLevel(lowered: ReadonlyMap<StepDraft, Step>, reads: Reads, level: Level): Step[] {
  const rank = LEVELS.indexOf(level);
  /** For each step that was dropped, what it needed. */
  const bridges = new Map<string, readonly string[]>();
  const steps: Step[] = [];
  for (const [draft, full] of lowered) {
    const needs = [...new Set(full.needs.flatMap((id) => bridges.get(id) ?? id))];
    const threshold = reads.thresholdOf(draft);
    if (threshold > rank && !blocksWhenLeftOut(draft)) {
      bridges.set(full.id, needs);
      continue;
    }
    let leftOut: string | undefined;
    if (threshold > rank)
      leftOut = threshold === NEVER ? "its `when` is false" : `it runs from ${LEVELS[threshold]} up`;
    else if (full.kind === "gate" && full.needs.length > 0 && needs.length === 0)
      leftOut = "all before it is left out";
    const step = { ...full, needs, leftOut };
    if (step.kind === "phase")
      step.checks = step.checks.filter((_check, index) => (draft.checks[index]?.threshold ?? 0) <= rank);
    steps.push(step);
  }
  return steps.map((step) => ({
    ...step,
    onFailure: step.onFailure.filter((id) => !bridges.has(id)),
    ...(step.kind === "phase" && bridges.has(step.retryFrom ?? "") && { retryFrom: undefined }),
  }));
}
