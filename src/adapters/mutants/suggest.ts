/** Turns inputs that may expose a surviving fault into scenarios that are seen to catch it. */
import type { AdapterHost } from "../../plan/adapter.js";
import { MAX_SAVED, type Survivor } from "../faults/score.js";
import { MOST_FRAMES, type Prover, type Rows } from "./equivalence.js";
import { spellingOf } from "../scenarios/clocking.js";
import { valueOf } from "../scenarios/probes.js";
import { type RtlRig, toScenario } from "../scenarios/rig.js";
import { Explorer } from "../search/explorer.js";
import { cutAt, lengthOf, type Stimulus } from "../search/rig.js";
import { type Column, recordOutputs, saveScenario } from "../search/save.js";
import { shrink } from "../search/shrink.js";
import type { Selector } from "./selector.js";

const MOST_FROM_SOLVER = 2 * MAX_SAVED;
const RANDOM = { runs: 4, steps: 400, shrinkTries: 20 };

export class Suggestions {
  readonly exposedBy = new Map<number, string>();
  private saved = 0;

  constructor(
    private readonly rig: RtlRig,
    private readonly selector: Selector,
    private readonly survivors: ReadonlyMap<number, Survivor>,
    private readonly host: AdapterHost,
  ) {}

  private isOpen(fault: number): boolean {
    return this.saved < MAX_SAVED && !this.exposedBy.has(fault);
  }

  /** For a model in which a step is a cycle. `shown` has the step at which each fault is known to show. */
  async askSolver(prover: Prover, shown: ReadonlyMap<number, number>): Promise<void> {
    let tries = 0;
    // A longer scenario tends to catch more.
    for (const [fault] of [...shown].filter(([, step]) => step < MOST_FRAMES).sort(([, a], [, b]) => b - a)) {
      const rows = this.isOpen(fault) && tries++ < MOST_FROM_SOLVER && (await prover.inputsThatShow(fault));
      if (rows) await this.offer(this.fromSolver(rows));
    }
  }

  async tryRandomRuns(isHopeful: (fault: number) => boolean, seed: number): Promise<void> {
    for (const whole of new Explorer(this.rig, seed).stimuli(RANDOM.runs)) {
      const open = [...this.survivors.keys()].filter((fault) => this.isOpen(fault) && isHopeful(fault));
      if (open.length === 0) return;
      const stimulus = cutAt(whole, Math.min(lengthOf(whole), RANDOM.steps));
      const [first] = (await this.try(stimulus, open)).caught;
      if (!first) continue;
      const [fault, step] = first;
      const shows = async (candidate: Stimulus): Promise<number | undefined> =>
        (await this.try(candidate, [fault])).caught.get(fault);
      await this.offer(await shrink(this.rig, stimulus, step, shows, RANDOM.shrinkTries));
    }
  }

  /** The solver's first cycle is the reset, which the design's own scenarios may hold for longer. */
  private fromSolver(rows: Rows): Stimulus {
    const { harness, reset, inputs } = this.rig;
    return rows.map((row, cycle) => ({
      length: cycle === 0 ? (reset?.steps ?? 1) : 1,
      values: harness.inputs.map((port, index) => {
        const level = row.get(spellingOf(port.name, [...row.keys()]) ?? "");
        const held = cycle === 0 ? reset?.levels.get(index) : undefined;
        if (held !== undefined) return held;
        return level === undefined ? (inputs[index]?.idle ?? 0n) : valueOf(port, level);
      }),
    }));
  }

  /** What the workflow's simulator shows is expected, and the sound netlist must show it too. */
  private async try(
    stimulus: Stimulus,
    faults: readonly number[],
  ): Promise<{ caught: ReadonlyMap<number, number>; columns: Column[] }> {
    const { columns, steps } = await recordOutputs(this.rig, stimulus);
    if (steps < lengthOf(stimulus)) return { caught: new Map(), columns };
    const { caught } = await this.selector.play(
      toScenario(this.rig.harness, this.rig.edge, stimulus, columns),
      [0, ...faults],
    );
    return { caught: caught.has(0) ? new Map() : caught, columns };
  }

  private async offer(stimulus: Stimulus): Promise<void> {
    const open = [...this.survivors.keys()].filter((fault) => !this.exposedBy.has(fault));
    const { caught, columns } = await this.try(stimulus, open);
    const [first] = caught.keys();
    if (first === undefined) return;
    const { line, text } = this.survivors.get(first) ?? {};
    const file = saveScenario(this.host, `suggested-${++this.saved}`, this.rig, {
      title: { text: `Catches a fault${line ? ` on line ${line}` : ""} where ${text}` },
      stimulus: cutAt(stimulus, Math.max(...caught.values()) + 1),
      outputs: columns,
    });
    for (const fault of caught.keys()) this.exposedBy.set(fault, file);
  }
}
