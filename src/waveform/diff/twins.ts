import { NO_TWIN, type Store } from "../vcd/store.js";

/**
 * A short cut for the usual change: an expected slot and an actual one, of one width and in no other check,
 * fitted before and are now both set to the same plain bits. That needs no check.
 */
export class Twins {
  /** For each expected slot, its twin, for as long as the two fit. */
  private readonly fitting: Int32Array;

  constructor(
    private readonly expected: Store,
    private readonly actual: Store,
    /** The two slots of each check that is such a pair. */
    private readonly pairs: readonly (readonly [expected: number, actual: number] | undefined)[],
  ) {
    this.fitting = new Int32Array(expected.widths.length).fill(NO_TWIN);
  }

  note(check: number, fits: boolean): void {
    const pair = this.pairs[check];
    if (pair) this.fitting[pair[0]] = fits ? pair[1] : NO_TWIN;
  }

  /** Takes such changes off both lists of touched slots, and gives their number. */
  dropEqual(): number {
    return this.expected.untouchEqual(this.actual, this.fitting);
  }
}
