import { type Cell, type Edge, grouped, MAX_STEPS, type Place, quoted, refuse } from "./scenario.js";

export type JsonObject = Readonly<Record<string, unknown>>;

/** A WaveDrom lane. Its cells and its end count the diagram's ticks, which need not be clock cycles. */
export interface Lane extends Place {
  readonly name: string;
  readonly cells: readonly Cell[];
  readonly end: number;
  readonly clock?: { readonly edge: Edge; readonly period: number };
}

const LANE_KEYS = new Set(["name", "wave", "data", "period", "phase", "node"]);
const LEVELS = new Map(Object.entries({ 0: "0", l: "0", L: "0", 1: "1", h: "1", H: "1", x: "x", z: "z" }));

export function readLane(lane: JsonObject, place: Place): Lane {
  const { name: written, wave, data, period = 1, phase = 0 } = lane;
  if (typeof written !== "string" || written.trim() === "") refuse(place, "This wave has no name.");
  const name = written.trim();
  if (typeof wave !== "string") refuse(place, `The wave of ${name} must be a string in quotes.`);
  const unknown = Object.keys(lane).find((key) => !LANE_KEYS.has(key));
  if (unknown !== undefined) refuse(place, `${name} has ${quoted(unknown)}, which a scenario cannot honour.`);
  if (!isWhole(period) || period < 1) refuse(place, `The period of ${name} must be a whole number from 1.`);
  if (!isWhole(phase)) {
    refuse(place, `The phase of ${name} must be a whole number, or its changes fall between steps.`);
  }
  const end = wave.length * period - phase;
  if (end > MAX_STEPS + 1) refuse(place, `A scenario may run to cycle ${grouped(MAX_STEPS)} at most.`);

  if (/[pPnN]/.test(wave)) {
    if (phase % period !== 0) refuse(place, `The phase of ${name} moves its edges between steps.`);
    return { ...place, name, cells: [], end, clock: { edge: clockEdge(wave, name, place), period } };
  }
  const cells = readCells(wave, readLabels(data, name, place), name, place).map((cell) => ({
    ...cell,
    step: cell.step * period - phase,
  }));
  // A phase moves the lane to the left: the last value pushed off the edge is the one at the start.
  const first = cells.findLastIndex(({ step }) => step <= 0);
  const shown = cells.slice(Math.max(first, 0)).map((cell) => (cell.step < 0 ? { ...cell, step: 0 } : cell));
  return { ...place, name, cells: shown, end };
}

function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value);
}

function placeOf(index: number, wave: Place): Place {
  return { line: wave.line, column: wave.column + 1 + index };
}

function clockEdge(wave: string, name: string, place: Place): Edge {
  const edge = /^[nN]/.test(wave) ? "falling" : "rising";
  const stray = wave.search(edge === "rising" ? /^[.|]|[^pP.|]/ : /[^nN.|]/);
  if (stray >= 0) {
    const symbol = quoted(wave.charAt(stray));
    refuse(
      placeOf(stray, place),
      `The clock ${name} runs from start to end, so ${symbol} cannot stand here.`,
    );
  }
  return edge;
}

function readLabels(data: unknown, name: string, place: Place): string[] {
  if (data === undefined) return [];
  if (typeof data === "string") return data.split(/\s+/).filter((label) => label !== "");
  if (!Array.isArray(data)) refuse(place, `The data of ${name} must be a list or a string.`);
  return data.map((label: unknown) => {
    if (typeof label === "string") return label.trim();
    if (typeof label === "boolean" || isWhole(label)) return String(label);
    return refuse(place, `The data of ${name} holds something other than an exact number. Put it in quotes.`);
  });
}

function readCells(wave: string, labels: readonly string[], name: string, place: Place): Cell[] {
  const cells: Cell[] = [];
  let used = 0;
  for (const { 0: symbol, index } of wave.matchAll(/[^.|]/g)) {
    const at = placeOf(index, place);
    const takesLabel = /[=2-9]/.test(symbol);
    const text = takesLabel ? labels[used++] : LEVELS.get(symbol);
    if (!text) {
      refuse(
        at,
        takesLabel
          ? `The data of ${name} has no value for this ${quoted(symbol)}.`
          : `${quoted(symbol)} in the wave of ${name} is not a value that a scenario can drive or check.`,
      );
    }
    cells.push({ step: index, text, line: at.line, column: at.column });
  }
  if (used < labels.length) {
    refuse(place, `The data of ${name} has ${labels.length} values, but its wave shows only ${used}.`);
  }
  return cells;
}
