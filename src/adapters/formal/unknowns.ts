/** Synthesis may make anything of an `x`, so a solver must be free to choose it. */
import { mapValues } from "../../plan/value.js";
import { type Bit, bitsOf, type Cell, lastNetOf, type Module, numberIn } from "../yosys/netlist.js";

/** The input that `withFreeUnknowns` adds. */
export const UNKNOWNS = "$unknowns";

/** For each `x` that the source assigns, and each that an index out of range or a division by zero gives. */
export function withFreeUnknowns(module: Module): Module {
  const added = new Additions(lastNetOf(module));
  const freed = (bits: readonly Bit[]): Bit[] => bits.flatMap((bit) => (bit === "x" ? added.free(1) : bit));
  const cells = mapValues(module.cells, (cell) =>
    guarded(
      cell.type.startsWith("$mem") ? cell : { ...cell, connections: mapValues(cell.connections, freed) },
      added,
    ),
  );
  const bits = [...added.unknowns, ...undrivenIn(module)];
  const ports = { ...module.ports, [UNKNOWNS]: { direction: "input", bits } as const };
  return { ...module, cells: { ...cells, ...added.cells }, ports };
}

/** Such as the words past the end of a constant table. */
function undrivenIn({ cells, ports }: Module): Bit[] {
  const all = Object.values(cells);
  const driven = new Set([
    ...all.flatMap((cell) => [...bitsOf(cell, "output"), ...bitsOf(cell, "inout")]),
    ...Object.values(ports).flatMap(({ direction, bits }) => (direction === "output" ? [] : bits)),
  ]);
  return [...new Set(all.flatMap((cell) => bitsOf(cell, "input")))].filter(
    (bit) => typeof bit === "number" && !driven.has(bit),
  );
}

function guarded(cell: Cell, added: Additions): Cell {
  const { type, parameters, connections } = cell;
  const { A = [], B = [], Y = [], RD_ADDR = [], RD_DATA = [] } = connections;
  const giving = (pin: string, bits: readonly Bit[]): Cell => ({
    ...cell,
    connections: { ...connections, [pin]: bits },
  });
  if (/^\$(?:div|mod)/.test(type))
    return giving("Y", added.freeUnless(added.operation("$reduce_bool", 1, B), Y));
  if (type === "$shiftx") {
    const inside = added.operation(
      "$shift",
      Y.length,
      A.map(() => "1"),
      B,
      parameters["B_SIGNED"],
    );
    return giving("Y", added.freeUnless(added.operation("$reduce_and", 1, inside), Y));
  }
  if (!type.startsWith("$mem")) return cell;
  const [width, addressWidth] = [numberIn(cell, "WIDTH"), numberIn(cell, "ABITS")];
  const words = Array.from({ length: numberIn(cell, "RD_PORTS") }, (_, port) => {
    const address = RD_ADDR.slice(port * addressWidth, (port + 1) * addressWidth);
    const position = added.operation("$sub", addressWidth, address, constant(numberIn(cell, "OFFSET")));
    const isInside = added.operation("$lt", 1, position, constant(numberIn(cell, "SIZE")));
    return added.freeUnless(isInside, RD_DATA.slice(port * width, (port + 1) * width));
  });
  return giving("RD_DATA", words.flat());
}

/** The lowest bit first. */
function constant(value: number): Bit[] {
  return Array.from(value.toString(2), (digit) => (digit === "1" ? "1" : "0")).reverse();
}

class Additions {
  readonly cells: Record<string, Cell> = {};
  readonly unknowns: Bit[] = [];

  constructor(private lastNet: number) {}

  free(width: number): Bit[] {
    const bits = this.nets(width);
    this.unknowns.push(...bits);
    return bits;
  }

  /** Drives `result` from the nets that it returns while `condition` holds, and else with anything. */
  freeUnless(condition: readonly Bit[], result: readonly Bit[]): Bit[] {
    const own = this.nets(result.length);
    this.add(
      "$mux",
      { WIDTH: result.length.toString(2) },
      { A: this.free(result.length), B: own, S: condition, Y: result },
    );
    return own;
  }

  operation(type: string, width: number, A: readonly Bit[], B?: readonly Bit[], isBSigned = "0"): Bit[] {
    const Y = this.nets(width);
    const ofB = B && { B_SIGNED: isBSigned, B_WIDTH: B.length.toString(2) };
    this.add(
      type,
      { A_SIGNED: "0", A_WIDTH: A.length.toString(2), Y_WIDTH: width.toString(2), ...ofB },
      { A, ...(B && { B }), Y },
    );
    return Y;
  }

  private nets(width: number): Bit[] {
    return Array.from({ length: width }, () => ++this.lastNet);
  }

  private add(type: string, parameters: Cell["parameters"], connections: Cell["connections"]): void {
    const port_directions = mapValues(connections, (_, pin) => (pin === "Y" ? "output" : "input"));
    this.cells[`${UNKNOWNS}${type}${this.lastNet}`] = {
      type,
      parameters,
      attributes: {},
      port_directions,
      connections,
    };
  }
}
