/** Which cells a solver cannot follow as a simulator does. */
import { asynchronousBitsOf, Cones, holdsState } from "../yosys/cones.js";
import { isLatch } from "../yosys/logic-graph.js";
import {
  type Bit,
  type Cell,
  clockBitsOf,
  isFlipFlop,
  isVendorCell,
  type Module,
  numberIn,
} from "../yosys/netlist.js";

const MOST_MEMORY_BITS = 8192;

export class Cuts {
  /** Each with what it is, for a message. */
  readonly cells = new Map<Cell, string>();
  private readonly cones: Cones;

  constructor(private readonly module: Module) {
    this.cones = new Cones(module);
    for (const cell of Object.values(module.cells)) {
      const why = this.whyCut(cell);
      if (why !== undefined) this.cells.set(cell, why);
    }
  }

  /** Whether all that the cell does within a cycle shows at the end of it, with `clock` rising at its start. */
  followsCycles(cell: Cell, clock: Bit | undefined): boolean {
    const { CLK_POLARITY = "1", WR_CLK_POLARITY = "" } = cell.parameters;
    const falls = isFlipFlop(cell)
      ? !CLK_POLARITY.includes("1")
      : numberIn(cell, "WR_PORTS") > 0 && WR_CLK_POLARITY.includes("0");
    const readsClock = Object.entries(cell.connections).some(
      ([pin, bits]) => !pin.endsWith("CLK") && bits.some((bit) => bit === clock),
    );
    // Registers change before the inputs do, and a reset made of both can pulse in between.
    const canPulse = (bit: Bit): boolean => {
      const { cells, hasInput } = this.cones.of(bit);
      return hasInput && [...cells].some(holdsState) && !isPassedOn(bit, [...cells], cell);
    };
    return !isLatch(cell) && !falls && !readsClock && !asynchronousBitsOf(cell).some(canPulse);
  }

  private whyCut(cell: Cell): string | undefined {
    if (isVendorCell(cell)) return `the vendor cell ${cell.type}`;
    if (cell.type === "$tribuf") return "a tri-state driver";
    if (cell.type === "$pow") return "a power (`**`)";
    const clocks = [...clockBitsOf({ ...this.module, cells: { cell } })];
    if (clocks.some((bit) => [...this.cones.of(bit).cells].some(holdsState)))
      return "a register on a clock that the design makes";
    if (asynchronousBitsOf(cell).some((bit) => this.cones.of(bit).cells.has(cell)))
      return "a register that resets itself with no clock";
    if (!cell.type.startsWith("$mem")) return undefined;
    if (clocks.length > 1 || new Set(cell.parameters["WR_CLK_POLARITY"]).size > 1)
      return "a memory that two clocks write";
    return numberIn(cell, "SIZE") * numberIn(cell, "WIDTH") > MOST_MEMORY_BITS
      ? "a memory of more than 8,192 bits"
      : undefined;
  }
}

/** As by a reset synchronizer: its one register turns this reset on whenever its own is on, so no pulse is lost. */
function isPassedOn(bit: Bit, [driver, ...others]: readonly Cell[], driven: Cell): boolean {
  if (driver?.type !== "$adff" || driven.type !== "$adff" || others.length > 0) return false;
  const level = driver.parameters["ARST_VALUE"]?.at(-1 - (driver.connections["Q"]?.indexOf(bit) ?? 0));
  return level === driven.parameters["ARST_POLARITY"]?.at(-1);
}
