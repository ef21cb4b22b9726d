/** A design that can be run on any inputs, be it RTL or a PLC program. */
import type { Finding } from "../../plan/adapter.js";
import { type Cell, entryAt } from "../../waveform/index.js";
import type { Titled } from "../scenario-files.js";
import type { Random } from "./random.js";

export type Value = boolean | number | bigint | string;

/** A signal that can be read after each step. */
export interface Probe {
  readonly name: string;
  /** The name of its column in a scenario, if that is another. */
  readonly heading?: string;
  /** Equal for two names of one value. */
  readonly key: string;
  readonly isBit: boolean;
  /** Two signals can be compared only if this is the same. */
  readonly kind: string;
  /** Set if it cannot be compared by `<`. */
  readonly whyUnordered?: string;
  /** Refuses a value that the signal cannot have. */
  read(cell: Cell): Value;
  /** As a scenario spells it. */
  write(value: Value): string;
}

/** What a property may name. */
export interface Vocabulary {
  readonly noun: "scan" | "cycle";
  /** The length of a step, if it has one. */
  readonly stepNs: number | undefined;
  /** Refuses a name that the design does not have. */
  find(name: Cell): Probe;
}

export interface Input {
  readonly probe: Probe;
  /** The value that draws the least attention. */
  readonly idle: Value;
  /** A reset, which would undo what a run has reached. */
  readonly isRare?: boolean;
  /** Any of its values, or one at or beside `near`. */
  pick(random: Random, near?: Value): Value;
}

/** Steps in which no input changes. `values` follows the rig's `inputs`. */
export interface Segment {
  readonly length: number;
  readonly values: readonly Value[];
}

export type Stimulus = readonly Segment[];

/** The watched values in each step from `from` to just before `to`. An unknown one is `undefined`. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly values: readonly (Value | undefined)[];
  /** The first reset is not over, so a value may still be unknown. */
  readonly isStartUp?: boolean;
}

/** Returns true to end the run. */
export type Visit = (stretch: Stretch) => boolean | void;

/** Runs the design from power-up. Each gives why the design stopped, if it did so before the end. */
export interface Runner {
  playScenario(index: number, visit: Visit): Promise<Finding | undefined>;
  play(stimulus: Stimulus, visit: Visit): Promise<Finding | undefined>;
}

export interface Rig extends Vocabulary {
  readonly inputs: readonly Input[];
  readonly outputs: readonly Probe[];
  /** Further signals whose new values show that a run has reached something new. */
  readonly landmarks: readonly Probe[];
  /** With the start of each one's inputs. */
  readonly scenarios: readonly (Titled & { readonly start: Stimulus })[];
  /** The inputs that every searched run begins with, by their position, and for how many steps. */
  readonly reset?: { readonly levels: ReadonlyMap<number, Value>; readonly steps: number };
  /** The clock, if each step starts with its falling edge. A table cannot say that. */
  readonly fallingClock?: string;
  /** Numbers of steps that matter to the design, such as its timers' presets. */
  readonly waits: readonly number[];
  /** How many steps a search may run in all. */
  readonly stepBudget: number;
  /** The most segments that a search adds to a run. */
  readonly mostSegments: number;
  readonly timeOf?: (step: number) => string;
  watch(probes: readonly Probe[]): Runner;
}

export function lengthOf(stimulus: Stimulus): number {
  return stimulus.reduce((sum, { length }) => sum + length, 0);
}

/** Its first `steps` steps. The last values hold if it has fewer. */
export function cutAt(stimulus: Stimulus, steps: number): Segment[] {
  const kept: Segment[] = [];
  let left = steps;
  for (const [index, { length, values }] of stimulus.entries()) {
    if (left <= 0) break;
    kept.push({ values, length: index === stimulus.length - 1 ? left : Math.min(length, left) });
    left -= length;
  }
  return kept;
}

export interface Change {
  readonly step: number;
  readonly value: Value;
}

export function changesOf(stimulus: Stimulus, input: number): Change[] {
  const changes: Change[] = [];
  let step = 0;
  for (const { length, values } of stimulus) {
    const value = values[input];
    if (value !== undefined && !Object.is(value, changes.at(-1)?.value)) changes.push({ step, value });
    step += length;
  }
  return changes;
}

const MOST_SEGMENTS_OF_A_SCENARIO = 300;

/** The start of a scenario. `cuts` are further steps at which something happens. */
export function startOf(
  inputs: readonly Input[],
  changes: readonly (readonly Change[])[],
  cuts: readonly (readonly { readonly step: number }[])[],
  lastStep: number,
): Segment[] {
  const early = [...changes, ...cuts].flatMap((list) => list.slice(0, MOST_SEGMENTS_OF_A_SCENARIO + 1));
  const steps = [...new Set([0, lastStep + 1, ...early.map(({ step }) => step)])]
    .sort((a, b) => a - b)
    .slice(0, MOST_SEGMENTS_OF_A_SCENARIO + 1);
  return steps.slice(0, -1).map((step, index) => ({
    length: (steps[index + 1] ?? step) - step,
    values: inputs.map(({ idle }, input) => entryAt(changes[input] ?? [], step)?.value ?? idle),
  }));
}

/** Whether the first reset is as long as the rig asks. */
export function beginsWell({ reset }: Pick<Rig, "reset">, stimulus: Stimulus): boolean {
  if (!reset) return stimulus.length > 0;
  const first = cutAt(stimulus, reset.steps);
  return (
    first.length > 0 &&
    first.every(({ values }) => [...reset.levels].every(([input, level]) => values[input] === level))
  );
}
