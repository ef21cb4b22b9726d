import type { Edge } from "../scenario.js";
import type { Player } from "./player.js";
import type { Plan } from "./records.js";
import { Store } from "./store.js";
import type { Time } from "./time.js";

export interface ClockPin {
  readonly slot: number;
  readonly bit: number;
  readonly edge: Edge;
}

/** Goes from one edge of a clock to the next, and holds what a flip-flop saw there. */
export class Sampler {
  /** The values strictly before the edge. */
  readonly store: Store;
  /** The time of the edge. */
  time: Time = 0;
  edges = 0;
  /** When the clock was first unknown between two edges, so that some may be missing. */
  lostAt: Time | undefined;
  private unknownAt: Time | undefined;
  private level: number | undefined;

  constructor(
    readonly player: Player,
    plan: Plan,
    private readonly clock: ClockPin,
    private readonly start: Time = 0,
  ) {
    this.store = new Store(plan);
  }

  /** After `"starved"` the player needs a batch, and the call must be made again. */
  advance(): "edge" | "starved" | "ended" {
    const { player, store, clock } = this;
    const active = clock.edge === "rising" ? 1 : 0;
    while (player.next !== Infinity) {
      const now = player.next;
      if (now !== this.time) store.takeTouched(player.store);
      this.time = now;
      if (!player.play()) return "starved";
      const level = player.store.bitAt(clock.slot, clock.bit);
      const before = this.level;
      this.level = level;
      if (level > 1 && this.edges > 0) this.unknownAt ??= now;
      if (level !== active || before !== 1 - active || now < this.start) continue;
      this.lostAt = this.unknownAt;
      this.edges++;
      return "edge";
    }
    return "ended";
  }
}
