import { quoted } from "../scenario.js";
import { WaveError } from "./source.js";
import {
  commonDivisor,
  NANOSECOND,
  parseLength,
  quotient,
  readableLength,
  type Time,
  toTime,
} from "./time.js";

/** Counts in a step so fine that every tick and every time that the user gave is a whole number of them. */
export class Timeline {
  private readonly step: bigint;

  constructor(
    /** The tick in which results are told. Without one, times have no unit. */
    private readonly tick: bigint | undefined,
    otherTick: bigint | undefined,
    given: readonly (string | undefined)[],
  ) {
    const lengths = given.flatMap((text) => (text === undefined ? [] : this.lengthOf(text)));
    this.step = lengths.reduce(commonDivisor, commonDivisor(tick ?? 1n, otherTick ?? 0n));
  }

  get stepSeconds(): number | undefined {
    return this.tick === undefined ? undefined : Number(this.step) / Number(NANOSECOND) / 1e9;
  }

  /** The steps in one tick of a file. */
  scaleOf(tick: bigint | undefined): Time {
    return toTime((tick ?? this.tick ?? 1n) / this.step);
  }

  /** `text` is one of those given. */
  timeOf(text: string | undefined, otherwise: Time): Time {
    return text === undefined ? otherwise : toTime(this.lengthOf(text) / this.step);
  }

  spanOf({ start, end }: { readonly start?: string; readonly end?: string }): { start: Time; end: Time } {
    const span = { start: this.timeOf(start, 0), end: this.timeOf(end, Infinity) };
    if (span.end < span.start) throw new WaveError(`The end, ${end}, lies before the start, ${start}.`);
    return span;
  }

  inTicks(time: Time): string {
    return quotient(BigInt(time) * this.step, this.tick ?? 1n);
  }

  readable(time: Time): string {
    return this.tick === undefined ? `#${time}` : readableLength(BigInt(time) * this.step);
  }

  private lengthOf(written: string): bigint {
    const text = written.trim();
    if (/^#?\d{1,40}$/.test(text)) return BigInt(text.replace("#", "")) * (this.tick ?? 1n);
    const length = parseLength(text);
    if (length === undefined)
      throw new WaveError(`${quoted(text)} is not a time. Write it like 100ns or 1.5us.`);
    if (this.tick === undefined && length > 0n)
      throw new WaveError(
        `There is no $timescale to measure ${text} by. Give a number of ticks, with no unit.`,
      );
    return length;
  }
}
