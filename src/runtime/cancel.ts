import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TrellisError } from "./problem.js";
import { CANCEL_POLL_MS, driving, runUnderWay, type Cancellation } from "./store/activity.js";
import { PATHS, writeAtomically } from "./store/layout.js";
import { Locked, withLock } from "./store/lock.js";
import { withdrawAllBut } from "./store/release.js";
import { findRunId, openKnownRun, type RunChoice } from "./store/run-list.js";
import { RunRecord } from "./store/run-record.js";
import { unknownOutcomes } from "./summary.js";
import { hasFailedAtTask, latestRuns } from "./tasks/turn.js";

export interface CancelOptions extends RunChoice {
  readonly signal?: AbortSignal;
  /** Called once if an action is under way, which is left to end. */
  readonly onWait?: (action: string) => void;
}

/** Ends the run that is open, whether it waits or is under way, and gives its id. */
export async function cancelRun(root: string, event: Cancellation, options: CancelOptions): Promise<string> {
  const { signal, onWait } = options;
  const id = await openRunId(root, options);
  const requestFile = join(root, PATHS.cancelRequest);
  let [asked, told] = [false, false];
  try {
    for (;;) {
      try {
        await withLock(root, () => close(root, openKnownRun(root, id), event));
        return id;
      } catch (error) {
        if (!(error instanceof Locked) || (!asked && (await runUnderWay(root)) !== id)) throw error;
      }
      if (!asked) writeAtomically(requestFile, JSON.stringify({ run: id, event }));
      asked = true;
      const [action] = told ? [] : unknownOutcomes(openKnownRun(root, id).state);
      if (action !== undefined) onWait?.(action);
      told ||= action !== undefined;
      await setTimeout(CANCEL_POLL_MS);
      signal?.throwIfAborted();
    }
  } finally {
    // A person who stops waiting has still cancelled.
    if (asked && !signal?.aborted) rmSync(requestFile, { force: true });
  }
}

async function openRunId(root: string, choice: RunChoice): Promise<string> {
  const named = choice.run === undefined ? undefined : findRunId(root, choice);
  const open = RunRecord.openRuns(root, choice.workflow).filter(({ id }) => id === (named ?? id));
  const underWay = await runUnderWay(root);
  const failed = (): RunRecord[] =>
    latestRuns(root).filter(
      (run) =>
        hasFailedAtTask(run) &&
        run.id === (named ?? run.id) &&
        run.plan.workflow === (choice.workflow ?? run.plan.workflow),
    );
  const driven = open.filter(({ id }) => id === underWay);
  const [run, second] = [driven, open].find(({ length }) => length > 0) ?? failed();
  if (!run)
    throw new TrellisError(
      "invalid",
      `${named ? `The run ${named} is not` : "No run is"} waiting or under way, so there is nothing to cancel.`,
    );
  if (!second) return run.id;
  throw new TrellisError(
    "invalid",
    `Both ${run.plan.workflow} and ${second.plan.workflow} have an open run. Name the workflow.`,
  );
}

async function close(root: string, run: RunRecord, event: Cancellation): Promise<void> {
  const { state } = run;
  if (state.cancelled) return;
  if (!state.isOpen && !hasFailedAtTask(run))
    throw new TrellisError(
      "stale",
      `The run ${run.id} ${state.isSpent ? `failed at ${state.spentBy(false)?.id}` : "ended"} before it could be cancelled.`,
    );
  const [unknown] = unknownOutcomes(state);
  if (unknown !== undefined)
    throw new TrellisError(
      "invalid",
      `The outcome of ${unknown} is unknown. Record it with \`trellis resolve\` first.`,
    );
  await driving(root, run.id, () => run.writing(() => run.append(event)));
  withdrawAllBut(root, run.plan.workflow, () => []);
}
