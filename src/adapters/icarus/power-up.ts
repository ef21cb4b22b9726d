import { mapValues } from "../../plan/value.js";
import { type Bit, type Cell, lastNetOf, type Module } from "../yosys/netlist.js";

export const POWER_UP = "trellis_power_up";

export const POWER_UP_MODEL = `module ${POWER_UP} (input A, output Y);
  reg on = 0;
  initial #1 on = 1;
  assign Y = on ? A : 1'bx;
endmodule
`;

/**
 * A real asynchronous reset acts by its level, a simulated one by its edge. One that comes from a
 * register, as after a reset synchronizer, is active from the start with no edge. This gives it one.
 */
export function withPowerUp(module: Module): Module {
  const lastNet = lastNetOf(module);
  const delayed = new Map<Bit, number>();
  const delay = (bit: Bit): Bit => {
    if (typeof bit !== "number") return bit;
    const net = delayed.get(bit) ?? lastNet + 1 + delayed.size;
    delayed.set(bit, net);
    return net;
  };
  const cells = mapValues(module.cells, (cell): Cell => ({
    ...cell,
    connections: mapValues(cell.connections, (bits, pin) =>
      isAsynchronous(cell, pin) ? bits.map(delay) : bits,
    ),
  }));
  for (const [bit, net] of delayed) {
    cells[`$${POWER_UP}$${net}`] = {
      type: POWER_UP,
      parameters: {},
      attributes: {},
      connections: { A: [bit], Y: [net] },
    };
  }
  return { ...module, cells };
}

function isAsynchronous({ type }: Cell, pin: string): boolean {
  if (/^\$(?:adff|aldff|dffsr)/.test(type)) return ["ARST", "ALOAD", "SET", "CLR"].includes(pin);
  return /^\$_(?:AL)?DFF/.test(type) ? ["R", "S", "L"].includes(pin) : pin === "RD_ARST";
}
