/** The faults of one design, as they are caught one by one. */
import { noBaseline } from "../faults/score.js";
import { type Model, modelOf } from "../formal/model.js";
import { Stage } from "../rtl/stage.js";
import type { NamedScenario } from "../scenarios/player.js";
import type { RtlRig } from "../scenarios/rig.js";
import { type Gates, lowerToGates } from "./gates.js";
import type { Faults, Logic } from "./list.js";
import { Packed } from "./packed.js";
import { Selector } from "./selector.js";
import type { Toggles } from "./toggles.js";

/** Cycles times faults. Up to here Icarus is done before the gates are built. */
const MOST_FOR_ICARUS = 20_000;

export class Trial {
  readonly model: Model;
  private lowered: Gates | undefined;

  constructor(
    private readonly logic: Logic,
    /** Those that nothing has caught yet. */
    public open: Faults,
    private readonly rig: RtlRig | undefined,
    private readonly stage: Stage,
  ) {
    this.model = modelOf(logic.netlist.module, rig);
  }

  /** Whether the model is the whole design, and one of its steps a cycle. */
  get isExact(): boolean {
    return this.model.hasOneClock && this.model.cut === undefined;
  }

  async gates(): Promise<Gates> {
    return (this.lowered ??= await lowerToGates(this.model, this.open, this.rig, this.stage));
  }

  drop(isDone: (fault: number) => boolean): void {
    this.open = new Map([...this.open].filter(([fault]) => !isDone(fault)));
  }

  /** The shortest go first, as they are the cheapest to fail. */
  async playScenarios({ harness, bound }: RtlRig, toggles?: Toggles): Promise<Selector> {
    const { host, files } = this.stage;
    const shown = toggles?.signals.map(({ bits }) => bits) ?? [];
    const selector = await Selector.build(
      this.logic,
      this.open,
      shown,
      harness,
      new Stage(host, files, "faults"),
    );
    for (const scenario of bound.toSorted((a, b) => a.lastStep - b.lastStep)) {
      const packed = await this.playPacked(scenario);
      const played = await selector.play(scenario, packed ? [0] : [0, ...this.open.keys()]);
      const step = played.caught.get(0);
      if (step !== undefined)
        throw noBaseline(
          `With no fault planted, the logic that Yosys builds fails this scenario in cycle ${step}.`,
          { file: scenario.file },
        );
      toggles?.add(played);
      this.drop((fault) => (packed ?? played.caught).has(fault));
    }
    return selector;
  }

  private async playPacked(scenario: NamedScenario): Promise<Map<number, number> | undefined> {
    const isWorthIt = scenario.lastStep * this.open.size > MOST_FOR_ICARUS;
    if (!isWorthIt || !this.isExact || scenario.clockEdge !== "rising") return undefined;
    return new Packed(await this.gates(), this.stage.host.signal).play(scenario, [...this.open.keys()]);
  }
}
