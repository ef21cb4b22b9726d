/** Which bits of the design's named signals both rose and fell in the scenarios. */
import type { Finding } from "../../plan/adapter.js";
import type { Trials } from "../faults/score.js";
import { type Bit, bitsOf, clockBitsOf, type Module, type Wire } from "../yosys/netlist.js";
import { indexIn, type Names } from "./names.js";
import type { Played } from "./selector.js";

const MOST_NAMED = 8;

export class Toggles {
  /** Each bit stands once. Clocks and constants are left out. */
  readonly signals: readonly { readonly name: string; readonly wire: Wire; readonly bits: readonly Bit[] }[];
  private readonly rose = new Set<Bit>();
  private readonly fell = new Set<Bit>();

  constructor(
    module: Module,
    private readonly names: Names,
  ) {
    const open = new Set([
      ...Object.values(module.cells).flatMap((cell) => bitsOf(cell, "output")),
      ...Object.values(module.ports).flatMap(({ bits }) => bits),
    ]);
    for (const clock of clockBitsOf(module)) open.delete(clock);
    this.signals = names.wires
      .map(([name, wire]) => ({
        name,
        wire,
        bits: wire.bits.filter((bit) => typeof bit === "number" && open.delete(bit)),
      }))
      .filter(({ bits }) => bits.length > 0);
  }

  add({ toggles }: Played): void {
    for (const [index, bit] of this.signals.flatMap(({ bits }) => bits).entries()) {
      if (toggles?.rose.at(-1 - index) === "1") this.rose.add(bit);
      if (toggles?.fell.at(-1 - index) === "1") this.fell.add(bit);
    }
  }

  get result(): Pick<Trials, "coverage" | "warnings"> {
    const isStill = (bit: Bit): boolean => !this.rose.has(bit) || !this.fell.has(bit);
    const all = this.signals.flatMap(({ bits }) => bits);
    const warnings = this.signals.flatMap(({ name, wire, bits }): Finding[] => {
      const still = bits.filter(isStill).map((bit) => indexIn(wire, bit));
      if (still.length === 0) return [];
      const listed =
        still.length > MOST_NAMED
          ? `${still.length} bits`
          : `${still.length > 1 ? "bits" : "bit"} ${still.join(", ")}`;
      const message = `The scenarios do not both raise and lower ${wire.bits.length === 1 ? name : `${listed} of ${name}`}.`;
      return [
        { severity: "warning", rule: "not-covered", message, ...this.names.locate(wire.attributes.src) },
      ];
    });
    return {
      coverage: { toggle: { reached: all.filter((bit) => !isStill(bit)).length, of: all.length } },
      warnings,
    };
  }
}
