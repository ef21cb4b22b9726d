import { type Interval, MAX_CHANGES } from "./recording.js";

/** With room for the changes that follow a difference before the run is stopped. */
const LATEST = 2 * MAX_CHANGES;

export interface History<Value> {
  readonly changes: readonly { readonly step: number; readonly value: Value }[];
  /** The steps whose changes were dropped: one interval, or none. */
  readonly lost: readonly Interval[];
}

/** The first and the latest changes of one signal. A change allocates nothing, since every scan may bring one. */
export class ChangeLog<Value> {
  private readonly steps: number[] = [];
  private readonly values: Value[] = [];
  private next = 0;
  private firstLost: number | undefined;

  /** Steps must rise. */
  add(step: number, value: Value): void {
    if (this.next === MAX_CHANGES + LATEST) {
      this.next = MAX_CHANGES;
      this.firstLost ??= this.steps[MAX_CHANGES];
    }
    this.steps[this.next] = step;
    this.values[this.next++] = value;
  }

  history(): History<Value> {
    const { steps, firstLost } = this;
    const changes = this.values
      .map((value, at) => ({ step: steps[at] ?? 0, value }))
      .sort((a, b) => a.step - b.step);
    return {
      changes,
      lost: firstLost === undefined ? [] : [[firstLost, changes[MAX_CHANGES]?.step ?? Infinity]],
    };
  }
}
