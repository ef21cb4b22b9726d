import { readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Port } from "../../waveform/index.js";
import { Halt, invalidCall, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import type { StagedDesign } from "../rtl/staged-design.js";
import { codeOfModule, reachable, verilogModules } from "../rtl/units.js";
import { withoutComments } from "../rtl/verilog-text.js";
import { BENCH } from "../scenarios/harness.js";
import { writeVerilogBench } from "../scenarios/verilog-bench.js";
import {
  DUMP_FILE,
  type Event,
  type Interface,
  NANOSECOND,
  readMark,
  type Simulation,
  textBefore,
} from "../simulation/simulation.js";
import type { Simulator } from "../simulation/simulators.js";
import { declaredShape } from "./declared-shape.js";
import { mainProgram, MODEL } from "./main.js";
import { runVerilator, toFinding } from "./run-verilator.js";

/** After each of these, Verilator would simulate something that nobody wrote. */
const BLOCKING_RULES = ["MODDUP"];
const UNKNOWN_AT_RUN_TIME = ["--x-assign", "unique", "--x-initial", "unique"];
const TRACE_ALL = ["--trace", "--trace-underscore", "--trace-max-width", "65536"];
const REPORT =
  /(?:\[\d+\] )?%(Error|Fatal|Warning)(?:-\w+)?: (?:(.+?):(\d+): )?(?:Assertion failed in \S+ )?(.*)$/;
const FINISH = /- \S+:\d+: (?:Verilog|Second verilog) \$finish/;
const UNITS = ["s", "ms", "us", "ns", "ps", "fs"];

export function verilatorSimulator(design: StagedDesign): Simulator {
  return {
    copies: design.copies,
    cells: design.libraries.cells,
    inspect: () => inspect(design),
    buildHarness(harness) {
      const files = [...design.files, writeVerilogBench(design, harness, "two-state")];
      return build({ ...design, files, top: BENCH, parameters: new Map() }, false);
    },
    async buildBench(args) {
      const stray = args.find((arg) => !/^\+(?!verilator\+(?!seed))/.test(arg));
      if (stray === undefined) return { ...(await build(design, true)), modules: await modulesUnder(design) };
      throw invalidCall(
        `With Verilator, "args" takes +plusargs, not ${stray}. A bench has "defines" and "parameters".`,
      );
    },
  };
}

async function translate(design: StagedDesign, folder: string, args: readonly string[]): Promise<void> {
  const common = ["--cc", "--timing", "-Wno-lint", "-Wno-style", "--prefix", MODEL, "--Mdir", folder];
  const { errors } = await runVerilator(design, [...common, ...args], BLOCKING_RULES);
  if (errors.length === 0) return;
  throw new Halt(
    "fail",
    "Verilator rejects the design",
    errors.map((line) => toFinding(line, "error", design.stage)),
  );
}

async function inspect(design: StagedDesign): Promise<Interface> {
  const { stage } = design;
  await translate(design, stage.own("ports"), []);
  const header = readFileSync(stage.pathOf(stage.own(`ports/${MODEL}.h`)), "utf8");
  rmSync(stage.pathOf(stage.own("ports")), { recursive: true });
  const topCode = codeOfModule(design.top, stage.code);
  const scales = [
    design.timescale ?? "1ns/1ps",
    ...stage.code.flatMap((code) => code.match(/(?:`timescale|\btime(?:unit|precision))\b.*/g) ?? []),
  ];
  const exponents = scales.flatMap((scale) =>
    [...scale.matchAll(/1(0*) *([munpf]?s)/g)].map(
      ([, zeros = "", unit = ""]) => zeros.length - 3 * UNITS.indexOf(unit),
    ),
  );
  return {
    ports: [...header.matchAll(/VL_(INOUT|IN|OUT)\w*\(&(\w+),(\d+),(\d+)/g)].map((match) =>
      toPort(match, topCode),
    ),
    hasEdges: false,
    timeUnit: Math.max(NANOSECOND, ...exponents),
    timePrecision: Math.min(...exponents),
  };
}

/** By the text, once the preprocessor has dropped what is turned off. */
async function modulesUnder(design: StagedDesign): Promise<Set<string>> {
  const { stdout } = await runVerilator(design, ["-E", "-P"], BLOCKING_RULES);
  return reachable([design.top], verilogModules(withoutComments(stdout)));
}

function toPort([, direction, encoded = "", high, low]: RegExpExecArray, topCode: string): Port {
  const name = encoded
    .replace(/^__SYM__/, "")
    .replace(/__0([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  return {
    name,
    direction: direction === "IN" ? "input" : direction === "OUT" ? "output" : "inout",
    width: Number(high) - Number(low) + 1,
    ...declaredShape(name, [Number(high), Number(low)], topCode),
  };
}

/** A generated bench dumps by itself. */
async function build(design: StagedDesign, dumpsFromOutside: boolean): Promise<Simulation> {
  const { stage } = design;
  const folder = stage.own("model");
  stage.write("main.cpp", mainProgram(stage.own(DUMP_FILE)));
  await translate(design, folder, ["--exe", "main.cpp", "--assert", ...UNKNOWN_AT_RUN_TIME, ...TRACE_ALL]);
  const run = await runTool(stage, {
    program: "make",
    // The makefile refuses a folder with a space in its path, though it uses only relative ones.
    args: [
      "-s",
      "-C",
      folder,
      "-f",
      `${MODEL}.mk`,
      `-j${availableParallelism()}`,
      "CURDIR=.",
      "OPT_GLOBAL=-O0",
    ],
    isError: /error/,
    isWarning: /warning/,
  });
  if (run.exitCode !== 0) throw toolBroke("make", run.exitCode, run.output);
  for (const name of readdirSync(stage.pathOf(folder))) {
    if (name !== MODEL) rmSync(stage.pathOf(`${folder}/${name}`), { recursive: true });
  }
  return {
    stage,
    warnings: [],
    isTwoState: true,
    command: ({ args = [], settings = {}, dump, untilNs, powerUp }) => ({
      program: `./${folder}/${MODEL}`,
      args: [
        `+verilator+rand+reset+${powerUp === "ones" ? 1 : 0}`,
        ...(dump && dumpsFromOutside ? ["+trellis_dump"] : []),
        ...(untilNs === undefined ? [] : [`+trellis_until=${BigInt(untilNs)}`]),
        ...Object.entries(settings).map(([name, value]) => `+trellis_${name}=${value}`),
        ...args,
      ],
    }),
    read: (line) => readMark(line) ?? readLine(line, stage),
  };
}

function readLine(line: string, stage: Stage): Event[] {
  const finish = FINISH.exec(line);
  if (finish) return [...textBefore(line, finish.index), { kind: "mark", mark: "finish" }];
  const report = REPORT.exec(line);
  if (!report) return [{ kind: "text", text: line }];
  const [, level, file, row, text = ""] = report;
  if (text === "Verilog $stop") return [...textBefore(line, report.index), { kind: "mark", mark: "stop" }];
  const isMemory = text.startsWith("$readmem");
  const severity = level !== "Warning" || (isMemory && !text.includes("ended before")) ? "error" : "warning";
  const message = stage.restore(isMemory ? `${text}: ${file}` : text).trim() || "an assertion failed";
  // It names a source without its folder.
  const place = isMemory ? {} : stage.locate(file?.includes("/") ? file : stage.own(file ?? ""), row);
  return [...textBefore(line, report.index), { kind: "finding", finding: { severity, message, ...place } }];
}
