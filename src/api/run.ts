import { availableParallelism } from "node:os";
import { suggest } from "../compiler/diagnostics/suggest.js";
import type { RunEvent } from "../plan/journal.js";
import type { DryRun } from "../runtime/dry-run.js";
import { gateStatus, type GateStatus } from "../runtime/gate-status.js";
import { TrellisError } from "../runtime/problem.js";
import { resumeRun, runPlan } from "../runtime/runner.js";
import type { RunSummary } from "../runtime/summary.js";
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
}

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
  }: RunOptions & { readonly verifyOnly?: boolean } = {},
): Promise<DryRun> {
  const { dryRun: foresee } = await import("../runtime/dry-run.js");
  return foresee(workflow.plan, { force, fresh, verifyOnly }, surroundingsOf(workflow, signal));
}

/** Goes on with a run from its last good steps, also if it has ended in a failure. */
export async function resume(
  workflow: RunWorkflow,
  options: Omit<RunOptions, "fresh"> = {},
): Promise<RunSummary> {
  return resumeRun(
    workflow.run,
    workflow.plan,
    withDefaults(options),
    surroundingsOf(workflow, options.signal),
  );
}

async function start(workflow: Workflow, options: RunOptions, verifyOnly: boolean): Promise<RunSummary> {
  const { plan, origin } = workflow;
  return runPlan(
    plan,
    { ...withDefaults(options), verifyOnly, origin },
    surroundingsOf(workflow, options.signal),
  );
}

function withDefaults(options: RunOptions): Required<Omit<RunOptions, "signal">> {
  const { jobs = availableParallelism(), force = false, fresh = false, onEvent = (): void => {} } = options;
  if (!Number.isInteger(jobs) || jobs < 1)
    throw new TrellisError("invalid", "`jobs` must be a whole number from 1.");
  return { jobs, force, fresh, onEvent };
}
