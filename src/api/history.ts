import type { Retention } from "../plan/plan.js";
import { verifyJournals, type JournalVerdict } from "../runtime/history/integrity.js";
import * as pruning from "../runtime/history/prune.js";
import { replayStep, type Replay } from "../runtime/history/replay.js";
import { rollBack, type Rollback, type RollbackTarget } from "../runtime/history/rollback.js";
import { listTraces, traceOf, type RunEntry, type Trace } from "../runtime/history/trace.js";
import { TrellisError } from "../runtime/problem.js";
import { withLock } from "../runtime/store/lock.js";
import { findRunId, openRun, type RunChoice } from "../runtime/store/run-list.js";
import { accountName } from "./account.js";
import { asRecorded, compileAgain, type LoadRunOptions } from "./load-run.js";
import { findStateRoot, type ProjectOptions } from "./project.js";
import { surroundingsOf } from "./workflow.js";

export type RunLookup = ProjectOptions & RunChoice;

/** The project's runs, newest first. */
export async function listRuns(
  options: Omit<RunLookup, "run"> & { readonly limit?: number } = {},
): Promise<RunEntry[]> {
  return listTraces(findStateRoot(options), options.workflow, options.limit ?? Infinity);
}

/** A run's journal, and where its first failure is. */
export async function trace(options: RunLookup = {}): Promise<Trace> {
  const root = findStateRoot(options);
  return traceOf(root, openRun(root, options));
}

/** Checks the journal of the run that is named, or else of every run. */
export function verifyTraces(options: RunLookup = {}): JournalVerdict[] {
  const root = findStateRoot(options);
  const verdicts = verifyJournals(root, options.run === undefined ? undefined : findRunId(root, options));
  if (verdicts.length === 0)
    throw new TrellisError("invalid", "There is no run yet, so there is nothing to verify.");
  return verdicts;
}

/** Runs the checks of one step again, on copies of the files that they had in a run. */
export async function replay(
  step: string,
  options: LoadRunOptions & { readonly signal?: AbortSignal } = {},
): Promise<Replay> {
  const root = findStateRoot(options);
  const run = openRun(root, options);
  // Only its secrets come from today's source, which need not even compile.
  const workflow = await compileAgain(root, run, options).catch((error: unknown) => {
    if (!(error instanceof TrellisError)) throw error;
    return asRecorded(root, run, options);
  });
  return replayStep(run, step, surroundingsOf(workflow, options.signal));
}

/** Puts the work tree back to one of a run's snapshots, and saves it first. */
export async function rollback(
  target: RollbackTarget,
  options: RunLookup & { readonly by?: string } = {},
): Promise<Rollback> {
  return rollBack(findStateRoot(options), options, target, options.by ?? accountName());
}

/** Removes old runs, and all replays. */
export async function prune(
  options: Omit<RunLookup, "run"> & { readonly retention?: Retention; readonly dryRun?: boolean } = {},
): Promise<pruning.Pruning> {
  const root = findStateRoot(options);
  return withLock(root, () => pruning.prune(root, { ...options, removesReplays: true }));
}
