import { CsvError, parse, type Options } from "csv-parse/sync";
import { type Field, isRow, NOT_UTF8, type TableRow, trimmed } from "./rows.js";
import { refuse } from "./scenario.js";

const OPTIONS: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };
const DELIMITERS = [",", ";", "\t"];
const SEPARATOR_LINE = /^"?sep=([^\w\n"])"?[,;\t ]*(?=\n|$)/i;

/** Takes out Excel's `sep=;`, and leaves its line so that the others keep their numbers. */
export function withDelimiters(text: string): { text: string; delimiters: string[] } {
  const [line = "", stated] = SEPARATOR_LINE.exec(text) ?? [];
  return {
    text: text.slice(line.length),
    delimiters: stated === undefined ? DELIMITERS : [...new Set([stated, ...DELIMITERS])],
  };
}

/** The cells of one line. A line that is no CSV is one cell. */
export function splitLine(text: string, delimiter: string, line: number): Field[] {
  try {
    return fieldsOf(parse(text, { ...OPTIONS, delimiter })[0] ?? [], line);
  } catch (error) {
    if (error instanceof CsvError) return fieldsOf([text], line);
    throw error;
  }
}

/** Visits the rows of text whose lines end in `\n`. A row has the number of the line that it starts on. */
export function forEachRow(
  text: string,
  delimiter: string,
  firstLine: number,
  visit: (row: TableRow) => void,
): void {
  let line = firstLine;
  const onRecord = (cells: string[]): null => {
    const fields = fieldsOf(cells, line);
    if (isRow(fields)) visit(fields);
    line += cells.join("").split("\n").length;
    return null;
  };
  try {
    parse(text, { ...OPTIONS, delimiter, on_record: onRecord });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const column = typeof error["column"] === "number" ? error["column"] + 1 : 1;
    refuse({ line, column }, "A quote is opened and never closed.");
  }
}

/** Two stray quotes make one cell of all the rows between them. `startsRow` is given each line's cells. */
export function refuseSwallowedRows(
  row: TableRow,
  delimiter: string,
  startsRow: (cells: readonly string[]) => boolean,
): void {
  for (const field of row) {
    const below = field.spill?.split("\n") ?? [];
    if (below.some((line) => startsRow(line.split(delimiter).map(clean))))
      refuse(field, "A quote in this cell takes in the rows below it.");
  }
}

function fieldsOf(cells: readonly string[], line: number): Field[] {
  const fields: Field[] = [];
  for (const [index, cell] of cells.entries()) {
    const text = clean(cell);
    if (text === "") continue;
    const field: Field = { line, column: index + 1, text };
    const checked = text.includes("\ufffd") ? { ...field, doubt: NOT_UTF8 } : field;
    const lineEnd = cell.indexOf("\n");
    fields.push(lineEnd < 0 ? checked : { ...checked, spill: cell.slice(lineEnd + 1) });
  }
  return fields;
}

/** csv-parse can trim, but then it refuses a comment that only starts with a quoted word. */
function clean(cell: string): string {
  const text = trimmed(cell);
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? trimmed(text.slice(1, -1)) : text;
}
