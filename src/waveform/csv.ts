import { CsvError, parse, type Options } from "csv-parse/sync";
import { refuse } from "./scenario.js";

const OPTIONS: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };

/** The cells of one line. A line that is no CSV is one cell. */
export function splitLine(line: string, delimiter: string): string[] {
  try {
    return (parse(line, { ...OPTIONS, delimiter })[0] ?? []).map(clean);
  } catch (error) {
    if (error instanceof CsvError) return [line.trim()];
    throw error;
  }
}

/** Visits the rows of text whose lines end in `\n`, each with the number of the line that it starts on. */
export function forEachRow(
  text: string,
  delimiter: string,
  firstLine: number,
  visit: (cells: string[], line: number) => void,
): void {
  const startsLikeRow = new RegExp(
    String.raw`\n *(?:[Tt]#)?\d[\d.]* *(?:(?:[fpnuµm]?s|min|[mhd])\w* *)?${delimiter}`,
  );
  let line = firstLine;
  const onRecord = (cells: string[]): null => {
    const swallowing = cells.findIndex((cell) => startsLikeRow.test(cell));
    if (swallowing >= 0)
      refuse({ line, column: swallowing + 1 }, "A quote in this cell takes in the rows below it.");
    visit(cells.map(clean), line);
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

/** csv-parse can trim, but then it refuses a comment that only starts with a quoted word. */
function clean(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}
