import { topMask } from "../vcd/records.js";
import type { Store } from "../vcd/store.js";
import { isUnknown, type Value } from "../vcd/value.js";
import type { Check } from "./checks.js";
import { fits } from "./fit.js";

export const [UNCHECKED, FITS, DIFFERS] = [0, 1, 2];
const NOT_ALIGNED = -1;
const UNKNOWN_BIT = 3;

/** For each slot, the checks that read it: `checks` from `starts[slot]` to just before `starts[slot + 1]`. */
interface Readers {
  readonly starts: Int32Array;
  readonly checks: Int32Array;
}

function readersOf(store: Store, slotsOfChecks: readonly (readonly number[])[]): Readers {
  const lists = Array.from(store.widths, (): number[] => []);
  for (const [check, slots] of slotsOfChecks.entries())
    for (const slot of new Set(slots)) lists[slot]?.push(check);
  const starts = new Int32Array(lists.length + 1);
  for (const [slot, list] of lists.entries()) starts[slot + 1] = (starts[slot] ?? 0) + list.length;
  return { starts, checks: Int32Array.from(lists.flat()) };
}

/** Applies checks, which it knows by their index, to the present values of two stores. */
export class Checker {
  /** Filled by `findTouched`. */
  readonly touched: Int32Array;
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
    this.isListed = new Uint8Array(checks.length);
    this.expectedReaders = readersOf(
      expected,
      checks.map((check) => [check.expected]),
    );
    this.actualReaders = readersOf(
      actual,
      checks.map((check) =>
        typeof check.actual === "number" ? [check.actual] : check.actual.map(([slot]) => slot),
      ),
    );
    this.expectedSlots = Int32Array.from(checks, (check) => check.expected);
    this.actualSlots = Int32Array.from(checks, (check) =>
      typeof check.actual === "number" && actual.widths[check.actual] === expected.widths[check.expected]
        ? check.actual
        : NOT_ALIGNED,
    );
  }

  /** Lists the checks of the values that were set since the last call, and gives their number. */
  findTouched(): number {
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
    if (other === NOT_ALIGNED || expected.isOther[slot] === 1 || actual.isOther[other] === 1)
      return this.slowVerdictOf(check);
    const [wanted, seen] = [expected.bits, actual.bits];
    const end = expected.startOf(slot + 1);
    let verdict = UNCHECKED;
    for (let at = expected.startOf(slot), there = actual.startOf(other); at < end; at += 2, there += 2) {
      const levels = wanted[at] ?? 0;
      const doubts = wanted[at + 1] ?? 0;
      const unknown = levels & doubts;
      if ((((levels ^ (seen[there] ?? 0)) | (doubts ^ (seen[there + 1] ?? 0))) & ~unknown) !== 0)
        return DIFFERS;
      if (unknown !== (at + 2 < end ? -1 : topMask(expected.widths[slot] ?? 0))) verdict = FITS;
    }
    return verdict;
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
    if (typeof place === "number" || this.expected.isOther[slot] === 1) {
      const value = this.expectedValue(check);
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
