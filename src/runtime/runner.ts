/** Chooses the run that a command works on. */
import type { Cluster, Origin, RunEvent } from "../plan/journal.js";
import { hasTasks, type Plan } from "../plan/plan.js";
import { drive, type DriveOptions } from "./drive.js";
import { clusterOf, isSameCluster, withEngine } from "./engine.js";
import { digestOf } from "./files/digest.js";
import { unlessBroken } from "./problem.js";
import { git } from "./process/utility.js";
import { driving } from "./store/activity.js";
import { withLock } from "./store/lock.js";
import { RunRecord } from "./store/run-record.js";
import { summarise, unknownOutcomes, type RunSummary } from "./summary.js";
import type { Surroundings } from "./work/workspace.js";

export interface RunnerOptions extends DriveOptions {
  /** Leave a waiting run behind, with its approvals. */
  readonly fresh: boolean;
  readonly origin?: Origin;
  readonly cluster?: Cluster;
}

export interface Choice {
  /** The workflow's open run, if the command goes on with it or is held by it. */
  readonly open?: RunRecord;
  /** Nothing may run, and the command only tells of that run. */
  readonly isHeld: boolean;
}

export function chooseRun(
  root: string,
  plan: Plan,
  {
    fresh,
    verifyOnly,
    cluster,
    byAgent,
  }: Pick<RunnerOptions, "fresh" | "verifyOnly" | "cluster" | "byAgent">,
): Choice {
  const latest = (): RunRecord | undefined => RunRecord.latest(root, plan.workflow, true);
  const open = fresh ? unlessBroken(latest) : latest();
  // Until a person says what became of an action, no run of its workflow may start.
  if (open && unknownOutcomes(open.state).length > 0) return { open, isHeld: true };
  if (!open || fresh || open.planDigest !== digestOf(plan)) return { isHeld: false };
  // An approval for the board on one machine is none for the board on another.
  if (!byAgent && !isSameCluster(clusterOf(open), cluster)) return { isHeld: false };
  // `verify` can neither judge a run that only waits for its handlers, nor throw that run away.
  return { open, isHeld: verifyOnly && open.state.isSpent };
}

/** Runs a plan as far as it can go, or goes on with its run that is waiting. */
export function runPlan(plan: Plan, options: RunnerOptions, surroundings: Surroundings): Promise<RunSummary> {
  const { root } = surroundings;
  return withLock(root, async () => {
    const { open, isHeld } = chooseRun(root, plan, options);
    if (open && isHeld) return asItStands(open);
    // A server that cannot be reached must not cost a waiting run its approvals, so it is tried first.
    return withEngine(options.cluster, surroundings, (connected) =>
      open ? goOn(open, false, options, connected) : begin(plan, options, connected),
    );
  });
}

async function begin(plan: Plan, options: RunnerOptions, surroundings: Surroundings): Promise<RunSummary> {
  const { root, version: trellis, engine } = surroundings;
  const { origin = { params: {} }, verifyOnly, cluster } = options;
  const tasks = hasTasks(plan) && !options.fresh ? await import("./tasks/between.js") : undefined;
  const warning = await tasks?.lookBack(plan.workflow, surroundings);
  const commit = hasTasks(plan) ? await headOf(root) : undefined;
  const replaced = engine && RunRecord.latestId(root, plan.workflow);
  const run = RunRecord.create(root, plan, { trellis, origin, verifyOnly, commit, cluster });
  if (replaced) await engine.forget(replaced);
  return carryOut(run, options, surroundings, warning);
}

/** An agent may commit as it goes, so what it changed is measured from here. */
async function headOf(root: string): Promise<string | undefined> {
  const { stdout, problem } = await git(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: root });
  return problem === undefined ? stdout : undefined;
}

export function asItStands(run: RunRecord, verifyOnly = false): RunSummary {
  return summarise(run, verifyOnly, new Set(run.state.checks.keys()));
}

export function goOn(
  run: RunRecord,
  retriesActions: boolean,
  options: DriveOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const resumed = { type: "run.resumed", verifyOnly: options.verifyOnly, retriesActions } as const;
  return withEngine(clusterOf(run), surroundings, (connected) => carryOut(run, options, connected, resumed));
}

async function carryOut(
  run: RunRecord,
  options: DriveOptions,
  surroundings: Surroundings,
  first?: RunEvent,
): Promise<RunSummary> {
  const { root } = surroundings;
  const summary = await run.writing(() =>
    driving(root, run.id, () => drive(run, first, options, surroundings)),
  );
  if (!run.state.isOpen) await surroundings.engine?.forget(run.id);
  const { retention, sampling } = run.plan.settings ?? {};
  if (retention || sampling !== undefined)
    await (await import("./history/prune.js")).pruneAfterRun(root, run.plan);
  return summary;
}
