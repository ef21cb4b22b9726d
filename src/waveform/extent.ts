/** The characters that a place in a scenario stands for. */
import { isTableFile } from "./file-kinds.js";
import type { Place } from "./scenario.js";
import { delimiterOf } from "./text-table.js";

export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** In a table it is a cell, or the line where cells cannot be told apart. Lines end in `\n`. */
export function extentOf(fileName: string, text: string, { line, column }: Place): Extent {
  const lines = text.split("\n", line);
  const lineStart = lines.slice(0, -1).reduce((length, each) => length + each.length + 1, 0);
  const wholeLine = { start: lineStart, end: lineStart + (lines.at(-1)?.length ?? 0) };
  if (!isTableFile(fileName)) {
    const start = Math.min(lineStart + column - 1, wholeLine.end);
    const [word = ""] = /^(?:"[^"]*"|'[^']*'|\w+|.)/u.exec(text.slice(start, wholeLine.end)) ?? [];
    return { start, end: start + word.length };
  }
  const delimiter = delimiterOf(text);
  return (delimiter !== undefined && cellIn(text, lineStart, column, delimiter)) || wholeLine;
}

function cellIn(text: string, rowStart: number, column: number, delimiter: string): Extent | undefined {
  const cell = new RegExp(`(?:"[^"]*(?:""[^"]*)*")?[^\\${delimiter}\\n]*`, "y");
  for (let [start, passed] = [rowStart, 1]; ; passed++) {
    cell.lastIndex = start;
    const [written = ""] = cell.exec(text) ?? [];
    if (passed === column) {
      const first = start + Math.max(written.search(/\S/), 0);
      return { start: first, end: first + written.trim().length };
    }
    if (text[start + written.length] !== delimiter) return undefined;
    start += written.length + 1;
  }
}
