/** Where a requirements table has its ids and its texts. */
import {
  cellName,
  type Field,
  fieldAt,
  isLabel,
  quoted,
  refuse,
  type TableRow,
} from "../../waveform/index.js";
import { headsGroups, idRank, surelyHeadsIds, textRank } from "./headings.js";
import { holdsId, holdsNumberedId, isComment, kindOfId, splitId, startsLike } from "./id-cell.js";

export interface Layout {
  readonly header: TableRow | undefined;
  readonly body: readonly TableRow[];
  readonly idColumn: number;
  readonly textColumn: number | undefined;
  /** Columns such as "Section", whose text alone is no requirement. */
  readonly groupColumns: readonly number[];
}

const HEAD_IT = `Put a header above the requirements, and call the column of ids "ID".`;

export function layoutOf(all: readonly TableRow[]): Layout {
  const rows = all.filter(([first, second]) => second !== undefined || !/^#+$/.test(first.text));
  const header = headerIn(rows);
  return header ? belowHeader(header, rows) : withNoHeader(rows.filter(([first]) => !isComment(first)));
}

/** A title may have one word of a header, so a row with more is preferred, up to the first requirement. */
export function headerIn(rows: readonly TableRow[]): TableRow | undefined {
  const known = (row: TableRow): number =>
    row.filter(({ text }) => (idRank(text) ?? textRank(text)) !== undefined).length;
  const first = rows.findIndex(mayBeHeader);
  if (first < 0) return undefined;
  const end = rows.findIndex((row, index) => index > first && row.length > 1 && startsRequirement(row));
  const candidates = rows.slice(first, end < 0 ? undefined : end).filter(mayBeHeader);
  return (
    candidates.find((row) => known(row) > 1) ??
    candidates.find((row) => row.length > 1) ??
    candidates.find(([{ text }]) => surelyHeadsIds(text)) ??
    candidates[0]
  );
}

function startsRequirement([first]: TableRow): boolean {
  return holdsNumberedId(first);
}

/** `Reference, SRS-7` is a line of a title block. */
function mayBeHeader(row: TableRow): boolean {
  const [first, second] = row;
  if (holdsNumberedId(first) || (row.length === 2 && holdsNumberedId(second))) return false;
  if (isComment(first) && (first.text !== "#" || !second)) return false;
  return row.some(({ text }) => idRank(text) !== undefined);
}

function belowHeader(header: TableRow, rows: readonly TableRow[]): Layout {
  const at = rows.indexOf(header);
  const body = rows.slice(at + 1);
  const idColumn = idColumnOf(header, body);
  refuseRowsAbove(rows.slice(0, at), body, idColumn);
  const others = header.filter(({ column }) => column !== idColumn);
  const groupColumns = others.filter(({ text }) => headsGroups(text)).map(({ column }) => column);
  const text =
    best(others, textRank)[0] ??
    others.find(({ column }) => column > idColumn && !groupColumns.includes(column));
  return { header, body, idColumn, textColumn: text?.column, groupColumns };
}

function best(fields: readonly Field[], rankOf: (heading: string) => number | undefined): Field[] {
  const top = fields.reduce((least, { text }) => Math.min(least, rankOf(text) ?? Infinity), Infinity);
  return fields.filter(({ text }) => rankOf(text) === top);
}

function idColumnOf(header: TableRow, body: readonly TableRow[]): number {
  // "Requirement" heads ids in some tables and sentences in others.
  const headsSentences = ({ text, column }: Field): boolean =>
    textRank(text) !== undefined && !body.some((row) => holdsNumberedId(fieldAt(row, column)));
  const [first, second] = best(
    header.filter((field) => !headsSentences(field)),
    idRank,
  );
  if (first && second) {
    refuse(
      second,
      `Both ${quoted(first.text)} and ${quoted(second.text)} could hold the ids. Call only that column "Req ID".`,
    );
  }
  const unnamed = body.find(startsRequirement)?.[0];
  return (first ?? unnamed ?? best(header, idRank)[0] ?? header[0]).column;
}

/** A document's own number, as in `SRS-7: Motor starter`, is a title unless the ids are of its kind. */
function refuseRowsAbove(above: readonly TableRow[], body: readonly TableRow[], idColumn: number): void {
  const kinds = new Set(body.map((row) => kindOfId(fieldAt(row, idColumn))));
  for (const row of above.filter(([first]) => !isComment(first))) {
    const id = fieldAt(row, idColumn);
    if (id && holdsNumberedId(id) && (kinds.has(kindOfId(id)) || (id === row[0] && row.length > 1)))
      refuse(id, `${quoted(id.text)} stands above the header. Move it below, or start a title with #.`);
  }
}

function withNoHeader(rows: readonly TableRow[]): Layout {
  const at = rows.findIndex(startsRequirement);
  const above = at < 0 ? rows : rows.slice(0, at);
  const header = above.findLast((row) => row.length > 1 && textRank(row[1]?.text ?? "") !== undefined);
  if (header) return headedByText(header, rows);
  const [id, next] = rows[at] ?? [];
  const mayBeRequirement = (row: TableRow): boolean =>
    id === undefined ||
    startsLike(row[0], [id]) ||
    (row.length > 1 ? holdsId(row[0]) : row[0].column > id.column || (!next && holdsId(row[0])));
  const doubtful = above.filter(([first]) => !isLabel(splitId(first.text).id)).find(mayBeRequirement)?.[0];
  if (doubtful) refuse(doubtful, `${quoted(doubtful.text)} could be a heading or a requirement. ${HEAD_IT}`);
  if (id && next && holdsNumberedId(next) && (/^[\d.]+$/.test(id.text) || startsLike(next, [id])))
    refuse(next, `This cell or ${cellName(id)} could be the id. ${HEAD_IT}`);
  const body = rows.slice(Math.max(at, 0));
  return { header: undefined, body, idColumn: id?.column ?? 1, textColumn: undefined, groupColumns: [] };
}

/** A heading of any name stands over the ids, and a known one over the texts. */
function headedByText(header: TableRow, rows: readonly TableRow[]): Layout {
  const [{ column: idColumn }, text] = header;
  const at = rows.indexOf(header);
  const body = rows.slice(at + 1);
  const rival = rows.slice(0, at).find((row) => row.length > 1 && holdsId(row[0]))?.[0];
  if (rival) refuse(rival, `${quoted(rival.text)} could be a heading or a requirement. ${HEAD_IT}`);
  return { header, body, idColumn, textColumn: text?.column, groupColumns: [] };
}
