/** The names and messages of Trellis on a Temporal server. Workflow code imports it, so it uses no Node module. */
import type { Approval, Digest } from "../../plan/journal.js";
import type { Intent } from "../../runtime/interpreter/assess.js";

/** Another build may judge otherwise, so it shares no queue. */
export function queuesOf(
  build: string,
): Record<"work" | "ask" | "worker" | "home", (name: string) => string> {
  const named = (kind: string) => (name: string) => `trellis/${build}/${kind}/${name}`;
  return { work: named("work"), ask: named("ask"), worker: named("worker"), home: named("home") };
}

export function workflowIdOf(run: string): string {
  return `trellis-${run}`;
}

export const MESSAGES = {
  drive: "drive",
  awaitDecision: "awaitDecision",
  approve: "approve",
  decided: "decided",
  end: "end",
} as const;

/** With `line`, the journal has it there already. */
export type SignalledApproval = Pick<Approval, "id" | "subject" | "by"> & { readonly line?: number };

/** One command's turn at a run. */
export interface Turn {
  /** Keeps a later command from taking what was asked of an earlier one. */
  readonly token: string;
  readonly jobs: number;
  readonly verifyOnly: boolean;
}

/** A piece of a run's story: its plan, then each record of its journal, one JSON text a line. */
export interface Passage {
  readonly from: number;
  readonly text: string;
  /** How long the whole story is by now. */
  readonly length: number;
  readonly isStopped: boolean;
}

export interface Reader {
  readonly token: string;
  /** How much of the story it has. */
  readonly from: number;
}

/** What the machine with the project does for a run's workflow. */
export interface HomeActivities {
  read(reader: Reader): Promise<Passage>;
  perform(reader: Reader, intent: Pick<Intent, "do" | "id">): Promise<Passage>;
  admit(reader: Reader, approval: SignalledApproval): Promise<Passage>;
}

export interface WorkerActivities {
  carryOut(job: Digest): Promise<Digest>;
  answer(): Promise<void>;
}

export interface Delivery {
  readonly job: Digest;
  readonly queue: string;
  readonly attempts: number;
  readonly patienceMs: number;
  /** How long it may lie in its queue. */
  readonly claimMs?: number;
  /** It may lie there for as long as some worker answers on this queue, since all may be busy. */
  readonly rollCall?: string;
}
