/** A design as flat, word-level logic that is still close to its source. */
import type { ValueRecord } from "../../plan/value.js";
import { type Design, readDesign } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { stageForYosys } from "./front-end.js";
import type { Netlist } from "./netlist.js";
import { buildNetlist } from "./run-yosys.js";
import { FLATTEN } from "./synth.js";

/** Cells get plain names, so that a script can hold them. `then` are further commands. */
export async function buildLogic(
  args: ValueRecord,
  stage: Stage,
  then: readonly string[] = [],
): Promise<{ design: Design; netlist: Netlist }> {
  const design = readDesign(args, stage.files);
  const commands = [
    ...FLATTEN,
    "prep -run coarse:check",
    "rename -enumerate -pattern trellis_cell% c:*",
    ...then,
  ];
  const { netlist } = await buildNetlist(await stageForYosys(design, stage), commands, "logic.json");
  return { design, netlist };
}
