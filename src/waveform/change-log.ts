import { type Interval, MAX_CHANGES } from "./recording.js";
import { entryAt } from "./steps.js";

/** The first and the latest changes of one signal, in memory that does not grow. */
export class ChangeLog<Value> {
  readonly changes: { readonly step: number; readonly value: Value }[] = [];
  /** The steps whose changes were dropped: one interval, or none. */
  lost: Interval[] = [];

  /** Steps must rise. With `keepsAll` nothing more is dropped: the caller soon stops. */
  add(step: number, value: Value, keepsAll: boolean): void {
    const { changes } = this;
    if (changes.push({ step, value }) < 3 * MAX_CHANGES || keepsAll) return;
    const [first] = changes.splice(MAX_CHANGES, MAX_CHANGES);
    this.lost = [[this.lost[0]?.[0] ?? first?.step ?? 0, changes[MAX_CHANGES]?.step ?? step]];
  }

  valueAt(step: number): Value | undefined {
    return entryAt(this.changes, step)?.value;
  }
}
