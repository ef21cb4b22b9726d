import type { Stepped } from "./steps.js";

/**
 * Matches one signal against its expectations while each edge may come up to `slack` steps early or late.
 * Every expectation must still hold for a step or more, in its turn: a missing pulse or an extra one is no match.
 */
export class EdgeMatcher<Expectation extends Stepped, Value> {
  /** The expectations that the signal may be in after the last step, in rising order. */
  private possible = [-1];

  /** `expectations` start at step 0, and no two in a row are alike. */
  constructor(
    private readonly expectations: readonly Expectation[],
    private readonly slack: number,
    private readonly fits: (expectation: Expectation, value: Value) => boolean,
  ) {}

  /** Whether every edge has been seen. */
  get isComplete(): boolean {
    return this.possible.at(-1) === this.expectations.length - 1;
  }

  /** Takes the value of the steps from `from` to just before `to`. Gives the first that cannot match. */
  take(from: number, to: number, value: Value): { step: number; expectation?: Expectation } | undefined {
    for (let step = from; step < to;) {
      const before = this.possible;
      const after = this.advance(step, value);
      if (after.length === 0) {
        const last = before.at(-1) ?? -1;
        return { step, expectation: this.expectations[this.mayStay(last, step) ? last : last + 1] };
      }
      this.possible = after;
      const isSettled = after.length === before.length && after.every((index, at) => index === before[at]);
      step = isSettled ? this.nextChance(step) : step + 1;
    }
    return undefined;
  }

  private advance(step: number, value: Value): number[] {
    const after: number[] = [];
    const keep = (index: number): void => {
      const expectation = this.expectations[index];
      if (expectation && after.at(-1) !== index && this.mayStay(index, step) && this.fits(expectation, value))
        after.push(index);
    };
    for (const index of this.possible) {
      keep(index);
      if (step >= this.endOf(index) - this.slack) keep(index + 1);
    }
    return after;
  }

  private endOf(index: number): number {
    return this.expectations[index + 1]?.step ?? Infinity;
  }

  private mayStay(index: number, step: number): boolean {
    return index >= 0 && step < this.endOf(index) + this.slack;
  }

  /** The next step at which an edge becomes possible or overdue. */
  private nextChance(step: number): number {
    return this.possible.reduce((soonest, index) => {
      const end = this.endOf(index);
      return Math.min(soonest, end - this.slack > step ? end - this.slack : end + this.slack);
    }, Infinity);
  }
}
