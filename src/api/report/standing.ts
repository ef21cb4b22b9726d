import type { RunStatus } from "../../report/model.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import { summarise, type RunSummary } from "../../runtime/summary.js";

export interface Standing {
  readonly status: RunStatus;
  readonly summary: RunSummary;
}

/** A run has passed only if it stopped as passed, and its journal still adds up to that. */
export function standingOf(run: RunRecord): Standing {
  const { records } = run;
  const begun = records.findLastIndex(({ type }) => type === "run.started" || type === "run.resumed");
  const stop = records.slice(begun).findLast((record) => record.type === "run.stopped");
  const whole = summarise(run, false, new Set());
  // Format 1 does not tell, but only `verify` passes with actions left to do.
  const verifyOnly =
    run.commands.at(-1)?.verifyOnly ?? (stop?.status === "passed" && whole.status !== "passed");
  const summary = verifyOnly ? summarise(run, true, new Set()) : whole;

  if (run.state.cancelled) return { status: "cancelled", summary };
  if (!stop) return { status: "unfinished", summary };
  if (summary.status === "failed" || summary.status === "error") return { status: summary.status, summary };
  if (stop.status === "failed" || stop.status === "error") return { status: stop.status, summary };
  if (stop.status !== "passed" || summary.status !== "passed") return { status: "waiting", summary };
  if (summary.steps.some(({ status }) => status !== "passed")) return { status: "partial", summary };
  const shown = new Set(summary.steps.map(({ id }) => id));
  const isWhole = run.plan.steps.every(({ id, handler }) => handler || shown.has(id));
  return { status: isWhole ? "passed" : "verified", summary };
}
