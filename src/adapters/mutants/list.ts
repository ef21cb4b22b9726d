/** The faults that Yosys's `mutate` offers, less those that would say nothing about the scenarios. */
import { readFileSync } from "node:fs";
import type { ValueRecord } from "../../plan/value.js";
import { maxFaultsOf, sampleOf } from "../faults/score.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { seedOf } from "../search/settings.js";
import { buildLogic } from "../yosys/logic.js";
import {
  type Cell,
  clockBitsOf,
  isFlipFlop,
  isVendorCell,
  type Module,
  type Netlist,
} from "../yosys/netlist.js";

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

export const WAY_OUT = "To go without fault injection, set min_score = none.";

/** By their numbers, which start at 1. */
export type Faults = ReadonlyMap<number, Mutation>;

export interface Logic {
  readonly design: Design;
  readonly netlist: Netlist;
}

export async function listFaults(args: ValueRecord, stage: Stage): Promise<Logic & { faults: Faults }> {
  const file = stage.own("mutations.ys");
  const list = `mutate -list ${SURPLUS * maxFaultsOf(args)} -seed ${seedOf(args)} -o ${file}`;
  const logic = await buildLogic(args, stage, [list]).catch((error: unknown) => {
    if (!(error instanceof Halt) || error.judgement.verdict !== "fail") throw error;
    const advice = { severity: "error", message: `Faults are planted by Yosys. ${WAY_OUT}` } as const;
    throw new Halt("fail", error.message, [...error.judgement.findings, advice]);
  });
  const mutations = sampleOf(
    readMutations(readFileSync(stage.pathOf(file), "latin1"), logic.netlist.module),
    args,
  );
  return { ...logic, faults: new Map(mutations.map((mutation, index) => [index + 1, mutation])) };
}

function readMutations(list: string, module: Module): Mutation[] {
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
