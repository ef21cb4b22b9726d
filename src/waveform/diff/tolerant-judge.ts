import { grouped } from "../scenario.js";
import { WaveError } from "../vcd/source.js";
import { plus, type Time } from "../vcd/time.js";
import { isSame, type Value } from "../vcd/value.js";
import type { Checker } from "./checker.js";
import { EdgeTrack } from "./edge-track.js";
import { fits } from "./fit.js";
import { type Difference, type Judge, MAX_MISMATCHES } from "./judge.js";

const MAX_WAITING = 1_000_000;
const WHOLE = -1;

interface Signal {
  expected: Value;
  actual: Value;
  /** While the two are in step, their bits, which stand in for both values above. */
  shared?: number;
  /** By the place of the digit, or `WHOLE`. A digit has one only while it has a change that waits. */
  readonly tracks: Map<number, EdgeTrack>;
  waiting: number;
  /** The latest judged change at which the two differ. An extra pulse may show only once they agree again. */
  apart?: Difference;
}

/** A change that is judged once the slack after it has passed. */
interface Change extends Difference {
  readonly signal: Signal;
  readonly tracks: readonly EdgeTrack[];
  next?: Change;
}

/** The digits of a bus may arrive one by one, so each has a track. Anything else has one track for the whole. */
function partOf(value: Value, place: number): Value {
  if (place === WHOLE) return typeof value === "string" ? "x" : value;
  return typeof value === "string" ? value.charAt(place) || "x" : "x";
}

/** Both have the same known bits and nothing waits, so a change that both make at once needs no tracks. */
function isInStep({ shared, waiting, expected, actual }: Signal): boolean {
  if (shared !== undefined) return true;
  return waiting === 0 && expected === actual && typeof expected === "string" && !expected.includes("x");
}

/** Lets each edge come early or late. */
export class TolerantJudge implements Judge {
  compared = 0;
  readonly differences: Difference[] = [];
  readonly wasChecked: Uint8Array;
  private readonly signals: Signal[];
  private first: Change | undefined;
  private last: Change | undefined;
  private waiting = 0;
  private end: Time = Infinity;

  constructor(
    private readonly checker: Checker,
    private readonly slack: Time,
  ) {
    this.signals = checker.checks.map(() => ({ expected: "x", actual: "x", tracks: new Map(), waiting: 0 }));
    this.wasChecked = new Uint8Array(checker.checks.length);
  }

  look(time: Time): boolean {
    this.judgeBefore(time);
    for (const check of this.checker.touched.subarray(0, this.checker.findTouched())) {
      const signal = this.signals[check];
      if (signal) this.take(check, signal, time);
    }
    if (this.waiting > MAX_WAITING)
      throw new WaveError(
        `Over ${grouped(MAX_WAITING)} edges fall within the tolerance. Give a shorter one.`,
      );
    return this.differences.length < MAX_MISMATCHES;
  }

  close(time: Time): void {
    this.end = time;
  }

  finish(): void {
    if (this.differences.length < MAX_MISMATCHES) this.judgeBefore(Infinity);
  }

  private take(check: number, signal: Signal, time: Time): void {
    const isOver = time > this.end;
    const shared = isOver || !isInStep(signal) ? undefined : this.checker.sharedBits(check);
    if (shared !== undefined) {
      signal.shared = shared;
      this.compared++;
      return;
    }
    if (signal.shared !== undefined && typeof signal.expected === "string")
      signal.expected = signal.actual = (signal.shared >>> 0)
        .toString(2)
        .padStart(signal.expected.length, "0");
    signal.shared = undefined;
    const expected = isOver ? signal.expected : this.checker.expectedValue(check);
    const actual = this.checker.actualValue(check);
    if (!isOver && this.checker.counts(check, expected)) {
      this.compared++;
      this.wasChecked[check] = 1;
    }
    const tracks =
      isInStep(signal) && expected === actual ? [] : this.addToTracks(signal, time, expected, actual);
    signal.expected = expected;
    signal.actual = actual;
    if (tracks.length === 0) return;
    const change = { check, time, expected, actual, signal, tracks };
    if (this.first && this.last) this.last.next = change;
    else this.first = change;
    this.last = change;
    signal.waiting++;
    this.waiting += tracks.length;
  }

  private addToTracks(signal: Signal, time: Time, expected: Value, actual: Value): EdgeTrack[] {
    const width = Math.max(
      ...[expected, signal.expected].map((value) => (typeof value === "string" ? value.length : 0)),
    );
    const tracks: EdgeTrack[] = [];
    for (let place = WHOLE; place < width; place++) {
      const [wasWanted, wasSeen] = [partOf(signal.expected, place), partOf(signal.actual, place)];
      const [wanted, seen] = [partOf(expected, place), partOf(actual, place)];
      if (isSame(wasWanted, wanted) && isSame(wasSeen, seen)) continue;
      const track =
        signal.tracks.get(place) ?? new EdgeTrack(wasWanted, wasSeen, this.slack, this.checker.analog);
      signal.tracks.set(place, track);
      track.add(time, wanted, seen);
      tracks.push(track);
    }
    return tracks;
  }

  private judgeBefore(now: Time): void {
    for (
      let change = this.first;
      change && plus(change.time, this.slack) < now;
      change = this.first = change.next
    ) {
      const { check, time, expected, actual, signal, tracks } = change;
      const failed = time > this.end ? [] : tracks.filter((track) => !track.holdsAt(time));
      const difference = { check, time, expected, actual };
      if (!fits(expected, actual, this.checker.analog)) signal.apart = difference;
      const blamed = signal.apart ?? difference;
      if (failed.length > 0 && !this.differences.includes(blamed)) this.differences.push(blamed);
      this.waiting -= tracks.length;
      if (--signal.waiting > 0) continue;
      signal.tracks.clear();
      signal.apart = undefined;
    }
  }
}
