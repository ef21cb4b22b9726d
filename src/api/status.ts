import { digestOf } from "../runtime/files/digest.js";
import { TrellisError } from "../runtime/problem.js";
import { statusOfRun, type RunStatus } from "../runtime/status.js";
import { RunRecord } from "../runtime/store/run-record.js";
import { asRecorded, compileAgain } from "./load-run.js";
import { findStateRoot, type ProjectOptions } from "./project.js";
import { surroundingsOf } from "./workflow.js";

export interface StatusOptions extends ProjectOptions {
  readonly workflow?: string;
  readonly signal?: AbortSignal;
}

export interface WorkflowStatus extends RunStatus {
  /** Whether the source still compiles to the run's plan. */
  readonly planHolds: boolean;
}

/** Where the latest run of each workflow stands, for today's files. */
export async function status(options: StatusOptions = {}): Promise<WorkflowStatus[]> {
  const root = findStateRoot(options);
  const workflows = options.workflow === undefined ? RunRecord.workflowsWithRuns(root) : [options.workflow];
  const statuses: WorkflowStatus[] = [];
  for (const run of workflows.flatMap((workflow) => RunRecord.latest(root, workflow) ?? [])) {
    const today = await compileAgain(root, run, options).catch((error: unknown) => {
      if (!(error instanceof TrellisError)) throw error;
    });
    const surroundings = surroundingsOf(today ?? asRecorded(root, run, options), options.signal);
    statuses.push({
      ...(await statusOfRun(run, surroundings)),
      planHolds: digestOf(today?.plan ?? null) === run.planDigest,
    });
  }
  return statuses;
}
