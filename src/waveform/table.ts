/** What a table's rows mean, however the table was saved. */
import { axisNamed, type Pace } from "./axis.js";
import { decimalMarkOf, mayGroupThousands } from "./decimal-mark.js";
import type { Header } from "./header.js";
import {
  cellName,
  type Field,
  fieldAt,
  MAYBE_ERROR,
  type TableRow,
  singleSpaced,
  SPREADSHEET_ERROR,
  trusted,
} from "./rows.js";
import {
  type Cell,
  type DecimalMark,
  grouped,
  MAX_CELLS,
  quoted,
  refuse,
  type Scenario,
} from "./scenario.js";
import { requirementIn } from "./title.js";

/** Visits the rows below the header. It may be called again. */
type Body = (visit: (row: TableRow) => void) => void;

/** Unlike a comment's words. */
const VALUE = /^[-+]?\d|^\w+$/;

/** For a cell, or a whole line of text. */
export function isRemark(text: string): boolean {
  const [first = "", second] = text.split(/[,;\t]+/, 2).map((cell) => cell.trim());
  return text.startsWith("#") && !SPREADSHEET_ERROR.test(text) && !standsForStep(first, second);
}

function standsForStep(cell: string, next = ""): boolean {
  return MAYBE_ERROR.test(cell) && VALUE.test(next);
}

/** The text of a row above the header. */
export function titleOf(fields: readonly Field[], separator: string): string {
  const [first, second] = fields;
  const isStep = /^(?:t#)?\d[\d.,]*\s*(?:[num]?s)?$/i.test(first?.text ?? "");
  if (first && second && isStep && (!/\s/.test(first.text) || VALUE.test(second.text)))
    refuse(first, "This row stands above the header, where it would not be checked.");
  return fields.map(({ text }) => text).join(separator);
}

export function readTable(
  header: Header,
  titles: readonly string[],
  pace: Pace | undefined,
  body: Body,
): Scenario {
  const start = { line: header.axis.line, column: header.axis.column };
  const axis = axisNamed(header.axis.text, start, pace);
  const columns = new Columns(header);
  const marked = decimalMarker(columns, body);
  let lastStep = -1;
  let cellCount = 0;
  body((row) => {
    const values = columns.valuesIn(row);
    if (values.length === 0) return;
    const step = fieldAt(row, start.column) ?? { line: row[0].line, column: start.column, text: "" };
    lastStep = axis.next(columns.unmerged(trusted(step)).text, marked(step));
    for (const field of values) {
      if (field === step) continue;
      if (++cellCount > MAX_CELLS) refuse(field, `A scenario may hold at most ${grouped(MAX_CELLS)} values.`);
      columns.add(marked(field), lastStep);
    }
  });
  if (lastStep < 0) refuse(start, "The table has no rows, so it compares nothing.");
  const tracks = [...columns.tracks.values()];
  return { requirement: requirementIn(titles), tracks, lastStep, start, timeOf: axis.timeOf };
}

type Marked = Field & Pick<Cell, "decimalMark">;

/** Few tables have a number such as 1,250, so only those are read twice. */
function decimalMarker(columns: Columns, body: Body): (field: Field) => Marked {
  let found: { decimalMark: DecimalMark | undefined } | undefined;
  return (field) => {
    if (field.kind !== undefined || !mayGroupThousands(field.text)) return field;
    found ??= {
      decimalMark: decimalMarkOf((visit) =>
        body((row) => {
          for (const { text, kind } of columns.valuesIn(row)) if (kind === undefined) visit(text);
        }),
      ),
    };
    return { ...field, ...found };
  };
}

class Columns {
  readonly tracks = new Map<number, { name: string; line: number; column: number; cells: Cell[] }>();
  private readonly comments = new Set<number>();
  private readonly axis: number;

  constructor({ axis, fields }: Header) {
    this.axis = axis.column;
    for (const field of fields.filter((each) => each !== axis)) {
      const { text, line, column } = field;
      if (isRemark(text)) this.comments.add(column);
      else this.tracks.set(column, { name: singleSpaced(trusted(field).text), line, column, cells: [] });
    }
  }

  /** With its step. A row that is a comment has none. */
  valuesIn(row: TableRow): readonly Field[] {
    const values = row.filter(({ column }) => !this.comments.has(column));
    const [first, second] = values;
    if (!first || first.column > this.axis || !isRemark(first.text)) return values;
    const isBesideStep = first.column < this.axis && second?.column === this.axis && /^\w/.test(second.text);
    return isBesideStep || (first.column === this.axis && standsForStep(first.text, second?.text))
      ? values
      : [];
  }

  /** A value that is merged downwards holds, as it would anyway. Sideways, it may be meant for one signal or for all. */
  unmerged(field: Field): Field {
    const { end } = field;
    if (end && [...this.tracks.keys()].some((column) => column > field.column && column <= end.column))
      refuse(field, `This cell is merged up to ${cellName(end)}. Give each signal a cell of its own.`);
    return field;
  }

  add(field: Marked, step: number): void {
    const { text, line, column, kind } = this.unmerged(trusted(field));
    const track =
      this.tracks.get(column) ?? refuse(field, `${quoted(text)} stands in a column that has no name.`);
    const cell: Cell = { step, text, line, column };
    const { decimalMark } = field;
    track.cells.push(
      kind === "date" ? { ...cell, isDate: true } : decimalMark ? { ...cell, decimalMark } : cell,
    );
  }
}
