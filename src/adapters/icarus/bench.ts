import {
  type BoundScenario,
  entryAt,
  type Level,
  type Port,
  type Sample,
  stretchesOf,
  toBits,
  type Trace,
} from "../../waveform/index.js";
import { instantiate } from "../rtl/design.js";
import type { StagedDesign } from "../rtl/staged-design.js";
import type { Interface } from "./inspect.js";

export const BENCH = "trellis_bench";
export const FILES = { stimulus: "stimulus.txt", trace: "trace.txt", dump: "dump.vcd" } as const;

/** In the design's coarsest time unit, so that its `#` delays settle within a step. */
const STEP = 10_000;
/** Inputs change well after the edge, so that even a delayed clock samples the old ones. */
const HOLD = STEP / 10;
const MAX_DUMP_BYTES = 32 * 1024 * 1024;

/** The generated bench and the two files through which it takes a scenario and gives a trace. */
export class Bench {
  private readonly inputs: readonly Port[];
  private readonly outputs: readonly Port[];

  constructor(
    private readonly design: StagedDesign,
    private readonly dut: Interface,
    clock: string | undefined,
  ) {
    this.inputs = dut.ports.filter(({ name, direction }) => direction === "input" && name !== clock);
    this.outputs = dut.ports.filter(({ direction }) => direction === "output");
  }

  /** How many steps fit in the simulator's 64 bits of time. */
  get maxSteps(): number {
    return Math.floor(2 ** 63 / STEP / 10 ** (this.dut.timeUnit - this.dut.timePrecision));
  }

  /**
   * Ports are connected by position, so no port name becomes code. Outputs are recorded at the
   * start of each stretch. A checked output that changes within one must be wrong, so that ends
   * the run. With `+trellis_from` and `+trellis_to`, those steps are recorded and dumped in full.
   */
  source(): string {
    const { stage } = this.design;
    const inputs = slices(this.inputs);
    const outputs = slices(this.outputs);
    const connections = this.dut.ports.map((port) =>
      inputs.has(port)
        ? `inputs${inputs.get(port)}`
        : outputs.has(port)
          ? `outputs${outputs.get(port)}`
          : "clock",
    );
    const watches = [...outputs.values()].map(
      (slice, index) => `if (checked[${index}] && outputs${slice} !== recorded${slice}) strayed = 1;`,
    );
    const unit = timeLiteral(this.dut.timeUnit);
    return `\`timescale ${unit} / ${unit}
module ${BENCH};
  reg clock, active, fresh, strayed;
  reg [${Math.max(totalWidth(this.inputs), 1) - 1}:0] inputs, next_inputs;
  wire [${totalWidth(this.outputs) - 1}:0] outputs;
  reg [${totalWidth(this.outputs) - 1}:0] recorded;
  reg [0:${this.outputs.length - 1}] checked;
  integer stimulus, trace, step, length, from, to;

  ${instantiate(this.design, connections)}

  initial begin
    stimulus = $fopen("${stage.own(FILES.stimulus)}", "r");
    trace = $fopen("${stage.own(FILES.trace)}", "w");
    active = !$test$plusargs("trellis_falling");
    if (!$value$plusargs("trellis_from=%d", from)) from = -1;
    if (!$value$plusargs("trellis_to=%d", to)) to = -1;
    step = 0;
    strayed = 0;
    begin : run
      while ($fscanf(stimulus, "%d %b %b", length, next_inputs, checked) == 3) begin
        fresh = 1;
        repeat (length) begin
          if (step == from) begin
            $dumpfile("${stage.own(FILES.dump)}");
            $dumplimit(${MAX_DUMP_BYTES});
            $dumpvars(0, dut);
          end
          // The first step starts with no edge: the clock is unknown until the middle of it.
          if (step == 0) #0 inputs = next_inputs;
          else clock = active;
          #${HOLD} inputs = next_inputs;
          #${STEP / 2 - HOLD} clock = !active;
          #${STEP / 2};
          if (!fresh && outputs !== recorded) begin
            ${watches.join("\n            ")}
          end
          if (fresh || strayed || (from >= 0 && step >= from)) begin
            $fdisplay(trace, "%0d %b", step, outputs);
            recorded = outputs;
          end
          fresh = 0;
          step = step + 1;
          if (to < 0 ? strayed : step > to) disable run;
        end
      end
    end
    $fdisplay(trace, "end %0d", step);
    $fclose(trace);
    $finish(0);
  end
endmodule
`;
  }

  /** One line for each stretch: its length, all inputs, and which outputs are checked. */
  *stimulus(scenario: BoundScenario): Generator<string> {
    const changes = new Map(
      [...scenario.inputs, ...scenario.outputs].map((signal) => [signal.port, signal.changes]),
    );
    for (const { step, length } of stretchesOf(scenario)) {
      const levelOf = (port: Port): Level => entryAt(changes.get(port) ?? [], step)?.level ?? "x";
      const inputs = this.inputs.map((port) => toBits(levelOf(port), port.width)).join("");
      const checked = this.outputs.map((port) => (levelOf(port) === "x" ? "0" : "1")).join("");
      yield `${length} ${inputs || "0"} ${checked}\n`;
    }
  }

  /** Nothing unless the bench itself reached its end and every line is its own. */
  async readTrace(lines: AsyncIterable<string>): Promise<Trace | undefined> {
    const samples = new Map(this.outputs.map(({ name }): [string, Sample[]] => [name, []]));
    const width = totalWidth(this.outputs);
    let steps: number | undefined;
    let previous = -1;
    for await (const line of lines) {
      const [, end, step, bits] = /^(?:end (\d+)|(\d+) ([01xz]+))$/.exec(line) ?? [];
      if (steps !== undefined) return undefined;
      if (end !== undefined) {
        steps = Number(end);
        continue;
      }
      if (bits?.length !== width || Number(step) <= previous) return undefined;
      previous = Number(step);
      let offset = 0;
      for (const port of this.outputs) {
        const own = samples.get(port.name) ?? [];
        const value = bits.slice(offset, (offset += port.width));
        if (own.at(-1)?.bits !== value) own.push({ step: previous, bits: value });
      }
    }
    return steps === undefined ? undefined : { steps, samples };
  }
}

function totalWidth(ports: readonly Port[]): number {
  return ports.reduce((sum, { width }) => sum + width, 0);
}

/** Each port's range in one vector that holds them all, the first port highest. */
function slices(ports: readonly Port[]): Map<Port, string> {
  let low = totalWidth(ports);
  return new Map(ports.map((port) => [port, `[${low - 1}:${(low -= port.width)}]`]));
}

function timeLiteral(exponent: number): string {
  const thousands = Math.floor(exponent / 3);
  return `${10 ** (exponent - thousands * 3)}${["s", "ms", "us", "ns"][-thousands] ?? "ns"}`;
}
