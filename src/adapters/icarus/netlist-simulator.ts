import { mapValues } from "../../plan/value.js";
import { type Design, textsOf } from "../rtl/design.js";
import { stageLibraries } from "../rtl/libraries.js";
import type { Stage } from "../rtl/stage.js";
import { writeDefines } from "../rtl/staged-design.js";
import type { Simulator } from "../simulation/simulators.js";
import type { Cell, Netlist } from "../yosys/netlist.js";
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
  const module = withPowerUp(
    unset === "zero" ? { ...built, cells: mapValues(built.cells, withoutUnknowns) } : built,
  );
  const model = stage.own("netlist.v");
  await runYosys(stage, [
    `read_json ${stage.write("netlist.json", JSON.stringify({ modules: { ...blackBoxes, [top]: module } }))}`,
    // An `if` takes an unknown enable for 0, and a multiplexer does not.
    unset === "zero" ? "zinit -all" : "dffunmap",
    "splitnets",
    "opt_clean -purge",
    `write_verilog -noattr ${model}`,
  ]);
  stage.prepare(design.includes, textsOf(design));
  const cells = Object.values(module.cells).map(({ type }) => type);
  const libraries = await stageLibraries(design, stage, cells, new Set([top]));
  const own = [model, stage.write("cells.v", TRISTATE_MODEL + POWER_UP_MODEL)];
  const files = [writeDefines(design, stage), ...libraries.headers, ...own];
  return icarusSimulator({
    top,
    parameters: new Map(),
    stage,
    files,
    libraries,
    copies: [],
    isSystemVerilog: true,
  });
}

function withoutUnknowns(cell: Cell): Cell {
  return {
    ...cell,
    parameters: mapValues(cell.parameters, (value) =>
      /^[01x]+$/.test(value) ? value.replaceAll("x", "0") : value,
    ),
    connections: mapValues(cell.connections, (bits) => bits.map((bit) => (bit === "x" ? "0" : bit))),
  };
}
