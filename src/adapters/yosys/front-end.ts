import type { Design } from "../rtl/design.js";
import { reduceToPorts } from "../rtl/libraries.js";
import type { Stage } from "../rtl/stage.js";
import { stageDesign, type StagedDesign } from "../rtl/staged-design.js";
import { toYosysDialect } from "./dialect.js";

/** The design as Verilog that Yosys reads, with its vendor cells as black boxes. */
export async function stageForYosys(given: Design, stage: Stage): Promise<StagedDesign> {
  const design = given.isVhdl
    ? await (await import("../ghdl/synthesis.js")).stageAsVerilog(given, stage)
    : toYosysDialect(await stageDesign(given, stage));
  reduceToPorts(design.libraries, stage);
  return design;
}
