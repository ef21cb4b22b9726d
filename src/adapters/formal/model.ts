/** Logic as a solver can take it. What it cannot take is cut out, in the way that allows more behaviour and never less. */
import { mapValues } from "../../plan/value.js";
import { type Clocking, spellingOf } from "../scenarios/clocking.js";
import { isLatch } from "../yosys/logic-graph.js";
import {
  type Bit,
  bitsOf,
  type Cell,
  clockBitsOf,
  isFlipFlop,
  isVendorCell,
  type Module,
  numberIn,
  withoutUnknowns,
} from "../yosys/netlist.js";

export const MODEL = "trellis_model";
/** The port that stands for all that a cut cell or the outside drives, and the one that shows what those cells are given. */
export const [FREE, GIVEN] = ["free", "given"];

const MOST_MEMORY_BITS = 8192;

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

/** Without `clocking`, any one input may be the clock. */
export function modelOf(given: Module, clocking: Clocking | undefined): Model {
  const module = withoutUnknowns(given);
  const all = Object.entries(module.cells);
  const cut = all.flatMap(([, cell]) => (whyCut(cell) === undefined ? [] : cell));
  const cells = Object.fromEntries(all.filter(([, cell]) => !cut.includes(cell)));
  const ports = Object.entries(module.ports);
  const driven = new Set([
    ...Object.values(cells).flatMap((cell) => bitsOf(cell, "output")),
    ...ports.flatMap(([, { direction, bits }]) => (direction === "input" ? bits : [])),
  ]);
  const pins = ports.flatMap(([, { direction, bits }]) => (direction === "inout" ? bits : []));
  const free = [
    ...new Set([...cut.flatMap((cell) => [...bitsOf(cell, "output"), ...bitsOf(cell, "inout")]), ...pins]),
  ].filter((bit) => typeof bit === "number" && !driven.has(bit));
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
    (clockBit === undefined || (clock !== undefined && isMain(clock, clocking))) &&
    !clocking?.running.size &&
    !ports.some(([name, { bits }]) => name !== clock && bits.some((bit) => bit === clockBit)) &&
    Object.values(cells).every((cell) => takesOnlyRisingEdge(cell, clockBit));
  return {
    json: JSON.stringify({ modules: { [MODEL]: model } }),
    ports: ports.map(([name, { direction, bits }]) => ({
      name,
      isInput: direction === "input",
      width: bits.length,
    })),
    cellNames: new Set(Object.keys(cells)),
    freeWidth: free.length,
    cut: cut.map(whyCut)[0] ?? (free.length > 0 ? "an inout port" : undefined),
    hasOneClock,
    lowering: loweringFor(hasOneClock),
  };
}

function isMain(port: string, clocking: Clocking | undefined): boolean {
  return !clocking || spellingOf(port, [clocking.main ?? ""]) !== undefined;
}

function loweringFor(hasOneClock: boolean): string[] {
  return [
    "memory_map",
    "setundef -zero -init -undriven",
    ...(hasOneClock ? ["async2sync", "dffunmap"] : ["clk2fflogic"]),
  ];
}

function whyCut(cell: Cell): string | undefined {
  if (isVendorCell(cell)) return `the vendor cell ${cell.type}`;
  if (cell.type === "$tribuf") return "a tri-state driver";
  if (!cell.type.startsWith("$mem")) return undefined;
  const edges = new Set(cell.parameters["WR_CLK_POLARITY"]);
  if (new Set(cell.connections["WR_CLK"]).size > 1 || edges.size > 1) return "a memory that two clocks write";
  return numberIn(cell, "SIZE") * numberIn(cell, "WIDTH") > MOST_MEMORY_BITS
    ? "a memory of more than 8,192 bits"
    : undefined;
}

function takesOnlyRisingEdge(cell: Cell, clock: Bit | undefined): boolean {
  const { CLK_POLARITY = "1", WR_CLK_POLARITY = "" } = cell.parameters;
  const isData = ([pin, bits]: [string, readonly Bit[]]): boolean =>
    !pin.endsWith("CLK") && bits.some((bit) => bit === clock);
  const falls = isFlipFlop(cell)
    ? !CLK_POLARITY.includes("1")
    : numberIn(cell, "WR_PORTS") > 0 && WR_CLK_POLARITY.includes("0");
  return !isLatch(cell) && !falls && !Object.entries(cell.connections).some(isData);
}
