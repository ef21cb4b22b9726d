import { topMask } from "../vcd/records.js";
import type { Store } from "../vcd/store.js";
import { isUnknown, type Value } from "../vcd/value.js";
import type { Check } from "./checks.js";
import { fits } from "./fit.js";
import { Twins } from "./twins.js";

export const UNCHECKED = 0;
export const FITS = 1;
export const DIFFERS = 2;
const NOT_ALIGNED = -1;
const UNKNOWN_BIT = 3;

/** For each slot, the checks that read it: `checks` from `starts[slot]` to just before `starts[slot + 1]`. */
interface Readers {
  readonly starts: Int32Array;
  readonly checks: Int32Array;
}

function readersOf(store: Store, slotsOfChecks: readonly (readonly number[])[]): Readers {
  const starts = new Int32Array(store.widths.length + 1);
  const count = (slot: number, step: number): number => (starts[slot] = (starts[slot] ?? 0) + step);
  slotsOfChecks.forEach((slots) => slots.forEach((slot) => count(slot, 1)));
  // Each becomes the end of its list, and then moves to the start as the list is filled from the back.
  for (let slot = 1; slot < starts.length; slot++) count(slot, starts[slot - 1] ?? 0);
  const checks = new Int32Array(starts.at(-1) ?? 0);
  slotsOfChecks.forEach((slots, check) => slots.forEach((slot) => (checks[count(slot, -1)] = check)));
  return { starts, checks };
}

/** Applies checks, which it knows by their index, to the present values of two stores. */
export class Checker {
  /** Filled by `findTouched`. */
  readonly touched: Int32Array;
  private readonly topMasks: Int32Array;
  private readonly isListed: Uint8Array;
  private readonly expectedReaders: Readers;
  private readonly actualReaders: Readers;
  private readonly expectedSlots: Int32Array;
  /** The actual slot, if its words line up with the expected ones. */
  private readonly actualSlots: Int32Array;

  constructor(
    readonly checks: readonly Check[],
    private readonly expected: Store,
    private readonly actual: Store,
    readonly analog: number,
  ) {
    this.touched = new Int32Array(checks.length);
    this.topMasks = expected.widths.map(topMask);
    this.isListed = new Uint8Array(checks.length);
    this.expectedReaders = readersOf(
      expected,
      checks.map((check) => [check.expected]),
    );
    this.actualReaders = readersOf(
      actual,
      checks.map((check) =>
        typeof check.actual === "number" ? [check.actual] : [...new Set(check.actual.map(([slot]) => slot))],
      ),
    );
    this.expectedSlots = Int32Array.from(checks, (check) => check.expected);
    this.actualSlots = Int32Array.from(checks, (check) =>
      typeof check.actual === "number" && actual.widths[check.actual] === expected.widths[check.expected]
        ? check.actual
        : NOT_ALIGNED,
    );
  }

  findTwins(): Twins {
    const hasOneReader = ({ starts }: Readers, slot: number): boolean =>
      (starts[slot + 1] ?? 0) - (starts[slot] ?? 0) === 1;
    const pairs = Array.from(this.expectedSlots, (slot, check) => {
      const other = this.actualSlots[check] ?? NOT_ALIGNED;
      const width = this.expected.widths[slot] ?? 0;
      const isPair =
        other !== NOT_ALIGNED &&
        hasOneReader(this.expectedReaders, slot) &&
        hasOneReader(this.actualReaders, other);
      return isPair && width > 0 ? ([slot, other] as const) : undefined;
    });
    return new Twins(this.expected, this.actual, pairs);
  }

  /** Lists the checks of the values that were set since the last call, and gives their number. */
  findTouched(): number {
    if (this.expected.touchedCount + this.actual.touchedCount === 0) return 0;
    const { touched, isListed } = this;
    const count = this.list(
      this.actual,
      this.actualReaders,
      this.list(this.expected, this.expectedReaders, 0),
    );
    for (let index = 0; index < count; index++) isListed[touched[index] ?? 0] = 0;
    return count;
  }

  verdictOf(check: number): number {
    const { expected, actual } = this;
    const slot = this.expectedSlots[check] ?? 0;
    const other = this.actualSlots[check] ?? NOT_ALIGNED;
    if (other === NOT_ALIGNED || expected.isOther(slot) || actual.isOther(other))
      return this.slowVerdictOf(check);
    const wanted = expected.bits;
    const seen = actual.bits;
    const end = expected.startOf(slot) + expected.sizeOf(slot);
    let verdict = UNCHECKED;
    for (let at = expected.startOf(slot), there = actual.startOf(other); at < end; at += 2, there += 2) {
      const levels = wanted[at] ?? 0;
      const doubts = wanted[at + 1] ?? 0;
      const unknown = levels & doubts;
      if ((((levels ^ (seen[there] ?? 0)) | (doubts ^ (seen[there + 1] ?? 0))) & ~unknown) !== 0)
        return DIFFERS;
      if (unknown !== (at + 2 < end ? -1 : this.topMasks[slot])) verdict = FITS;
    }
    return verdict;
  }

  /** The bits of a narrow value that is the same 0s and 1s in both stores. */
  sharedBits(check: number): number | undefined {
    const other = this.actualSlots[check] ?? NOT_ALIGNED;
    const bits = this.expected.plainBits(this.expectedSlots[check] ?? 0);
    return other !== NOT_ALIGNED && bits === this.actual.plainBits(other) ? bits : undefined;
  }

  expectedValue(check: number): Value {
    return this.expected.valueAt(this.expectedSlots[check] ?? 0);
  }

  actualValue(check: number): Value {
    const place = this.checks[check]?.actual ?? [];
    if (typeof place === "number") return this.actual.valueAt(place);
    return place.reduce((lower, [slot, bit]) => "01zx".charAt(this.actual.bitAt(slot, bit)) + lower, "");
  }

  /** An event that is only declared must not make up for a file with no values. */
  counts(check: number, expected: Value): boolean {
    return !isUnknown(expected) && !this.expected.isUnfired(this.expectedSlots[check] ?? 0);
  }

  private slowVerdictOf(check: number): number {
    const slot = this.expectedSlots[check] ?? 0;
    const place = this.checks[check]?.actual ?? [];
    if (typeof place === "number" || this.expected.isOther(slot)) {
      const value = this.expectedValue(check);
      if (typeof value === "number" && value !== 0 && value === this.actualValue(check)) return FITS;
      if (!fits(value, this.actualValue(check), this.analog)) return DIFFERS;
      return this.counts(check, value) ? FITS : UNCHECKED;
    }
    let verdict = UNCHECKED;
    for (let index = 0; index < place.length; index++) {
      const wanted = this.expected.bitAt(slot, index);
      if (wanted === UNKNOWN_BIT) continue;
      const bit = place[index];
      if (!bit || wanted !== this.actual.bitAt(bit[0], bit[1])) return DIFFERS;
      verdict = FITS;
    }
    return verdict;
  }

  private list(store: Store, { starts, checks }: Readers, listed: number): number {
    const { touched, isListed } = this;
    let count = listed;
    for (let index = 0; index < store.touchedCount; index++) {
      const slot = store.touched[index] ?? 0;
      for (let at = starts[slot] ?? 0, end = starts[slot + 1] ?? 0; at < end; at++) {
        const check = checks[at] ?? 0;
        if (isListed[check] === 1) continue;
        isListed[check] = 1;
        touched[count++] = check;
      }
    }
    store.clearTouched();
    return count;
  }
}
