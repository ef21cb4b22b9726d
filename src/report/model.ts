/** All that a report says, as plain data. `trellis report --format json` prints it. */
import type { Finding } from "../plan/adapter.js";
import type { Digest } from "../plan/journal.js";
import type { Step } from "../plan/plan.js";
import type { ValueRecord } from "../plan/value.js";
import type { Recording } from "../waveform/recording.js";

export const REPORT_FORMAT = 1;

/** Stands among changed files for the compiled workflow. */
export const PLAN_PATH = "(the workflow's plan)";

/**
 * `verified` passed without its L2 and L3 actions. `partial` passed what it ran, but its profile left steps
 * blocked. `unfinished` was interrupted, or is still running.
 */
export type RunStatus =
  | "passed"
  | "verified"
  | "partial"
  | "failed"
  | "error"
  | "waiting"
  | "unfinished"
  | "cancelled";

/** `warned` passed with warnings. `tolerated` failed, but does not block. `omitted` was not meant to run. */
export type ItemStatus =
  | "passed"
  | "warned"
  | "tolerated"
  | "failed"
  | "error"
  | "waiting"
  | "blocked"
  | "omitted";

export interface Report {
  readonly format: typeof REPORT_FORMAT;
  readonly status: RunStatus;
  readonly run: RunFacts;
  /** What differs today from what the run saw. Its verdict does not hold for these. */
  readonly changedSince: readonly FileChange[];
  /** What the report could not find out, as sentences. */
  readonly caveats: readonly string[];
  readonly steps: readonly StepReport[];
  readonly requirements: readonly RequirementRow[];
  readonly comparisons: readonly Comparison[];
  readonly decisions: readonly DecisionRow[];
  readonly tools: readonly ToolRow[];
  /** What the checks read. A file that they saw in two versions is here twice. */
  readonly inputs: readonly HashedFile[];
}

export interface RunFacts {
  readonly id: string;
  readonly workflow: string;
  readonly profile: string;
  readonly params: ValueRecord;
  readonly started: string;
  /** The time of the journal's last record. */
  readonly updated: string;
  readonly trellis: string;
  readonly plan: Digest;
  /** The hash of the journal's last record, which covers all before it. Format 1 has none. */
  readonly journal?: Digest;
  /** The workflow's file. */
  readonly source: string;
  /** The project's folder from the top of its git repository. Empty at the top, and with no repository. */
  readonly folder: string;
}

/** What a step and a check have in common. */
export interface Item {
  readonly id: string;
  readonly status: ItemStatus;
  readonly summary?: string;
  readonly command?: string;
  readonly durationMs?: number;
  readonly findings: readonly FindingReport[];
  /** The last lines that it printed. */
  readonly output?: string;
}

export interface StepReport extends Item {
  readonly kind: Step["kind"];
  readonly needs: readonly string[];
  /** The handlers of its failure. */
  readonly onFailure: readonly string[];
  readonly mandatory: boolean;
  readonly handler: boolean;
  readonly risk?: string;
  readonly checks: readonly CheckReport[];
  readonly published: readonly HashedFile[];
  /** The digest of the in-toto statement beside the published files. */
  readonly statement?: Digest;
}

export interface CheckReport extends Item {
  readonly cached: boolean;
  readonly cases: readonly CaseReport[];
}

export interface CaseReport {
  readonly name: string;
  readonly passed: boolean;
  readonly title?: string;
  readonly requirements: readonly string[];
  readonly waves?: Recording;
  /** Why there are no `waves`, though some were recorded. */
  readonly wavesMissing?: string;
}

export interface FindingReport extends Finding {
  /** Lines around the finding's, as the run saw them. */
  readonly source?: { readonly firstLine: number; readonly lines: readonly string[] };
  /** Why there is no `source`, though the finding has a line. */
  readonly sourceMissing?: string;
}

export interface RequirementRow {
  readonly id: string;
  readonly text?: string;
  readonly file?: string;
  readonly line?: number;
  /** Something names it, but the requirements table does not have it. */
  readonly unlisted: boolean;
  /** `incomplete`: nothing failed, but not all ran. `uncovered`: nothing names it. */
  readonly status: "verified" | "failed" | "incomplete" | "uncovered";
  readonly evidence: readonly RequirementEvidence[];
}

export interface RequirementEvidence {
  /** Missing for a case that no check ran. */
  readonly check?: string;
  /** Missing where the check as a whole stands for it. */
  readonly case?: string;
  /** `unknown`: the check has scenarios that did not run, so they may name the requirement. */
  readonly result: "passed" | "failed" | "not run" | "unknown";
}

export interface FileChange {
  readonly path: string;
  readonly kind: "added" | "changed" | "removed";
}

export interface ChangedFile extends FileChange {
  /** It says what is right, so the change moves what a pass means. */
  readonly isExpectation: boolean;
  /** Lines of a unified diff. */
  readonly diff?: readonly string[];
  /** Why the diff is missing or cut short. */
  readonly note?: string;
}

export interface Comparison {
  readonly against: "run" | "git";
  /** The earlier run, or the revision. Missing where nothing could be compared; `notes` says why. */
  readonly base?: string;
  /** Expectations first. */
  readonly files: readonly ChangedFile[];
  readonly notes: readonly string[];
}

/** What a person or a policy decided. */
export interface DecisionRow {
  readonly at: string;
  readonly id?: string;
  readonly what: string;
  readonly by: string;
  readonly remark?: string;
  /** What an approval binds. */
  readonly subject?: Digest;
  /** The fingerprint of the key that the journal says signed it. */
  readonly key?: string;
}

export interface ToolRow {
  readonly name: string;
  readonly version: string;
  readonly checks: readonly string[];
}

export interface HashedFile {
  readonly path: string;
  readonly digest: Digest;
}
