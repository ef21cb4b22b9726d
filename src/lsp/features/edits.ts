import type { Span } from "../../compiler/source.js";
import type { Project } from "../model/project.js";

export interface Edit {
  /** Absolute. */
  readonly path: string;
  readonly span: Span;
  readonly text: string;
}

/** The project as it would be. */
export function afterEdits(project: Project, edits: readonly Edit[]): Project {
  const texts = new Map<string, string>();
  for (const { path, span, text } of edits.toSorted((a, b) => b.span.start - a.span.start)) {
    const before = texts.get(path) ?? span.file.text;
    texts.set(path, before.slice(0, span.start) + text + before.slice(span.end));
  }
  return project.with(texts);
}

/** The message of an error of a kind that has become more frequent. */
export function newError(before: Project, after: Project): string | undefined {
  const count = ({ diagnostics }: Project, code: string): number =>
    diagnostics.filter((each) => each.code === code).length;
  const known = new Set(before.diagnostics.map(({ message }) => message));
  const added = after.diagnostics.filter(
    ({ severity, code }) => severity === "error" && count(after, code) > count(before, code),
  );
  // A name that occurs twice is the cause of whatever else goes wrong.
  const cause =
    added.find(({ code }) => code === "duplicate") ?? added.find(({ message }) => !known.has(message));
  return (cause ?? added[0])?.message;
}
