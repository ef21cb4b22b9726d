import { instantiate } from "../rtl/design.js";
import type { StagedDesign } from "../rtl/staged-design.js";
import { codeOfModule } from "../rtl/units.js";
import { literally } from "../rtl/verilog-text.js";
import { DUMP_FILE } from "../simulation/simulation.js";
import {
  BENCH,
  FILES,
  type Harness,
  MAX_DUMP_BYTES,
  type Slice,
  STEPS_IN_FULL,
  type Wiring,
} from "./harness.js";

/**
 * A four-state simulator starts every signal unknown, and so gives an edge to whatever it is first
 * set to. For a two-state one, the bench starts each where the same edge, or the same lack of one, follows.
 */
export type Logic = "four-state" | "two-state";

/** The generated bench in Verilog. */
export function writeVerilogBench(design: StagedDesign, harness: Harness, logic: Logic): string {
  const { stage } = design;
  const { wirings, inputWidth, outputWidth, outputSlices, hold, clocking } = harness;
  const isTwoState = logic === "two-state";
  const seen = (prefix: string, slice: Slice): string =>
    `{${prefix}outputs${range(slice)}, ${prefix}floating${range(slice)}}`;
  const watches = outputSlices.map(
    (slice, index) =>
      `if (checked[${outputSlices.length - 1 - index}] && ${seen("", slice)} !== ${seen("last_", slice)}) strayed = 1;`,
  );
  const drawn = wirings.flatMap((each) =>
    each.role === "drawn" ? `p${each.index} = next_inputs${range(each.input)};` : [],
  );
  // Only Icarus gives the ports in order. An escaped name ends at a space, which no name holds.
  const connections = wirings.map((each) =>
    isTwoState ? `.\\${each.port.name} (${netOf(each)})` : netOf(each),
  );
  const topCode = isTwoState ? codeOfModule(design.top, stage.code) : "";
  const unit = timeLiteral(harness.dut.timeUnit);
  const source = `\`timescale ${unit} / ${unit}
module ${BENCH};
  reg clock${isTwoState ? ` = !$test$plusargs("trellis_falling")` : ""};
  reg never = 0, active, changes, fresh, strayed, done;
  reg [${inputWidth - 1}:0] next_inputs, inputs${isTwoState ? ` = ${inputWidth}'b${idleInputs(design, harness)}` : ""};
  wire [${outputWidth - 1}:0] outputs, floating;
  reg [${outputWidth - 1}:0] last_outputs, last_floating;
  reg [${outputSlices.length - 1}:0] checked;
  integer stimulus, trace, step, length, fields, from, to;

  ${wirings.flatMap((each) => wire(each, isTwoState)).join("\n  ")}
  ${isTwoState ? wirings.flatMap((each) => watchFloating(each, topCode)).join("\n  ") : "assign floating = 0;"}
  ${instantiate(design, connections)}

  initial begin
    stimulus = $fopen("${stage.own(FILES.stimulus)}", "r");
    trace = $fopen("${stage.own(FILES.trace)}", "w");
    active = !$test$plusargs("trellis_falling");
    changes = $test$plusargs("trellis_changes");
    if (!$value$plusargs("trellis_from=%d", from)) from = -1;
    if (!$value$plusargs("trellis_to=%d", to)) to = -1;
    step = 0;
    strayed = 0;
    done = 0;
    while (!done) begin
      fields = $fscanf(stimulus, "%d %b %b", length, next_inputs, checked);
      done = fields != 3;
      fresh = 1;
      while (length > 0 && !done) begin
        if (step == from) begin
          $dumpfile("${stage.own(DUMP_FILE)}");
          $dumplimit(${MAX_DUMP_BYTES});
          $dumpvars(0, dut);
        end
        // The first step starts with no edge of a clock.
        if (step == 0) begin
          #${isTwoState ? 1 : 0} inputs = next_inputs;
          #${isTwoState ? hold - 1 : hold};
        end else begin
          clock = active; ${drawn.join(" ")}
          #${hold} inputs = next_inputs;
        end
        #${clocking.step / 2 - hold} clock = !active;
        #${clocking.step / 2 - 1};
        if (!fresh && (outputs !== last_outputs || floating !== last_floating)) begin
          ${watches.join("\n          ")}
          fresh = changes;
        end
        if (fresh || strayed || step < ${STEPS_IN_FULL} || (from >= 0 && step >= from)) begin
          $fdisplay(trace, ${isTwoState ? `"%0d %b %b", step, outputs, floating` : `"%0d %b", step, outputs`});
          last_outputs = outputs;
          last_floating = floating;
        end
        fresh = 0;
        step = step + 1;
        length = length - 1;
        done = to < 0 ? strayed : step > to;
        if (!done) #1;
      end
    end
    $fdisplay(trace, "end %0d", step);
    $fclose(trace);
    $finish(0);
  end
endmodule
`;
  return stage.write("bench.v", source);
}

export function range({ high, low }: Slice): string {
  return `[${high}:${low}]`;
}

export function netOf(wiring: Wiring): string {
  if (wiring.role === "main") return "clock";
  return wiring.role === "input" ? `inputs${range(wiring.input)}` : `p${wiring.index}`;
}

export function wire(wiring: Wiring, isTwoState: boolean): string[] {
  const [net, { width }] = [netOf(wiring), wiring.port];
  switch (wiring.role) {
    case "main":
    case "input":
      return [];
    case "drawn":
      return [`reg ${net} = $test$plusargs("trellis_high${wiring.index}=");`];
    case "running":
      return [
        `reg ${net}${isTwoState ? " = 1" : ""};`,
        `always begin #${wiring.halfPeriod} ${net} = 0; #${wiring.halfPeriod} ${net} = 1; end`,
      ];
    case "output":
      return [`wire [${width - 1}:0] ${net};`, `assign outputs${range(wiring.output)} = ${net};`];
    case "inout":
      return [
        `${wiring.isPulledUp ? "tri1" : "wire"} [${width - 1}:0] ${net};`,
        `assign ${net} = inputs[${wiring.enable}] ? inputs${range(wiring.input)} : {${width}{1'bz}};`,
        `assign outputs${range(wiring.output)} = ${net};`,
      ];
  }
}

/**
 * Verilator can compare a net with z only if one of its drivers can be off. But such a net starts at 0,
 * so a register that is never given z is left alone, and keeps the state that it powers up in.
 */
function watchFloating(wiring: Wiring, topCode: string): string[] {
  if (wiring.role !== "output" && wiring.role !== "inout") return [];
  const { name, width } = wiring.port;
  const [net, target] = [netOf(wiring), `floating${range(wiring.output)}`];
  const statements = topCode.split(";").filter((each) => each.split(/[^\w$]+/).includes(name));
  const assignment = new RegExp(String.raw`\b${literally(name)}\b(?:\s*\[[^=]*\]|[^=()]*\})?\s*<?=(?!=)`);
  const isRegister =
    statements.some((each) => !/\bassign\b/.test(each) && assignment.test(each)) &&
    !statements.some((each) => /'[bodh]?\s*[\w?]*?[z?]/i.test(each));
  if (wiring.role === "inout" ? wiring.isPulledUp : isRegister) return [`assign ${target} = 0;`];
  const bits = Array.from({ length: width }, (_, bit) => `${net}[${width - 1 - bit}] === 1'bz`);
  const idleDriver = wiring.role === "output" ? [`assign ${net} = never ? 0 : {${width}{1'bz}};`] : [];
  return [...idleDriver, `assign ${target} = {${bits.join(", ")}};`];
}

/** An input that acts on its falling edge starts high, so that a reset in step 0 has an edge. */
function idleInputs({ stage }: StagedDesign, { wirings, inputWidth }: Harness): string {
  const falling = new Set(
    stage.code.flatMap((code) => [...code.matchAll(/\bnegedge\s+([\w$]+)/g)].map(([, name]) => name)),
  );
  const bits = Array.from({ length: inputWidth }, () => "0");
  for (const wiring of wirings) {
    const { name, width } = wiring.port;
    const isLowActive = falling.has(name) || /(?:rst|reset)_?[nb]|n_?(?:rst|reset)/i.test(name);
    if (wiring.role === "input" && width === 1 && isLowActive) bits[wiring.input.low] = "1";
  }
  return bits.toReversed().join("");
}

export function timeLiteral(exponent: number): string {
  const thousands = Math.floor(exponent / 3);
  return `${10 ** (exponent - thousands * 3)}${["s", "ms", "us", "ns"][-thousands] ?? "ns"}`;
}
