/** A bench that plays one scenario against fault after fault, and compares as it goes. */
import { POWER_UP } from "../icarus/power-up.js";
import type { Stage } from "../rtl/stage.js";
import { BENCH, FILES, type Harness } from "../scenarios/harness.js";
import { netOf, range, timeLiteral, wire } from "../scenarios/verilog-bench.js";
import { PLANTED, RESTART, SELECTOR, SHOWN } from "./plant.js";

export const FAULTS_FILE = "faults.txt";

/**
 * It writes `fault step` for each fault, with the step of its first mismatch or -1, and for the sound design also
 * `toggles rose fell`. `portNames` are the netlist's, in the order of the harness. `shown` are the widths of its watched wires.
 */
export function writeSelectorBench(
  harness: Harness,
  portNames: readonly string[],
  shown: readonly number[],
  stage: Stage,
): string {
  const { wirings, inputWidth, outputWidth, hold, clocking } = harness;
  const unit = timeLiteral(harness.dut.timeUnit);
  const connections = wirings.map((each) => `.\\${portNames[each.index]} (${netOf(each)})`);
  const running = wirings.flatMap((each) => (each.role === "running" ? each : []));
  const drawn = wirings.flatMap((each) =>
    each.role === "drawn" ? `${netOf(each)} = next_inputs${range(each.input)};` : [],
  );
  const shownWidth = shown.reduce((sum, width) => sum + width, 1);
  return stage.write(
    "selector.v",
    `\`timescale ${unit} / ${unit}
module ${POWER_UP} (input A, output Y);
  assign Y = ${BENCH}.is_on ? A : 1'bx;
endmodule

module ${BENCH};
  reg clock, active, is_on = 0, is_running = 0, has_run = 0, missed;
  reg [${SELECTOR.width - 1}:0] fault;
  reg [${inputWidth - 1}:0] next_inputs, inputs;
  wire [${outputWidth - 1}:0] outputs;
  reg [${outputWidth - 1}:0] expected, checked;
  reg [${shownWidth - 1}:0] now, earlier, rose, fell;
  integer faults, stimulus, trace, step, length;

  ${wirings.flatMap((each) => (each.role === "running" ? `reg ${netOf(each)};` : wire(each, false))).join("\n  ")}
  ${running.map((each) => `always begin : run${each.index} wait (is_running) forever begin #${each.halfPeriod} ${netOf(each)} = 0; #${each.halfPeriod} ${netOf(each)} = 1; end end`).join("\n  ")}
  ${PLANTED} dut (${[...connections, `.${SELECTOR.name}(fault)`].join(", ")});

  task power_up;
  begin
    is_on = 0;
    is_running = 0;
    ${running.map((each) => `disable run${each.index}; if (has_run) ${netOf(each)} = 1;`).join(" ")}
    if (has_run) clock = active;
    has_run = 1;
    #0 inputs = next_inputs; ${drawn.join(" ")}
    // A register that is put back can clock another.
    repeat (8) #2 dut.${RESTART};
    #2 is_on = 1;
    is_running = 1;
  end
  endtask

  initial begin
    faults = $fopen("${stage.own(FAULTS_FILE)}", "r");
    stimulus = $fopen("${stage.own(FILES.stimulus)}", "r");
    trace = $fopen("${stage.own(FILES.trace)}", "w");
    active = !$test$plusargs("trellis_falling");
    while ($fscanf(faults, "%d", fault) == 1) begin
      step = $rewind(stimulus);
      step = 0;
      missed = 0;
      rose = 0;
      fell = 0;
      while (!missed && length !== -1) begin
        if ($fscanf(stimulus, "%d %b %b %b", length, next_inputs, checked, expected) != 4) length = -1;
        while (length > 0 && !missed) begin
          if (step == 0) power_up;
          else begin clock = active; ${drawn.join(" ")} end
          #${hold} inputs = next_inputs;
          #${clocking.step / 2 - hold} clock = !active;
          #${clocking.step / 2 - 1} missed = (outputs & checked) !== (expected & checked);
          if (fault == 0) begin
            now = {${["1'b0", ...shown.map((_, index) => `dut.${SHOWN}${index}`).reverse()].join(", ")}};
            if (step > 0) begin
              rose = rose | (now & ~earlier);
              fell = fell | (~now & earlier);
            end
            earlier = now;
          end
          step = step + 1;
          length = length - 1;
          #1;
        end
      end
      length = 0;
      $fdisplay(trace, "%0d %0d", fault, missed ? step - 1 : -1);
      if (fault == 0) $fdisplay(trace, "toggles %b %b", rose, fell);
      $fflush(trace);
    end
    $fclose(trace);
    $finish(0);
  end
endmodule
`,
  );
}
