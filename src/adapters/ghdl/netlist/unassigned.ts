import { addGate, constant, type Gate, initialBits, inputOf, isSamePlace, isSignal } from "./graph.js";
import { type Module, type Net, partsOf, type Place, sliceBits } from "./graph.js";
import type { PortDefault } from "./read-dump.js";

/** Bits that GHDL says are never assigned. With no offset, the whole object. */
export interface Gap {
  readonly name: string;
  readonly place: Place;
  readonly isPort: boolean;
  readonly offset: number | undefined;
}

const NO_ASSIGNMENT =
  /^(.+):(\d+):(\d+): ?warning: no assignment for (?:offsets? (\d+)(?::\d+)? of )?([a-z ]+) "(.+)"/gm;

export function readGaps(warnings: string): Gap[] {
  return [...warnings.matchAll(NO_ASSIGNMENT)].map(
    ([, file = "", line, column, offset, kind, name = ""]) => ({
      name: name.replaceAll("\\", "").toLowerCase(),
      place: { file, line: Number(line), column: Number(column) },
      isPort: kind === "port",
      offset: offset === undefined ? undefined : Number(offset),
    }),
  );
}

/**
 * GHDL drives bits that are never assigned with `Z`, and only its warnings tell them from a `Z` in the
 * source. Here they get their initial value, or else no driver.
 */
export function restoreUnassigned(
  module: Module,
  gaps: readonly Gap[],
  defaults: readonly PortDefault[],
): void {
  const { gates, ports, outputNames } = module;
  for (const gate of gates.filter((candidate) => isSignal(candidate) || candidate.kind === "iinout")) {
    const { place, name } = gate;
    const driver = inputOf(gate, 0);
    const own = gaps.filter((gap) => isSamePlace(gap.place, place));
    if (/^x+$/.test(driver.gate.bits ?? "") && isFiller(gate, driver))
      gate.inputs[0] = addGate("undriven", driver.width, [], { name, place });
    else fillGaps(gate, 0, own, () => (gate.kind === "signal" ? undefined : initialBits(gate, 1)));
  }
  const portGaps = gaps.filter((gap) => gap.isPort && gap.place.file === ports.place?.file);
  const defaultOf = (gap: Gap): string | undefined =>
    defaults.find(({ place }) => isSamePlace(place, gap.place))?.bits;
  for (const [index, name] of outputNames.map((spelt) => spelt.toLowerCase()).entries()) {
    const own = portGaps.filter((gap) => name === gap.name);
    fillGaps(ports, index, own, defaultOf);
    // Each field of a record is a port of its own, cut from the whole.
    const ofRecord = portGaps.filter((gap) => name.startsWith(`${gap.name}_`));
    const driver = inputOf(ports, index).gate;
    if (driver.kind === "extract") fillGaps(driver, 0, ofRecord, defaultOf);
  }
}

/** A signal with no driver is given its initial value, or an `X` that, unlike a literal, has no words. */
function isFiller(signal: Gate, driver: Net): boolean {
  return signal.kind === "signal" ? driver.gate.parameters.length === 0 : driver === signal.inputs[1];
}

function fillGaps(
  reader: Gate,
  input: number,
  gaps: readonly Gap[],
  initialOf: (gap: Gap) => string | undefined,
): void {
  const fill = (net: Net, offset: number | undefined): Net => {
    const here = gaps.filter((candidate) => candidate.offset === offset);
    // Entities in one file may have ports of the same name.
    const gap = here.find((candidate) => initialOf(candidate)) ?? here[0];
    if (!gap || !/^z+$/.test(net.gate.bits ?? "")) return net;
    const bits = sliceBits(initialOf(gap) ?? "", offset, net.width);
    return /[^x]/.test(bits)
      ? constant(bits)
      : addGate("undriven", net.width, [], { name: gap.name, place: gap.place });
  };
  const driver = inputOf(reader, input);
  reader.inputs[input] = fill(driver, undefined);
  if (driver.gate.kind !== "concat") return;
  for (const { net, offset, index } of partsOf(driver.gate)) driver.gate.inputs[index] = fill(net, offset);
}
