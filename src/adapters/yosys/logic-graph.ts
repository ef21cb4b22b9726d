import { type Bit, bitsOf, type Cell, isFlipFlop, isSet, isVendorCell, type Module } from "./netlist.js";

/** A bit, or a cell in which every output depends on every input. */
export type Node = Bit | Cell;

const BITWISE = new Set(["$_BUF_", "$buf", "$pos", "$not", "$and", "$or", "$xor", "$xnor"]);
const CARRYING = new Set(["$add", "$sub", "$neg", "$mul"]);
const SHIFTS = new Map(Object.entries({ $shl: -1, $sshl: -1, $shr: 1, $sshr: 1 }));

export function isLatch(cell: Cell): boolean {
  return (
    /^\$(?:.*latch|sr$)/i.test(cell.type) || (cell.type.startsWith("$memwr") && !isSet(cell, "CLK_ENABLE"))
  );
}

export function isBuffer({ type }: Cell): boolean {
  return type === "$_BUF_" || type === "$buf";
}

function isTristate({ type, connections: { A, B } }: Cell): boolean {
  return type === "$tribuf" || (type === "$mux" && [A, B].some((bits) => bits?.every((bit) => bit === "z")));
}

/** Who drives each bit of a flattened module in which every assignment is a buffer. */
export class LogicGraph {
  readonly drivers = new Map<Bit, Cell[]>();
  /** What each node follows with no clock edge in between. */
  private readonly sources = new Map<Node, Node[]>();

  constructor(private readonly module: Module) {
    for (const cell of Object.values(module.cells)) {
      const isStorage = isFlipFlop(cell) || isLatch(cell) || isSet(cell, "CLK_ENABLE") || isVendorCell(cell);
      for (const [index, bit] of bitsOf(cell, "output").entries()) {
        append(this.drivers, bit, [cell]);
        if (!isStorage && typeof bit === "number") append(this.sources, bit, sourcesOfBit(cell, index));
      }
      this.sources.set(cell, bitsOf(cell, "input"));
    }
  }

  /** The bits that can affect an output, a memory or a vendor cell. */
  liveBits(): Set<Bit> {
    const live = new Set<Bit>([
      ...Object.values(this.module.ports).flatMap((port) => (port.direction === "input" ? [] : port.bits)),
      ...Object.values(this.module.cells).flatMap((cell) =>
        cell.type.startsWith("$memwr") || isVendorCell(cell) ? bitsOf(cell, "input") : [],
      ),
    ]);
    const visited = new Set<Cell>();
    for (const bit of live) {
      for (const cell of this.drivers.get(bit) ?? []) {
        if (visited.has(cell)) continue;
        visited.add(cell);
        for (const input of bitsOf(cell, "input")) live.add(input);
      }
    }
    return live;
  }

  /** True if the cell is a tri-state driver, or only passes on a net that has no other kind. */
  canRelease(driver: Cell, bit: Bit): boolean {
    const pending = new Map([[driver, bit]]);
    for (const [cell, output] of pending) {
      if (isTristate(cell)) continue;
      const input = cell.connections["A"]?.[bitsOf(cell, "output").indexOf(output)];
      if (!isBuffer(cell) || input === undefined) return false;
      if (input === "z") continue;
      const drivers = this.drivers.get(input) ?? [];
      if (drivers.length === 0) return false;
      for (const earlier of drivers) if (!pending.has(earlier)) pending.set(earlier, input);
    }
    return true;
  }

  /** Some of the combinational loops, and at least one if there is any. */
  loops(limit: number): Node[][] {
    const loops: Node[][] = [];
    const finished = new Set<Node>();
    const depths = new Map<Node, number>();
    for (const root of this.drivers.keys()) {
      // An explicit stack, since a chain of logic can be deeper than the call stack.
      const trail = [{ node: root as Node, next: 0 }];
      depths.set(root, 0);
      for (let top = trail.at(-1); top && loops.length < limit; top = trail.at(-1)) {
        const source = finished.has(top.node) ? undefined : this.sources.get(top.node)?.[top.next++];
        if (source === undefined) {
          finished.add(top.node);
          depths.delete(top.node);
          trail.pop();
        } else if (depths.has(source)) {
          loops.push(trail.slice(depths.get(source)).map(({ node }) => node));
        } else if (!finished.has(source)) {
          depths.set(source, trail.length);
          trail.push({ node: source, next: 0 });
        }
      }
    }
    return loops;
  }
}

function append<K, V>(map: Map<K, V[]>, key: K, values: V[]): void {
  map.set(key, map.get(key)?.concat(values) ?? values);
}

/** Bit by bit where the operation allows, so that a carry chain in one vector is no loop. */
function sourcesOfBit(cell: Cell, index: number): Node[] {
  const { A = [], B = [], S = [] } = cell.connections;
  const extended = (bits: readonly Bit[], signed: string): Bit[] =>
    index < bits.length ? bits.slice(index, index + 1) : isSet(cell, signed) ? bits.slice(-1) : [];
  if (BITWISE.has(cell.type)) return [...extended(A, "A_SIGNED"), ...extended(B, "B_SIGNED")];
  if (CARRYING.has(cell.type)) return [...A.slice(0, index + 1), ...B.slice(0, index + 1)];
  const direction = SHIFTS.get(cell.type);
  if (direction !== undefined && B.every((bit) => bit === "0" || bit === "1")) {
    const from = index + direction * Number.parseInt(B.toReversed().join(""), 2);
    if (from < A.length) return from < 0 ? [] : A.slice(from, from + 1);
    return isSet(cell, "A_SIGNED") ? A.slice(-1) : [];
  }
  if (cell.type === "$mux" || cell.type === "$pmux") {
    return [A[index] ?? "x", ...S.map((_, choice) => B[choice * A.length + index] ?? "x"), ...S];
  }
  return [cell];
}
