import { renameSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import { isError, judge } from "../outcome.js";
import { readDesign } from "../rtl/design.js";
import { withStage } from "../rtl/stage.js";
import { checkStructure } from "./check.js";
import { stageForYosys } from "./front-end.js";
import { isFlipFlop, isVendorCell } from "./netlist.js";
import { buildNetlist } from "./run-yosys.js";

export const FLATTEN = [
  "proc",
  "flatten -wb",
  "tribuf -merge",
  "delete t:$assert t:$assume t:$cover t:$check t:$print t:$scopeinfo",
];

/** Yosys's `synth`, except that memories stay whole, as an FPGA keeps them, and `z` stays `z`. */
const SYNTHESIZE = [
  ...FLATTEN,
  "synth -run coarse:fine",
  "opt -fast -full",
  "techmap",
  "opt -fast",
  "abc",
  "opt -fast",
];

export function synthesize(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const given = readDesign(args, stage.files);
    const design = await stageForYosys(given, stage);
    // Synthesis alone builds something from any of these faults.
    const structure = await checkStructure(design);
    if (structure.verdict === "fail") return structure;

    const { netlist, file, findings } = await buildNetlist(design, SYNTHESIZE, "netlist.json");
    if (given.isVhdl)
      findings.push(...(await (await import("../ghdl/cross-check.js")).crossCheck(given, netlist, stage)));
    const cells = Object.values(netlist.module.cells);
    const flipFlops = cells.filter(isFlipFlop).length;
    const vendors = cells.filter(isVendorCell).length;
    const summary = `${counted(cells.length, "cell")}, ${counted(flipFlops, "flip-flop")}${vendors > 0 ? `, ${counted(vendors, "vendor cell")}` : ""}`;
    const judgement = judge([...structure.findings, ...findings], structure.compared, summary);
    if (findings.some(isError)) return judgement;

    const byType: Record<string, number> = {};
    for (const type of cells.map((cell) => cell.type).sort()) byType[type] = (byType[type] ?? 0) + 1;
    const kept = path.join(host.workDir, "netlist.json");
    renameSync(file, kept);
    const outputs = { netlist: kept, cells: cells.length, flip_flops: flipFlops, cells_by_type: byType };
    return { ...judgement, outputs };
  });
}
