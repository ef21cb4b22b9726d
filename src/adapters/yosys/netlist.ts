import { readFileSync } from "node:fs";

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
  /** Only a wire from inside an instance has an `hdlname`. */
  readonly attributes: { readonly src?: string; readonly init?: string; readonly hdlname?: string };
}

/** The part of a module in Yosys's JSON format that Trellis reads. */
export interface Module {
  readonly ports: Readonly<Record<string, { readonly direction: Direction; readonly bits: readonly Bit[] }>>;
  readonly cells: Readonly<Record<string, Cell>>;
  readonly netnames: Readonly<Record<string, Wire>>;
}

export interface Netlist {
  readonly top: string;
  readonly module: Module;
}

/** Reads a flattened netlist; nothing if the file is missing, cut off or of another kind. */
export function readNetlist(file: string): Netlist | undefined {
  try {
    const { modules } = JSON.parse(readFileSync(file, "utf8")) as { modules: Record<string, Module> };
    const [only, ...others] = Object.entries(modules);
    return only?.[1].cells && others.length === 0 ? { top: only[0], module: only[1] } : undefined;
  } catch {
    return undefined;
  }
}

export function bitsOf(cell: Cell, direction: "input" | "output"): Bit[] {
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
