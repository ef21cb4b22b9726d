import type { Sampler } from "../vcd/clock.js";
import type { Player } from "../vcd/player.js";
import { plus, type Time } from "../vcd/time.js";
import type { Observer } from "./judge.js";

/** Goes through two files together. */
export interface Walk {
  /** Gives the player that needs a batch before it can go on, or nothing once it is over. */
  run(observer: Observer): Player | undefined;
  /** The observer ended it. */
  readonly wasStopped: boolean;
}

export interface Span {
  readonly start: Time;
  readonly end: Time;
  readonly slack: Time;
}

/** Stops at every time at which either file changes, for as long as both last. */
export class TimeWalk implements Walk {
  wasStopped = false;
  private now: Time = 0;
  private end: Time;
  private isClosed = false;

  constructor(
    private readonly expected: Player,
    private readonly actual: Player,
    private readonly span: Span,
  ) {
    this.end = span.end;
  }

  run(observer: Observer): Player | undefined {
    const { expected, actual } = this;
    const { start, slack } = this.span;
    for (;;) {
      const { now } = this;
      if (expected.next === now && !expected.play()) return expected;
      if (actual.next === now && !actual.play()) return actual;
      if (now >= start && !observer.look(now)) {
        this.wasStopped = true;
        return undefined;
      }
      if (expected.next === Infinity && now < this.end) this.end = now;
      let next = expected.next < actual.next ? expected.next : actual.next;
      if (now < start && start < next) next = start;
      if (next > this.end) {
        if (!this.isClosed) observer.close?.(this.end);
        this.isClosed = true;
        if (this.end < start || next > plus(this.end, slack)) return undefined;
      }
      if (actual.next === Infinity) return undefined;
      this.now = next;
    }
  }
}

/** Stops at each clock edge: the first of one file with the first of the other, and so on. */
export class CycleWalk implements Walk {
  wasStopped = false;
  /** The edges of the expected file that are to be compared. */
  cycles = 0;
  private hasActualEnded = false;

  constructor(
    readonly expected: Sampler,
    readonly actual: Sampler,
    private readonly end: Time,
  ) {}

  run(observer: Observer): Player | undefined {
    const { expected, actual } = this;
    for (;;) {
      if (this.hasActualEnded || actual.edges === this.cycles) {
        const step = expected.advance();
        if (step === "starved") return expected.player;
        if (step === "ended" || expected.time > this.end) return undefined;
        this.cycles++;
      }
      const step = actual.advance();
      if (step === "starved") return actual.player;
      this.hasActualEnded = step === "ended";
      this.wasStopped = step === "edge" && !observer.look(expected.time, this.cycles - 1);
      if (this.wasStopped) return undefined;
    }
  }
}
