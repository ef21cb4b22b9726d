import { plus, type Time } from "../vcd/time.js";
import { isSame, type Value } from "../vcd/value.js";
import { fits } from "./fit.js";

/** A stretch in which a value holds. */
interface Run {
  readonly start: Time;
  readonly value: Value;
  next?: Run;
}

/**
 * Matches one bit, real or string while each edge may be `slack` early or late. Every expected value must
 * show in its turn, with no other between, so a pulse is never lost in the slack however short it is.
 */
export class EdgeTrack {
  /** The expected run that has been judged last, and what it asks for. After a mismatch that is nothing. */
  private judged: Run;
  private wanted: Value;
  private lastExpected: Run;
  private lastActual: Run;
  /** The actual runs that may stand for `judged`. */
  private candidates: Run[];

  constructor(
    expected: Value,
    actual: Value,
    private readonly slack: Time,
    private readonly analog: number,
  ) {
    this.judged = this.lastExpected = { start: 0, value: expected };
    this.lastActual = { start: 0, value: actual };
    this.wanted = fits(expected, actual, analog) ? expected : "x";
    this.candidates = [this.lastActual];
  }

  add(time: Time, expected: Value, actual: Value): void {
    if (!isSame(expected, this.lastExpected.value))
      this.lastExpected = this.lastExpected.next = { start: time, value: expected };
    if (!isSame(actual, this.lastActual.value))
      this.lastActual = this.lastActual.next = { start: time, value: actual };
  }

  /** Whether all is well at a time that was added. Everything up to `slack` later must have been added too. */
  holdsAt(time: Time): boolean {
    const [fallback = this.lastActual] = this.candidates;
    const due = this.judged.next;
    if (due && due.start <= time) {
      this.candidates = this.runsFor(due);
      this.judged = due;
      this.wanted = due.value;
    }
    this.candidates = this.candidates.flatMap((run) => this.lasting(run, time) ?? []);
    if (this.candidates.length > 0) return true;
    this.wanted = "x";
    this.candidates = [fallback];
    return false;
  }

  private runsFor({ start, value }: Run): Run[] {
    const latest = plus(start, this.slack);
    const seen = new Set<Run>();
    for (const candidate of this.candidates) {
      for (let run: Run | undefined = candidate; run && run.start <= latest; run = run.next) {
        const isNew = !seen.has(run);
        seen.add(run);
        if (!isNew || !fits(this.wanted, run.value, this.analog)) break;
      }
    }
    return [...seen].filter(
      (run) => fits(value, run.value, this.analog) && (!run.next || plus(run.next.start, this.slack) > start),
    );
  }

  /** A run that has ended counts only if the expected one ends in time too, or if what follows fits as well. */
  private lasting(candidate: Run, time: Time): Run | undefined {
    const due = this.judged.next;
    let run = candidate;
    while (run.next && run.next.start <= time && !(due && due.start <= plus(run.next.start, this.slack))) {
      run = run.next;
      if (!fits(this.wanted, run.value, this.analog)) return undefined;
    }
    return run;
  }
}
