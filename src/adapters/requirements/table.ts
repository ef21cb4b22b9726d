/** Reads a requirements table. A row is a requirement, a comment or a fault: none is passed over in silence. */
import { requirementKey } from "../../plan/requirement.js";
import {
  attempt,
  cellName,
  type Field,
  fieldAt,
  isSpreadsheetFile,
  isTableFile,
  MAX_FILE_BYTES,
  type Place,
  quoted,
  refuse,
  refuseFile,
  refuseSwallowedRows,
  type Result,
  type TableRow,
  singleSpaced,
  textOf,
  trusted,
} from "../../waveform/index.js";
import { surelyHeadsIds } from "./headings.js";
import { holdsId, holdsNumberedId, isComment, showsError, splitId, startsLike } from "./id-cell.js";
import { type Layout, layoutOf } from "./layout.js";
import { rowsOfText } from "./text-rows.js";

/** Its place is that of its id. */
export interface Entry extends Place {
  readonly id: string;
  readonly text: string;
}

const MAX_ROWS = 20_000;
const IF_HEADING = "If it is a heading or a note, start the row with #.";

export async function readRequirements(file: string, bytes: Uint8Array): Promise<Result<Entry[]>> {
  if (isSpreadsheetFile(file)) {
    const { rowsOfWorkbook } = await import("../../waveform/xlsx/index.js");
    const showsTable = ([first]: TableRow): boolean =>
      (holdsNumberedId(first) && first.kind !== "date") || surelyHeadsIds(first.text);
    return attempt(() => entriesOf(layoutOf(withinLimit(rowsOfWorkbook(file, bytes, showsTable))), ", "));
  }
  return attempt(() => {
    if (!isTableFile(file)) refuseFile("A requirements table is a .csv, .tsv, .txt or .xlsx file.");
    if (bytes.length > MAX_FILE_BYTES) refuseFile("A requirements table may be at most 32 MiB.");
    const { rows, delimiter } = rowsOfText(textOf(bytes));
    const layout = layoutOf(withinLimit(rows));
    const startsRow = rowStartOf(layout);
    for (const row of rows) refuseSwallowedRows(row, delimiter, startsRow);
    return entriesOf(layout, `${delimiter} `);
  });
}

/** Whether a line inside a quoted cell looks like one of this table's requirements. */
function rowStartOf({ body, idColumn }: Layout): (cells: readonly string[]) => boolean {
  const ids = body.map((row) => fieldAt(row, idColumn)).filter((id) => id && !isComment(id) && holdsId(id));
  const isLikeId = ids.every(holdsNumberedId) ? holdsNumberedId : holdsId;
  return (cells) => {
    const text = cells[idColumn - 1] ?? "";
    return isLikeId({ text }) && (cells.length > 1 || /^\p{L}\S*:/u.test(text));
  };
}

function withinLimit(rows: readonly TableRow[]): readonly TableRow[] {
  return rows.length > MAX_ROWS ? refuseFile("A requirements table may have at most 20,000 rows.") : rows;
}

/** `separator` joins a text that was split because it had no quotes. */
function entriesOf(layout: Layout, separator: string): Entry[] {
  const entries = new Map<string, Entry>();
  let last: { entry: Entry; endLine: number } | undefined;
  for (const row of layout.body.filter((each) => !isAside(each, layout))) {
    const cell = fieldAt(row, layout.idColumn);
    const text = textIn(row, layout, separator);
    if (cell) {
      const entry = entryOf(cell, text, separator);
      const twin = entries.get(requirementKey(entry.id));
      if (twin)
        refuse(cell, `${quoted(entry.id)} is repeated: ${cellName(twin)} has it too. Give each id once.`);
      last = { entry, endLine: cell.end?.line ?? cell.line };
    } else if (last && row[0].line <= last.endLine) {
      last = { ...last, entry: { ...last.entry, text: `${last.entry.text} ${text}`.trim() } };
    } else {
      const place = { line: row[0].line, column: layout.idColumn };
      refuse(place, `${quoted(text || row[0].text)} has no id. Give it one. ${IF_HEADING}`);
    }
    entries.set(requirementKey(last.entry.id), last.entry);
  }
  return [...entries.values()];
}

/** A comment, a heading that can be nothing else, or the header again. */
function isAside(row: TableRow, { header, body, idColumn, groupColumns }: Layout): boolean {
  const [first] = row;
  const id = fieldAt(row, idColumn);
  const startsAtId = first.column <= idColumn;
  if (startsAtId && isComment(first) && (first === id || !holdsId(id))) return true;
  const isBanner = row.length === 1 && startsAtId && (first.end?.column ?? 0) > idColumn && !holdsId(first);
  if (isBanner || row.every(({ column }) => groupColumns.includes(column)))
    return !startsLike(
      first,
      body.map((other) => fieldAt(other, idColumn)),
    );
  return header?.length === row.length && header.every(({ text }, index) => row[index]?.text === text);
}

function textIn(row: TableRow, { header, idColumn, textColumn }: Layout, separator: string): string {
  const isLast = textColumn === undefined || textColumn === header?.at(-1)?.column;
  const fields = row.filter(({ column }) =>
    isLast ? column >= (textColumn ?? idColumn + 1) : column === textColumn,
  );
  return singleSpaced(fields.map(({ text }) => text).join(separator));
}

function entryOf(cell: Field, beside: string, separator: string): Entry {
  const { line, column, kind } = cell;
  const { id, text } = splitId(cell.shown ?? cell.text);
  // A garbled text after the id is only warned of.
  if (cell.text === id || id.includes("\ufffd") || !cell.text.includes("\ufffd")) trusted(cell);
  if (showsError(id)) refuse(cell, `This cell shows the error ${id}`);
  if (kind === "date")
    refuse(
      cell,
      `The spreadsheet holds this id as the date ${cell.text}. Format the column as text, and type it again.`,
    );
  if (/\n *\p{L}[^\s:\d]*\d[^\s:]*:/u.test(cell.text))
    refuse(cell, "This cell holds several requirements. Give each a row of its own.");
  if (!holdsId(cell))
    refuse(
      cell,
      `${quoted(cell.text)} is not an id that a title could name. Write it like REQ-1. ${IF_HEADING}`,
    );
  return { id, text: [text, beside].filter((part) => part !== "").join(separator), line, column };
}
