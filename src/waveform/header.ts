import { isAxisName } from "./axis.js";
import type { Field } from "./rows.js";
import { type Place, quoted, refuse } from "./scenario.js";

export const MAX_TITLE_LINES = 1000;

export interface Header {
  /** The cell that names the column that counts steps. */
  readonly axis: Field;
  readonly fields: readonly Field[];
}

/** The first of these rows that heads a scenario. `start` is blamed if none does. */
export function findHeader<Candidate extends { readonly fields: readonly Field[] }>(
  candidates: Iterable<Candidate>,
  start: Place,
): Candidate & Header {
  let misplaced: { axis: Field; first: Field } | undefined;
  // A program with no inputs has a stimulus of scans alone.
  let bare: (Candidate & Header) | undefined;
  for (const candidate of candidates) {
    const { fields } = candidate;
    const first = fields.find(({ text }) => text !== "#");
    const axis = fields.find(({ text }) => isAxisName(text));
    const garbled = first?.doubt !== undefined && isAxisName(first.text.replace("\ufffd", "u"));
    if (garbled) refuse(first, first.doubt);
    if (!first || !axis) continue;
    // No signal's name starts with a digit, so `Scan, 100 ms` is a title.
    const isTitle = fields.length === 2 && /^\d/.test(fields[1]?.text ?? "");
    if (axis !== first) misplaced = { axis, first };
    else if (axis === fields.at(-1) || isTitle) bare ??= { ...candidate, axis };
    else return { ...candidate, axis };
  }
  if (misplaced) {
    const { axis, first } = misplaced;
    refuse(axis, `${quoted(axis.text)} must be the first column. Move it before ${quoted(first.text)}.`);
  }
  return (
    bare ??
    refuse(
      start,
      `No header row. It starts with "cycle", "scan" or "time", then names the signals, each in a cell of its own. In text, commas, semicolons or tabs separate the cells.`,
    )
  );
}
