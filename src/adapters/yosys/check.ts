import { rmSync } from "node:fs";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import { judge, type Judgement } from "../outcome.js";
import { readDesign } from "../rtl/design.js";
import { withStage } from "../rtl/stage.js";
import type { StagedDesign } from "../rtl/staged-design.js";
import { stageForYosys } from "./front-end.js";
import type { Module } from "./netlist.js";
import { buildNetlist } from "./run-yosys.js";
import { findStructureFaults } from "./structure.js";

/** Nothing is optimised and each assignment becomes a buffer, so that no driver is merged away. */
const EXPOSE_STRUCTURE = ["proc -noopt", "insbuf", "flatten -wb", "insbuf"];
const FOLD_CONSTANTS = [
  "proc -noopt",
  "flatten -wb",
  "simplemap t:$logic_*",
  "opt_expr",
  "opt_muxtree",
  "opt_clean",
];

export function check(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) =>
    checkStructure(await stageForYosys(readDesign(args, stage.files), stage)),
  );
}

export async function checkStructure(design: StagedDesign): Promise<Judgement> {
  const { module, findings } = await elaborate(design, EXPOSE_STRUCTURE);
  const faults = await excuseUnreachedWires(findStructureFaults(module, design.stage), design);
  if (Object.values(module.ports).every(({ direction }) => direction === "input")) {
    const message = `${design.top} has no outputs, so synthesis would leave nothing.`;
    faults.push({ severity: "error", message });
  }
  const signals = Object.values(module.netnames).filter((wire) => !wire.hide_name).length;
  return judge([...faults, ...findings, ...(design.warnings ?? [])], signals, counted(signals, "signal"));
}

async function elaborate(
  design: StagedDesign,
  commands: readonly string[],
): Promise<{ module: Module; findings: Finding[] }> {
  const { netlist, file, findings } = await buildNetlist(design, commands, "structure.json");
  rmSync(file);
  return { module: netlist.module, findings };
}

/** A configurable core is often left with open inputs for the features that its parameters turn off. */
async function excuseUnreachedWires(faults: Finding[], design: StagedDesign): Promise<Finding[]> {
  const isOpen = ({ rule }: Finding): boolean => rule === "undriven-inside";
  if (!faults.some(isOpen)) return faults;
  const { module } = await elaborate(design, FOLD_CONSTANTS);
  if (findStructureFaults(module, design.stage).some(({ rule }) => rule?.startsWith("undriven")))
    return faults;
  return faults.map((fault) => (isOpen(fault) ? { ...fault, severity: "warning" } : fault));
}
