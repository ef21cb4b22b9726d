import {
  type BoundScenario,
  entryAt,
  type Level,
  type Port,
  type Sample,
  stretchesOf,
  toBits,
  type Trace,
  withDrivenSides,
} from "../../waveform/index.js";
import type { Interface } from "../simulation/simulation.js";
import type { Clocking } from "./clocking.js";

export const BENCH = "trellis_bench";
export const FILES = { stimulus: "stimulus.txt", trace: "trace.txt" } as const;
/** So many steps from the start are all recorded, for a report to draw outputs that are not checked. */
export const STEPS_IN_FULL = 1000;
export const MAX_DUMP_BYTES = 32 * 1024 * 1024;

/** A port's bits in one vector that holds them all. */
export interface Slice {
  readonly high: number;
  readonly low: number;
}

/** How a generated bench connects one port of the design. */
export type Wiring = { readonly port: Port; readonly index: number } & (
  | { readonly role: "main" }
  | { readonly role: "running"; readonly halfPeriod: number }
  | { readonly role: "input" | "drawn"; readonly input: Slice }
  | { readonly role: "output"; readonly output: Slice }
  | {
      readonly role: "inout";
      readonly input: Slice;
      readonly enable: number;
      readonly output: Slice;
      readonly isPulledUp: boolean;
    }
);

/**
 * What a generated bench does in any language. It reads a scenario from one file and writes a trace
 * to another. Outputs are recorded at the start of each stretch. A checked output that changes within
 * one must be wrong, so that ends the run. With the settings `from` and `to`, those steps are
 * recorded and dumped in full. With `changes`, so is each step in which any output changes, with no dump.
 */
export class Harness {
  /** What a scenario may name. */
  readonly ports: readonly Port[];
  readonly wirings: readonly Wiring[];
  readonly inputWidth: number;
  readonly outputWidth: number;
  readonly outputSlices: readonly Slice[];
  /** Those that a scenario drives. */
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];

  constructor(
    readonly dut: Interface,
    readonly clocking: Clocking,
    pullups: readonly string[],
  ) {
    this.ports = withDrivenSides(dut.ports);
    const runs = ({ name }: Port): boolean => name === clocking.main || clocking.running.has(name);
    this.inputs = this.ports.filter((port) => port.direction === "input" && !runs(port));
    this.outputs = this.ports.filter(({ direction }) => direction !== "input");
    // The side from which a pin is driven starts with a bit that enables it.
    const [inputs, inputWidth] = layOut(
      this.inputs,
      ({ width, drives }) => width + Number(drives !== undefined),
    );
    const [outputs, outputWidth] = layOut(this.outputs, ({ width }) => width);
    [this.inputWidth, this.outputWidth] = [Math.max(inputWidth, 1), outputWidth];
    this.outputSlices = [...outputs.values()];

    this.wirings = dut.ports.map((port, index): Wiring => {
      const input = inputs.get(this.inputs.find(({ drives }) => drives === port) ?? port);
      const [output, halfPeriod] = [outputs.get(port), clocking.running.get(port.name)];
      if (input && output) {
        const value = { ...input, high: input.high - 1 };
        return {
          port,
          index,
          role: "inout",
          input: value,
          enable: input.high,
          output,
          isPulledUp: pullups.includes(port.name),
        };
      }
      if (input) return { port, index, role: clocking.drawn.includes(port.name) ? "drawn" : "input", input };
      if (output) return { port, index, role: "output", output };
      return halfPeriod === undefined
        ? { port, index, role: "main" }
        : { port, index, role: "running", halfPeriod };
    });
  }

  /** The tick at which inputs change: well after the edge, so that even a delayed clock samples the old ones. */
  get hold(): number {
    return this.clocking.step / 10 + 1;
  }

  /** How many steps fit in the simulator's 64 bits of time. */
  get maxSteps(): number {
    return Math.floor(2 ** 63 / this.clocking.step / 10 ** (this.dut.timeUnit - this.dut.timePrecision));
  }

  /** A drawn clock has its first level from the very start, so that it gets there with no edge. */
  settings(scenario: BoundScenario): Record<string, number> {
    const high = this.wirings.filter(
      ({ role, port }) =>
        role === "drawn" && scenario.inputs.find((input) => input.port === port)?.changes[0]?.level === 1n,
    );
    return {
      ...(scenario.clockEdge === "falling" && { falling: 1 }),
      ...Object.fromEntries(high.map(({ index }) => [`high${index}`, 1])),
    };
  }

  /** One line for each stretch: its length, all inputs, and which outputs are checked. */
  *stimulus(scenario: BoundScenario): Generator<string> {
    const changes = new Map(
      [...scenario.inputs, ...scenario.outputs].map((signal) => [signal.port, signal.changes]),
    );
    for (const { step, length } of stretchesOf(scenario)) {
      const levelOf = (port: Port): Level => entryAt(changes.get(port) ?? [], step)?.level ?? "x";
      const inputs = this.inputs.map((port) => inputBits(port, levelOf(port))).join("");
      const checked = this.outputs.map((port) => (levelOf(port) === "x" ? "0" : "1")).join("");
      yield `${length} ${inputs || "0"} ${checked}\n`;
    }
  }

  /** Nothing unless the bench itself reached its end and every line is its own. */
  async readTrace(lines: AsyncIterable<string> | Iterable<string>): Promise<Trace | undefined> {
    const samples = new Map(this.outputs.map(({ name }): [string, Sample[]] => [name, []]));
    let steps: number | undefined;
    let previous = -1;
    for await (const line of lines) {
      const row = this.readRow(line);
      if (!row || steps !== undefined || (row.outputs && row.step <= previous)) return undefined;
      if (!row.outputs) steps = row.step;
      previous = row.step;
      for (const [index, bits] of row.outputs?.entries() ?? []) {
        const own = samples.get(this.outputs[index]?.name ?? "") ?? [];
        if (own.at(-1)?.bits !== bits) own.push({ step: row.step, bits });
      }
    }
    return steps === undefined ? undefined : { steps, samples };
  }

  /** A line of a trace. The last has no outputs, and its step is how many were run. */
  readRow(line: string): { step: number; outputs?: string[] } | undefined {
    const [, end, step, levels, floating] = /^(?:end (\d+)|(\d+) ([01xz]+)(?: ([01]+))?)$/.exec(line) ?? [];
    if (end !== undefined) return { step: Number(end) };
    if (levels?.length !== this.outputWidth) return undefined;
    // A two-state simulator lists the bits that nothing drives apart.
    const bits = floating
      ? levels.replace(/./g, (bit, at: number) => (floating[at] === "1" ? "z" : bit))
      : levels;
    let offset = 0;
    return {
      step: Number(step),
      outputs: this.outputs.map(({ width }) => bits.slice(offset, (offset += width))),
    };
  }
}

function inputBits({ width, drives }: Port, level: Level): string {
  if (drives === undefined) return toBits(level, width);
  return typeof level === "bigint" ? `1${toBits(level, width)}` : toBits(0n, width + 1);
}

/** The first port is highest. */
function layOut(ports: readonly Port[], widthOf: (port: Port) => number): [Map<Port, Slice>, number] {
  const total = ports.reduce((sum, port) => sum + widthOf(port), 0);
  let low = total;
  return [new Map(ports.map((port) => [port, { high: low - 1, low: (low -= widthOf(port)) }])), total];
}
