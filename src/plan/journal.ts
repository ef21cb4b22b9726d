import type { Case, Finding, Verdict } from "./adapter.js";
import type { Risk } from "./plan.js";
import type { Requirement } from "./requirement.js";
import type { ValueRecord } from "./value.js";

/** Format 1 has no hash chain. */
export const JOURNAL_FORMAT = 2;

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
  readonly cases?: readonly Case[];
  readonly requirements?: readonly Requirement[];
  /** The names of the workers that did it. Its tools are theirs. */
  readonly workers?: readonly string[];
}

/** What a check ran on, whatever its verdict. */
export interface Basis {
  /** The expanded command, or the adapter's name. */
  readonly command: string;
  /** The digest of the manifest of its inputs, with those that it came across. */
  readonly files: Digest;
  readonly tools: Readonly<Record<string, string>>;
  /** Those of the files that say what is right, such as scenarios. */
  readonly expectations?: readonly string[];
}

export interface CheckResult extends WorkResult {
  readonly cached: boolean;
  /** Missing where it could not start, for a `confirm` item, and in format 1. */
  readonly basis?: Basis;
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
  /** The digest of the in-toto statement beside the published files. */
  readonly statement?: Digest;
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

export interface Approval {
  readonly id: string;
  readonly subject: Digest;
  readonly by: string;
  /** The digest of the manifest of the files that were approved. Missing in format 1. */
  readonly files?: Digest;
  /** What `ssh-keygen -Y sign` gave, with the time that it covers and the key's fingerprint. */
  readonly signature?: { readonly at: string; readonly key: string; readonly text: string };
}

/** How a plan was chosen, so that `resume` can compile it again. It holds no secret. */
export interface Origin {
  /** The source's name in the project's root. A plan that ran from a plan file has none. */
  readonly file?: string;
  readonly params: Readonly<Record<string, string>>;
}

/** Where a run on Temporal has its workers. It holds no credential. */
export interface Cluster {
  readonly address: string;
  readonly namespace: string;
  /** An absolute folder, or `s3://BUCKET/PREFIX`. */
  readonly store: string;
  /** How long a worker may stay silent, or a label unanswered. */
  readonly patienceMs: number;
}

/** A rule's answer to something that was about to happen. */
export interface Decision {
  readonly id: string;
  readonly decision: "allow" | "warn" | "ask" | "deny";
  readonly rule: string;
  readonly message: string;
  /** For a tool call: its file in the run's `calls/`, a colon and its line. */
  readonly call?: string;
  /** The person whose approval it voids. */
  readonly approver?: string;
}

/** Why a task was not taken as done, by the id of each check, `trellis.writes` or `agent`. */
export type Objections = Readonly<Record<string, WorkResult>>;

export type RunEvent =
  | {
      readonly type: "run.started";
      readonly format: number;
      readonly run: string;
      readonly workflow: string;
      readonly plan: Digest;
      readonly trellis: string;
      readonly origin?: Origin;
      /** What git had checked out, for a plan with a task. */
      readonly commit?: string;
      readonly verifyOnly?: boolean;
      readonly cluster?: Cluster;
    }
  /**
   * A later command goes on with the run: failed checks and all gates are tried again, and with
   * `retriesActions` failed L0 and L1 actions too.
   */
  | { readonly type: "run.resumed"; readonly verifyOnly?: boolean; readonly retriesActions?: boolean }
  /** It ends the run for good, with all that was approved in it. */
  | { readonly type: "run.cancelled"; readonly by: string; readonly reason?: string }
  /** A last line that a kill or a full disk cut short was dropped from this place. */
  | { readonly type: "journal.mended"; readonly bytes: number }
  /** Results that no longer hold, each with the reason. `byAction` if this run's own action moved the files. */
  | {
      readonly type: "run.revalidated";
      readonly stale: Readonly<Record<string, string>>;
      readonly byAction: boolean;
    }
  /** Nothing more can be done now. An `open` run goes on with the next command. */
  | {
      readonly type: "run.stopped";
      readonly status: Status;
      readonly open: boolean;
      /** The work tree's manifest, where the run rests between tasks or after them. */
      readonly files?: Digest;
    }
  | { readonly type: "check.started"; readonly id: string; readonly command?: string }
  | { readonly type: "check.finished"; readonly id: string; readonly result: CheckResult }
  | { readonly type: "gate.finished"; readonly id: string; readonly result: GateResult }
  | { readonly type: "approval.requested"; readonly request: Request }
  | ({ readonly type: "approval.given" } & Approval)
  | {
      readonly type: "approval.rejected";
      readonly id: string;
      readonly subject: Digest;
      readonly by: string;
      readonly reason?: string;
    }
  | ({ readonly type: "policy.decided" } & Decision)
  /** An attempt begins. `files` is the manifest that its diff starts from, unless another task is open. */
  | {
      readonly type: "task.set";
      readonly id: string;
      readonly text: string;
      readonly writes?: readonly string[];
      /** Globs of the files that say what is right. */
      readonly scenarios: readonly string[];
      readonly files?: Digest;
    }
  | { readonly type: "agent.started"; readonly id: string; readonly command: string }
  /** The checks behind a task are run on trial, which decides nothing. */
  | { readonly type: "task.tried"; readonly id: string }
  /** The task stays open. With `spends` that took an attempt, and with `final` the last. */
  | {
      readonly type: "task.refused";
      readonly id: string;
      readonly objections: Objections;
      readonly spends?: boolean;
      readonly final?: boolean;
    }
  /** `files` is the work tree's manifest, and `changed` what the task made of the one before. */
  | {
      readonly type: "task.finished";
      readonly id: string;
      readonly by: string;
      readonly files?: Digest;
      readonly changed?: readonly string[];
    }
  /** A git commit holds the work tree as it was when the task of phase `id` was set, or was done. */
  | {
      readonly type: "files.saved";
      readonly id: string;
      readonly moment: "before" | "after";
      readonly commit: string;
    }
  /** The work tree was put back to a snapshot. `saved` holds what it replaced; `undone` are the tasks to do again. */
  | {
      readonly type: "files.restored";
      readonly commit: string;
      readonly saved: string;
      readonly undone: readonly string[];
      readonly by: string;
    }
  /** Something beside the work went wrong, such as a webhook. No verdict depends on it. */
  | { readonly type: "run.warned"; readonly message: string }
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
  /** The audit log has a start that the journal has lost. */
  | { readonly type: "action.recovered"; readonly id: string }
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

/** One line of a journal. `hash` covers the rest of the line and all lines before it. */
export type JournalRecord = RunEvent & { readonly at: string; readonly hash?: Digest };
