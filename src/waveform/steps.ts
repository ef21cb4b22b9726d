import type { BoundScenario } from "./bind.js";

export interface Stepped {
  readonly step: number;
}

/** The index of the entry that holds at `step`, or -1 before the first. Entries rise by step. */
export function indexAt(entries: readonly Stepped[], step: number): number {
  let low = 0;
  let high = entries.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle]?.step ?? Infinity) <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function entryAt<T extends Stepped>(entries: readonly T[], step: number): T | undefined {
  return entries[indexAt(entries, step)];
}

/** A run of steps in which the scenario changes nothing. */
export interface Stretch {
  readonly step: number;
  readonly length: number;
}

export function stretchesOf({ inputs, outputs, lastStep }: BoundScenario): Stretch[] {
  const isStart = new Uint8Array(lastStep + 1);
  for (const { changes } of [...inputs, ...outputs]) for (const { step } of changes) isStart[step] = 1;
  const sorted = [0];
  for (let step = isStart.indexOf(1, 1); step > 0; step = isStart.indexOf(1, step + 1)) sorted.push(step);
  return sorted.map((step, index) => ({ step, length: (sorted[index + 1] ?? lastStep + 1) - step }));
}
