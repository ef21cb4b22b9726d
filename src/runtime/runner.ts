import { setMaxListeners } from "node:events";
import type { RunEvent } from "../plan/journal.js";
import type { Plan } from "../plan/plan.js";
import { digestOf } from "./files/digest.js";
import { assess, type Intent } from "./interpreter/assess.js";
import { succeeded } from "./interpreter/verdicts.js";
import { TrellisError } from "./problem.js";
import { withLock } from "./store/lock.js";
import { withdrawAllBut } from "./store/release.js";
import { RunRecord } from "./store/run-record.js";
import { summarise, unknownOutcomes, type RunSummary } from "./summary.js";
import { releaseChanged } from "./work/freshness.js";
import { perform } from "./work/perform.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

export interface RunnerOptions {
  readonly jobs: number;
  /** Run every check again, whatever is known of it. */
  readonly force: boolean;
  /** Leave a waiting run behind, with its approvals. */
  readonly fresh: boolean;
  readonly verifyOnly: boolean;
  readonly onEvent: (event: RunEvent) => void;
}

/** Runs a plan as far as it can go, or goes on with its run that is waiting. */
export function runPlan(plan: Plan, options: RunnerOptions, surroundings: Surroundings): Promise<RunSummary> {
  const { root, version } = surroundings;
  return withLock(root, async () => {
    const waiting = openRun(root, plan.workflow, options.fresh);
    const resumes = waiting !== undefined && !options.fresh && waiting.planDigest === digestOf(plan);
    // Until a person says what became of an action, no run of its workflow may start. And `verify`
    // can neither judge a run that only waits for its handlers, nor throw that run away.
    const isHeld = resumes && options.verifyOnly && waiting.state.isSpent;
    if (waiting && (isHeld || unknownOutcomes(waiting.state).length > 0))
      return summarise(waiting, false, new Set(waiting.state.checks.keys()));
    const run = resumes ? waiting : RunRecord.create(root, plan, { trellis: version });
    try {
      return await drive(run, resumes, options, surroundings);
    } finally {
      run.close();
    }
  });
}

function openRun(root: string, workflow: string, toleratesDamage: boolean): RunRecord | undefined {
  try {
    return RunRecord.latest(root, workflow, true);
  } catch (error) {
    if (toleratesDamage && error instanceof TrellisError) return undefined;
    throw error;
  }
}

async function drive(
  run: RunRecord,
  resumes: boolean,
  options: RunnerOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const { state, plan } = run;
  const { verifyOnly } = options;
  const stop = new AbortController();
  const cancel = (): void => stop.abort(surroundings.signal.reason);
  setMaxListeners(0, stop.signal);
  surroundings.signal.throwIfAborted();
  surroundings.signal.addEventListener("abort", cancel);
  const workspace = new Workspace(run, { ...surroundings, signal: stop.signal });
  const carriedOver = new Set(state.checks.keys());
  const record = (event: RunEvent): void => {
    run.append(event);
    if (event.type === "check.finished") carriedOver.delete(event.id);
    options.onEvent(event);
  };
  // No step follows the last action to notice that it wrote into a gate's folder.
  const isIntact = (id: string): boolean =>
    state.unverified !== "acted" || releaseChanged(id, workspace) === undefined;
  const withdrawClosed = (kept: readonly string[]): void => {
    withdrawAllBut(surroundings.root, plan.workflow, () => {
      const { steps } = assess(state, { running: new Set(running.keys()), verifyOnly });
      return [...steps].flatMap(([id, { status }]) => (kept.includes(status) && isIntact(id) ? id : []));
    });
  };
  const running = new Map<string, Promise<void>>();
  const start = (intent: Intent): void => {
    const work = perform(intent, options.force, record, workspace).then(() => {
      // A stale release must not outlast the failure that closes its gate, even if the run is then killed.
      const verdict = state.checks.get(intent.id)?.verdict;
      if (verdict !== undefined && !succeeded(verdict)) withdrawClosed(["passed", "pending"]);
    });
    running.set(
      intent.id,
      work.catch((error: unknown) => stop.abort(error)).finally(() => running.delete(intent.id)),
    );
  };

  try {
    if (resumes) record({ type: "run.resumed" });
    let queue: Intent[] = [];
    for (;;) {
      if (queue.length === 0)
        queue = assess(state, { running: new Set(running.keys()), verifyOnly }).next.toReversed();
      while (running.size < options.jobs && !stop.signal.aborted) {
        const intent = queue.pop();
        if (!intent) break;
        start(intent);
      }
      if (running.size === 0) break;
      await Promise.race(running.values());
    }
  } finally {
    surroundings.signal.removeEventListener("abort", cancel);
    withdrawClosed(["passed"]);
  }
  stop.signal.throwIfAborted();
  const summary = summarise(run, verifyOnly, carriedOver);
  // `verify` passes over an action that waits or is approved, and must leave its run open.
  record({
    type: "run.stopped",
    status: summary.status,
    open: summary.requests.length > 0 || (verifyOnly && state.awaited.size > 0 && !state.isSpent),
  });
  return summary;
}
