import { type Bit, bitsOf, type Cell, isFlipFlop, isVendorCell, type Module } from "./netlist.js";

const ASYNCHRONOUS_PINS = ["ARST", "ALOAD", "AD", "SET", "CLR"];

export function asynchronousBitsOf(cell: Cell): Bit[] {
  return isFlipFlop(cell) ? ASYNCHRONOUS_PINS.flatMap((pin) => cell.connections[pin] ?? []) : [];
}

/** What a net follows with no clock edge in between. Every output of a cell is taken to follow all its inputs. */
export class Cones {
  private readonly drivers = new Map<Bit, Cell>();
  private readonly known = new Map<Bit, { cells: Set<Cell>; hasInput: boolean }>();

  constructor({ cells }: Module) {
    for (const cell of Object.values(cells))
      for (const bit of bitsOf(cell, "output")) this.drivers.set(bit, cell);
  }

  /** The cells on the way, registers too, and whether an input port is behind them. */
  of(first: Bit): { readonly cells: ReadonlySet<Cell>; readonly hasInput: boolean } {
    let cone = this.known.get(first);
    if (cone) return cone;
    this.known.set(first, (cone = { cells: new Set(), hasInput: false }));
    const bits = new Set([first]);
    for (const bit of bits) {
      const cell = this.drivers.get(bit);
      cone.hasInput ||= !cell && typeof bit === "number";
      if (!cell || cone.cells.has(cell)) continue;
      cone.cells.add(cell);
      for (const source of sourcesOf(cell)) bits.add(source);
    }
    return cone;
  }
}

export function holdsState(cell: Cell): boolean {
  return isFlipFlop(cell) || isVendorCell(cell) || /^\$mem|latch/.test(cell.type);
}

function sourcesOf(cell: Cell): readonly Bit[] {
  if (cell.type.startsWith("$mem")) return cell.connections["RD_ADDR"] ?? [];
  return isFlipFlop(cell) || isVendorCell(cell) ? asynchronousBitsOf(cell) : bitsOf(cell, "input");
}
