import type { Axis, Interval, Recording } from "../../waveform/recording.js";

const UNITS = ["s", "ms", "µs", "ns", "ps", "fs"];

/** Round steps, about `count` of them. */
export function ticksOf([from, to]: Interval, count: number): number[] {
  const least = Math.max((to - from) / count, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / gap);
  return Array.from(
    { length: Math.max(Math.ceil(to / gap) - first, 0) },
    (_, index) => (first + index) * gap,
  );
}

export function timeText(step: number, stepSeconds: number): string {
  const seconds = step * stepSeconds;
  const scale =
    seconds === 0 ? 0 : Math.min(Math.max(Math.ceil(-Math.log10(seconds) / 3 - 1e-9), 0), UNITS.length - 1);
  return `${Number((seconds * 1000 ** scale).toPrecision(12))} ${UNITS[scale] ?? ""}`;
}

export function stepText({ noun, stepSeconds }: Axis, step: number): string {
  return noun === "tick" && stepSeconds !== undefined
    ? timeText(step, stepSeconds)
    : step.toLocaleString("en-US");
}

/** Such as "cycles 0 to 99". */
export function intervalText(axis: Axis, [from, to]: Interval): string {
  const noun = axis.noun === "tick" && axis.stepSeconds !== undefined ? "" : `${axis.noun}s `;
  return `${noun}${stepText(axis, Math.floor(from))} to ${stepText(axis, Math.ceil(to) - 1)}`;
}

export function viewText({ axis, steps }: Recording, view: Interval): string {
  return `Showing ${intervalText(axis, view)}, of ${intervalText(axis, [0, steps]).replace(/^[a-z]+ /, "")}`;
}

/** The steps that a recording says nothing of. */
export function gapsOf({ kept, steps }: Recording): Interval[] {
  const starts = [...kept.map(([from]) => from), steps];
  return starts
    .map((to, index): Interval => [kept[index - 1]?.[1] ?? 0, to])
    .filter(([from, to]) => from < to);
}
