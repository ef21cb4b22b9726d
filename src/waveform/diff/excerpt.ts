import { STEPS_AFTER, STEPS_BEFORE } from "../draw.js";
import type { Time } from "../vcd/time.js";
import { isSame, type Value } from "../vcd/value.js";
import type { Checker } from "./checker.js";
import type { Observer } from "./judge.js";

export interface Column {
  readonly time: Time;
  readonly cycle?: number;
  readonly expected: Value;
  readonly actual: Value;
}

/** Keeps the values of a checker's only check around one time: at each cycle, or else at each change. */
export class ExcerptTaker implements Observer {
  readonly columns: Column[] = [];
  private after = 0;

  constructor(
    private readonly checker: Checker,
    private readonly centre: Time,
  ) {}

  look(time: Time, cycle?: number): boolean {
    const { checker, columns } = this;
    if (checker.findTouched() === 0 && cycle === undefined) return true;
    const [expected, actual] = [checker.expectedValue(0), checker.actualValue(0)];
    const last = columns.at(-1);
    if (cycle === undefined && last && isSame(last.expected, expected) && isSame(last.actual, actual))
      return true;
    columns.push({ time, cycle, expected, actual });
    if (time > this.centre) this.after++;
    else if (columns.length > STEPS_BEFORE + 1) columns.shift();
    return this.after < STEPS_AFTER;
  }
}
