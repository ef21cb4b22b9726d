/** 1,250 and 1.250 are a fraction or a thousand. Only the table's other numbers can tell. */
import { type Cell, type DecimalMark, type Place, quoted, refuse } from "./scenario.js";

const DOUBTFUL = /^[-+]?[1-9]\d{0,2}([.,])\d{3}(?!\d)/;
/** A number, a band or a time. */
const NUMERIC = /^(?:t#|time#)?[-+]?\d/i;
const NUMBER = /\d+([.,])\d+/g;

export function mayGroupThousands(text: string): boolean {
  return text.length > 4 && /\d[.,]\d{3}(?!\d)/.test(text);
}

/** The mark on which all plain fractions agree. */
export function decimalMarkOf(forEachText: (visit: (text: string) => void) => void): DecimalMark | undefined {
  const marks = new Set<string | undefined>();
  forEachText((text) => {
    for (const [number, mark] of NUMERIC.test(text) ? text.matchAll(NUMBER) : [])
      if (!DOUBTFUL.test(number) && (mark === "," || !text.includes("#"))) marks.add(mark);
  });
  if (marks.has(",") === marks.has(".")) return undefined;
  return marks.has(",") ? "," : ".";
}

/** A point marks a fraction unless the table uses commas. `whole` is the cell's text, of which the number may be one term. */
export function refuseDoubtfulMark(
  place: Place & Pick<Cell, "decimalMark">,
  number: string,
  whole = number,
): void {
  const mark = DOUBTFUL.exec(number)?.[1];
  if (mark === "," && place.decimalMark !== ",")
    refuse(place, `The comma in ${quoted(whole)} could mark thousands or a fraction. Write it without one.`);
  if (mark === "." && place.decimalMark === "," && !whole.includes("#")) {
    refuse(
      place,
      `The point in ${quoted(whole)} could mark thousands, since the table has decimal commas. Write it without one.`,
    );
  }
}
