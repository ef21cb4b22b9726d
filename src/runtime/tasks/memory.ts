/** What an agent must know to go on. Hooks save it too, so the journal's part comes in as data. */
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listItem, shortened } from "../../plan/wording.js";
import { PATHS } from "../store/layout.js";
import type { CallLog } from "./call-log.js";
import { notesFor, type StoredNote } from "./notes.js";

export interface Memory {
  readonly goal: string;
  readonly stepsDone: readonly string[];
  readonly decisions: readonly { readonly text: string; readonly why?: string }[];
  readonly facts: readonly string[];
  readonly changedFiles: readonly string[];
  readonly checks: readonly string[];
  readonly next: readonly string[];
  readonly hint?: string;
  /** In the open task. */
  readonly toolCalls: number;
}

/** The part of a run's memory that its journal holds. */
export interface Recollection extends Pick<
  Memory,
  "goal" | "stepsDone" | "changedFiles" | "checks" | "next"
> {
  readonly workflow: string;
  readonly run: string;
  readonly topic: string;
  /** The open task, and the one before it. */
  readonly task?: string;
  readonly previousTask?: string;
}

const NOTHING = { goal: "", stepsDone: [], changedFiles: [], checks: [], next: [] };

export function remember(root: string, from?: Recollection, log?: CallLog): Memory {
  const notes = notesFor(root, from?.topic, from?.run);
  const ofKind = (kind: StoredNote["kind"]): StoredNote[] => notes.filter((note) => note.kind === kind);
  const { goal, stepsDone, changedFiles, checks, next } = from ?? NOTHING;
  const calls = [...(log?.calls.values() ?? [])];
  const ownNext = ofKind("next").findLast(({ task }) => task === from?.task);
  return {
    goal: ofKind("goal").at(-1)?.text ?? goal,
    stepsDone,
    decisions: ofKind("decision").map(({ text, why }) => ({ text, why })),
    facts: ofKind("fact").map(({ text }) => text),
    changedFiles: [...new Set([...changedFiles, ...calls.flatMap(({ written = [] }) => written)])].sort(),
    checks,
    next: ownNext ? [ownNext.text, ...next] : next,
    hint: ofKind("hint").findLast(({ task }) => [from?.task, from?.previousTask, undefined].includes(task))
      ?.text,
    toolCalls: calls.length,
  };
}

/** Markdown sections under headings of `level`. Of a longer list, the last `most` items are shown. */
export function formatMemory(memory: Memory, level: string, most = Infinity, longest = Infinity): string {
  const sections = {
    Goal: [memory.goal],
    "Steps done": memory.stepsDone,
    Decisions: memory.decisions.map(({ text, why }) => (why ? `${text} (why: ${why})` : text)),
    Notes: memory.facts,
    "Changed files": memory.changedFiles,
    Checks: memory.checks,
    Next: memory.next,
    "Hint for the next task": [memory.hint ?? ""],
  };
  return Object.entries(sections)
    .flatMap(([heading, all]) => {
      const items = all.filter((item) => item !== "").map((item) => shortened(item, longest));
      const shown = items.length > most ? [`(${items.length - most} more)`, ...items.slice(-most)] : items;
      return items.length === 0 ? [] : `${level} ${heading}\n${shown.map(listItem).join("\n")}`;
    })
    .join("\n\n");
}

export function saveMemory(root: string, from?: Recollection, log?: CallLog): void {
  const memory = remember(root, from, log);
  const title = from
    ? `# ${from.workflow}\n\nRun ${from.run}. Tool calls in this task: ${memory.toolCalls}.`
    : "# Notes";
  const file = join(root, PATHS.memory(from?.workflow ?? "project.notes"));
  // Hooks run side by side, so each writes a file of its own first.
  const partial = `${file}.${process.pid}.partial`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(partial, `${title}\n\n${formatMemory(memory, "##")}\n`);
  renameSync(partial, file);
}
