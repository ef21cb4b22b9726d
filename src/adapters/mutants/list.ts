/** Chooses faults for Yosys's `mutate` to plant. Its own `-list` never ends on logic with no source lines, such as a table. */
import type { ValueRecord } from "../../plan/value.js";
import { indexAt } from "../../waveform/steps.js";
import { maxFaultsOf } from "../faults/score.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { Random } from "../search/random.js";
import { seedOf } from "../search/settings.js";
import { Cones } from "../yosys/cones.js";
import { buildLogic } from "../yosys/logic.js";
import {
  type Bit,
  type Cell,
  clockBitsOf,
  isFlipFlop,
  isVendorCell,
  type Module,
  type Netlist,
} from "../yosys/netlist.js";

const MODES = ["inv", "const0", "const1", "cnot0", "cnot1"] as const;
const MEMORY_PINS = new Set(["RD_ADDR", "RD_DATA", "WR_ADDR", "WR_DATA", "WR_EN"]);
/** So many draws find nearly all of a design that has too few faults. */
const DRAWS_FOR_EACH = 100;

export const WAY_OUT = "To go without fault injection, set min_score = none.";

export interface Mutation {
  readonly mode: (typeof MODES)[number];
  readonly cellName: string;
  readonly cell: Cell;
  readonly pin: string;
  readonly bit: number;
  /** For `cnot`: the bit of the same pin that decides whether `bit` is inverted. */
  readonly control: number | undefined;
}

/** By their numbers, which start at 1. */
export type Faults = ReadonlyMap<number, Mutation>;

export interface Logic {
  readonly design: Design;
  readonly netlist: Netlist;
}

export async function listFaults(args: ValueRecord, stage: Stage): Promise<Logic & { faults: Faults }> {
  const [most, random] = [maxFaultsOf(args), new Random(seedOf(args))];
  const logic = await buildLogic(args, stage).catch((error: unknown) => {
    if (!(error instanceof Halt) || error.judgement.verdict !== "fail") throw error;
    const advice = { severity: "error", message: `Faults are planted by Yosys. ${WAY_OUT}` } as const;
    throw new Halt("fail", error.message, [...error.judgement.findings, advice]);
  });
  return {
    ...logic,
    faults: new Map(draw(logic.netlist.module, most, random).map((mutation, index) => [index + 1, mutation])),
  };
}

/** A cell's chance grows with the root of its width, so that neither wide data nor one-bit control takes them all. */
function draw(module: Module, most: number, random: Random): Mutation[] {
  const [clocks, cones] = [clockBitsOf(module), new Cones(module)];
  let total = 0;
  const targets = Object.entries(module.cells).flatMap(([cellName, cell]) => {
    const [sites, step] = [/^[\w.$[\]]+$/.test(cellName) ? sitesOf(cell, clocks) : [], total];
    total += Math.round(Math.sqrt(sites.length));
    return sites.length > 0 ? { cellName, cell, sites, step } : [];
  });
  const drawn = new Map<string, Mutation>();
  for (let left = total > 0 ? most * DRAWS_FOR_EACH : 0; left > 0 && drawn.size < most; left--) {
    const target = targets[indexAt(targets, random.between(0, total - 1))];
    const [site, mode] = [random.pick(target?.sites ?? []), random.pick(MODES)];
    if (!target || !site || !mode) continue;
    const { cellName, cell } = target;
    const control = mode.startsWith("cnot")
      ? random.between(0, (cell.connections[site.pin]?.length ?? 1) - 1)
      : undefined;
    const mutation = { mode, cellName, cell, ...site, control };
    if (isSound(mutation, cones)) drawn.set([cellName, site.pin, site.bit, mode].join(), mutation);
  }
  return [...drawn]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([, mutation]) => mutation);
}

function sitesOf(cell: Cell, clocks: ReadonlySet<Bit>): Pick<Mutation, "pin" | "bit">[] {
  const takesFaults = (pin: string): boolean => {
    // A fault on a register's output would take its initial value away, and one on a pin would make two drivers.
    if (isFlipFlop(cell) || cell.type === "$tribuf") return pin !== "Q" && pin !== "Y";
    return cell.type.startsWith("$mem") ? MEMORY_PINS.has(pin) : !isVendorCell(cell);
  };
  return (
    Object.entries(cell.connections)
      .filter(([pin]) => takesFaults(pin))
      // Any scenario notices a dead clock, and none can check a bit that does not matter.
      .flatMap(([pin, nets]) =>
        nets.flatMap((net, bit) => (clocks.has(net) || net === "x" || net === "z" ? [] : { pin, bit })),
      )
  );
}

/** Whether it changes its bit in a way of its own, and makes no loop. */
function isSound({ mode, cell, pin, bit, control }: Mutation, cones: Cones): boolean {
  const nets = cell.connections[pin] ?? [];
  if (control === undefined) return typeof nets[bit] === "number" || mode === "inv";
  const decider = nets[control];
  if (typeof decider !== "number" || decider === nets[bit]) return false;
  return (
    cell.port_directions?.[pin] === "output" ||
    (isFlipFlop(cell) && pin === "D") ||
    !cones.of(decider).cells.has(cell)
  );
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
