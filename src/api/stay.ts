import { setTimeout } from "node:timers/promises";
import type { Cluster } from "../plan/journal.js";
import type { DriveOptions } from "../runtime/drive.js";
import { digestOf } from "../runtime/files/digest.js";
import { TrellisError } from "../runtime/problem.js";
import { asItStands, goOn } from "../runtime/runner.js";
import { Locked, withLock } from "../runtime/store/lock.js";
import { openKnownRun } from "../runtime/store/run-list.js";
import { RunRecord } from "../runtime/store/run-record.js";
import { unknownOutcomes, type RunSummary } from "../runtime/summary.js";
import { awaitDecision } from "./cluster.js";
import { compileIfAble } from "./load-run.js";
import { surroundingsOf, type Workflow } from "./workflow.js";

interface StayOptions extends DriveOptions {
  readonly cluster: Cluster;
  readonly signal: AbortSignal | undefined;
  readonly onWait: (summary: RunSummary) => void;
}

const LOCK_POLL_MS = 200;

/** Goes on with one run after each decision, until it waits for none. It never starts another. */
export async function stayWith(
  first: RunSummary,
  workflow: Workflow,
  options: StayOptions,
): Promise<RunSummary> {
  const { root } = workflow;
  const { signal } = surroundingsOf(workflow, options.signal);
  let summary = first;
  while (summary.unknownOutcomes.length === 0 && summary.requests.some(({ kind }) => kind !== "task")) {
    const { run } = summary;
    const lines = openKnownRun(root, run).records.findLastIndex(({ type }) => type === "run.stopped") + 1;
    options.onWait(summary);
    await awaitDecision(root, run, lines, options.cluster, signal);
    summary = await whenUnlocked(root, signal, () => takeUp(openKnownRun(root, run), workflow, options));
  }
  return summary;
}

async function takeUp(run: RunRecord, workflow: Workflow, options: StayOptions): Promise<RunSummary> {
  const { root, plan, adapters } = workflow;
  const cannot = (why: string): TrellisError => new TrellisError("stale", `${run.id} cannot go on: ${why}.`);
  if (RunRecord.latestId(root, plan.workflow) !== run.id) throw cannot("a new run has taken its place");
  if (!run.state.isOpen || unknownOutcomes(run.state).length > 0) return asItStands(run, run.verifyOnly);
  const today = await compileIfAble(root, run, { adapters });
  if (!today || digestOf(today.plan) !== run.planDigest) throw cannot("its workflow has changed");
  return goOn(run, false, { ...options, force: false }, surroundingsOf(workflow, options.signal));
}

/** Whoever decided may still hold the lock. */
async function whenUnlocked<T>(root: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await withLock(root, work);
    } catch (error) {
      if (!(error instanceof Locked)) throw error;
    }
    await setTimeout(LOCK_POLL_MS);
    signal.throwIfAborted();
  }
}
