/** Which steps of a recording are shown. */
import type { Interval, Recording } from "../../waveform/recording.js";

/** About what a lane holds on a desktop's screen. */
const LANE_CHARACTERS = 120;
const CHANGES = { least: 5, most: 24 };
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
  const count = readableChanges(recording, step);
  const later = changes.filter((each) => each > step).slice(0, Math.ceil(count * 0.25));
  const before = Math.min(
    step - (changes.filter((each) => each < step).at(-Math.ceil(count * 0.55)) ?? first),
    reach,
  );
  const after = Math.min((later.at(-1) ?? step) - step, reach, Math.max(before * 3, 8));
  return clamped(recording, [
    step - before,
    Math.min(step + Math.ceil(after + Math.max(before / 4, 2)), last),
  ]);
}

export function startView(recording: Recording): Interval {
  const changes = changeSteps(recording).slice(0, readableChanges(recording, 0));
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

/** How many changes fit side by side, with values as long as those near a step. */
function readableChanges({ signals }: Recording, step: number): number {
  const lengths = signals.flatMap(({ actual }) => {
    const at = Math.max(
      actual.findLastIndex(([each]) => each <= step),
      0,
    );
    // A value that seldom changes has room anyway.
    const near = actual.length > CHANGES.least ? actual.slice(at, at + CHANGES.least) : [];
    return near.map(([, value]) => value?.length ?? 0);
  });
  return Math.max(
    Math.min(Math.floor(LANE_CHARACTERS / (Math.max(0, ...lengths) + 1)), CHANGES.most),
    CHANGES.least,
  );
}

function changeSteps({ signals }: Recording): number[] {
  const changes = signals.flatMap(({ expected = [], actual }) => [
    ...expected,
    ...actual.filter(([, value]) => value !== null),
  ]);
  return [...new Set(changes.map(([step]) => step))].sort((a, b) => a - b);
}
