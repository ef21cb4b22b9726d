import type { Ruling } from "../guard/rails.js";
import type { Value, ValueRecord } from "../plan/value.js";
import type { Payload } from "./payload.js";

export type EventKind = "tool" | "start" | "prompt" | "stop";

/** `typing` sends text to a shell that is running. `search` reads the file that it is given, if it is given one. */
export type ToolKind = "shell" | "powershell" | "typing" | "write" | "delete" | "read" | "search";

/** A tool call as the agent words it. */
export interface ToolUse {
  readonly name: string | undefined;
  readonly input: Value | undefined;
  /** As `mcp__server__tool`, where the agent spells an MCP tool another way. */
  readonly mcp?: string;
}

/** A JSON document, plain text, or silence. */
export type Answer = object | string | undefined;

/** One agent's hook protocol. */
export interface Dialect {
  readonly title: string;
  /** The variable in which it names the folder that it was started in. */
  readonly projectVariable?: string;
  readonly events: Readonly<Record<string, EventKind>>;
  readonly tools: Readonly<Record<string, ToolKind>>;
  /** Set where one call can reach two hooks with no id that both see. */
  readonly firesTwice?: boolean;
  /** Whether a payload can only be its own. */
  recognises(payload: Payload): boolean;
  /** For a payload that does not name its event. */
  inferEvent?(payload: Payload): string | undefined;
  toolUse(payload: Payload, event: string): ToolUse;
  /** Whether an answer of `ask` is sure to reach a person. */
  canAsk(payload: Payload, event: string): boolean;
  /** With no answer to a denial, the hook blocks by its exit code. */
  rule(ruling: Pick<Ruling, "decision" | "message">, payload: Payload): Answer;
  inject?(text: string, event: string, payload: Payload): Answer;
  keepWorking?(reason: string, payload: Payload): Answer;
  /** Lets an event that is no tool call go on, with a notice for the user if there is one. */
  goOn(event: string, notice?: string): Answer;
  readonly settings: Settings;
}

/** Where an agent's hooks are declared, and how. */
export interface Settings {
  readonly file: string;
  /** A file that the agent reads in place of `file` if it exists. */
  readonly preferredFile?: string;
  readonly allowsComments?: boolean;
  /** What the file needs beside `hooks`. */
  readonly header?: ValueRecord;
  entry(hook: { readonly command: string; readonly seconds: number; readonly event: string }): ValueRecord;
  /** What the user must still do. */
  readonly steps: readonly string[];
}

export function mcpName(server: string | undefined, tool: string | undefined): string | undefined {
  return tool && `mcp__${server ?? "unknown"}__${tool}`;
}
