/** For each fault that the scenarios missed: inputs that expose it, or a proof that there are none. */
import type { AdapterHost } from "../../plan/adapter.js";
import {
  compareStates,
  type Fault,
  isClosed,
  type Scalar,
  ScanFault,
  type Simulation,
  valuesThatMatter,
} from "../../softplc/index.js";
import { breathe } from "../breathe.js";
import { MAX_SAVED } from "../faults/score.js";
import { Explorer } from "../search/explorer.js";
import { cutAt, lengthOf, type Stimulus } from "../search/rig.js";
import { recordOutputs, saveScenario } from "../search/save.js";
import { shrink } from "../search/shrink.js";
import { findDivergence } from "./divergence.js";
import { simulationOf } from "./embedded.js";
import { allValues } from "./probes.js";
import { type PlcRig, toChanges } from "./rig.js";

const RUNS = 150;
/** Combinations of all inputs, beyond which no proof is tried. */
const MOST_ROWS = 1024;
/** In the unit of `compareStates`. Each takes about a second, and all about ten. */
const PROOF_WORK = { each: 12_000_000, all: 120_000_000 };
/** A table with more changes is no longer one that a person reviews. */
const MOST_CHANGES = 200;

export class Survivors {
  private readonly exposedBy = new Map<Fault, string>();
  private readonly saved: { stimulus: Stimulus; file: string }[] = [];
  private readonly sound: Simulation;
  private searchBudget: number;
  private proofBudget = PROOF_WORK.all;

  constructor(
    private readonly rig: PlcRig,
    private readonly host: AdapterHost,
    private readonly describe: (fault: Fault) => string,
  ) {
    this.sound = this.simulationOf();
    this.searchBudget = rig.stepBudget / 2;
  }

  async examine(
    faults: readonly Fault[],
    seed: number,
  ): Promise<{ exposedBy: ReadonlyMap<Fault, string>; inert: Set<Fault>; exposed: Set<Fault> }> {
    const [inert, exposed] = [new Set<Fault>(), new Set<Fault>()];
    const runs = faults.length > 0 ? await this.explore(seed) : [];
    const rows = this.everyInput();
    for (const [index, fault] of faults.entries()) {
      await breathe(this.host.signal);
      const faulty = this.simulationOf(fault);
      const share = this.searchBudget / (faults.length - index);
      const known = await this.firstToExpose(
        faulty,
        this.saved.map(({ stimulus }) => stimulus),
        Infinity,
      );
      const file = this.saved.find(({ stimulus }) => stimulus === known)?.file;
      if (file !== undefined) this.exposedBy.set(fault, file);
      const found = known ?? (await this.firstToExpose(faulty, runs, share)) ?? this.prove(faulty, rows);
      if (found) (found === "same" ? inert : exposed).add(fault);
      if (found && found !== "same" && !known && this.saved.length < MAX_SAVED)
        await this.save(fault, faulty, found);
    }
    return { exposedBy: this.exposedBy, inert, exposed };
  }

  private simulationOf(fault?: Fault): Simulation {
    const { design, driven, shown } = this.rig;
    return simulationOf(design, { driven, watched: shown }, undefined, { swap: fault?.swap });
  }

  /** Random runs, each as far as the sound program gets. */
  private async explore(seed: number): Promise<Stimulus[]> {
    const explorer = new Explorer({ ...this.rig, stepBudget: this.rig.stepBudget / 4 }, seed);
    const runner = this.rig.watch(explorer.observed);
    const runs: Stimulus[] = [];
    for (const stimulus of explorer.stimuli(RUNS)) {
      const observe = explorer.observe(stimulus);
      let reached = 0;
      await runner.play(stimulus, (stretch) => observe(stretch) ?? void (reached = stretch.to));
      if (reached > 0) runs.push(cutAt(stimulus, reached));
    }
    return runs;
  }

  private async firstToExpose(
    faulty: Simulation,
    runs: readonly Stimulus[],
    budget: number,
  ): Promise<Stimulus | undefined> {
    let spent = 0;
    for (const stimulus of runs) {
      if (spent + lengthOf(stimulus) > budget) continue;
      if ((await this.divergence(faulty, stimulus)) !== undefined) return stimulus;
      spent += lengthOf(stimulus);
      this.searchBudget -= lengthOf(stimulus);
    }
    return undefined;
  }

  /** The first scan in which the faulty program differs or stops. */
  private async divergence(faulty: Simulation, stimulus: Stimulus): Promise<number | undefined> {
    const changes = toChanges(stimulus);
    let faultyStop: number | undefined;
    function* faultyTrace(): ReturnType<Simulation["run"]> {
      try {
        yield* faulty.run(changes);
      } catch (error) {
        if (error instanceof ScanFault) faultyStop = error.remark.scan;
        throw error;
      }
    }
    try {
      return (await findDivergence(this.sound.run(changes), faultyTrace(), this.rig.shown, this.host.signal))
        ?.scan;
    } catch (error) {
      if (error instanceof ScanFault) return faultyStop;
      throw error;
    }
  }

  /** Nothing unless the inputs are few, and are all that the outside can change or see. */
  private everyInput(): Scalar[][] | undefined {
    const { design, driven, shown, reach, suite } = this.rig;
    const [ins, outs] = [driven.map(({ place }) => place), shown.map(({ place }) => place)];
    // A variable that both sides write is not always driven.
    const isShared = driven.some(({ isInput, place }) => !isInput && reach.mayWrite(place));
    if (suite.outputs.length === 0 || isShared || !isClosed(design, reach, ins, outs)) return undefined;
    let rows: Scalar[][] = [[]];
    for (const signal of driven) {
      const values = valuesThatMatter(signal.place, reach) ?? allValues(signal);
      if (!values || rows.length * values.length > MOST_ROWS) return undefined;
      rows = rows.flatMap((row) => values.map((value) => [...row, value]));
    }
    return rows;
  }

  private prove(faulty: Simulation, rows: readonly Scalar[][] | undefined): Stimulus | "same" | undefined {
    if (!rows || this.proofBudget <= 0) return undefined;
    const machines = [this.sound.powerUp(), faulty.powerUp()] as const;
    const result = compareStates(this.rig.design.controller, machines, rows, PROOF_WORK.each);
    this.proofBudget -= result.work;
    if (result.verdict === "different") return result.inputs.map((values) => ({ length: 1, values }));
    return result.verdict === "same" ? "same" : undefined;
  }

  private async save(fault: Fault, faulty: Simulation, found: Stimulus): Promise<void> {
    const { rig, host, saved } = this;
    const step = await this.divergence(faulty, found);
    if (step === undefined) return;
    const brief = { ...rig, stepBudget: rig.stepBudget / (4 * MAX_SAVED) };
    const stimulus = await shrink(brief, found, step, (candidate) => this.divergence(faulty, candidate));
    const outputs = (await recordOutputs(rig, stimulus)).columns.map(({ probe, changes }) => {
      const last = { step: lengthOf(stimulus) - 1, value: changes.at(-1)?.value };
      return { probe, changes: changes.length > MOST_CHANGES ? [last] : changes };
    });
    const title = { text: `Catches a fault on line ${fault.span.line} where ${this.describe(fault)}` };
    const file = saveScenario(host, `suggested-${saved.length + 1}`, rig, { title, stimulus, outputs });
    saved.push({ stimulus, file });
    this.exposedBy.set(fault, file);
  }
}
