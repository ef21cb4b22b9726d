/** A design as flat, word-level logic that is still close to its source. */
import type { ValueRecord } from "../../plan/value.js";
import { type Design, readDesign } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { stageForYosys } from "./front-end.js";
import type { Netlist } from "./netlist.js";
import { buildNetlist } from "./run-yosys.js";
import { FLATTEN } from "./synth.js";

export const MOST_ROM_WORDS = 256;

/** Cells get plain names, so that a script can hold them. */
export async function buildLogic(
  args: ValueRecord,
  stage: Stage,
): Promise<{ design: Design; netlist: Netlist }> {
  const design = readDesign(args, stage.files);
  const commands = [
    // A table must stay logic, or no fault could be planted in its rows.
    "proc -norom",
    ...FLATTEN,
    "prep -run coarse:check",
    `memory_map r:WR_PORTS=0 r:SIZE<=${MOST_ROM_WORDS} %i`,
    "opt_clean",
    "rename -enumerate -pattern trellis_cell% c:*",
  ];
  const { netlist } = await buildNetlist(await stageForYosys(design, stage), commands, "logic.json");
  return { design, netlist };
}
