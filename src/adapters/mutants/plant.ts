/** One netlist that holds every fault, and a port that selects one. Number 0 is the sound design. */
import { readFileSync } from "node:fs";
import { withPowerUp } from "../icarus/power-up.js";
import { toolBroke } from "../outcome.js";
import type { Stage } from "../rtl/stage.js";
import { type Bit, type Module, type Netlist, readNetlist, withoutUnknowns } from "../yosys/netlist.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Mutation, plantCommand } from "./list.js";

export const PLANTED = "trellis_planted";
export const SELECTOR = { name: "trellis_fault", width: 16 };
/** A task of the module, which puts every register and memory back as it is at power-up. */
export const RESTART = "trellis_restart";
export const SHOWN = "trellis_shown";

export interface Planted {
  readonly module: Module;
  readonly verilog: string;
}

/** Each of `shown` becomes an output of the Verilog, named `SHOWN` and its position. */
export async function plant(
  { module, blackBoxes }: Netlist,
  mutations: readonly Mutation[],
  shown: readonly (readonly Bit[])[],
  stage: Stage,
): Promise<Planted> {
  const load = (name: string, own: Module): string =>
    `read_json ${stage.write(name, JSON.stringify({ modules: { ...blackBoxes, [PLANTED]: own } }))}`;
  const planting = mutations.map((mutation, index) => plantCommand(mutation, PLANTED, SELECTOR, index + 1));
  const sound = withoutUnknowns(module);
  const ports = Object.fromEntries(
    shown.map((bits, index) => [SHOWN + index, { direction: "output" as const, bits }]),
  );
  const [json, verilog] = [stage.own("planted.json"), stage.own("planted.v")];
  await runYosys(stage, [
    load("sound.json", sound),
    ...planting,
    `write_json ${json}`,
    "design -reset",
    load("simulated.json", withPowerUp({ ...sound, ports: { ...sound.ports, ...ports } })),
    ...planting,
    "zinit -all",
    "opt_clean -purge",
    `write_verilog -noattr ${verilog}`,
  ]);
  const planted = readNetlist(stage.pathOf(json));
  if (!planted) throw toolBroke("yosys", 0, "It wrote no netlist with the faults.");
  return { module: planted.module, verilog: withRestart(readFileSync(stage.pathOf(verilog), "latin1")) };
}

/** After `zinit`, only memories start at anything but 0, and Yosys gives those an `initial` block each. */
function withRestart(verilog: string): string {
  const registers = [
    ...verilog.matchAll(/^ {2}reg (?:signed )?(?:\[[-\d:]+\] )?(\\\S+ |[\w$]+) ?(?:= [^;]*)?;$/gm),
  ];
  const statements = [
    ...registers.map(([, name]) => `${name} = 0;`),
    ...[...verilog.matchAll(/^ {2}initial (begin\n[^]*?^ {2}end)$/gm)].map(([, block]) => block),
  ];
  return verilog.replace(
    /^endmodule/m,
    () => `  task ${RESTART};\n  begin\n    ${statements.join("\n    ")}\n  end\n  endtask\nendmodule`,
  );
}
