import { addGate, constant, type Gate, initialBits, inputOf, isInout, isSignal } from "./graph.js";
import { type Module, type Net, partsOf, type Place, sliceBits } from "./graph.js";

/** Bits that GHDL says are never assigned. With no offset, the whole object. */
export interface Gap {
  readonly name: string;
  readonly place: Place;
  readonly isPort: boolean;
  readonly offset: number | undefined;
}

const NO_ASSIGNMENT =
  /^(.+):(\d+):\d+: ?warning: no assignment for (?:offsets? (\d+)(?::\d+)? of )?([a-z ]+) "(.+)"/gm;

export function readGaps(warnings: string): Gap[] {
  return [...warnings.matchAll(NO_ASSIGNMENT)].map(([, file = "", line, offset, kind, name = ""]) => ({
    name: name.replaceAll("\\", "").toLowerCase(),
    place: { file, line: Number(line) },
    isPort: kind === "port",
    offset: offset === undefined ? undefined : Number(offset),
  }));
}

/**
 * GHDL drives bits that are never assigned with `Z`, and only its warnings tell them from a `Z` in the
 * source. Here they get their initial value, or else no driver.
 */
export function restoreUnassigned({ gates, ports, outputNames }: Module, gaps: readonly Gap[]): void {
  for (const gate of gates.filter(isSignal)) {
    const { place, name } = gate;
    const own = gaps.filter(
      (gap) =>
        gap.place.file === place?.file &&
        gap.place.line === place.line &&
        `_${name.toLowerCase()}`.endsWith(`_${gap.name}`),
    );
    const driver = inputOf(gate, 0);
    if (/^x+$/.test(driver.gate.bits ?? "") && isFiller(gate, driver))
      gate.inputs[0] = addGate("undriven", driver.width, [], { name, place });
    else fillGaps(gate, 0, own, gate.kind === "isignal" && own.length > 0 ? initialBits(gate, 1) : undefined);
  }
  for (const [index, name] of outputNames.entries()) {
    const { gate: driver, pin } = inputOf(ports, index);
    const named = (isMatch: (gap: string) => boolean): Gap[] =>
      gaps.filter((gap) => gap.isPort && gap.place.file === ports.place?.file && isMatch(gap.name));
    const own = named((gap) => gap === name.toLowerCase());
    if (isInout(driver) && pin === "oport") {
      if (driver.kind === "iinout") fillGaps(driver, 0, own, initialBits(driver, 1));
      continue;
    }
    fillGaps(ports, index, own);
    // Each field of a record is a port of its own, cut from the whole.
    if (driver.kind === "extract")
      fillGaps(
        driver,
        0,
        named((gap) => name.toLowerCase().startsWith(`${gap}_`)),
      );
  }
}

/** A signal with no driver is given its initial value as one, or else an `X` that, unlike a literal, has no words. */
function isFiller(signal: Gate, driver: Net): boolean {
  return signal.kind === "signal" ? driver.gate.parameters.length === 0 : driver === signal.inputs[1];
}

function fillGaps(reader: Gate, input: number, gaps: readonly Gap[], initial?: string): void {
  const fill = (net: Net, offset: number | undefined): Net => {
    const gap = gaps.find((candidate) => candidate.offset === offset);
    if (!gap || !/^z+$/.test(net.gate.bits ?? "")) return net;
    const bits = sliceBits(initial ?? "", offset, net.width);
    return /[^x]/.test(bits)
      ? constant(bits)
      : addGate("undriven", net.width, [], { name: gap.name, place: gap.place });
  };
  const driver = inputOf(reader, input);
  reader.inputs[input] = fill(driver, undefined);
  if (driver.gate.kind !== "concat") return;
  for (const { net, offset, index } of partsOf(driver.gate)) driver.gate.inputs[index] = fill(net, offset);
}
