import { rmSync } from "node:fs";
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { readDesign } from "../rtl/design.js";
import { counted, judge, type Judgement } from "../rtl/outcome.js";
import { withStage } from "../rtl/stage.js";
import { stageDesign, type StagedDesign } from "../rtl/staged-design.js";
import { buildNetlist } from "./run-yosys.js";
import { findStructureFaults } from "./structure.js";

/** Nothing is optimised and each assignment becomes a buffer, so that no driver is merged away. */
const EXPOSE_STRUCTURE = ["proc -noopt", "insbuf", "flatten -wb", "insbuf"];

export function check(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => checkStructure(stageDesign(readDesign(args), stage)));
}

export async function checkStructure(design: StagedDesign): Promise<Judgement> {
  const { netlist, file, findings } = await buildNetlist(design, EXPOSE_STRUCTURE, "structure.json");
  rmSync(file);
  const faults = findStructureFaults(netlist.module, design.stage);
  if (Object.values(netlist.module.ports).every(({ direction }) => direction === "input")) {
    faults.push({
      severity: "error",
      message: `${design.top} has no outputs, so synthesis would leave nothing.`,
    });
  }
  const signals = Object.values(netlist.module.netnames).filter((wire) => !wire.hide_name).length;
  return judge([...faults, ...findings], signals, counted(signals, "signal"));
}
