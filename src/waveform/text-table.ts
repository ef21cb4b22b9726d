/** A scenario as CSV and its like. */
import type { Pace } from "./axis.js";
import { forEachRow, refuseSwallowedRows, splitLine, withDelimiters } from "./csv.js";
import { findHeader, type Header, MAX_TITLE_LINES } from "./header.js";
import type { Field } from "./rows.js";
import { attempt, grouped, refuse, type Scenario } from "./scenario.js";
import { isRemark, readTable, titleOf } from "./table.js";

const MAX_COLUMNS = 20_000;
const STEP = /^(?:t#)?\d[\d.,]*\s*(?:(?:[fpnuµm]?s|min|[mhd])\w*)?$/i;

/** Reads a table whose lines end in `\n`. */
export function readTextTable(written: string, pace: Pace | undefined): Scenario {
  const { text, delimiters } = withDelimiters(written);
  const lines = text.split("\n", MAX_TITLE_LINES);
  const header = headerIn(lines, delimiters);
  const { delimiter, axis } = header;
  const titles = lines.slice(0, axis.line - 1).map((line, index) => titleIn(line, delimiter, index + 1));
  const body = text.slice(lines.slice(0, axis.line).reduce((length, line) => length + line.length + 1, 0));
  const startsWithComments = header.fields[0]?.column === 1 && axis.column > 1;
  // A comment line is not CSV: a quote in it must not swallow the rows below.
  const rows = startsWithComments
    ? body
    : body.replace(/(?<=^|\n)#[^\n]*/g, (line) => (isRemark(line) ? "" : line));
  const startsRow = (cells: readonly string[]): boolean =>
    cells.length > axis.column && STEP.test(cells[axis.column - 1] ?? "");
  return readTable(header, titles, pace, (visit) =>
    forEachRow(rows, delimiter, axis.line + 1, (row) => {
      refuseSwallowedRows(row, delimiter, startsRow);
      visit(row);
    }),
  );
}

/** The delimiter by which a table is read, if it has a header. */
export function delimiterOf(written: string): string | undefined {
  const { text, delimiters } = withDelimiters(written);
  const header = attempt(() => headerIn(text.split("\n", MAX_TITLE_LINES), delimiters));
  return header.ok ? header.value.delimiter : undefined;
}

function headerIn(lines: readonly string[], delimiters: readonly string[]): Header & { delimiter: string } {
  const firstRow = lines.findIndex((line) => /^[^#]*\w/.test(line));
  return findHeader(readings(lines, delimiters), { line: Math.max(firstRow, 0) + 1, column: 1 });
}

/** The header settles the delimiter: it is the one that leaves `cycle` in a cell of its own. */
function* readings(
  lines: readonly string[],
  delimiters: readonly string[],
): Generator<{ fields: Field[]; delimiter: string }> {
  for (const [index, line] of lines.entries()) {
    if (!/cycle|scan|time/i.test(line)) continue;
    for (const delimiter of delimiters) {
      if (line.split(delimiter, MAX_COLUMNS + 1).length > MAX_COLUMNS)
        refuse({ line: index + 1, column: 1 }, `A table may have at most ${grouped(MAX_COLUMNS)} columns.`);
      yield { fields: splitLine(line, delimiter, index + 1), delimiter };
    }
  }
}

/** A spreadsheet quotes a title, or splits it at its commas, and pads it with empty cells. */
function titleIn(text: string, delimiter: string, line: number): string {
  if (!text.startsWith("#") || delimiter === "\t" || text.includes(`${delimiter}" `))
    return titleOf(splitLine(text, delimiter, line), delimiter === ";" ? "; " : ", ").replace(/^"/, "");
  const cells = text.split(delimiter);
  return cells.slice(0, cells.findLastIndex((cell) => !/^\s*(?:"")?\s*$/.test(cell)) + 1).join(delimiter);
}
