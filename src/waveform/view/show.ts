import type { Edge } from "../scenario.js";
import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { Reading } from "../vcd/reading.js";
import { findClock, selectVariables, type SignalFilter } from "../vcd/select.js";
import { commonScope, nameWithin, signalsOf } from "../vcd/signals.js";
import { WaveError } from "../vcd/source.js";
import { harmless, shortBits } from "../vcd/text.js";
import { Timeline } from "../vcd/timeline.js";
import { isSame, type Value, valueText } from "../vcd/value.js";
import { type ChartRow, columnWidth, drawChart, labelWidth, shortened } from "./chart.js";

export interface ViewOptions extends SignalFilter {
  /** Shows what a flip-flop on this clock saw, with a column for each cycle. */
  readonly clock?: string;
  readonly clockEdge?: Edge;
  readonly start?: string;
  readonly end?: string;
}

export interface WaveView {
  /** What the names are relative to. */
  readonly scope: string;
  readonly axis: "time" | "cycle";
  /** Each time at which a signal changes, or each cycle. `start` is the option that begins a view there. */
  readonly columns: readonly { readonly at: string; readonly start: string }[];
  readonly signals: readonly {
    readonly name: string;
    readonly isBits: boolean;
    readonly values: readonly string[];
  }[];
  /** How many more signals there are. */
  readonly moreSignals: number;
  /** The start of the first column that is left out. */
  readonly moreFrom?: string;
  readonly cutOff?: string;
}

const MAX_SIGNALS = 60;
const MAX_COLUMNS = 500;
const MAX_CELL = 18;

export async function viewWave(wave: Wave, options: ViewOptions, open: OpenFeed): Promise<WaveView> {
  const { header, source } = wave;
  const timeline = new Timeline(header.tick, undefined, [options.start, options.end]);
  const { start, end } = timeline.spanOf(options);
  const clock =
    options.clock === undefined ? undefined : findClock(header.variables, options.clock, source.name);
  const chosen = signalsOf(
    selectVariables(header.variables, options, source.name).filter(({ code }) => code !== clock?.code),
  );
  const signals = chosen.slice(0, MAX_SIGNALS);
  if (signals.length === 0) throw new WaveError("There is no signal to show.", source.name);
  const reading = new Reading(wave, signals, {
    ...options,
    clock,
    scale: timeline.scaleOf(header.tick),
    keepsLetters: true,
  });
  const taken: { at: string; start: string; values: Value[] }[] = [];
  const ending = await reading.run(open, (time) => {
    if (time > end) return false;
    // A value that was set before the start and still holds is shown at the start.
    if (time < start && (clock || reading.until <= start || reading.until === Infinity)) return true;
    if (!clock && reading.takeTouched().size === 0 && reading.until !== Infinity) return true;
    const values = signals.map((signal) => reading.valueOf(signal));
    const isRepeat = taken.at(-1)?.values.every((value, index) => isSame(value, values[index] ?? ""));
    if (isRepeat && !clock && reading.until !== Infinity) return true;
    const when = timeline.readable(time < start ? start : time);
    return (
      taken.push({ at: reading.sampler ? String(reading.sampler.edges - 1) : when, start: when, values }) <=
      MAX_COLUMNS
    );
  });
  if (taken.length === 0)
    throw new WaveError(`There is no ${clock ? "clock edge" : "value"} to show in that time.`, source.name);
  const moreFrom = taken.splice(MAX_COLUMNS)[0]?.start;
  const scope = commonScope(signals);
  return {
    scope: scope.join("."),
    axis: clock ? "cycle" : "time",
    columns: taken.map(({ at, start: from }) => ({ at, start: from })),
    signals: signals.map((signal, index) => ({
      name: nameWithin(signal, scope.length),
      isBits: taken.every(({ values }) => typeof values[index] === "string"),
      values: taken.map(({ values }) => valueText(values[index] ?? "x")),
    })),
    moreSignals: chosen.length - signals.length,
    moreFrom,
    cutOff: ending?.cutOff,
  };
}

/** Charts of at most `width` characters a line, which together hold all columns. */
export function drawView(
  { axis, columns, signals }: WaveView,
  width: number,
): { chart: string; columns: number }[] {
  const third = Math.floor(width / 3);
  const rows: ChartRow[] = [
    { label: axis, cells: columns.map(({ at }) => shortened(at, third)) },
    ...signals.map(({ name, isBits, values }) => ({
      label: shortened(harmless(name), third),
      cells: values.map((value) => cellOf(value, isBits, Math.min(MAX_CELL, third))),
      isLine: isBits && values.every(({ length }) => length === 1),
    })),
  ];
  const charts = [];
  for (let from = 0, to = 1; from < columns.length; from = to++) {
    let used = labelWidth(rows) + columnWidth(rows, from);
    while (to < columns.length && (used += columnWidth(rows, to)) <= width) to++;
    const part = rows.map((row, index) => {
      const cells = row.cells.slice(from, to);
      const values = signals[index - 1]?.values.slice(from, to);
      const holds = (column: number): boolean =>
        !row.isLine && values !== undefined && values[column] === values[column - 1];
      return { ...row, cells: cells.map((cell, column) => (holds(column) ? "." : cell)) };
    });
    charts.push({ chart: drawChart(part), columns: to - from });
  }
  return charts;
}

/** Bits keep their low end, and a real or a string its start. */
function cellOf(value: string, isBits: boolean, width: number): string {
  if (isBits) return shortened(shortBits(value), width);
  const text =
    /^-?\d+\.\d{7}/.test(value) && !Number.isNaN(Number(value))
      ? Number(value).toPrecision(4)
      : harmless(value);
  return shortened(text.length > width ? `${text.slice(0, width - 1)}…` : text, width);
}
