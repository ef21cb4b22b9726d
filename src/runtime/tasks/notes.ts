/** What `trellis note` was told, for the whole project in one file that only grows. */
import { join } from "node:path";
import { createStateFolder, parseJson, PATHS, readText } from "../store/layout.js";
import { appendLine } from "./call-log.js";

export const NOTE_KINDS = ["decision", "fact", "goal", "next", "hint"] as const;

export interface Note {
  /** The default is `decision` with a `why`, and `fact` without. */
  readonly kind?: (typeof NOTE_KINDS)[number];
  readonly text: string;
  readonly why?: string;
}

export interface StoredNote extends Omit<Note, "kind"> {
  /** An `end` says that the run in its `text` has passed: later runs on its topic start with no notes. */
  readonly kind: NonNullable<Note["kind"]> | "end";
  /** Stands for a workflow with its params. A note that was made with no run has none, and holds for all. */
  readonly topic?: string;
  readonly task?: string;
}

export function addNote(root: string, note: StoredNote): void {
  createStateFolder(root);
  appendLine(join(root, PATHS.notes), { at: new Date().toISOString(), ...note });
}

export function notesFor(root: string, topic?: string, run?: string): StoredNote[] {
  const all = (readText(join(root, PATHS.notes)) ?? "")
    .split("\n")
    .flatMap((line) => (line === "" ? [] : (parseJson<StoredNote>(line) ?? [])))
    .filter((note) => typeof note.text === "string");
  const end = all.findLastIndex((note) => note.kind === "end" && note.topic === topic && note.text !== run);
  return all.filter(
    (note, position) =>
      note.kind !== "end" && (note.topic === undefined || (note.topic === topic && position > end)),
  );
}
