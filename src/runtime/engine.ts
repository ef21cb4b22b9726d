/** What the runtime asks of an engine that has workers. Every verdict is still reached here, for the project's own files. */
import type { Approval, Cluster, Digest, Manifest } from "../plan/journal.js";
import type { Intent } from "./interpreter/assess.js";
import type { Log } from "./process/log.js";
import type { RunRecord } from "./store/run-record.js";
import type { Attempt } from "./work/attempt.js";
import type { Surroundings, Workspace } from "./work/workspace.js";

export type Tools = Readonly<Record<string, string>>;

export interface Engine {
  readonly workers: Workers;
  /** Runs the interpreter until it asks for nothing more, or `conductor.signal` fires. */
  conduct(conductor: Conductor): Promise<void>;
  /** No command will go on with this run. */
  forget(run: string): Promise<void>;
  close(): Promise<void>;
}

/** The command that holds the project's lock, as an engine sees it. */
export interface Conductor {
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
  readonly jobs: number;
  readonly verifyOnly: boolean;
  /** Does nothing unless the journal calls for it. */
  perform(intent: Pick<Intent, "do" | "id">): Promise<void>;
  /** Records an approval that came from elsewhere, or why it does not count. */
  admit(approval: Pick<Approval, "id" | "subject" | "by">): void;
}

export interface Workers {
  /** Whether a check or an action goes to one. */
  takes(id: string, workspace: Workspace): boolean;
  /** What the workers have today for a check that they ran. */
  toolsOf(id: string, workspace: Workspace): Promise<Tools>;
  /** Finds a worker that has all that an action needs, and is free. */
  reserve(id: string, workspace: Workspace): Promise<void>;
  /** Puts all that the work needs in the store, and starts nothing. */
  prepare(order: Order, workspace: Workspace): Promise<Errand>;
}

export interface Order {
  readonly id: string;
  /** The files as they were hashed or approved. No others may take their place. */
  readonly files: Manifest;
  /** For work whose pass may be reused: the digest of all that it belongs to, but its tools. */
  readonly key?: Digest;
  readonly force?: boolean;
}

/** Has workers do the work, and puts what they wrote into the project. `place` is the work's own folder. */
export type Errand = (place: string, log: Log) => Promise<RemoteAttempt>;

export interface RemoteAttempt extends Attempt {
  readonly workers: readonly string[];
  readonly tools: Tools;
  readonly cached: boolean;
}

/** An action was handed over, and nothing was heard of its end. */
export class OutcomeUnknown extends Error {}

export function isSameCluster(a: Cluster | undefined, b: Cluster | undefined): boolean {
  return a?.address === b?.address && a?.namespace === b?.namespace && a?.store === b?.store;
}

/** With no cluster, or an engine that is there already, `work` gets the surroundings as they are. */
export async function withEngine<T>(
  cluster: Cluster | undefined,
  surroundings: Surroundings,
  work: (surroundings: Surroundings) => Promise<T>,
): Promise<T> {
  if (!cluster || surroundings.engine) return work(surroundings);
  const engine = await surroundings.connect(cluster);
  try {
    return await work({ ...surroundings, engine });
  } finally {
    await engine.close();
  }
}

export function clusterOf(run: RunRecord | undefined): Cluster | undefined {
  return run?.start.cluster;
}
