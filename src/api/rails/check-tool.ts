import type { Ruling, ToolCall } from "../../guard/rails.js";

export interface CheckToolOptions {
  /** Where the search for `main.trellis` starts. The call's own folder is `call.cwd`. */
  readonly cwd?: string;
  readonly file?: string;
  /** Repeats are counted for each session while no task is open. */
  readonly session?: string;
  /** The agent's id for the call. One that comes twice is counted once. */
  readonly callId?: string;
  /** `false` where nobody can be asked: an `ask` then becomes a denial that says how a person does it. */
  readonly canAsk?: boolean;
  /** `false` only judges: nothing is counted or recorded. */
  readonly record?: boolean;
}

/** Judges one tool call by the project's policies and its open task, and records it. */
export async function checkTool(_call: ToolCall, _options: CheckToolOptions = {}): Promise<Ruling> {
  throw new Error("not written");
}
