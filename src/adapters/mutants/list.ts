/** The faults that Yosys's `mutate` offers, less those that would say nothing about the scenarios. */
import { type Cell, clockBitsOf, isFlipFlop, isVendorCell, type Module } from "../yosys/netlist.js";

export interface Mutation {
  readonly mode: "inv" | "const0" | "const1" | "cnot0" | "cnot1";
  readonly cellName: string;
  readonly cell: Cell;
  readonly pin: string;
  readonly bit: number;
  /** For `cnot`: the bit of the same pin that decides whether `bit` is inverted. */
  readonly control: number | undefined;
}

const LINE =
  /^mutate -mode (inv|const[01]|cnot[01]) -module \S+ -cell ([\w.$[\]]+) -port (\w+) -portbit (\d+)(?: -ctrlbit (\d+))?/gm;
const MEMORY_PINS = new Set(["RD_ADDR", "RD_DATA", "WR_ADDR", "WR_DATA", "WR_EN"]);
/** So many are asked for, since some are left out. */
const SURPLUS = 3;

export function listCommand(most: number, seed: number, file: string): string {
  return `mutate -list ${SURPLUS * most} -seed ${seed} -o ${file}`;
}

export function readMutations(list: string, module: Module): Mutation[] {
  const clocks = clockBitsOf(module);
  const mutations = [...list.matchAll(LINE)].flatMap(
    ([, mode, cellName = "", pin = "", bit, control]): Mutation[] => {
      const cell = module.cells[cellName];
      const controlBit = control === undefined ? undefined : Number(control);
      return cell
        ? [{ mode: mode as Mutation["mode"], cellName, cell, pin, bit: Number(bit), control: controlBit }]
        : [];
    },
  );
  return mutations.filter(({ mode, cell, pin, bit, control }) => {
    const net = cell.connections[pin]?.[bit];
    // Any scenario notices a dead clock, and none can check a bit that does not matter.
    if (net === undefined || clocks.has(net) || net === "x" || net === "z" || mode === `const${net}`)
      return false;
    if (control !== undefined && typeof cell.connections[pin]?.[control] !== "number") return false;
    // A fault on a register's output would take its initial value away, and one on a pin would make two drivers.
    if (isFlipFlop(cell) || cell.type === "$tribuf") return pin !== "Q" && pin !== "Y";
    return cell.type.startsWith("$mem") ? MEMORY_PINS.has(pin) : !isVendorCell(cell);
  });
}

/** The fault is on while the port `selector` has the value `number`. */
export function plantCommand(
  { mode, cellName, pin, bit, control }: Mutation,
  module: string,
  selector: { readonly name: string; readonly width: number },
  number: number,
): string {
  const controlBit = control === undefined ? "" : ` -ctrlbit ${control}`;
  return `mutate -ctrl ${selector.name} ${selector.width} ${number} -mode ${mode} -module ${module} -cell ${cellName} -port ${pin} -portbit ${bit}${controlBit}`;
}
