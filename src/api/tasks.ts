import type { RunSummary } from "../runtime/summary.js";
import type { LoadOptions } from "./load.js";
import type { RunOptions } from "./run.js";

export interface TaskOptions extends LoadOptions, Pick<RunOptions, "signal" | "onEvent"> {}

export interface Brief {
  /** `task`: there is work to do. `waiting`: for a person. `none`: there is no run. */
  readonly status: "task" | "waiting" | "passed" | "failed" | "none";
  /** All of it as Markdown, in under 10,000 characters. */
  readonly text: string;
}

export interface Done {
  /** Whether the task is behind the run: its diff was within bounds, and no check sent it back. */
  readonly accepted: boolean;
  readonly summary: RunSummary;
  /** What comes now. */
  readonly brief: Brief;
}

export const NOTE_KINDS = ["decision", "goal", "hint", "next", "fact"] as const;

export interface Note {
  readonly kind?: (typeof NOTE_KINDS)[number];
  readonly text: string;
  readonly why?: string;
}

export interface Usage {
  readonly model?: string;
  readonly calls?: number;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}

/** The brief as things stand. It starts nothing and takes no lock. */
export async function brief(_options: TaskOptions = {}): Promise<Brief> {
  throw new Error("not written");
}

/** Starts a run or goes on with one, as far as its next task. */
export async function next(_options: TaskOptions = {}): Promise<Brief> {
  throw new Error("not written");
}

/** Compares the diff with `writes`, runs the checks and moves on. With `trial` it only says what would come of that. */
export async function done(
  _options: TaskOptions & { readonly task?: string; readonly trial?: boolean } = {},
): Promise<Done> {
  throw new Error("not written");
}

export async function note(_note: Note, _options: TaskOptions = {}): Promise<void> {
  throw new Error("not written");
}

/** Puts back the files that the open task may not change, and gives their paths. */
export async function revert(
  _options: TaskOptions = {},
): Promise<{ readonly reverted: readonly string[]; readonly text: string }> {
  throw new Error("not written");
}

/** Why an agent may not stop yet, or `undefined` if it may. After a few refusals it hands over to a person. */
export async function objectToStop(
  _options: TaskOptions & { readonly session?: string } = {},
): Promise<string | undefined> {
  throw new Error("not written");
}

/** Puts what an agent reports of its model into the trace. */
export async function recordUsage(_usage: Usage, _options: TaskOptions = {}): Promise<void> {
  throw new Error("not written");
}
