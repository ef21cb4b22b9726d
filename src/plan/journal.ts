import type { Finding, Verdict } from "./adapter.js";
import type { Risk } from "./plan.js";
import type { ValueRecord } from "./value.js";

export const JOURNAL_FORMAT = 1;

/** A SHA-256 in hexadecimal. */
export type Digest = string;

/** The content of files by path; `null` records that there is no such file. */
export type Manifest = Readonly<Record<string, Digest | null>>;

export type Status = "passed" | "failed" | "blocked" | "waiting" | "error";

/** What a pass belongs to. It holds for as long as all of this is unchanged. */
export interface Evidence {
  /** Covers the definition, profile, params, values read, tools and inputs. */
  readonly key: Digest;
  /** The digest of the inputs' manifest. */
  readonly inputs: Digest;
  readonly tools: Readonly<Record<string, string>>;
  /** Inputs that only the run itself revealed, such as included files. */
  readonly discovered: Manifest;
  readonly written: Manifest;
  /** For each output that also matches files from before, one of those. */
  readonly leftOver?: Readonly<Record<string, string>>;
}

/** What an action was given: its command, and the files that it names or that were built for it. */
export type Consumed = Pick<Evidence, "key" | "inputs">;

export interface WorkResult {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly findings: readonly Finding[];
  readonly outputs: ValueRecord;
  readonly durationMs: number;
  /** The last lines that it printed: kept for an action, and for a failure that has no findings. */
  readonly output?: string;
  /** The log's path. */
  readonly log?: string;
}

export interface CheckResult extends WorkResult {
  readonly cached: boolean;
  /** Missing where the inputs could not be pinned down, which is never a pass. */
  readonly evidence?: Evidence;
}

export interface GateResult {
  readonly open: boolean;
  readonly summary: string;
  readonly outputs: ValueRecord;
  readonly published: Manifest;
  /** What was approved, for a gate that takes an approval. */
  readonly subject?: Digest;
}

/** What a person is asked to agree to. */
export interface Request {
  /** The step, or the `confirm` item. */
  readonly id: string;
  readonly kind: "action" | "gate" | "confirm" | "task";
  /** Covers everything that an approval binds. */
  readonly subject: Digest;
  /** The expanded command, the task, or the statement to confirm. */
  readonly text: string;
  /** The digest of the manifest of the files that it binds. */
  readonly files: Digest;
  readonly risk?: Risk;
}

export type RunEvent =
  | {
      readonly type: "run.started";
      readonly format: typeof JOURNAL_FORMAT;
      readonly run: string;
      readonly workflow: string;
      readonly plan: Digest;
      readonly trellis: string;
    }
  /** A later command goes on with the run: failed checks and all gates are tried again. */
  | { readonly type: "run.resumed" }
  /** Results that no longer hold, each with the reason. `byAction` if this run's own action moved the files. */
  | {
      readonly type: "run.revalidated";
      readonly stale: Readonly<Record<string, string>>;
      readonly byAction: boolean;
    }
  /** Nothing more can be done now. An `open` run goes on with the next command. */
  | { readonly type: "run.stopped"; readonly status: Status; readonly open: boolean }
  | { readonly type: "check.started"; readonly id: string }
  | { readonly type: "check.finished"; readonly id: string; readonly result: CheckResult }
  | { readonly type: "gate.finished"; readonly id: string; readonly result: GateResult }
  | { readonly type: "approval.requested"; readonly request: Request }
  | { readonly type: "approval.given"; readonly id: string; readonly subject: Digest; readonly by: string }
  | { readonly type: "task.finished"; readonly id: string; readonly by: string }
  /** The failure of `cause` sends the run back to the task of phase `id`. */
  | { readonly type: "task.reopened"; readonly id: string; readonly cause: string }
  /** Spends the approval. It is on disk before the process starts. */
  | {
      readonly type: "action.started";
      readonly id: string;
      readonly subject: Digest;
      readonly command: string;
      readonly consumed: Consumed;
    }
  /** `by` is the person who recorded an outcome that was unknown. */
  | {
      readonly type: "action.finished";
      readonly id: string;
      readonly result: WorkResult;
      readonly by?: string;
      /** Replaces that of its start, where it made a script that it then ran. */
      readonly consumed?: Consumed;
    }
  /** The steps before a finished action were redone, and it would do the same again. */
  | { readonly type: "action.kept"; readonly id: string };

/** One line of a journal. */
export type JournalRecord = RunEvent & { readonly at: string };
