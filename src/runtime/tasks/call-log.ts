/** What agents did, a line each. Hooks append to it side by side, with no lock. */
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import type { Ruling } from "../../guard/rails.js";
import { Repeats } from "../../guard/repeats.js";
import { unlessMissing } from "../problem.js";
import { parseJson } from "../store/layout.js";

export interface Usage {
  readonly model?: string;
  readonly calls?: number;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}

export interface ToolEntry extends Ruling {
  readonly kind: "tool";
  readonly tool: string;
  /** The command or the paths, cut short. */
  readonly text: string;
  readonly callId?: string;
  readonly marks?: readonly string[];
  /** The files that it was let write, from the root, where the tool names them. */
  readonly written?: readonly string[];
  /** The files that a person was asked about. */
  readonly asked?: readonly string[];
}

export type CallEvent =
  | ToolEntry
  | ({ readonly kind: "model" } & Usage)
  /** A stop, or a `done`, that was refused. */
  | { readonly kind: "stop" | "done" }
  | { readonly kind: "revert"; readonly paths: readonly string[] };

export type CallEntry = CallEvent & { readonly at: string; readonly task?: string };

export class CallLog {
  readonly entries: CallEntry[] = [];
  readonly repeats = new Repeats();
  /** By their ids, or their lines. */
  readonly calls = new Map<string, ToolEntry>();
  /** The calls that were refused because the task is handed over. */
  readonly handOvers: ToolEntry[] = [];
  denials = 0;
  stops = 0;
  private bytesRead = 0;

  constructor(readonly file: string) {
    this.catchUp();
  }

  /** Reads what has been added since. Gives `false` if the file is no longer the one that was read. */
  catchUp(): boolean {
    const descriptor = unlessMissing(() => openSync(this.file, "r"));
    if (descriptor === undefined) return this.bytesRead === 0;
    try {
      const length = fstatSync(descriptor).size - this.bytesRead;
      if (length <= 0) return length === 0;
      const buffer = Buffer.allocUnsafe(length);
      const fresh = buffer.subarray(0, readSync(descriptor, buffer, 0, length, this.bytesRead));
      const whole = fresh.lastIndexOf("\n") + 1;
      this.bytesRead += whole;
      for (const line of fresh.toString("utf8", 0, whole).split("\n"))
        if (line !== "") this.count(parseJson(line));
      return true;
    } finally {
      closeSync(descriptor);
    }
  }

  /** For a call that is judged again, and must not count against itself. */
  repeatsBefore(call: ToolEntry): Repeats {
    const [repeats, all] = [new Repeats(), [...this.calls.values()]];
    for (const { decision, marks = [] } of all.slice(0, all.indexOf(call)))
      if (decision !== "deny") repeats.add(marks);
    return repeats;
  }

  append(event: CallEvent, task: string | undefined): void {
    appendLine(this.file, { at: new Date().toISOString(), task, ...event });
    this.catchUp();
  }

  private count(entry: CallEntry | undefined): void {
    if (typeof entry?.kind !== "string") return;
    if (entry.kind === "tool") {
      const key = entry.callId ?? `#${this.entries.length}`;
      const earlier = this.calls.get(key);
      if (earlier?.decision === entry.decision && earlier.text === entry.text) return;
      // An agent whose ids repeat must not get its calls for nothing.
      this.calls.set(earlier ? `#${this.entries.length}` : key, entry);
      if (entry.rule?.startsWith("trellis.max_")) this.handOvers.push(entry);
      if (entry.decision === "deny") this.denials++;
      else this.repeats.add(entry.marks ?? []);
    }
    if (entry.kind === "done") this.denials++;
    if (entry.kind === "stop") this.stops++;
    this.entries.push(entry);
  }
}

/** It starts a new line too, so that one that a kill cut short cannot swallow it. */
export function appendLine(file: string, data: object): void {
  const write = (): true => (appendFileSync(file, `\n${JSON.stringify(data)}\n`, { mode: 0o600 }), true);
  if (unlessMissing(write)) return;
  mkdirSync(dirname(file), { recursive: true });
  write();
}
