/** What passes between a project and its workers. It lies in the store, and Temporal carries only its digest. */
import type { AdapterOutcome, Share } from "../plan/adapter.js";
import type { Digest, Manifest, RunEvent } from "../plan/journal.js";
import type { Tools } from "../runtime/engine.js";

export type Entry =
  | { readonly kind: "file"; readonly digest: Digest; readonly mode: number; readonly modifiedMs: number }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "folder" };

/** By path from the project's root, which may start with `..`. */
export type Tree = readonly (readonly [path: string, entry: Entry])[];

/** `null` stands for a file that was removed. */
export type Changes = readonly (readonly [path: string, entry: Entry | null])[];

export interface Job {
  /** A `survey` only asks whether the work could start, and with which tools. */
  readonly purpose: "survey" | "work";
  readonly plan: Digest;
  readonly id: string;
  /** The call as the project's machine words it. A worker runs no other. */
  readonly text: string;
  /** The results whose outputs it reads. */
  readonly results: readonly RunEvent[];
  /** The project's root, absolute, and the work's own folder in it. */
  readonly root: string;
  readonly place: string;
  readonly tree: Digest;
  /** The inputs that have absolute paths. They do not travel, so the worker must have the same. */
  readonly fixed: Manifest;
  readonly share?: Share;
  readonly key?: Digest;
  readonly force?: boolean;
}

export interface Reply extends Pick<Job, "root" | "place"> {
  readonly worker: string;
  readonly tools: Tools;
  readonly outcome: AdapterOutcome;
  readonly durationMs: number;
  readonly log: string;
  /** What the worker found at each path of `outcome.read`. */
  readonly seen: Manifest;
  readonly changes: Changes;
  /** The other files that it wrote, which git ignores and no step names. */
  readonly left: readonly string[];
  /** Where the cache has it. */
  readonly key?: Digest;
  readonly cached?: boolean;
}

/** Why a job has no reply. */
export interface Loss {
  readonly lost: "unclaimed" | "silent" | "broken";
  readonly message?: string;
}

/** Takes jobs to workers. */
export interface Courier {
  /** To any worker with the label, and to another if that one is lost. */
  toLabel(label: string, job: Digest, id: string, signal: AbortSignal): Promise<Digest | Loss>;
  /** The same for a survey, which waits for no free slot. */
  askLabel(label: string, job: Digest, id: string, signal: AbortSignal): Promise<Digest | Loss>;
  /** To one worker, and only once. */
  toWorker(
    name: string,
    job: Digest,
    id: string,
    signal: AbortSignal,
    claimMs?: number,
  ): Promise<Digest | Loss>;
}
