/** Runs 31 faults at once on the gates, beside the sound design in the lowest bit of each word. */
import { type BoundScenario, entryAt, stretchesOf } from "../../waveform/index.js";
import { chunks } from "../chunks.js";
import { Evaluator } from "../formal/evaluator.js";
import { breathe } from "../breathe.js";
import { spellingOf } from "../scenarios/clocking.js";
import { Random } from "../search/random.js";
import type { Gates, Pin } from "./gates.js";

const FAULTS_IN_A_WORD = 31;
const CYCLES_FOR_A_BREATH = 256;
const SAMPLE = { runs: 24, cycles: 150 };

export class Packed {
  private readonly evaluator: Evaluator;

  constructor(
    private readonly gates: Gates,
    private readonly signal: AbortSignal,
  ) {
    this.evaluator = new Evaluator(gates.graph);
  }

  /** The step in which each fault is caught, for a model in which a step is a cycle. Nothing if the sound gates fail. */
  async play(scenario: BoundScenario, faults: readonly number[]): Promise<Map<number, number> | undefined> {
    const { evaluator, gates } = this;
    const [inputs, outputs] = [
      withChanges(gates.inputs, scenario.inputs),
      withChanges(gates.outputs, scenario.outputs),
    ];
    const caught = new Map<number, number>();
    for (const batch of chunks(faults, FAULTS_IN_A_WORD)) {
      let open = this.powerUp(batch);
      for (const { step: start, length } of stretchesOf(scenario)) {
        if (open === 0) break;
        for (const { position, word } of wordsAt(inputs, start)) evaluator.setInput(position, word);
        const expected = wordsAt(outputs, start);
        for (let step = start; step < start + length && open !== 0; step++) {
          evaluator.settle();
          let wrong = 0;
          for (const { position, word } of expected) wrong |= evaluator.output(position) ^ word;
          if (wrong & 1) return undefined;
          if (wrong & open) for (const fault of faultsIn(wrong & open, batch)) caught.set(fault, step);
          open &= ~wrong;
          evaluator.tick();
          if (step % CYCLES_FOR_A_BREATH === 0) await breathe(this.signal);
        }
      }
    }
    return caught;
  }

  /** The faults that random inputs show, which so need no proof, with the step in which each first did. */
  async sample(faults: readonly number[], seed: number): Promise<Map<number, number>> {
    const { evaluator } = this;
    const { graph, switches, resets } = this.gates;
    const taken = new Set(switches.values());
    const free = [...graph.inputs.keys()].filter((position) => !taken.has(position));
    const random = new Random(seed);
    const shown = new Map<number, number>();
    for (let run = 0; run < SAMPLE.runs; run++) {
      await breathe(this.signal);
      const biases = free.map(() => random.pick([10, 50, 50, 90]) ?? 50);
      const rows = Array.from({ length: SAMPLE.cycles }, () =>
        biases.map((bias) => -Number(random.chance(bias))),
      );
      for (const batch of chunks(
        faults.filter((fault) => !shown.has(fault)),
        FAULTS_IN_A_WORD,
      )) {
        let open = this.powerUp(batch);
        for (const [step, row] of rows.entries()) {
          for (const [index, position] of free.entries()) evaluator.setInput(position, row[index] ?? 0);
          for (const [input, level] of resets)
            evaluator.setInput(input, -(step === 0 || step === run * 4 ? level : 1 - level));
          evaluator.settle();
          for (
            let position = 0;
            position < graph.outputs.length && (step > 0 || resets.size === 0);
            position++
          ) {
            const differs = (evaluator.output(position) ^ -(evaluator.output(position) & 1)) & open;
            if (differs) for (const fault of faultsIn(differs, batch)) shown.set(fault, step);
            open &= ~differs;
          }
          evaluator.tick();
        }
      }
    }
    return shown;
  }

  /** Gives the bits that have a fault. */
  private powerUp(batch: readonly number[]): number {
    this.evaluator.powerUp();
    for (const [lane, fault] of batch.entries()) {
      const position = this.gates.switches.get(fault);
      if (position !== undefined) this.evaluator.setInput(position, 2 << lane);
    }
    return batch.reduce((mask, _, lane) => mask | (2 << lane), 0);
  }
}

type Column = Pin & Pick<BoundScenario["inputs"][number], "changes">;

function withChanges(pins: readonly Pin[], signals: BoundScenario["inputs"]): Column[] {
  const names = signals.map(({ port }) => port.name);
  return pins.map((pin) => ({
    ...pin,
    changes: signals[names.indexOf(spellingOf(pin.port, names) ?? "")]?.changes ?? [],
  }));
}

function wordsAt(columns: readonly Column[], step: number): { position: number; word: number }[] {
  return columns.flatMap(({ position, bit, changes }) => {
    const level = entryAt(changes, step)?.level;
    return typeof level === "bigint" ? { position, word: -Number((level >> BigInt(bit)) & 1n) | 0 } : [];
  });
}

function faultsIn(word: number, batch: readonly number[]): number[] {
  return batch.filter((_, lane) => word & (2 << lane));
}
