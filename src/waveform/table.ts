import { type Axis, axisNamed, isAxisName, type Pace } from "./axis.js";
import { forEachRow, splitLine } from "./csv.js";
import {
  type Cell,
  FILE_START,
  grouped,
  MAX_CELLS,
  parseRequirement,
  type Problem,
  quoted,
  refuse,
  type Requirement,
  type Scenario,
} from "./scenario.js";

interface Header {
  readonly line: number;
  readonly delimiter: string;
  readonly names: readonly string[];
  /** The index of the column that counts steps. */
  readonly axis: number;
}

const DELIMITERS = [",", ";", "\t"];
const MAX_TITLE_LINES = 1000;
const MAX_COLUMNS = 20_000;
const SPREADSHEET_ERROR = /^#(?:REF!|N\/A|VALUE!|NAME\?|NUM!|DIV\/0!|NULL!|#{4,}(?=[,;\t]+\w))/;

/** Reads a table whose lines end in `\n`. */
export function readTable(text: string, pace: Pace | undefined): Scenario {
  const lines = text.split("\n", MAX_TITLE_LINES);
  const header = findHeader(lines);
  const start = { line: header.line, column: header.axis + 1 };
  const axis = axisNamed(header.names[header.axis] ?? "", start, pace);
  const titles = lines.slice(0, header.line - 1);
  const requirement = findRequirement(titles, header.delimiter);
  const bodyStart = lines.slice(0, header.line).reduce((length, line) => length + line.length + 1, 0);
  const { columns, lastStep } = readRows(text.slice(bodyStart), header, axis);
  if (lastStep < 0) refuse(start, "The table has no rows, so it compares nothing.");

  const tracks = header.names.flatMap((name, index) =>
    index === header.axis || name === "" || isComment(name)
      ? []
      : [{ name, line: header.line, column: index + 1, cells: columns[index] ?? [] }],
  );
  return { requirement, tracks, lastStep, start, timeOf: axis.timeOf };
}

function isComment(cell: string): boolean {
  return cell.startsWith("#");
}

/** The header settles the delimiter: it is the one that leaves `cycle` in a cell of its own. */
function findHeader(lines: readonly string[]): Header {
  let misplaced: Problem | undefined;
  // A program with no inputs has a stimulus of scans alone.
  let bare: Header | undefined;
  for (const [index, line] of lines.entries()) {
    if (!/cycle|scan|time/i.test(line)) continue;
    for (const delimiter of DELIMITERS) {
      if (line.split(delimiter, MAX_COLUMNS + 1).length > MAX_COLUMNS) {
        refuse({ line: index + 1, column: 1 }, `A table may have at most ${grouped(MAX_COLUMNS)} columns.`);
      }
      const names = splitLine(line, delimiter);
      const axis = names.findIndex((name) => name !== "" && name !== "#");
      const hasSignals = names.slice(axis + 1).some((name) => name !== "");
      const header = { line: index + 1, delimiter, names, axis };
      if (isAxisName(names[axis] ?? "")) {
        if (hasSignals) return header;
        bare ??= header;
      }
      const later = names.findIndex(isAxisName);
      if (later > axis) {
        const message = `${quoted(names[later] ?? "")} must be the first column. Move it before ${quoted(names[axis] ?? "")}.`;
        misplaced = { line: index + 1, column: later + 1, message };
      }
    }
  }
  if (misplaced) refuse(misplaced, misplaced.message);
  if (bare) return bare;
  const firstRow = lines.findIndex((line) => /^[^#]*\w/.test(line));
  return refuse(
    { ...FILE_START, line: Math.max(firstRow, 0) + 1 },
    `No header row. It starts with "cycle", "scan" or "time", then names the signals, separated by commas, semicolons or tabs.`,
  );
}

function findRequirement(titles: readonly string[], delimiter: string): Requirement | undefined {
  const comments: Requirement[] = [];
  for (const [index, line] of titles.entries()) {
    const cells = splitLine(line, delimiter).filter((cell) => cell !== "");
    if (cells.length > 1 && /^(?:t#)?\d[\d.]*(?:[num]?s)?$/i.test(cells[0] ?? "")) {
      refuse(
        { line: index + 1, column: 1 },
        "This row stands above the header, where it would not be checked.",
      );
    }
    // A spreadsheet quotes a title, or splits it at its commas, and pads it with empty cells.
    const title = isComment(line) ? withoutPadding(line, delimiter) : cells.join(`${delimiter} `);
    if (isComment(title)) comments.push(parseRequirement(title.replace(/^#+/, "")));
  }
  return comments.find(({ id }) => id !== undefined) ?? comments.find(({ text }) => text !== "");
}

function withoutPadding(line: string, delimiter: string): string {
  const cells = line.split(delimiter);
  return cells.slice(0, cells.findLastIndex((cell) => !/^\s*(?:"")?\s*$/.test(cell)) + 1).join(delimiter);
}

function readRows(body: string, header: Header, axis: Axis): { columns: Cell[][]; lastStep: number } {
  const columns = header.names.map((): Cell[] => []);
  const isRemark = (text: string): boolean => isComment(text) && !SPREADSHEET_ERROR.test(text);
  const isValue = (text: string, index: number): boolean =>
    text !== "" && index !== header.axis && !isComment(header.names[index] ?? "");
  // A comment line is not CSV: a quote in it must not swallow the rows below.
  const rows =
    header.names[0] === "#"
      ? body
      : body.replace(/(?<=^|\n)#[^\n]*/g, (line) => (isRemark(line) ? "" : line));
  let lastStep = -1;
  let cellCount = 0;
  forEachRow(rows, header.delimiter, header.line + 1, (cells, line) => {
    const stepText = cells[header.axis] ?? "";
    if (isRemark(stepText) || (stepText === "" && !cells.some(isValue))) return;
    lastStep = axis.next(stepText, { line, column: header.axis + 1 });
    for (const [index, text] of cells.entries()) {
      if (!isValue(text, index)) continue;
      const cell = { step: lastStep, text, line, column: index + 1 };
      if (!header.names[index]) refuse(cell, `${quoted(text)} stands in a column that has no name.`);
      if (++cellCount > MAX_CELLS) refuse(cell, `A scenario may hold at most ${grouped(MAX_CELLS)} values.`);
      columns[index]?.push(cell);
    }
  });
  return { columns, lastStep };
}
