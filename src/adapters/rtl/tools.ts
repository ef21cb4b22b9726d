/** Which tools an RTL check needs. That depends on the design's language, and so on its files. */
import type { Packages, Tool } from "../../plan/adapter.js";
import { isList, isRecord, toText, toWords, type ValueRecord } from "../../plan/value.js";
import { isFileList, isVhdlFile } from "./file-kinds.js";
import { tool } from "../signatures.js";

const icarusPackages = { apt: "iverilog", dnf: "iverilog", brew: "icarus-verilog" };

function unversioned(program: string, packages: Packages): Tool {
  return { program, versionArgs: [], statesNoVersion: true, packages };
}

export const tools = {
  verilator: tool("verilator", "--version"),
  yosys: tool("yosys", "-V"),
  abc: unversioned("yosys-abc", { apt: "yosys", dnf: "yosys", brew: "yosys" }),
  iverilog: tool("iverilog", "-V", icarusPackages),
  vvp: tool("vvp", "-V", icarusPackages),
  ghdl: tool("ghdl", "--version"),
  make: tool("make", "--version"),
  compiler: tool("c++", "--version", { apt: "g++", dnf: "gcc-c++", brew: "gcc" }),
  nextpnr: tool("nextpnr-ice40", "--version", { dnf: "nextpnr" }),
  icepack: unversioned("icepack", { apt: "fpga-icestorm", dnf: "icestorm", brew: "icestorm" }),
  openfpgaloader: tool("openFPGALoader", "-V", { apt: "openfpgaloader", brew: "openfpgaloader" }),
  fst2vcd: unversioned("fst2vcd", { apt: "gtkwave", dnf: "gtkwave", brew: "gtkwave" }),
} as const;

export type SimulatorName = "icarus" | "verilator" | "ghdl";

const TOOLS_OF_SIMULATOR: Readonly<Record<SimulatorName, readonly Tool[]>> = {
  icarus: [tools.iverilog, tools.vvp],
  verilator: [tools.verilator, tools.make, tools.compiler],
  ghdl: [tools.ghdl],
};

export function simulatorOf(args: ValueRecord, isVhdl: boolean): SimulatorName {
  const named = toText(args["simulator"] ?? null);
  return named === "icarus" || named === "verilator" || named === "ghdl" ? named : isVhdl ? "ghdl" : "icarus";
}

async function hasVhdl(args: ValueRecord, root: string): Promise<boolean> {
  const sources = toWords(args["sources"] ?? []);
  const listed = sources.some(isFileList) ? (await import("./file-list.js")).peekAtLists(sources, root) : [];
  return [...sources, ...listed].some(isVhdlFile);
}

/** Yosys holds the models of a family's cells. */
export function cellTools(args: ValueRecord): Promise<Tool[]> {
  return Promise.resolve(args["family"] ? [tools.yosys] : []);
}

export async function lintTools(args: ValueRecord, root: string): Promise<Tool[]> {
  return (await hasVhdl(args, root)) ? [tools.ghdl] : [tools.verilator, ...(await cellTools(args))];
}

export async function frontEndTools(args: ValueRecord, root: string): Promise<Tool[]> {
  return (await hasVhdl(args, root)) ? [tools.ghdl] : [];
}

/** The netlist of VHDL is simulated beside its source. */
export async function synthesisTools(args: ValueRecord, root: string): Promise<Tool[]> {
  return (await hasVhdl(args, root)) ? [tools.ghdl, ...TOOLS_OF_SIMULATOR.icarus] : [];
}

export async function simulationTools(args: ValueRecord, root: string): Promise<Tool[]> {
  return [...TOOLS_OF_SIMULATOR[simulatorOf(args, await hasVhdl(args, root))], ...(await cellTools(args))];
}

export async function searchTools(args: ValueRecord, root: string): Promise<Tool[]> {
  const solver = args["search_depth"] === 0 ? [] : [tools.yosys];
  return [...new Set([...(await simulationTools(args, root)), ...solver])];
}

export async function faultTools(args: ValueRecord, root: string): Promise<Tool[]> {
  return [
    ...new Set([tools.yosys, tools.abc, ...TOOLS_OF_SIMULATOR.icarus, ...(await benchTools(args, root))]),
  ];
}

export async function benchTools(args: ValueRecord, root: string): Promise<Tool[]> {
  const benches = isList(args["benches"]) ? args["benches"].filter(isRecord) : [];
  const readsFst = benches.some((bench) => /\.fst$/i.test(toText(bench["golden"] ?? null)));
  return [...(await simulationTools(args, root)), ...(readsFst ? [tools.fst2vcd] : [])];
}
