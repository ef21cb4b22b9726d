import {
  inputOf,
  type Module,
  type Net,
  partsOf,
  type Place,
  sliceBits,
  UntranslatableError,
} from "./graph.js";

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

/**
 * After `v <= x"1234"`, a conditional assignment to part of `v` makes GHDL 2 take the old value of that part
 * from the wrong end of the constant. That shows only if another part still refers to the whole constant.
 */
export function refuseMirroredConstants({ gates }: Module): void {
  for (const concat of gates.filter(({ kind }) => kind === "concat")) {
    const parts = partsOf(concat).map((part) => ({ ...part, choices: choicesOf(part.net) }));
    const wholes = parts.flatMap(({ offset, choices }) =>
      choices.flatMap(({ gate }) =>
        gate.kind === "extract" && gate.parameters[0] === offset ? (inputOf(gate, 0).gate.bits ?? []) : [],
      ),
    );
    for (const whole of new Set(wholes)) {
      for (const { net, offset, choices } of parts) {
        const mirrored = whole.slice(offset, offset + net.width);
        if (
          mirrored === sliceBits(whole, offset, net.width) ||
          !choices.some(({ gate }) => gate.bits === mirrored)
        )
          continue;
        const message =
          "GHDL 2 takes the wrong bits of a constant that is partly overwritten. Use GHDL 3 or later.";
        throw new UntranslatableError(message, net.gate.place);
      }
    }
  }
}

function choicesOf(net: Net): Net[] {
  const nets = new Set([net]);
  for (const { gate } of nets)
    if (gate.kind.includes("mux")) for (const input of gate.inputs.slice(1)) nets.add(input);
  return [...nets];
}
