/** A table's cells, whether they come from text or from a spreadsheet. */
import { isSpreadsheetFile } from "./file-kinds.js";
import { type Place, type Problem, refuse } from "./scenario.js";

/** A cell that is not empty. */
export interface Field extends Place {
  readonly text: string;
  /** Why its text cannot be trusted. It matters only in a cell that is used. */
  readonly doubt?: string;
  /** What a spreadsheet holds, where that is not text. */
  readonly kind?: "number" | "date";
  /** A number with the zeros that its format adds after the point. As an id, 1.10 is not 1.1. */
  readonly shown?: string;
  /** The last of the cells that are merged with it. */
  readonly end?: Place;
  /** In text, what a quoted cell holds below its first line. */
  readonly spill?: string;
}

/** From left to right. An empty row is left out. */
export type TableRow = readonly [Field, ...Field[]];

export const NOT_UTF8 = "This is not UTF-8 text. Save the file as UTF-8.";

/** As Excel writes them in English, German, French, Spanish, Italian, Dutch and Portuguese. */
export const SPREADSHEET_ERROR =
  /^#(?:[¡¿]?(?:REF|VALUE|NAME|NUM|DIV\/0|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOM|NOMBRE|VALORE?|NOME|RIF|VERW|WAARDE|NAAM)[!?]|(?:N\/[ADB]|NV)(?=\s*(?:[,;\t]|$)))/;

/** An error in any language, or what stands for a number too wide for its column. A comment may look the same. */
export const MAYBE_ERROR = /^(?:#{3,}|#[¡¿]?[\p{Lu}/0]{2,}[!?]|#\p{Lu}\/\p{Lu})$/u;

export function isRow(fields: readonly Field[]): fields is TableRow {
  return fields.length > 0;
}

export function fieldAt(row: TableRow, column: number): Field | undefined {
  return row.find((field) => field.column === column);
}

export function trusted(field: Field): Field {
  return field.doubt === undefined ? field : refuse(field, field.doubt);
}

/** Text that is pasted from a page or a document brings spaces that cannot be seen. */
export function trimmed(text: string): string {
  const inner = text.trim();
  return inner.includes("\u200b") ? inner.replace(/^[\s\u200b]+|(?<![\s\u200b])[\s\u200b]+$/g, "") : inner;
}

/** Any run of white space, non-breaking too, as one space. */
export function singleSpaced(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** As a spreadsheet names it: `C7`. */
export function cellName({ line, column }: Place): string {
  let letters = "";
  for (let rest = column; rest > 0; rest = Math.floor((rest - 1) / 26))
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  return `${letters}${line}`;
}

/** A spreadsheet shows no column numbers, so the message names the cell. */
export function namingCell(file: string, { line, column, message, isOfFile }: Problem): Problem {
  const isNamed = isSpreadsheetFile(file) && !isOfFile;
  return { line, column, message: isNamed ? `Cell ${cellName({ line, column })}: ${message}` : message };
}
