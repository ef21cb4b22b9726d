import type { Time } from "../vcd/time.js";
import { isSame, type Value } from "../vcd/value.js";
import { type Checker, DIFFERS, FITS, UNCHECKED } from "./checker.js";
import type { Twins } from "./twins.js";

export const MAX_MISMATCHES = 100;

export interface Difference {
  readonly check: number;
  readonly time: Time;
  readonly cycle?: number;
  readonly expected: Value;
  readonly actual: Value;
}

/** Is shown the two stores at each time that counts. */
export interface Observer {
  /** Gives false once it has seen enough. */
  look(time: Time, cycle?: number): boolean;
  /** The expectation ends at this time. Later looks only show how the actual run goes on. */
  close?(time: Time): void;
  /** There will be no more looks. */
  finish?(): void;
}

export interface Judge extends Observer {
  readonly compared: number;
  /** In order of time. */
  readonly differences: readonly Difference[];
  /** For each check, whether it ever had a value to check. */
  readonly wasChecked: Uint8Array;
}

/** Wants every value to fit at every look. */
export class ExactJudge implements Judge {
  compared = 0;
  readonly differences: Difference[] = [];
  readonly wasChecked: Uint8Array;
  private readonly verdicts: Uint8Array;
  private readonly twins: Twins;
  private readonly latest = new Map<number, Difference>();
  /** How many checks have a value to check now. */
  private known = 0;

  constructor(private readonly checker: Checker) {
    this.twins = checker.findTwins();
    this.verdicts = new Uint8Array(checker.checks.length).fill(UNCHECKED);
    this.wasChecked = new Uint8Array(checker.checks.length);
  }

  look(time: Time, cycle?: number): boolean {
    const { checker, verdicts } = this;
    let checked = this.twins.dropEqual();
    for (let index = 0, count = checker.findTouched(); index < count; index++) {
      const check = checker.touched[index] ?? 0;
      const verdict = checker.verdictOf(check);
      const before = verdicts[check];
      if (verdict !== UNCHECKED) checked++;
      if (verdict === DIFFERS) this.report(check, before === DIFFERS, time, cycle);
      if (verdict === before) continue;
      this.known += Number(verdict !== UNCHECKED) - Number(before !== UNCHECKED);
      this.wasChecked[check] = 1;
      this.twins.note(check, verdict === FITS);
      verdicts[check] = verdict;
    }
    this.compared += cycle === undefined ? checked : this.known;
    return this.differences.length < MAX_MISMATCHES;
  }

  private report(check: number, differedBefore: boolean, time: Time, cycle: number | undefined): void {
    const [expected, actual] = [this.checker.expectedValue(check), this.checker.actualValue(check)];
    const last = differedBefore ? this.latest.get(check) : undefined;
    if (last && isSame(last.expected, expected) && isSame(last.actual, actual)) return;
    const difference = { check, time, cycle, expected, actual };
    this.latest.set(check, difference);
    this.differences.push(difference);
  }
}
