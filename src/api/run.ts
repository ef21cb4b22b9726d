import { availableParallelism } from "node:os";
import { suggest } from "../compiler/diagnostics/suggest.js";
import type { Cluster, RunEvent } from "../plan/journal.js";
import type { DryRun } from "../runtime/dry-run.js";
import { gateStatus, type GateStatus } from "../runtime/gate-status.js";
import { TrellisError } from "../runtime/problem.js";
import { runPlan } from "../runtime/runner.js";
import type { RunSummary } from "../runtime/summary.js";
import type { TemporalOptions } from "./cluster.js";
import type { RunWorkflow } from "./load-run.js";
import { surroundingsOf, type Workflow } from "./workflow.js";

export interface RunOptions {
  /** How many steps may run at once. The default is the number of cores. */
  readonly jobs?: number;
  /** Run every check again, whatever is known of it. */
  readonly force?: boolean;
  /** Leave a waiting run behind, with its approvals. */
  readonly fresh?: boolean;
  /** Ends what is running. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Gets each event once it is in the journal. */
  readonly onEvent?: (event: RunEvent) => void;
  /** Run on Temporal, with workers. `jobs` is then 64 if left out. */
  readonly temporal?: TemporalOptions;
  /** With `temporal`, stay while the run waits for an approval, and go on at each. It is told what waits. */
  readonly onWait?: (summary: RunSummary) => void;
}

const JOBS_WITH_WORKERS = 64;

/** Runs a workflow as far as it can go, or goes on with its run that is waiting. */
export function run(workflow: Workflow, options: RunOptions = {}): Promise<RunSummary> {
  return start(workflow, options, false);
}

/** As `run`, but leaves out L2 and L3 actions and all behind them. */
export function verify(workflow: Workflow, options: RunOptions = {}): Promise<RunSummary> {
  return start(workflow, options, true);
}

/** Says whether a gate is open for today's files. It runs no step. */
export async function gate(workflow: Workflow, id: string): Promise<GateStatus> {
  const { plan } = workflow;
  const gates = plan.steps.filter(({ kind }) => kind === "gate");
  const step = gates.find((each) => each.id === id);
  if (step) return gateStatus(plan, step, surroundingsOf(workflow));
  const help =
    suggest(
      id,
      gates.map((each) => each.id),
    ) ?? "It has none.";
  throw new TrellisError("invalid", `\`${plan.workflow}\` has no gate \`${id}\`. ${help}`);
}

/** Says what `run` would do, or with `verifyOnly` what `verify` would. It runs no step, and records nothing. */
export async function dryRun(
  workflow: Workflow,
  {
    force = false,
    fresh = false,
    verifyOnly = false,
    signal,
    temporal,
  }: RunOptions & { readonly verifyOnly?: boolean } = {},
): Promise<DryRun> {
  if (temporal)
    throw new TrellisError("invalid", "A dry run asks no worker, so it cannot foresee a run on Temporal.");
  const { dryRun: foresee } = await import("../runtime/dry-run.js");
  return foresee(workflow.plan, { force, fresh, verifyOnly }, surroundingsOf(workflow, signal));
}

/** Goes on with a run from its last good steps, also if it has ended in a failure. */
export async function resume(
  workflow: RunWorkflow,
  options: Omit<RunOptions, "fresh" | "temporal" | "onWait"> = {},
): Promise<RunSummary> {
  const { resumeRun } = await import("../runtime/resume.js");
  return resumeRun(
    workflow.run,
    workflow.plan,
    withDefaults(options, workflow.cluster),
    surroundingsOf(workflow, options.signal),
  );
}

async function start(workflow: Workflow, options: RunOptions, verifyOnly: boolean): Promise<RunSummary> {
  const { plan, origin } = workflow;
  const { temporal, onWait } = options;
  if (onWait && !temporal) throw new TrellisError("invalid", "Only a run on Temporal can wait for a signal.");
  const cluster = temporal && (await (await import("./cluster.js")).locateCluster(temporal));
  const settled = { ...withDefaults(options, cluster), verifyOnly };
  const summary = await runPlan(
    plan,
    { ...settled, origin, cluster },
    surroundingsOf(workflow, options.signal),
  );
  if (!onWait || !cluster) return summary;
  return (await import("./stay.js")).stayWith(summary, workflow, {
    ...settled,
    onWait,
    cluster,
    signal: options.signal,
  });
}

function withDefaults(
  options: RunOptions,
  cluster: Cluster | undefined,
): Required<Pick<RunOptions, "jobs" | "force" | "fresh" | "onEvent">> {
  const {
    jobs = cluster ? JOBS_WITH_WORKERS : availableParallelism(),
    force = false,
    fresh = false,
    onEvent = (): void => {},
  } = options;
  if (!Number.isInteger(jobs) || jobs < 1)
    throw new TrellisError("invalid", "`jobs` must be a whole number from 1.");
  return { jobs, force, fresh, onEvent };
}
