import { eastAsianWidth } from "get-east-asian-width";
import { drawBit } from "../draw.js";

export interface ChartRow {
  readonly label: string;
  /** One for each column. An empty one leaves a gap. */
  readonly cells: readonly string[];
  /** Its cells are single bits, drawn as a line. */
  readonly isLine?: boolean;
}

const GAP = 2;
const MIN_CELL = 3;

function widthOf(text: string): number {
  return Array.from(text).reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}

function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(width - widthOf(text), 0));
}

/** Keeps the end, where names and numbers differ most. */
export function shortened(text: string, width: number): string {
  if (text.length <= width && widthOf(text) <= width) return text;
  const kept = Array.from(text.slice(-width));
  while (kept.length > 0 && widthOf(kept.join("")) >= width) kept.shift();
  return `…${kept.join("")}`;
}

export function labelWidth(rows: readonly ChartRow[]): number {
  return rows.reduce((widest, { label }) => Math.max(widest, widthOf(label)), 0) + GAP;
}

export function columnWidth(rows: readonly ChartRow[], column: number): number {
  return rows.reduce((widest, { cells }) => Math.max(widest, widthOf(cells[column] ?? "")), MIN_CELL) + GAP;
}

export function drawChart(rows: readonly ChartRow[]): string {
  const widths = (rows[0]?.cells ?? []).map((_, column) => columnWidth(rows, column));
  const margin = labelWidth(rows);
  return rows
    .map(({ label, cells, isLine }) => {
      const drawn = widths.map((width, column) =>
        isLine ? drawBit(cells[column] ?? " ", cells[column - 1], width) : padded(cells[column] ?? "", width),
      );
      return `${padded(label, margin)}${drawn.join("")}`.trimEnd();
    })
    .join("\n");
}
