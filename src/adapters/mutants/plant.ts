/** One netlist that holds every fault, and a port that selects one. Number 0 is the sound design. */
import { readFileSync } from "node:fs";
import { withPowerUp } from "../icarus/power-up.js";
import type { Stage } from "../rtl/stage.js";
import { type Bit, type Netlist, withoutUnknowns } from "../yosys/netlist.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Faults, plantCommand } from "./list.js";

export const PLANTED = "trellis_planted";
export const SELECTOR = { name: "trellis_fault", width: 14 };
/** A task of the module, which puts every register and memory back as it is at power-up. */
export const RESTART = "trellis_restart";
export const SHOWN = "trellis_shown";

/** Gives Verilog, in which each of `shown` is an output, named `SHOWN` and its position. */
export async function plant(
  { module, blackBoxes }: Netlist,
  faults: Faults,
  shown: readonly (readonly Bit[])[],
  stage: Stage,
): Promise<string> {
  const ports = Object.fromEntries(
    shown.map((bits, index) => [SHOWN + index, { direction: "output" as const, bits }]),
  );
  const sound = withPowerUp(withoutUnknowns({ ...module, ports: { ...module.ports, ...ports } }));
  const file = stage.own("planted.v");
  await runYosys(stage, [
    `read_json ${stage.write("sound.json", JSON.stringify({ modules: { ...blackBoxes, [PLANTED]: sound } }))}`,
    ...[...faults].map(([number, mutation]) => plantCommand(mutation, PLANTED, SELECTOR, number)),
    "zinit -all",
    "opt_clean -purge",
    `write_verilog -noattr ${file}`,
  ]);
  return withRestart(readFileSync(stage.pathOf(file), "latin1"));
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
