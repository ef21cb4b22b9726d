/** Logic as a solver can take it. What it cannot take is cut out, in the way that allows more behaviour and never less. */
import { mapValues } from "../../plan/value.js";
import { spellingOf } from "../scenarios/clocking.js";
import type { RtlRig } from "../scenarios/rig.js";
import { type Bit, bitsOf, clockBitsOf, type Module, withoutUnknowns } from "../yosys/netlist.js";
import { Cuts } from "./cuts.js";
import { UNKNOWNS } from "./unknowns.js";

export const MODEL = "trellis_model";
/** The port that stands for all that a cut cell or the outside drives, and the one that shows what those cells are given. */
export const [FREE, GIVEN] = ["free", "given"];

export interface Model {
  /** For `read_json`. The design's ports are `p0`, `p1` and so on, in the order of `ports`. */
  readonly json: string;
  readonly ports: readonly { readonly name: string; readonly isInput: boolean; readonly width: number }[];
  readonly cellNames: ReadonlySet<string>;
  readonly freeWidth: number;
  /** What was cut out, for a message. */
  readonly cut: string | undefined;
  /** Every register acts on the rising edge of the main clock, so a solver's step is a cycle. Otherwise it is any moment. */
  readonly hasOneClock: boolean;
  /** The commands that leave only logic and plain registers. */
  readonly lowering: readonly string[];
}

/** Without a rig, any one input may be the clock. */
export function modelOf(given: Module, rig: RtlRig | undefined): Model {
  const module = withoutUnknowns(given);
  const cuts = new Cuts(module);
  const cut = [...cuts.cells.keys()];
  const cells = Object.fromEntries(Object.entries(module.cells).filter(([, cell]) => !cuts.cells.has(cell)));
  const ports = Object.entries(module.ports).filter(([name]) => name !== UNKNOWNS);
  const driven = new Set([
    ...Object.values(cells).flatMap((cell) => bitsOf(cell, "output")),
    ...ports.flatMap(([, { direction, bits }]) => (direction === "input" ? bits : [])),
  ]);
  const pins = ports.flatMap(([, { direction, bits }]) => (direction === "inout" ? bits : []));
  const free = [
    ...new Set([...cut.flatMap((cell) => [...bitsOf(cell, "output"), ...bitsOf(cell, "inout")]), ...pins]),
  ].filter((bit) => typeof bit === "number" && !driven.has(bit));
  const whyCut = [...cuts.cells.values()][0] ?? (free.length > 0 ? "an inout port" : undefined);
  for (const bit of module.ports[UNKNOWNS]?.bits ?? []) free.push(bit);
  const known = (bits: readonly Bit[]): Bit[] => bits.map((bit) => (bit === "x" || bit === "z" ? "0" : bit));
  const shown = known(cut.flatMap((cell) => [...bitsOf(cell, "input"), ...bitsOf(cell, "inout")]));
  const initialised = Object.values(module.netnames).filter(
    ({ attributes }) => attributes.init !== undefined,
  );
  const model = {
    ports: {
      ...Object.fromEntries(
        ports.map(([, { direction, bits }], index) => [
          `p${index}`,
          { direction: direction === "input" ? "input" : "output", bits: known(bits) },
        ]),
      ),
      ...(free.length > 0 && { [FREE]: { direction: "input", bits: free } }),
      ...(shown.length > 0 && { [GIVEN]: { direction: "output", bits: shown } }),
    },
    cells: mapValues(cells, (cell) => ({ ...cell, connections: mapValues(cell.connections, known) })),
    netnames: Object.fromEntries(
      initialised.map(({ bits, attributes: { init } }, index) => [
        `initial${index}`,
        { bits, attributes: { init } },
      ]),
    ),
  };
  const [clockBit, otherClock] = clockBitsOf({ ...module, cells });
  const clock = ports.find(
    ([, { direction, bits }]) => direction === "input" && bits.length === 1 && bits[0] === clockBit,
  )?.[0];
  const hasOneClock =
    otherClock === undefined &&
    (clockBit === undefined || (clock !== undefined && isMain(clock, rig))) &&
    !rig?.harness.clocking.running.size &&
    rig?.edge !== "falling" &&
    !ports.some(([name, { bits }]) => name !== clock && bits.some((bit) => bit === clockBit)) &&
    Object.values(cells).every((cell) => cuts.followsCycles(cell, clockBit));
  return {
    json: JSON.stringify({ modules: { [MODEL]: model } }),
    ports: ports.map(([name, { direction, bits }]) => ({
      name,
      isInput: direction === "input",
      width: bits.length,
    })),
    cellNames: new Set(Object.keys(cells)),
    freeWidth: free.length,
    cut: whyCut,
    hasOneClock,
    lowering: loweringFor(hasOneClock),
  };
}

function isMain(port: string, rig: RtlRig | undefined): boolean {
  return !rig || spellingOf(port, [rig.harness.clocking.main ?? ""]) !== undefined;
}

function loweringFor(hasOneClock: boolean): string[] {
  return [
    "memory_map",
    "setundef -zero -init -undriven",
    ...(hasOneClock ? ["async2sync", "dffunmap"] : ["clk2fflogic"]),
  ];
}
