/** A solver's steps, for clocks as a generated bench drives them. */
import type { RtlRig } from "../scenarios/rig.js";

export interface Moment {
  readonly cycle: number;
  /** The level of each clock that ticks by itself. */
  readonly clocks: ReadonlyMap<string, boolean>;
  /** The clocks that a scenario draws, and then the other inputs, take the cycle's values. */
  readonly draws: boolean;
  readonly loads: boolean;
  /** The last of its cycle, when outputs are read. */
  readonly isLast: boolean;
}

const MOST_IN_A_CYCLE = 24;

/** Nothing if another clock is so much faster that a cycle has too many. */
export function momentsOf(
  { harness: { clocking, hold }, edge: first }: RtlRig,
  cycles: number,
  hasOneClock: boolean,
): Moment[] | undefined {
  const { main, running, step } = clocking;
  if (!hasOneClock && [...running.values()].reduce((sum, half) => sum + step / half, 3) > MOST_IN_A_CYCLE)
    return undefined;
  return Array.from({ length: cycles }, (_, cycle): Moment[] => {
    if (hasOneClock) return [{ cycle, clocks: new Map(), draws: true, loads: true, isLast: true }];
    const start = cycle * step;
    const times = new Set([start, start + hold, start + step / 2]);
    for (const half of running.values())
      for (let edge = Math.ceil(start / half) * half; edge < start + step; edge += half) times.add(edge);
    const halves = [...running, ...(main === undefined ? [] : [[main, step / 2] as const])];
    return [...times]
      .sort((a, b) => a - b)
      .map((time, index) => ({
        cycle,
        clocks: new Map(
          halves.map(([name, half]) => [
            name,
            (Math.floor(time / half) % 2 === 0) !== (name === main && first === "falling"),
          ]),
        ),
        draws: time === start,
        loads: time === (cycle === 0 ? 0 : start + hold),
        isLast: index === times.size - 1,
      }));
  }).flat();
}
