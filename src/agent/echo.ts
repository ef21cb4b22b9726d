import { writeFileSync } from "node:fs";
import { isSystemError, parseJson, readText } from "../api/agent-support.js";
import type { ToolCall } from "../guard/rails.js";
import { sessionFile } from "./session-file.js";

/** More than an agent starts side by side. */
const KEPT_CALLS = 16;

interface Seen {
  readonly subject: string;
  readonly id: string;
  readonly hooks: readonly string[];
}

export interface Firing {
  readonly root: string;
  readonly session: string | undefined;
  /** Tells the hooks of one agent apart. */
  readonly hook: string;
  /** The agent's id for the call, where this hook is given one. */
  readonly id: string | undefined;
}

/** One id for a call that reaches several hooks. The same words at the same hook again are a new call. */
export function sharedCallId(call: ToolCall, { root, session, hook, id }: Firing): string | undefined {
  const words = call.command ?? call.path ?? JSON.stringify(call.files ?? call.input ?? call.name);
  const subject = `${words.length} ${words.slice(0, 200)}`;
  try {
    const file = sessionFile(root, session, "calls.json");
    const recent = parseJson<Seen[]>(readText(file)) ?? [];
    const last = recent.find((seen) => seen.subject === subject);
    const seen: Seen =
      last && !last.hooks.includes(hook)
        ? { ...last, hooks: [...last.hooks, hook] }
        : { subject, id: id ?? `${Date.now()}-${Math.random().toString(36).slice(2)}`, hooks: [hook] };
    writeFileSync(
      file,
      JSON.stringify([seen, ...recent.filter((each) => each !== last)].slice(0, KEPT_CALLS)),
    );
    return seen.id;
  } catch (error) {
    // Counting a call twice is better than not judging it.
    if (isSystemError(error)) return id;
    throw error;
  }
}
