/** Runs with workers: where they are, being one, and waiting for a signal. */
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import * as cluster from "../cluster/index.js";
import type { WorkerEvent } from "../cluster/worker/workshop.js";
import type { Cluster } from "../plan/journal.js";
import { DEFAULT_LABEL, LABEL, LOCAL_LABEL } from "../plan/plan.js";
import { TrellisError } from "../runtime/problem.js";
import { Secrets } from "../runtime/process/secrets.js";
import { RunRecord } from "../runtime/store/run-record.js";
import { buildId } from "./installation.js";
import { adaptersOf, startFolder, type ProjectOptions } from "./project.js";
import { surroundingsOf } from "./workflow.js";

export interface TemporalOptions {
  /** If left out, these two are found as by Temporal's own command. */
  readonly address?: string;
  readonly namespace?: string;
  /** A folder or `s3://BUCKET/PREFIX`; `TRELLIS_STORE` if left out. */
  readonly store?: string;
  /** How long a worker may stay silent, or a label unanswered. The default is 30 s. */
  readonly patienceMs?: number;
}

export interface WorkerOptions extends Omit<TemporalOptions, "patienceMs">, Omit<ProjectOptions, "file"> {
  /** The default is `["default"]`. */
  readonly labels?: readonly string[];
  /** How many checks may run at once. The default is the number of cores. */
  readonly jobs?: number;
  /** Ends it, once any action under way has ended. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: WorkerEvent) => void;
}

const WORKER_FOLDER = ".trellis-worker";
const PATIENCE_MS = { least: 2000, usual: 30_000, most: 86_400_000 };

export async function locateCluster(options: TemporalOptions, cwd = process.cwd()): Promise<Cluster> {
  const { store = process.env["TRELLIS_STORE"], patienceMs = PATIENCE_MS.usual } = options;
  if (!store)
    throw new TrellisError(
      "invalid",
      "Workers need a store. Give --store, or set TRELLIS_STORE: a shared folder, or s3://BUCKET/PREFIX.",
    );
  if (!(patienceMs >= PATIENCE_MS.least && patienceMs <= PATIENCE_MS.most))
    throw new TrellisError("invalid", "The patience must be from 2s to 1d.");
  return {
    store: cluster.locateStore(store, resolve(cwd)),
    patienceMs,
    ...(await cluster.locateServer(options)),
  };
}

/** Takes work from runs on Temporal, in a folder of its own under `cwd`. */
export async function work(options: WorkerOptions = {}): Promise<void> {
  const {
    jobs = availableParallelism(),
    signal = new AbortController().signal,
    onEvent = (): void => {},
  } = options;
  const labels = [...new Set(options.labels?.length ? options.labels : [DEFAULT_LABEL])];
  const odd = labels.find((label) => !LABEL.test(label) || label === LOCAL_LABEL);
  if (odd !== undefined)
    throw new TrellisError(
      "invalid",
      `${JSON.stringify(odd)} cannot be a worker's label. Write letters, digits, \`.\`, \`_\` and \`-\`, and not \`local\`.`,
    );
  if (!Number.isInteger(jobs) || jobs < 1)
    throw new TrellisError("invalid", "`jobs` must be a whole number from 1.");
  const cwd = startFolder(options);
  const given = { adapters: adaptersOf(options), secrets: new Secrets() };
  await cluster.serve({
    ...(await locateCluster(options, cwd)),
    labels,
    jobs,
    signal,
    onEvent,
    build: buildId,
    folder: join(cwd, WORKER_FOLDER),
    surroundingsFor: (root, cancelled) => surroundingsOf({ ...given, root }, cancelled),
  });
}

/** Ends once a person has decided something in the run after the first `lines` of its journal. It holds no lock. */
export async function awaitDecision(
  root: string,
  run: string,
  lines: number,
  at: Cluster,
  signal: AbortSignal,
): Promise<void> {
  const engine = await cluster.openEngine(at, root, buildId);
  try {
    await engine.awaitDecision(run, lines, signal, () => RunRecord.open(root, run)?.records.length === lines);
  } finally {
    await engine.close();
  }
}

/** Sends the last record of a run on Temporal to its workflow. Gives the reason if it could not. */
export async function signalLastRecord({ id, start, records }: RunRecord): Promise<string | undefined> {
  const last = records.at(-1);
  try {
    if (start.cluster && last) await cluster.signalDecision(start.cluster, id, last, records.length);
    return undefined;
  } catch (error) {
    if (!(error instanceof TrellisError)) throw error;
    return error.message;
  }
}
