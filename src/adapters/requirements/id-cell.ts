import {
  type Field,
  isNumberedId,
  isRequirementId,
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
  return text.startsWith("#") && !/^#[^\s#:]*\d/.test(text) && !SPREADSHEET_ERROR.test(text);
}
