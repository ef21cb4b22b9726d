/** Chooses the run that a command works on. */
import type { Origin, RunEvent } from "../plan/journal.js";
import type { Plan } from "../plan/plan.js";
import { drive, type DriveOptions } from "./drive.js";
import { digestOf } from "./files/digest.js";
import { TrellisError, unlessBroken } from "./problem.js";
import { driving } from "./store/activity.js";
import { withLock } from "./store/lock.js";
import { RunRecord } from "./store/run-record.js";
import { summarise, unknownOutcomes, type RunSummary } from "./summary.js";
import type { Surroundings } from "./work/workspace.js";

export interface RunnerOptions extends DriveOptions {
  /** Leave a waiting run behind, with its approvals. */
  readonly fresh: boolean;
  readonly origin?: Origin;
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
  { fresh, verifyOnly }: Pick<RunnerOptions, "fresh" | "verifyOnly">,
): Choice {
  const latest = (): RunRecord | undefined => RunRecord.latest(root, plan.workflow, true);
  const open = fresh ? unlessBroken(latest) : latest();
  // Until a person says what became of an action, no run of its workflow may start.
  if (open && unknownOutcomes(open.state).length > 0) return { open, isHeld: true };
  if (!open || fresh || open.planDigest !== digestOf(plan)) return { isHeld: false };
  // `verify` can neither judge a run that only waits for its handlers, nor throw that run away.
  return { open, isHeld: verifyOnly && open.state.isSpent };
}

/** Runs a plan as far as it can go, or goes on with its run that is waiting. */
export function runPlan(plan: Plan, options: RunnerOptions, surroundings: Surroundings): Promise<RunSummary> {
  const { root, version: trellis } = surroundings;
  const { origin = { params: {} }, verifyOnly } = options;
  return withLock(root, async () => {
    const { open, isHeld } = chooseRun(root, plan, options);
    if (open && isHeld) return asItStands(open);
    if (open) return goOn(open, false, options, surroundings);
    return carryOut(RunRecord.create(root, plan, { trellis, origin, verifyOnly }), options, surroundings);
  });
}

/** Goes on with a workflow's latest run from its last good steps, also if it has ended in a failure. */
export function resumeRun(
  id: string,
  plan: Plan,
  options: Omit<DriveOptions, "verifyOnly">,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const { root } = surroundings;
  return withLock(root, async () => {
    const run = RunRecord.latest(root, plan.workflow);
    if (run?.id !== id)
      throw new TrellisError(
        "invalid",
        `${id} is not the latest run of \`${plan.workflow}\`, and only that can go on.`,
      );
    if (unknownOutcomes(run.state).length > 0) return asItStands(run);
    const obstacle = obstacleTo(run, plan);
    if (obstacle !== undefined)
      throw new TrellisError(
        "stale",
        `${id} cannot go on: ${obstacle}. \`trellis run\` starts a new run, and reuses what is cached.`,
      );
    const verifyOnly = run.commands.every((command) => command.verifyOnly);
    return goOn(run, true, { ...options, verifyOnly }, surroundings);
  });
}

function obstacleTo({ state, planDigest }: RunRecord, plan: Plan): string | undefined {
  if (state.cancelled) return `${state.cancelled.by} cancelled it`;
  if (planDigest !== digestOf(plan)) return "its workflow or its params have changed";
  const spentBy = state.isOpen ? undefined : state.spentBy(true);
  if (!spentBy) return undefined;
  return spentBy.handler
    ? `its handler ${spentBy.id} has run`
    : `${spentBy.id} failed, and an L2 or L3 action is never retried`;
}

function asItStands(run: RunRecord): RunSummary {
  return summarise(run, false, new Set(run.state.checks.keys()));
}

function goOn(
  run: RunRecord,
  retriesActions: boolean,
  options: DriveOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const resumed = { type: "run.resumed", verifyOnly: options.verifyOnly, retriesActions } as const;
  return carryOut(run, options, surroundings, resumed);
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
  const { retention, sampling } = run.plan.settings ?? {};
  if (retention || sampling !== undefined)
    await (await import("./history/prune.js")).pruneAfterRun(root, run.plan);
  return summary;
}
