import type { Finding } from "../../plan/adapter.js";
import type { Stage } from "../rtl/stage.js";
import { isBuffer, isLatch, LogicGraph, type Node } from "./logic-graph.js";
import { type Bit, bitsOf, type Module, type Wire } from "./netlist.js";

const MAX_LOOPS = 20;
const MAX_NAMES_IN_LOOP = 8;

/**
 * Yosys's own `check` gives no lines, overlooks latches and constant drivers, and in older
 * versions takes a carry chain for a loop. So the faults are found here, in its netlist.
 */
export function findStructureFaults(module: Module, stage: Stage): Finding[] {
  const graph = new LogicGraph(module);
  const live = graph.liveBits();
  const cells = Object.values(module.cells);
  const wires = new Map<Bit, Wire & { readonly name: string }>();
  for (const [name, wire] of Object.entries(module.netnames)) {
    const named = { ...wire, name };
    if (!wire.hide_name) for (const bit of wire.bits) if (typeof bit === "number") wires.set(bit, named);
  }
  const portBits = (direction: string): Bit[] =>
    Object.values(module.ports).flatMap((port) => (port.direction === direction ? port.bits : []));
  const inputs = new Set(portBits("input"));
  const inouts = new Set([...portBits("inout"), ...cells.flatMap((cell) => bitsOf(cell, "inout"))]);

  const nameOf = (bit: Bit | undefined): string => wires.get(bit ?? "x")?.name ?? "a signal";
  const sourceOf = (node: Node): string | undefined =>
    (typeof node === "object" ? node : wires.get(node))?.attributes.src;
  /** The finding stands at the first of `places` that has a line. */
  const fault = (rule: string, message: string, places: readonly Node[]): Finding => {
    const located = places.map((node) => locateSource(sourceOf(node), stage)).find(({ line }) => line);
    return { severity: "error", rule, message, ...located };
  };
  // An `integer` that counts a loop looks latched or shared, but leaves nothing in hardware.
  const isLoopIndex = (bit: Bit): boolean =>
    !live.has(bit) && wires.get(bit)?.signed === 1 && wires.get(bit)?.bits.length === 32;

  const latches = cells.filter(isLatch).flatMap((cell) => {
    const held = bitsOf(cell, "output");
    if (held.length > 0 && held.every(isLoopIndex)) return [];
    return fault("latch", latchMessage(nameOf(held[0])), [cell, ...held]);
  });

  const doubleDrivers = [...graph.drivers].flatMap(([bit, drivers]) => {
    if (isLoopIndex(bit)) return [];
    if (inputs.has(bit)) {
      return fault("double-driver", `${nameOf(bit)} is an input, but the design drives it too.`, [
        ...drivers,
        bit,
      ]);
    }
    if (drivers.length < 2 && typeof bit === "number") return [];
    if (typeof bit === "number" && drivers.every((driver) => graph.canRelease(driver, bit))) {
      const message = `${nameOf(bit)} has several tri-state drivers. Nothing checks that only one is on at a time.`;
      return { ...fault("tristate-bus", message, [...drivers, bit]), severity: "warning" as const };
    }
    return fault("double-driver", `${nameOf(bit)} has more than one driver.`, [...drivers, bit]);
  });

  const needed = new Set([
    ...live,
    ...cells.flatMap((cell) => (isBuffer(cell) ? [] : bitsOf(cell, "input"))),
  ]);
  for (const bit of needed) {
    for (const cell of graph.drivers.get(bit) ?? []) {
      if (isBuffer(cell)) for (const source of bitsOf(cell, "input")) needed.add(source);
    }
  }
  const undriven = [...needed].flatMap((bit) => {
    const wire = wires.get(bit);
    if (!wire || graph.drivers.has(bit) || inputs.has(bit) || inouts.has(bit)) return [];
    const initial = wire.attributes.init?.at(-1 - wire.bits.indexOf(bit));
    if (initial === "0" || initial === "1") return [];
    const rule = wire.attributes.hdlname === undefined ? "undriven" : "undriven-inside";
    return fault(rule, `${wire.name} is used, but nothing drives it.`, [bit]);
  });

  const loops = graph.loops(MAX_LOOPS).map((loop) => {
    const bits = loop.filter((node): node is Bit => typeof node !== "object");
    const names = [...new Set(bits.flatMap((bit) => wires.get(bit)?.name ?? []))].sort();
    const through = names.slice(0, MAX_NAMES_IN_LOOP).join(", ");
    const drivers = bits.flatMap((bit) => graph.drivers.get(bit) ?? []);
    return fault("loop", `A combinational loop runs through ${through}.`, [...drivers, ...bits]);
  });

  return [...latches, ...doubleDrivers, ...undriven, ...loops];
}

export function latchMessage(signal: string): string {
  return `${signal} is a latch: some path leaves it unassigned. Give it a default value.`;
}

/** A `src` attribute is `file:line.column-line.column`. */
function locateSource(source: string | undefined, stage: Stage): Pick<Finding, "file" | "line"> {
  const [, file, line] = /^([^:|]+):(\d+)/.exec(source ?? "") ?? [];
  return stage.locate(file, line);
}
