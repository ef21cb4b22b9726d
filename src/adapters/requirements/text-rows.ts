/** The rows of a requirements table that was saved as text. */
import {
  type Field,
  forEachRow,
  isRow,
  type TableRow,
  splitLine,
  withDelimiters,
} from "../../waveform/index.js";
import { holdsNumberedId, isComment } from "./id-cell.js";
import { headerIn } from "./layout.js";

/** Enough to hold the header and the first requirements. */
const SAMPLED_LINES = 200;

export function rowsOfText(written: string): { rows: TableRow[]; delimiter: string } {
  const { text, delimiters } = withDelimiters(written);
  const lines = text.split("\n", SAMPLED_LINES);
  const scores = delimiters.map((each) => scoreOf(lines, each));
  const delimiter = delimiters[scores.indexOf(Math.max(...scores))] ?? ",";
  const rows: TableRow[] = [];
  forEachRow(text, delimiter, 1, (row) => rows.push(row));
  return { rows, delimiter };
}

/** The right delimiter splits the header or, where there is none, sets the most ids apart. */
function scoreOf(lines: readonly string[], delimiter: string): number {
  const rows = lines
    .map((line, index): readonly Field[] => splitLine(line, delimiter, index + 1))
    .filter(isRow);
  const isBareId = (row: TableRow): boolean =>
    !isComment(row[0]) && holdsNumberedId(row[0]) && !row[0].text.includes(":");
  const isSplit = (headerIn(rows)?.length ?? 0) > 1;
  const padded = lines.filter((line) => line.trimEnd().endsWith(delimiter)).length;
  return (Number(isSplit) * SAMPLED_LINES + rows.filter(isBareId).length) * SAMPLED_LINES + padded;
}
