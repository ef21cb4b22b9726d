import { type Cell, FILE_START, grouped, MAX_CELLS, MAX_STEPS, type Scenario } from "../scenario.js";
import type { Wave } from "../vcd/header.js";
import { Reading, type ReadingOptions } from "../vcd/reading.js";
import type { Ending } from "../vcd/records.js";
import type { Signal } from "../vcd/signals.js";
import { WaveError } from "../vcd/source.js";
import { harmless, shortBits } from "../vcd/text.js";
import { readableLength, type Time } from "../vcd/time.js";
import type { Value } from "../vcd/value.js";

export interface Column {
  readonly name: string;
  readonly signal: Signal;
}

export interface SamplingOptions extends Pick<ReadingOptions, "clock" | "clockEdge"> {
  /** With no clock: the length of a step. Without either, each change is a step. */
  readonly period?: bigint;
  /** The line that cells of this time point at. */
  readonly lineOf?: (time: Time) => number;
}

/** A value as a table spells it. */
function cellText(value: Value): string {
  if (typeof value === "object") return `'${harmless(value.text)}'`;
  if (typeof value === "string") return shortBits(value);
  return Number.isInteger(value) && Math.abs(value) < 1e21 ? `${value}.0` : String(value);
}

/** Collects the steps of a VCD, while its `reading` is run with `visit`. */
export class Sampling {
  readonly reading: Reading;
  private readonly cells: Cell[][];
  /** The time of each step, where the steps have no length of their own. */
  private readonly times: Time[] = [];
  private lastStep = -1;
  private cellCount = 0;

  constructor(
    private readonly wave: Wave,
    private readonly columns: readonly Column[],
    private readonly options: SamplingOptions,
  ) {
    this.reading = new Reading(
      wave,
      columns.map(({ signal }) => signal),
      options,
    );
    this.cells = columns.map(() => []);
  }

  readonly visit = (time: Time): boolean => {
    const changes = [...this.reading.takeTouched()].flatMap((index) => {
      const [column, cells = []] = [this.columns[index], this.cells[index]];
      const text = column ? cellText(this.reading.valueOf(column.signal)) : "x";
      return text === (cells.at(-1)?.text ?? "x") ? [] : { cells, text };
    });
    if (changes.length === 0 && !this.options.clock) return true;
    const step = this.stepAt(time);
    const line = this.options.lineOf?.(time) ?? 1;
    for (const { cells, text } of changes) cells.push({ step, text, line, column: 1 });
    if ((this.cellCount += changes.length) > MAX_CELLS)
      this.refuse(`A scenario may hold at most ${grouped(MAX_CELLS)} values. Keep fewer signals.`, time);
    return true;
  };

  /** `keepsEnd` makes a step of a last timestamp that changes nothing, so that the run keeps its length. */
  finish(ending: Ending | undefined, { keepsEnd = false } = {}): Scenario {
    const { clock, period } = this.options;
    const end = ending?.time ?? 0;
    const lostAt = this.reading.sampler?.lostAt;
    if (ending?.cutOff !== undefined) this.refuse(`The file is cut off: ${ending.cutOff}.`, end);
    if (lostAt !== undefined)
      this.refuse(`The clock is unknown at ${this.told(lostAt)}, so its cycles cannot be counted.`, lostAt);
    if (this.lastStep < 0)
      this.refuse(clock ? `The clock ${clock.name} has no edge.` : "No signal ever has a value.", end);
    if (!clock && period !== undefined) this.reach(Number((this.lengthOf(end) - 1n) / period), end);
    else if (!clock && keepsEnd && end !== this.times.at(-1)) this.stepAt(end);
    return {
      tracks: this.columns.map(({ name }, index) => ({
        ...FILE_START,
        name,
        cells: this.cells[index] ?? [],
      })),
      lastStep: this.lastStep,
      start: FILE_START,
      timeOf: clock
        ? undefined
        : (step) =>
            period === undefined ? this.told(this.times[step] ?? 0) : readableLength(BigInt(step) * period),
    };
  }

  private stepAt(time: Time): number {
    const { clock, period } = this.options;
    if (clock) return this.reach(this.lastStep + 1, time);
    if (period === undefined) return this.reach(this.times.push(time) - 1, time);
    if (this.lengthOf(time) % period !== 0n)
      this.refuse(
        `The change at ${this.told(time)} falls between two steps, which are ${readableLength(period)} apart.`,
        time,
      );
    return this.reach(Number(this.lengthOf(time) / period), time);
  }

  private reach(step: number, time: Time): number {
    if (step > MAX_STEPS) this.refuse(`A scenario may run to step ${grouped(MAX_STEPS)} at most.`, time);
    return (this.lastStep = Math.max(this.lastStep, step));
  }

  private lengthOf(time: Time): bigint {
    return (
      BigInt(time) *
      (this.wave.header.tick ?? this.refuse("There is no $timescale to measure the period by.", 0))
    );
  }

  private told(time: Time): string {
    return this.wave.header.tick === undefined ? `#${time}` : readableLength(this.lengthOf(time));
  }

  private refuse(reason: string, time: Time): never {
    throw new WaveError(reason, this.wave.source.name, this.options.lineOf?.(time));
  }
}
