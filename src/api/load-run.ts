import { join } from "node:path";
import type { Cluster } from "../plan/journal.js";
import { TrellisError } from "../runtime/problem.js";
import { Secrets } from "../runtime/process/secrets.js";
import { openRun, type RunChoice } from "../runtime/store/run-list.js";
import type { RunRecord } from "../runtime/store/run-record.js";
import { load } from "./load.js";
import { adaptersOf, findEntry, findStateRoot, type ProjectOptions } from "./project.js";
import { secretParams, type Workflow } from "./workflow.js";

export interface LoadRunOptions extends ProjectOptions, RunChoice {
  /** Values for secrets, which no run stores. Its other params are those that it was started with. */
  readonly params?: Readonly<Record<string, string>>;
}

/** A run's workflow as its source has it today. */
export interface RunWorkflow extends Workflow {
  readonly run: string;
  /** Set for a run on Temporal. */
  readonly cluster?: Cluster;
}

/** Compiles a run's workflow again, with the profile and the params that it had. */
export async function loadRun(options: LoadRunOptions = {}): Promise<RunWorkflow> {
  const root = findStateRoot(options);
  const run = openRun(root, options);
  return { ...(await compileAgain(root, run, options)), run: run.id, cluster: run.start.cluster };
}

/** Gives `undefined` where the source is gone or has a mistake. */
export function compileIfAble(
  root: string,
  run: RunRecord,
  options: LoadRunOptions,
): Promise<Workflow | undefined> {
  return compileAgain(root, run, options).catch((error: unknown) => {
    if (error instanceof TrellisError) return undefined;
    throw error;
  });
}

async function compileAgain(root: string, run: RunRecord, options: LoadRunOptions): Promise<Workflow> {
  const { workflow, profile } = run.plan;
  // A run of journal format 1 does not say where it came from.
  const { file, params } = run.start.origin ?? { file: findEntry(options).name, params: {} };
  if (file === undefined) return asRecorded(root, run, options);
  const selection = { workflow, profile: profile.name, params: { ...params, ...options.params } };
  return load({ ...selection, file: join(root, file), adapters: options.adapters });
}

/** The plan that a run had, with no look at its source. */
export function asRecorded(root: string, { plan }: RunRecord, options: LoadRunOptions): Workflow {
  return {
    root,
    plan,
    warnings: [],
    adapters: adaptersOf(options),
    secrets: new Secrets(secretParams(plan, options.params)),
  };
}
