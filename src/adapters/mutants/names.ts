/** Says where a fault in the logic is, and what it is, in the source's own names. */
import type { Finding } from "../../plan/adapter.js";
import type { Survivor } from "../faults/score.js";
import type { Stage } from "../rtl/stage.js";
import { MOST_ROM_WORDS } from "../yosys/logic.js";
import {
  type Bit,
  bitsOf,
  type Cell,
  isFlipFlop,
  type Module,
  numberIn,
  type Wire,
} from "../yosys/netlist.js";
import type { Mutation } from "./list.js";

type Place = Pick<Finding, "file" | "line">;

const OPERATORS = new Map(
  Object.entries({
    add: "+",
    sub: "-",
    neg: "-",
    mul: "*",
    div: "/",
    mod: "%",
    and: "&",
    or: "|",
    xor: "^",
    xnor: "~^",
    not: "~",
    eq: "==",
    ne: "!=",
    lt: "<",
    le: "<=",
    gt: ">",
    ge: ">=",
    shl: "<<",
    shr: ">>",
    sshl: "<<<",
    sshr: ">>>",
    logic_and: "&&",
    logic_or: "||",
    reduce_and: "&",
    reduce_or: "|",
    reduce_xor: "^",
    shiftx: "[]",
    shift: "[]",
  }).map(([type, operator]) => [`$${type}`, `\`${operator}\``]),
)
  .set("$logic_not", "a test for 0")
  .set("$reduce_bool", "a test for 0");
const PINS = new Map(
  Object.entries({
    RD_ADDR: "the read address",
    RD_DATA: "the word read",
    WR_ADDR: "the write address",
    WR_DATA: "the word written",
    WR_EN: "the write enable",
    ARST: "the reset",
    EN: "the enable",
    D: "the next value",
  }),
);
/** GHDL numbers the nets that it makes. */
const MADE_UP = /(?:^|\.)(?:n\d+(?:_\w+)?|_\d+_|trellis_\w+)$|\$/;
const FARTHEST = 50;

export class Names {
  /** The user's own wires. Of several names for one bit, the outermost is first. */
  readonly wires: readonly (readonly [string, Wire])[];
  private readonly owners = new Map<Bit, { name: string; wire: Wire }>();
  private readonly readers = new Map<Bit, Cell>();

  constructor(
    module: Module,
    private readonly stage: Stage,
  ) {
    const rank = (name: string): number => name.split(".").length - Number(name in module.ports);
    this.wires = Object.entries(module.netnames)
      .filter(([name, { hide_name }]) => !hide_name && !MADE_UP.test(name))
      .sort(([a], [b]) => rank(a) - rank(b));
    // A vector's name says more than that of a wire which shows one bit of it.
    for (const [name, wire] of this.wires.toSorted(([, a], [, b]) => b.bits.length - a.bits.length))
      for (const bit of wire.bits)
        if (typeof bit === "number" && !this.owners.has(bit)) this.owners.set(bit, { name, wire });
    for (const cell of Object.values(module.cells))
      for (const bit of bitsOf(cell, "input")) if (!this.readers.has(bit)) this.readers.set(bit, cell);
  }

  describe({ mode, cell, pin, bit, control }: Mutation): Survivor {
    const bits = cell.connections[pin] ?? [];
    const onward = this.onwardFrom(cell);
    const [owner] = onward.flatMap((each) => this.owners.get(bitsOf(each, "output")[0] ?? "x") ?? []);
    const target = owner?.name;
    const net = bits[bit] ?? "x";
    const signal = typeof net === "number" ? this.nameOf(net) : `a constant ${net}`;
    const subject = `${bits.length > 1 ? `bit ${bit} of ` : ""}${roleOf(cell, pin)}${signal ? ` (${signal})` : ""}`;
    const effect =
      { inv: "is inverted", const0: "is stuck at 0", const1: "is stuck at 1" }[mode as string] ??
      `is inverted while its bit ${control} is ${mode.at(-1)}`;
    const place = [...onward, ...(owner ? [owner.wire] : [])]
      .map(({ attributes }) => this.locate(attributes.src))
      .find(({ line }) => line !== undefined);
    return { ...place, text: `${target ? `on the way to ${target}, ` : ""}${subject} ${effect}` };
  }

  private nameOf(bit: Bit): string | undefined {
    const owner = this.owners.get(bit);
    return owner && owner.wire.bits.length > 1 ? `${owner.name}[${indexIn(owner.wire, bit)}]` : owner?.name;
  }

  /** Of several ranges, as of an `if` and its condition, the one that has the fewest lines. */
  locate(src = ""): Place {
    const ranges = [...src.matchAll(/([^|]+?):([1-9]\d*)(?:\.\d+-(\d+))?[^|]*/g)].map(
      ([, file, line, last = line]) => ({
        place: this.stage.locate(file, line),
        lines: Number(last) - Number(line),
      }),
    );
    return ranges.filter(({ place }) => place.file).sort((a, b) => a.lines - b.lines)[0]?.place ?? {};
  }

  private onwardFrom(first: Cell): Cell[] {
    const cells = [first];
    for (const cell of cells) {
      const next = bitsOf(cell, "output").flatMap((bit) => this.readers.get(bit) ?? [])[0];
      if (next && cells.length < FARTHEST) cells.push(next);
    }
    return cells;
  }
}

function roleOf(cell: Cell, pin: string): string {
  if (isFlipFlop(cell) || cell.type.startsWith("$mem") || cell.type === "$tribuf")
    return PINS.get(pin) ?? "an input";
  if (cell.type.endsWith("mux"))
    return pin === "S" ? "the condition" : pin === "Y" ? "the chosen value" : "one branch's value";
  const right = cell.connections["B"] ?? [];
  const isNumber = right.length > 0 && right.every((bit) => bit === "0" || bit === "1");
  const operation = (OPERATORS.get(cell.type) ?? cell.type.slice(1)).replace(
    /`$/,
    isNumber ? ` ${BigInt(`0b${right.toReversed().join("")}`)}\`` : "`",
  );
  if (pin === "Y") return `the result of ${operation}`;
  return `the ${cell.connections["B"] ? (pin === "A" ? "left " : "right ") : ""}operand of ${operation}`;
}

/** As the wire is declared. */
export function indexIn({ bits, offset = 0, upto }: Wire, bit: Bit): number {
  return offset + (upto ? bits.length - 1 - bits.indexOf(bit) : bits.indexOf(bit));
}

/** A score would otherwise seem to speak for their contents. */
export function untouchedTables({ cells }: Module, names: Names): Finding[] {
  return Object.values(cells)
    .filter((cell) => cell.type.startsWith("$mem") && numberIn(cell, "WR_PORTS") === 0)
    .map((cell) => ({
      severity: "warning",
      rule: "not-covered",
      message: `No fault is planted in the words of this table, as it has more than ${MOST_ROM_WORDS}.`,
      ...names.locate(cell.attributes.src),
    }));
}
