import {
  type Field,
  isNumberedId,
  isRequirementId,
  MAYBE_ERROR,
  singleSpaced,
  SPREADSHEET_ERROR,
} from "../../waveform/index.js";

/** A list in one column has the text after the id, as a scenario's title does. */
export function splitId(cell: string): { id: string; text: string } {
  const [id = "", ...rest] = cell.split(":");
  return { id: singleSpaced(id), text: singleSpaced(rest.join(":")) };
}

export function holdsId(field: Pick<Field, "text"> | undefined): boolean {
  return field !== undefined && isRequirementId(splitId(field.text).id);
}

export function holdsNumberedId(field: Pick<Field, "text"> | undefined): boolean {
  return field !== undefined && isNumberedId(splitId(field.text).id);
}

/** `#12` is an id, and `#REF!` was one. */
export function isComment({ text }: Field): boolean {
  return text.startsWith("#") && !/^#[^\s#:]*\d/.test(text) && !showsError(text);
}

export function showsError(text: string): boolean {
  return SPREADSHEET_ERROR.test(text) || MAYBE_ERROR.test(text);
}

/** What a table's ids have in common: `REQ-12` and `req-3: text` both give `req-0`. */
export function kindOfId(field: Pick<Field, "text"> | undefined): string | undefined {
  return (
    field &&
    splitId(field.text)
      .id.toLowerCase()
      .replace(/[\d.]+/g, "0")
  );
}

/** Whether a text starts with a word like one of these ids. Bare numbers also number headings, so they never do. */
export function startsLike({ text }: Field, ids: readonly (Field | undefined)[]): boolean {
  const kind = kindOfId({ text: text.split(/[\s,;]/, 1)[0] ?? "" }) ?? "";
  return /\p{L}.*0/u.test(kind) && ids.some((id) => kindOfId(id) === kind);
}
