import type { Edge } from "../scenario.js";
import { Sampler } from "../vcd/clock.js";
import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { Player } from "../vcd/index.js";
import { planFor, type Plan } from "../vcd/records.js";
import type { Timeline } from "../vcd/timeline.js";
import type { Variable } from "../vcd/variable.js";
import type { Bit, Counterpart } from "./buses.js";
import { Checker } from "./checker.js";
import { CheckList } from "./checks.js";
import type { Observer } from "./judge.js";
import { CycleWalk, type Span, TimeWalk } from "./walks.js";

export interface Pair {
  readonly label: string;
  readonly variable: Variable;
  readonly counterpart: Counterpart;
}

export interface Setting {
  readonly expected: Wave;
  readonly actual: Wave;
  readonly timeline: Timeline;
  readonly span: Span;
  readonly analog: number;
  readonly clock?: { readonly expected: Variable; readonly actual: Bit; readonly edge: Edge };
  readonly open: OpenFeed;
}

/** One reading of both files, for some pairs of signals. */
export class Pass {
  readonly checker: Checker;
  readonly walk: TimeWalk | CycleWalk;
  readonly expected: Player;
  readonly actual: Player;
  private readonly plans: readonly [Plan, Plan];

  constructor(
    private readonly setting: Setting,
    pairs: readonly Pair[],
  ) {
    const { expected, actual, timeline, span, clock, analog } = setting;
    const list = new CheckList();
    for (const { label, variable, counterpart } of pairs) list.add(label, variable, counterpart);
    const pins = clock && {
      expected: { slot: list.expectedSlots.of(clock.expected), bit: 0, edge: clock.edge },
      actual: { slot: list.actualSlots.of(clock.actual.variable), bit: clock.actual.bit, edge: clock.edge },
    };
    this.plans = [
      planFor(expected.header, list.expectedSlots.codes),
      planFor(actual.header, list.actualSlots.codes),
    ];
    this.expected = new Player(this.plans[0], timeline.scaleOf(expected.header.tick));
    this.actual = new Player(this.plans[1], timeline.scaleOf(actual.header.tick));
    this.expected.countsEventsFrom = this.actual.countsEventsFrom = span.start;
    this.walk = pins
      ? new CycleWalk(
          new Sampler(this.expected, this.plans[0], pins.expected, span.start),
          new Sampler(this.actual, this.plans[1], pins.actual, span.start),
          span.end,
        )
      : new TimeWalk(this.expected, this.actual, span);
    const sides = this.walk instanceof CycleWalk ? this.walk : this;
    this.checker = new Checker(list.checks, sides.expected.store, sides.actual.store, analog);
  }

  /** Unless the observer stops it, both files are read to their ends: only there does a cut show. */
  async run(observer: Observer): Promise<void> {
    const { setting, walk, expected, actual } = this;
    const feeds = [
      setting.open(setting.expected, this.plans[0]),
      setting.open(setting.actual, this.plans[1]),
    ] as const;
    const feed = async (player: Player): Promise<void> =>
      player.load(await feeds[player === expected ? 0 : 1].next());
    try {
      for (let starved = walk.run(observer); starved; starved = walk.run(observer)) await feed(starved);
      observer.finish?.();
      if (walk.wasStopped) return;
      for (const player of [expected, actual]) while (!player.ending) await feed(player);
    } finally {
      await Promise.all(feeds.map((each) => each.close()));
    }
  }
}
