import { type Design, textsOf } from "../rtl/design.js";
import { stageLibraries } from "../rtl/libraries.js";
import type { Stage } from "../rtl/stage.js";
import { type StagedDesign, writeDefines } from "../rtl/staged-design.js";
import type { Simulator } from "../simulation/simulators.js";
import { type Netlist, withoutUnknowns } from "../yosys/netlist.js";
import { runYosys } from "../yosys/run-yosys.js";
import { POWER_UP_MODEL, withPowerUp } from "./power-up.js";
import { icarusSimulator } from "./simulator.js";

/** The one cell that Yosys writes as an instance rather than as an expression. */
const TRISTATE_MODEL =
  "module \\$_TBUF_ (input A, input E, output Y);\n  assign Y = E ? A : 1'bz;\nendmodule\n";

/** Icarus on a netlist. `design` gives the models of its vendor cells, and `unset` what has no initial value. */
export async function netlistSimulator(
  { top, module: built, blackBoxes }: Netlist,
  design: Design,
  stage: Stage,
  unset: "zero" | "unknown",
): Promise<Simulator> {
  const module = withPowerUp(unset === "zero" ? withoutUnknowns(built) : built);
  const model = stage.own("netlist.v");
  await runYosys(stage, [
    `read_json ${stage.write("netlist.json", JSON.stringify({ modules: { ...blackBoxes, [top]: module } }))}`,
    // An `if` takes an unknown enable for 0, and a multiplexer does not.
    unset === "zero" ? "zinit -all" : "dffunmap",
    "splitnets",
    "opt_clean -purge",
    `write_verilog -noattr ${model}`,
  ]);
  const models = stage.write("cells.v", TRISTATE_MODEL + POWER_UP_MODEL);
  return icarusSimulator(await stageNetlist({ top, module }, design, stage, [model, models]));
}

/** `own` are the files that hold the netlist as Verilog. */
export async function stageNetlist(
  { top, module }: Pick<Netlist, "top" | "module">,
  design: Design,
  stage: Stage,
  own: readonly string[],
): Promise<StagedDesign> {
  stage.prepare(design.includes, textsOf(design));
  const cells = Object.values(module.cells).map(({ type }) => type);
  const libraries = await stageLibraries(design, stage, cells, new Set([top]));
  const files = [writeDefines(design, stage), ...libraries.headers, ...own];
  return { top, parameters: new Map(), stage, files, libraries, copies: [], isSystemVerilog: true };
}
