import type { Edge } from "../scenario.js";
import { Sampler } from "./clock.js";
import type { OpenFeed } from "./feed.js";
import type { Wave } from "./header.js";
import { Player } from "./player.js";
import { type Ending, type Plan, planFor, Slots } from "./records.js";
import { Scanner } from "./scanner.js";
import type { Signal } from "./signals.js";
import type { Store } from "./store.js";
import type { Time } from "./time.js";
import { type Value, valueText } from "./value.js";
import type { Variable } from "./variable.js";

export interface ReadingOptions {
  readonly clock?: Variable;
  readonly clockEdge?: Edge;
  /** What the file's times are multiplied by. */
  readonly scale?: Time;
  /** Keeps U, W, L, H and `-`. It has no effect with a clock. */
  readonly keepsLetters?: boolean;
}

/** Gives false to read no further. */
export type Visit = (time: Time) => boolean;

/** One pass over some signals of a file. It stops after each timestamp, or just before each edge of a clock. */
export class Reading {
  readonly sampler: Sampler | undefined;
  private readonly player: Player;
  private readonly store: Store;
  private readonly plan: Plan;
  private readonly slots = new Slots();
  /** For each slot, the indexes of the signals that have it. */
  private readonly owners: number[][] = [];

  constructor(
    private readonly wave: Wave,
    signals: readonly Signal[],
    { clock, clockEdge: edge = "rising", scale, keepsLetters = false }: ReadingOptions = {},
  ) {
    for (const [index, { parts }] of signals.entries())
      for (const part of parts) (this.owners[this.slots.of(part)] ??= []).push(index);
    const pin = clock && { slot: this.slots.of(clock), bit: 0, edge };
    this.plan = planFor(wave.header, this.slots.codes, keepsLetters && !clock);
    this.player = new Player(this.plan, scale);
    this.sampler = pin && new Sampler(this.player, this.plan, pin);
    this.store = (this.sampler ?? this.player).store;
  }

  /** The time of the next timestamp, until which the values hold. */
  get until(): Time {
    return this.player.next;
  }

  valueOf({ parts }: Signal): Value {
    const values = parts.map((part) => this.store.valueAt(this.slots.of(part)));
    return values.length === 1 ? (values[0] ?? "x") : values.map(valueText).join("");
  }

  /** The indexes of the signals that were set since the last call. */
  takeTouched(): Set<number> {
    const { store } = this;
    const touched = new Set<number>();
    for (let at = 0; at < store.touchedCount; at++)
      for (const index of this.owners[store.touched[at] ?? 0] ?? []) touched.add(index);
    store.clearTouched();
    return touched;
  }

  /** Gives how the file ends, if it was read so far. */
  async run(open: OpenFeed, visit: Visit): Promise<Ending | undefined> {
    const feed = open(this.wave, this.plan);
    try {
      while (this.isStarvedAfter(visit)) this.player.load(await feed.next());
      return this.player.ending;
    } finally {
      await feed.close();
    }
  }

  runNow(visit: Visit): Ending | undefined {
    const scanner = new Scanner(this.wave.source, this.plan);
    while (this.isStarvedAfter(visit)) this.player.load(scanner.next());
    return this.player.ending;
  }

  private isStarvedAfter(visit: Visit): boolean {
    const { player, sampler } = this;
    while (sampler) {
      const step = sampler.advance();
      if (step !== "edge" || !visit(sampler.time)) return step === "starved";
    }
    for (let time = player.next; time !== Infinity; time = player.next) {
      if (!player.play()) return true;
      if (!visit(time)) break;
    }
    return false;
  }
}
