import type { AdapterSignature, Argument, Packages, Tool } from "../plan/adapter.js";
import { types } from "../plan/type.js";

export const MINUTE_MS = 60_000;

export function tool(program: string, versionFlag: string, packages: Partial<Packages> = {}): Tool {
  return {
    program,
    versionArgs: [versionFlag],
    packages: { apt: program, dnf: program, brew: program, ...packages },
  };
}

const icarusPackages = { apt: "iverilog", dnf: "iverilog", brew: "icarus-verilog" };

export const tools = {
  verilator: tool("verilator", "--version"),
  yosys: tool("yosys", "-V"),
  iverilog: tool("iverilog", "-V", icarusPackages),
  vvp: tool("vvp", "-V", icarusPackages),
} as const;

const designArgs: Readonly<Record<string, Argument>> = {
  sources: { type: types.list(types.glob), doc: "The design's Verilog and SystemVerilog files." },
  top: { type: types.string, doc: "The top module." },
  includes: {
    type: types.list(types.path),
    default: [],
    doc: "Folders to search for included files. A file beside the one that includes it is found anyway.",
  },
  defines: {
    type: types.map(types.scalar),
    default: {},
    doc: "Preprocessor macros: numbers, booleans, Verilog literals or text.",
  },
  parameters: {
    type: types.map(types.scalar),
    default: {},
    doc: "Values for the top module's parameters: whole numbers, booleans, Verilog literals or text.",
  },
};

const scenarioArgs: Readonly<Record<string, Argument>> = {
  scenarios: {
    type: types.list(types.glob),
    doc: "Tables and WaveDrom diagrams that say how the design must behave.",
  },
  clock: {
    type: types.optional(types.string),
    default: null,
    doc: "The clock input; none for a combinational design.",
  },
  period: {
    type: types.optional(types.duration),
    default: null,
    doc: "The clock's period, for tables that have a `time` column.",
  },
};

export const verilatorLint: AdapterSignature = {
  name: "verilator.lint",
  kind: "check",
  doc: "Lints RTL with Verilator. Faults of structure fail; findings of style warn.",
  args: designArgs,
  outputs: {},
  timeoutMs: 5 * MINUTE_MS,
};

export const yosysCheck: AdapterSignature = {
  name: "yosys.check",
  kind: "check",
  doc: "Fails on a latch, a combinational loop, a double driver, an undriven wire or a missing module.",
  args: designArgs,
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
};

export const icarusScenarios: AdapterSignature = {
  name: "icarus.scenarios",
  kind: "check",
  doc: "Simulates RTL on Icarus Verilog and compares its outputs with every scenario.",
  args: { ...designArgs, ...scenarioArgs },
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
};

export const yosysSynth: AdapterSignature = {
  name: "yosys.synth",
  kind: "check",
  doc: "Checks the structure of RTL, then synthesizes it to generic gates with Yosys.",
  args: designArgs,
  outputs: {
    netlist: { type: types.file, doc: "The flattened netlist, as Yosys JSON." },
    cells: { type: types.number, doc: "How many cells the netlist has." },
    flip_flops: { type: types.number, doc: "How many of those cells are flip-flops." },
    cells_by_type: { type: types.map(types.number), doc: "How many cells it has of each type." },
  },
  timeoutMs: 30 * MINUTE_MS,
};

export const icarusNetlist: AdapterSignature = {
  name: "icarus.netlist",
  kind: "check",
  doc: "Runs the scenarios on a synthesized netlist, to catch RTL that simulates one way and builds another.",
  args: { netlist: { type: types.file, doc: "The netlist that `yosys.synth` wrote." }, ...scenarioArgs },
  outputs: {},
  timeoutMs: 30 * MINUTE_MS,
};
