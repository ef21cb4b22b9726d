import type { Module, Place } from "./graph.js";

export interface Doubt {
  readonly message: string;
  readonly place: Place | undefined;
}

/** A dump opens with all the kinds of gate, and the latch came with GHDL 3. */
export function isGhdl2(dump: string): boolean {
  return !/^ {2}module \{m\d+\} \$dlatch\b/m.test(dump);
}

/** GHDL 2 overlooks the top word of a constant of whole words. What it leaves looks like any other zero. */
export function doubtfulZeros({ gates, ports }: Module): Doubt[] {
  const doubts = new Map<string, Doubt>();
  for (const { inputs, place = ports.place } of [ports, ...gates]) {
    for (const { width, gate } of inputs) {
      const isWhole =
        width > 32 && width % 32 === 0 && gate.integer === undefined && gate.parameters.length < 2;
      if (!isWhole || !/^(?:0+|x+|z+)$/.test(gate.bits ?? "")) continue;
      const message =
        `GHDL 2 reads a constant of ${width} bits here as all ${gate.bits?.[0]}, ` +
        "as it does even if its top 32 bits differ. If they do, use GHDL 3 or later.";
      doubts.set(`${place?.file}:${place?.line}`, { message, place });
    }
  }
  return [...doubts.values()];
}
