import { structuredPatch } from "diff";
import type { ChangedFile } from "./model.js";

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 240;
/** The search takes the square of this in time. */
const MAX_EDITS = 1000;
const TIMEOUT_MS = 2000;

export function shortDiff(before: string, after: string): Pick<ChangedFile, "diff" | "note"> {
  if (before.includes("\0") || after.includes("\0")) return { note: "It is not text." };
  const options = { context: 2, stripTrailingCr: true, maxEditLength: MAX_EDITS, timeout: TIMEOUT_MS };
  const patch = structuredPatch("", "", before, after, undefined, undefined, options);
  if (!patch) return { note: "It differs in too many lines to show." };
  const lines = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: changes }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...changes,
  ]);
  if (lines.length === 0) return before === after ? {} : { note: "Only its line ends differ." };
  const more = lines.length - MAX_LINES;
  return {
    diff: lines.slice(0, MAX_LINES).map(shortLine),
    note: more > 0 ? `${more} more lines of the diff are left out.` : undefined,
  };
}

export function shortLine(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
}
