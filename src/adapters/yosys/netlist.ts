import { readFileSync } from "node:fs";
import { mapValues } from "../../plan/value.js";

/** A net's number, or a constant. */
export type Bit = number | "0" | "1" | "x" | "z";

type Direction = "input" | "output" | "inout";

export interface Cell {
  readonly type: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly attributes: { readonly src?: string };
  readonly port_directions?: Readonly<Record<string, Direction>>;
  readonly connections: Readonly<Record<string, readonly Bit[]>>;
}

export interface Wire {
  readonly hide_name: number;
  readonly bits: readonly Bit[];
  readonly signed?: number;
  /** The declared index of its lowest-numbered bit, and whether the indices rise from the left. */
  readonly offset?: number;
  readonly upto?: number;
  /** Only a wire from inside an instance has an `hdlname`. */
  readonly attributes: { readonly src?: string; readonly init?: string; readonly hdlname?: string };
}

/** The part of a module in Yosys's JSON format that Trellis reads. */
export interface Module {
  readonly attributes?: { readonly blackbox?: string };
  readonly parameter_default_values?: Readonly<Record<string, string>>;
  readonly ports: Readonly<Record<string, { readonly direction: Direction; readonly bits: readonly Bit[] }>>;
  readonly cells: Readonly<Record<string, Cell>>;
  readonly netnames: Readonly<Record<string, Wire>>;
}

export interface Netlist {
  readonly top: string;
  readonly module: Module;
  /** The ports of the vendor cells in it. */
  readonly blackBoxes: Readonly<Record<string, Module>>;
}

/** Reads a flattened netlist; nothing if the file is missing, cut off or of another kind. */
export function readNetlist(file: string): Netlist | undefined {
  try {
    const { modules } = JSON.parse(readFileSync(file, "utf8")) as { modules: Record<string, Module> };
    const all = Object.entries(modules);
    const [only, ...others] = all.filter(([, module]) => !module.attributes?.blackbox);
    const blackBoxes = Object.fromEntries(all.filter((entry) => entry !== only));
    return only?.[1].cells && others.length === 0 ? { top: only[0], module: only[1], blackBoxes } : undefined;
  } catch {
    return undefined;
  }
}

export function bitsOf(cell: Cell, direction: Direction): Bit[] {
  return Object.entries(cell.connections).flatMap(([port, bits]) =>
    cell.port_directions?.[port] === direction ? bits : [],
  );
}

export function isSet(cell: Cell, parameter: string): boolean {
  return cell.parameters[parameter]?.includes("1") ?? false;
}

export function isFlipFlop({ type }: Cell): boolean {
  return /^\$_?(?:a|s|al)?dff/i.test(type);
}

/** An instance of a library's module. Nothing is known of what it does. */
export function isVendorCell({ type }: Cell): boolean {
  return !type.startsWith("$");
}

/** The nets that clock a register or a memory. */
export function clockBitsOf({ cells }: Module): Set<Bit> {
  const bits = Object.values(cells).flatMap((cell) => {
    const { C = [], CLK = [], RD_CLK = [], WR_CLK = [] } = cell.connections;
    return isFlipFlop(cell) ? [...C, ...CLK] : [...RD_CLK, ...WR_CLK];
  });
  return new Set(bits.filter((bit) => typeof bit === "number"));
}

export function numberIn(cell: Cell, parameter: string): number {
  return Number.parseInt(cell.parameters[parameter] ?? "0", 2);
}

/** With 0 for each bit that does not matter, lies out of range, or has no initial value. */
export function withoutUnknowns(module: Module): Module {
  const cells = mapValues(module.cells, (cell) => ({
    ...cell,
    type: cell.type === "$shiftx" ? "$shift" : cell.type,
    parameters: mapValues(cell.parameters, (value) =>
      /^[01x]+$/.test(value) ? value.replaceAll("x", "0") : value,
    ),
    connections: mapValues(cell.connections, (bits) => bits.map((bit) => (bit === "x" ? "0" : bit))),
  }));
  return { ...module, cells };
}

export function lastNetOf({ netnames, cells }: Module): number {
  const bits = [
    ...Object.values(netnames).flatMap((wire) => wire.bits),
    ...Object.values(cells).flatMap(({ connections }) => Object.values(connections).flat()),
  ];
  return bits.reduce<number>((last, bit) => (typeof bit === "number" && bit > last ? bit : last), 1);
}
