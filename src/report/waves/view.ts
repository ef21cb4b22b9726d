/** Which steps of a recording are shown. */
import type { Interval, Recording } from "../../waveform/recording.js";

const CHANGES = { before: 12, after: 8, fromStart: 32 };
/** The first difference takes at least this share of the view. */
const LEAST_SHARE = 1 / 80;
const LEAST_STEPS = 4;

/** Around the first difference, or else the start; as wide as leaves the values readable. */
export function openingView(recording: Recording): Interval {
  const { difference, kept, signals } = recording;
  if (!difference) return startView(recording);
  const { step } = difference;
  const [first, last] = kept.find(([from, to]) => from <= step && step < to) ?? [step, step + 1];
  const changes = changeSteps(recording).filter((each) => each >= first && each < last);
  const wrong = signals.find(({ name, expected }) => expected && name === difference.signal)?.wrong;
  const [, end = step + 1] = wrong?.find(([from, to]) => from <= step && step < to) ?? [];
  const reach = (end - step) / LEAST_SHARE / 2;
  const later = changes.filter((each) => each > step).slice(0, CHANGES.after);
  const before = Math.min(step - (changes.filter((each) => each < step).at(-CHANGES.before) ?? first), reach);
  const after = Math.min((later.at(-1) ?? step) - step, reach, Math.max(before * 3, 8));
  return clamped(recording, [
    step - before,
    Math.min(step + Math.ceil(after + Math.max(before / 4, 2)), last),
  ]);
}

export function startView(recording: Recording): Interval {
  const changes = changeSteps(recording).slice(0, CHANGES.fromStart);
  const [first = 0] = changes;
  const last = changes.at(-1) ?? 0;
  return clamped(recording, [
    first,
    last > first ? last + Math.ceil((last - first) / 4) + 1 : recording.steps,
  ]);
}

/** `anchor` is the share of the view, from the left, that stays in place. */
export function zoomed(recording: Recording, [from, to]: Interval, factor: number, anchor = 0.5): Interval {
  const length = Math.max((to - from) * factor, LEAST_STEPS);
  const start = from + (to - from - length) * anchor;
  return clamped(recording, [start, start + length]);
}

export function panned(recording: Recording, [from, to]: Interval, share: number): Interval {
  const shift = (to - from) * share;
  return clamped(recording, [from + shift, to + shift]);
}

function clamped({ steps }: Recording, [from, to]: Interval): Interval {
  const length = Math.min(Math.max(to - from, LEAST_STEPS), steps);
  const start = Math.max(Math.min(from, steps - length), 0);
  return [start, start + length];
}

function changeSteps({ signals }: Recording): number[] {
  const changes = signals.flatMap(({ expected = [], actual }) => [...expected, ...actual]);
  return [...new Set(changes.map(([step]) => step))].sort((a, b) => a - b);
}
