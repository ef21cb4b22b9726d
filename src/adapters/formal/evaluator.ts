import type { Graph } from "./aiger.js";

/** Runs 32 copies of a graph at once, one in each bit of a word. */
export class Evaluator {
  private readonly words: Int32Array;
  private readonly gates: Int32Array;
  private readonly next: Int32Array;

  constructor(private readonly graph: Graph) {
    const { inputs, latches, gates } = graph;
    this.words = new Int32Array(1 + inputs.length + latches.length + gates.length);
    this.gates = Int32Array.from(gates.flat());
    this.next = new Int32Array(latches.length);
  }

  /** With every input low. */
  powerUp(): void {
    this.words.fill(0);
    for (const { now, startsHigh } of this.graph.latches) this.words[now >> 1] = -Number(startsHigh);
  }

  setInput(position: number, word: number): void {
    this.words[(this.graph.inputs[position] ?? 0) >> 1] = word;
  }

  /** Brings the outputs up to date. */
  settle(): void {
    const { words, gates } = this;
    for (let at = 0; at < gates.length; at += 3)
      words[(gates[at] ?? 0) >> 1] = this.valueOf(gates[at + 1] ?? 0) & this.valueOf(gates[at + 2] ?? 0);
  }

  output(position: number): number {
    return this.valueOf(this.graph.outputs[position] ?? 0);
  }

  tick(): void {
    const { latches } = this.graph;
    for (let at = 0; at < latches.length; at++) this.next[at] = this.valueOf(latches[at]?.next ?? 0);
    for (let at = 0; at < latches.length; at++) this.words[(latches[at]?.now ?? 0) >> 1] = this.next[at] ?? 0;
  }

  private valueOf(literal: number): number {
    return (this.words[literal >> 1] ?? 0) ^ -(literal & 1);
  }
}
