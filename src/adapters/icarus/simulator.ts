import { readFileSync } from "node:fs";
import { Halt, invalidCall } from "../outcome.js";
import { toVerilog } from "../rtl/constant.js";
import type { Stage } from "../rtl/stage.js";
import type { StagedDesign } from "../rtl/staged-design.js";
import { BENCH } from "../scenarios/harness.js";
import { writeVerilogBench } from "../scenarios/verilog-bench.js";
import {
  DUMP_FILE,
  type Event,
  MARK,
  readMark,
  type Simulation,
  STANDARD_ERROR,
  textBefore,
} from "../simulation/simulation.js";
import type { Simulator } from "../simulation/simulators.js";
import { announceCalls, modulesIn } from "./assembly.js";
import { compile, type Compiled } from "./compile.js";
import { inspect } from "./inspect.js";
import { settleAtStart } from "./settle.js";

const ROOT = "trellis_root";
/** Not anchored, since a `$write` may have left the line open. */
const REPORT = /(ERROR|FATAL|WARNING): (?:(\S+?):(\d+): ?|(?=\$))(.*)$/;
/** Icarus only warns of most reasons for which it leaves a memory unloaded. */
const UNLOADED_MEMORY = /^\$readmem[hb](?!.*Not enough words)/;
const OWN_WORDS = /^(?:VCD \w+: | +Time: \d+ +Scope: )|\S+:\d+: \$(?:finish|stop)(?:\(\d\))? called at /;

export function icarusSimulator(design: StagedDesign): Simulator {
  const { stage } = design;
  return {
    copies: design.copies,
    cells: design.libraries.cells,
    inspect: () => inspect(design),
    async buildHarness(harness) {
      const compiled = await compile(design, {
        modules: [BENCH],
        file: writeVerilogBench(design, harness, "four-state"),
      });
      stage.rewrite(compiled.program, settleAtStart);
      return simulationOf(compiled, stage);
    },
    buildBench: async (args) => simulationOf(await compileBench(design, args), stage),
  };
}

/** The generations differ in whether `reg clk = 1` is an edge. So plain Verilog gets Icarus's own default first. */
async function compileBench(design: StagedDesign, args: readonly string[]): Promise<Compiled> {
  const stray = args.find((arg) => !/^\+|^-g20(?:05|09|12)$/.test(arg));
  if (stray !== undefined) {
    throw invalidCall(
      `With Icarus, "args" takes +plusargs, -g2005 and -g2012, not ${stray}. A bench has "defines" and "parameters".`,
    );
  }
  const root = { modules: [ROOT, design.top], file: writeRoot(design) };
  const as = (isSystemVerilog: boolean): Promise<Compiled> => compile({ ...design, isSystemVerilog }, root);
  const chosen = args.findLast((arg) => arg.startsWith("-g"));
  if (chosen !== undefined) return as(chosen !== "-g2005");
  if (design.copies.some(({ original }) => /\.svh?$/i.test(original))) return as(true);
  return as(false).catch((error: unknown) => {
    if (error instanceof Halt && design.isSystemVerilog) return as(true);
    throw error;
  });
}

/** A second root, beside the bench, so that the bench keeps its names and needs no edit. */
function writeRoot({ stage, top, parameters }: StagedDesign): string {
  const overrides = [...parameters].map(
    ([name, value]) => `defparam \\${top} .\\${name} = ${toVerilog(value)};`,
  );
  return stage.write(
    "root.v",
    `\`timescale 1ns / 1ns
module ${ROOT};
  reg [63:0] limit;
  ${overrides.join("\n  ")}
  initial if ($test$plusargs("trellis_dump")) begin
    $dumpfile("${stage.own(DUMP_FILE)}");
    $dumpvars(0, \\${top} );
  end
  initial if ($value$plusargs("trellis_until=%d", limit)) begin
    #(limit) $fdisplay(${STANDARD_ERROR}, "${MARK}until");
    $finish(0);
  end
endmodule
`,
  );
}

function simulationOf({ program, warnings }: Compiled, stage: Stage): Simulation {
  const modules = modulesIn(readFileSync(stage.pathOf(program), "latin1"));
  modules.delete(ROOT);
  stage.rewrite(program, announceCalls);
  return {
    stage,
    warnings,
    modules,
    isTwoState: false,
    command: ({ args = [], settings = {}, dump, untilNs }) => ({
      program: "vvp",
      args: [
        "-N",
        program,
        ...(dump ? ["-vcd", "+trellis_dump"] : ["-none"]),
        ...(untilNs === undefined ? [] : [`+trellis_until=${BigInt(untilNs)}`]),
        ...Object.entries(settings).map(([name, value]) => `+trellis_${name}=${value}`),
        ...args.filter((arg) => arg.startsWith("+")),
      ],
    }),
    read: (line) => readMark(line) ?? readLine(line, stage),
  };
}

function readLine(line: string, stage: Stage): Event[] {
  const report = REPORT.exec(line);
  if (!report) return textBefore(line, OWN_WORDS.exec(line)?.index ?? line.length + 1);
  const [, level, file, row, text = ""] = report;
  if (level === "WARNING" && text.includes("1364-2005")) return [];
  const severity = level !== "WARNING" || UNLOADED_MEMORY.test(text) ? "error" : "warning";
  const message = stage.restore(text).trim() || "an assertion failed";
  return [
    ...textBefore(line, report.index),
    { kind: "finding", finding: { severity, message, ...stage.locate(file, row) } },
  ];
}
