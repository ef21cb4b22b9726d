/** The waveforms of one scenario or bench as a report shows them. Its size does not grow with the run's length. */
import { indexAt, type Stepped } from "./steps.js";

export const RECORDING_FORMAT = 1;

/** From its first step to just before its second. */
export type Interval = readonly [from: number, to: number];

/** Each value holds until the next. `null` is "not checked" among expected values, and else "not recorded". */
export type Lane = readonly (readonly [step: number, value: string | null])[];

export interface RecordedSignal {
  readonly name: string;
  readonly isBit: boolean;
  /** Missing for an input. */
  readonly expected?: Lane;
  readonly actual: Lane;
  /** Where the actual value does not fit. */
  readonly wrong: readonly Interval[];
}

export interface Axis {
  /** What a step is. A `tick` is one of a dump's time. */
  readonly noun: "cycle" | "scan" | "tick";
  readonly stepSeconds?: number;
}

export interface FirstDifference {
  readonly signal: string;
  readonly step: number;
  /** Such as "cycle 12". */
  readonly when: string;
  readonly expected: string;
  readonly actual: string;
}

export interface Recording {
  readonly format: typeof RECORDING_FORMAT;
  readonly axis: Axis;
  readonly steps: number;
  /** The lanes say nothing of the steps outside these. */
  readonly kept: readonly Interval[];
  readonly signals: readonly RecordedSignal[];
  readonly signalsLeftOut: number;
  readonly difference?: FirstDifference;
  readonly notes: readonly string[];
}

export interface SignalSource {
  readonly name: string;
  readonly isBit: boolean;
  /** Together they hold every step at which one of its values changes. */
  readonly changes: readonly (readonly Stepped[])[];
  readonly expectedAt?: (step: number) => string | null;
  readonly actualAt: (step: number) => string | null;
  readonly isWrongAt?: (step: number) => boolean;
}

export interface RecordingSource extends Pick<Recording, "axis" | "steps" | "difference" | "notes"> {
  readonly signals: readonly SignalSource[];
  /** Its neighbourhood is kept, beside the start. */
  readonly focus: number;
  /** Where the sources know nothing. */
  readonly unknown?: readonly Interval[];
  /** How many signals there are, if more than `signals`. */
  readonly signalCount?: number;
}

/** How many changes of a signal are kept at the start, and on each side of the focus. */
export const MAX_CHANGES = 1000;
const MAX_CHANGES_OF_ALL = 8000;
const MAX_SIGNALS = 32;
const MAX_VALUE_LENGTH = 140;

export function record(source: RecordingSource): Recording {
  const { axis, steps, difference, notes } = source;
  const shown = chooseSignals(source);
  const kept = chooseIntervals(source, shown);
  return {
    format: RECORDING_FORMAT,
    axis,
    steps,
    kept,
    signals: shown.map((signal) => recordSignal(signal, kept)),
    signalsLeftOut: (source.signalCount ?? source.signals.length) - shown.length,
    difference: difference && {
      ...difference,
      expected: shortened(difference.expected),
      actual: shortened(difference.actual),
    },
    notes,
  };
}

/** Of many, the wrong one is kept, and then those that changed last before the focus. */
function chooseSignals({ signals, focus, difference }: RecordingSource): SignalSource[] {
  const rank = ({ name, changes, expectedAt }: SignalSource): number =>
    expectedAt && name === difference?.signal
      ? Number.MAX_VALUE
      : Math.max(...changes.map((list) => list[indexAt(list, focus)]?.step ?? 0));
  const chosen = new Set(signals.toSorted((a, b) => rank(b) - rank(a)).slice(0, MAX_SIGNALS));
  return signals.filter((signal) => chosen.has(signal));
}

function chooseIntervals(
  { steps, focus, unknown = [] }: RecordingSource,
  signals: readonly SignalSource[],
): Interval[] {
  const lists = signals.flatMap(({ changes }) => changes);
  const count = Math.min(MAX_CHANGES, Math.ceil(MAX_CHANGES_OF_ALL / lists.length));
  const around = (step: number): Interval => {
    const away = (offset: number): number[] =>
      lists.flatMap((list) => list[indexAt(list, step) + offset]?.step ?? []);
    return [
      Math.max(0, ...away(-count), ...unknown.flatMap(([, to]) => (to <= step ? to : []))),
      Math.min(steps, ...away(count), ...unknown.flatMap(([from, to]) => (to > step ? from : []))),
    ];
  };
  const [start, near] = [around(0), around(focus)];
  const intervals: Interval[] = near[0] <= start[1] ? [[0, Math.max(start[1], near[1])]] : [start, near];
  return intervals.filter(([from, to]) => from < to);
}

function recordSignal(signal: SignalSource, kept: readonly Interval[]): RecordedSignal {
  const { name, isBit, changes, expectedAt, actualAt, isWrongAt } = signal;
  const pieces = kept.flatMap(([from, to]) => {
    const inside = changes.flatMap((list) => list.slice(indexAt(list, from) + 1, indexAt(list, to - 1) + 1));
    const starts = [...new Set([from, ...inside.map(({ step }) => step)])].sort((a, b) => a - b);
    return starts.map((start, index): Interval => [start, starts[index + 1] ?? to]);
  });
  const laneOf = (valueAt: (step: number) => string | null): Lane =>
    pieces
      .map(([step]) => [step, valueAt(step)] as const)
      .filter(([, value], index, all) => value !== all[index - 1]?.[1])
      .map(([step, value]) => [step, value && shortened(value)]);
  const wrong: [number, number][] = [];
  for (const [from, to] of pieces.filter(([step]) => isWrongAt?.(step))) {
    const last = wrong.at(-1);
    if (last?.[1] === from) last[1] = to;
    else wrong.push([from, to]);
  }
  return { name, isBit, expected: expectedAt && laneOf(expectedAt), actual: laneOf(actualAt), wrong };
}

function shortened(value: string): string {
  const half = MAX_VALUE_LENGTH / 2;
  return value.length > MAX_VALUE_LENGTH ? `${value.slice(0, half)}…${value.slice(-half)}` : value;
}
