import { CsvError, type Options, parse } from "csv-parse/sync";
import {
  type Cell,
  FILE_START,
  grouped,
  MAX_CELLS,
  MAX_STEPS,
  parseRequirement,
  type Place,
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
const AXIS_NAME = /^(?:cycle|scan|time(?:[ _]?[([]?[munpµ]?s[)\]]?)?)$/i;
const SPREADSHEET_ERROR = /^#(?:REF!|N\/A|VALUE!|NAME\?|NUM!|DIV\/0!|NULL!|#{4,}(?=[,;\t]+\w))/;
const CSV_OPTIONS: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };

/** Reads a table whose lines end in `\n`. */
export function readTable(text: string): Scenario {
  const lines = text.split("\n", MAX_TITLE_LINES);
  const header = findHeader(lines);
  const start = { line: header.line, column: header.axis + 1 };
  if (/^time/i.test(header.names[header.axis] ?? "")) {
    refuse(start, `A time column needs a clock period, and RTL has none. Name it "cycle" and count cycles.`);
  }
  const titles = lines.slice(0, header.line - 1);
  const requirement = findRequirement(titles, header.delimiter);
  const bodyStart = lines.slice(0, header.line).reduce((length, line) => length + line.length + 1, 0);
  const { columns, lastStep } = readRows(text.slice(bodyStart), header);
  if (lastStep < 0) refuse(start, "The table has no rows, so it compares nothing.");

  const tracks = header.names.flatMap((name, index) =>
    index === header.axis || name === "" || isComment(name)
      ? []
      : [{ name, line: header.line, column: index + 1, cells: columns[index] ?? [] }],
  );
  return { requirement, tracks, lastStep, start };
}

function isComment(cell: string): boolean {
  return cell.startsWith("#");
}

/** csv-parse can trim, but then it refuses a comment that only starts with a quoted word. */
function clean(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

function splitLine(line: string, delimiter: string): string[] {
  try {
    return (parse(line, { ...CSV_OPTIONS, delimiter })[0] ?? []).map(clean);
  } catch (error) {
    if (error instanceof CsvError) return [line.trim()];
    throw error;
  }
}

/** The header settles the delimiter: it is the one that leaves `cycle` in a cell of its own. */
function findHeader(lines: readonly string[]): Header {
  for (const [index, line] of lines.entries()) {
    if (!/cycle|scan|time/i.test(line)) continue;
    for (const delimiter of DELIMITERS) {
      if (line.split(delimiter, MAX_COLUMNS + 1).length > MAX_COLUMNS) {
        refuse({ line: index + 1, column: 1 }, `A table may have at most ${grouped(MAX_COLUMNS)} columns.`);
      }
      const names = splitLine(line, delimiter);
      const axis = names.findIndex((name) => name !== "" && name !== "#");
      const hasSignals = names.slice(axis + 1).some((name) => name !== "");
      if (hasSignals && AXIS_NAME.test(names[axis] ?? "")) return { line: index + 1, delimiter, names, axis };
    }
  }
  const firstRow = lines.findIndex((line) => /^[^#]*\w/.test(line));
  return refuse(
    { ...FILE_START, line: Math.max(firstRow, 0) + 1 },
    `No header row. It starts with "cycle", then names the signals, separated by commas, semicolons or tabs.`,
  );
}

function findRequirement(titles: readonly string[], delimiter: string): Requirement | undefined {
  const comments: Requirement[] = [];
  for (const [index, line] of titles.entries()) {
    const cells = splitLine(line, delimiter).filter((cell) => cell !== "");
    if (cells.length > 1 && /^\d+$/.test(cells[0] ?? "")) {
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
  return cells.slice(0, cells.findLastIndex((cell) => clean(cell) !== "") + 1).join(delimiter);
}

function readRows(body: string, header: Header): { columns: Cell[][]; lastStep: number } {
  const columns = header.names.map((): Cell[] => []);
  let lastStep = -1;
  let cellCount = 0;
  forEachRow(body, header, (row, line) => {
    const stepText = row[header.axis] ?? "";
    const isValue = (text: string, index: number): boolean =>
      text !== "" && index !== header.axis && !isComment(header.names[index] ?? "");
    if (isComment(stepText) && !SPREADSHEET_ERROR.test(stepText)) return;
    if (stepText === "" && !row.some(isValue)) return;
    lastStep = parseStep(stepText, lastStep, { line, column: header.axis + 1 });
    for (const [index, text] of row.entries()) {
      if (!isValue(text, index)) continue;
      const cell = { step: lastStep, text, line, column: index + 1 };
      if (!header.names[index]) refuse(cell, `${quoted(text)} stands in a column that has no name.`);
      if (++cellCount > MAX_CELLS) refuse(cell, `A scenario may hold at most ${grouped(MAX_CELLS)} values.`);
      columns[index]?.push(cell);
    }
  });
  return { columns, lastStep };
}

function forEachRow(body: string, header: Header, visit: (row: string[], line: number) => void): void {
  const { delimiter } = header;
  const startsLikeRow = new RegExp(`\n *\\d+ *${delimiter}`);
  let lastLine = header.line;
  // A comment line is not CSV: a quote in it must not swallow the rows below.
  const rows =
    header.names[0] === "#"
      ? body
      : body.replace(/(?<=^|\n)#[^\n]*/g, (line) => (SPREADSHEET_ERROR.test(line) ? line : ""));
  try {
    parse(rows, {
      ...CSV_OPTIONS,
      delimiter,
      skip_empty_lines: true,
      on_record: (row: string[], { lines }) => {
        lastLine = header.line + lines;
        const swallowing = row.findIndex((cell) => startsLikeRow.test(cell));
        if (swallowing >= 0) {
          const line = lastLine - row.join("").split("\n").length + 1;
          refuse({ line, column: swallowing + 1 }, "A quote in this cell takes in the rows below it.");
        }
        visit(row.map(clean), lastLine);
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const column = typeof error["column"] === "number" ? error["column"] + 1 : 1;
    refuse({ line: lastLine + 1, column }, "A quote is opened and never closed.");
  }
}

function parseStep(text: string, previous: number, place: Place): number {
  if (text === "") refuse(place, "This row has values but no cycle.");
  const digits = /^(\d[\d_]*)(?:[.,]00?)?$/.exec(text)?.[1];
  if (digits === undefined) {
    refuse(
      place,
      /^\d+[.,](?:\d\d?|\d{4,})$/.test(text)
        ? `Cycle ${text} falls between two steps. Cycles are whole numbers.`
        : `${quoted(text)} is not a cycle. Write a whole number from 0, or start a comment with #.`,
    );
  }
  const step = Number(digits.replaceAll("_", ""));
  if (step > MAX_STEPS) refuse(place, `A scenario may run to cycle ${grouped(MAX_STEPS)} at most.`);
  if (step <= previous) refuse(place, `Cycles must rise, but ${step} follows ${previous}.`);
  return step;
}
