import { cellName, type Field, isRow, type TableRow, trimmed } from "../rows.js";
import { grouped, MAX_CELLS, type Place, refuseFile } from "../scenario.js";
import { type Format, GENERAL } from "./formats.js";
import { type Content, dateContent, type DateSystem, numberContent } from "./numbers.js";
import { type Package, refuseDamaged } from "./package.js";
import { RichText, unescaped } from "./strings.js";

/** What the sheets of a workbook share. */
export interface Shared {
  readonly strings: readonly string[];
  readonly formats: readonly Format[];
  readonly dates: DateSystem;
  /** A script that writes formulas stores 0 or nothing as their results, and asks for them to be worked out. */
  readonly isCalculated: boolean;
}

/** A cell as the file has it. */
interface Stored {
  readonly type: string;
  readonly style: number;
  value?: string;
  isFormula?: boolean;
}

type Grid = Map<number, Map<number, Field>>;

const NOT_CALCULATED: Content = {
  text: "=",
  doubt:
    "This formula has no saved result that can be trusted. Recalculate the workbook in a spreadsheet and save it, or write the value.",
};

/** Hidden rows and columns are read like the others, as a spreadsheet saves them to CSV. */
export function readSheet(files: Package, path: string, shared: Shared): TableRow[] {
  const grid: Grid = new Map();
  const merges: string[] = [];
  const inline = new RichText();
  let place: Place = { line: 0, column: 0 };
  let cell: Stored | undefined;
  let isInValue = false;
  files.read(path, {
    open(name, { r, t = "n", s = "0", ref }) {
      if (name === "row") place = { line: r ? placeOf(`A${r}`).line : place.line + 1, column: 0 };
      else if (name === "mergeCell" && ref) merges.push(ref);
      else if (name === "c") {
        place = r ? placeOf(r) : { line: place.line, column: place.column + 1 };
        cell = { type: t, style: Number(s) };
      } else if (cell && name === "f") cell.isFormula = true;
      else if (cell && name === "v") [cell.value, isInValue] = ["", true];
      else if (cell) inline.mark(name, true);
    },
    text(text) {
      if (cell && isInValue) cell.value += text;
      else inline.add(text);
    },
    close(name) {
      isInValue = false;
      inline.mark(name, false);
      if (name !== "c" || !cell) return;
      const content = contentOf(cell, inline.take(), shared);
      cell = undefined;
      if (content.text === "") return;
      const row = grid.get(place.line) ?? new Map<number, Field>();
      if (row.has(place.column)) refuseDamaged();
      grid.set(place.line, row.set(place.column, { line: place.line, column: place.column, ...content }));
    },
  });
  markMerges(grid, merges);
  return [...grid.values()]
    .map((row): readonly Field[] => [...row.values()].sort((a, b) => a.column - b.column))
    .filter(isRow)
    .sort((a, b) => a[0].line - b[0].line);
}

function placeOf(reference: string): Place {
  const [, letters = "", digits] = /^([A-Z]{1,3})([1-9]\d{0,6})$/.exec(reference) ?? refuseDamaged();
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { line: Number(digits), column };
}

function contentOf({ type, style, value, isFormula }: Stored, inline: string, shared: Shared): Content {
  const hasResult = type === "inlineStr" || (type === "str" ? value !== undefined : Boolean(value));
  if (isFormula && !(hasResult && shared.isCalculated)) return NOT_CALCULATED;
  if (type === "inlineStr") return { text: trimmed(inline || (value ?? "")) };
  if (!value?.trim()) return { text: "" };
  const format = shared.formats[style] ?? GENERAL;
  switch (type) {
    case "s":
      return { text: trimmed(shared.strings[Number(value)] ?? refuseDamaged()) };
    case "str":
      return { text: trimmed(unescaped(value)) };
    case "b":
      return {
        text: /^(?:1|true)$/.test(value) ? "TRUE" : /^(?:0|false)$/.test(value) ? "FALSE" : refuseDamaged(),
      };
    case "e":
      // Without its #, it cannot be taken for a comment.
      return { text: value.replace(/^#+/, "") || "error", doubt: `This cell shows the error ${value}` };
    case "d": {
      const [, day = "", clock = ""] = /^(\d{4}-\d\d-\d\d)?T?(.*)$/s.exec(value) ?? [];
      return dateContent(day, clock, format);
    }
    default:
      return Number.isFinite(Number(value))
        ? numberContent(Number(value), format, shared.dates)
        : refuseDamaged();
  }
}

/** Only the first cell of a merged range is shown, but LibreOffice keeps what the others held. */
function markMerges(grid: Grid, ranges: readonly string[]): void {
  let visited = 0;
  for (const range of ranges) {
    const [from = "", to = from] = range.split(":");
    const [start, end] = [placeOf(from), placeOf(to)];
    const doubt = `This value is hidden under the merged cell ${cellName(start)}. Unmerge the cells.`;
    for (let line = start.line; line <= end.line; line++) {
      const row = grid.get(line);
      if ((visited += 1 + (row?.size ?? 0)) > MAX_CELLS)
        refuseFile(`The rows with merged cells may hold at most ${grouped(MAX_CELLS)} cells.`);
      for (const [column, field] of row ?? []) {
        if (column < start.column || column > end.column) continue;
        row?.set(
          column,
          line === start.line && column === start.column ? { ...field, end } : { ...field, doubt },
        );
      }
    }
  }
}
