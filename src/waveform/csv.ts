import { refuse } from "./scenario.js";

export interface Row {
  /** The line on which the row starts. */
  readonly line: number;
  /** Without quotes and padding. */
  readonly cells: string[];
}

/**
 * Splits text whose lines end in `\n`. A line for which `isSkipped` holds is not CSV, so a quote in
 * it cannot swallow the rows below. csv-parse takes about ten times as long on rows of uneven length.
 */
export function* splitRows(
  text: string,
  delimiter: string,
  firstLine = 1,
  isSkipped: (line: string) => boolean = () => false,
): Generator<Row> {
  const cell = new RegExp(
    String.raw` *"([^"]*(?:""[^"]*)*)" *(?=[${delimiter}\n]|$)|[^${delimiter}\n]*`,
    "y",
  );
  const startsLikeRow = new RegExp(String.raw`\n *\d+ *(?:[fpnuµm]?s *)?${delimiter}`);
  for (let at = 0, line = firstLine; at < text.length; at++, line++) {
    const end = text.indexOf("\n", at);
    const plain = text.slice(at, end < 0 ? undefined : end);
    const skipped = isSkipped(plain);
    if (skipped || !plain.includes('"')) {
      if (!skipped) yield { line, cells: plain.split(delimiter).map((piece) => piece.trim()) };
      at += plain.length;
      continue;
    }
    const row: Row = { line, cells: [] };
    for (; ; at++) {
      cell.lastIndex = at;
      const [whole = "", inQuotes] = cell.exec(text) ?? [];
      const place = { line, column: row.cells.length + 1 };
      if (inQuotes === undefined && /^ *"[^"]*$/.test(whole) && !text.includes('"', at + whole.length)) {
        refuse(place, "A quote is opened and never closed.");
      }
      if (inQuotes?.includes("\n")) {
        if (startsLikeRow.test(inQuotes)) refuse(place, "A quote in this cell takes in the rows below it.");
        line += inQuotes.split("\n").length - 1;
      }
      row.cells.push((inQuotes?.replaceAll('""', '"') ?? whole).trim());
      at += whole.length;
      if (text[at] !== delimiter) break;
    }
    yield row;
  }
}
