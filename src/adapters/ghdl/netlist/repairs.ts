import { addGate, constant, type Gate, inputOf, isSignal, type Module, type Net } from "./graph.js";
import { dimensionsOf } from "./indexing.js";

/** A line of a file as GHDL names it, one character a byte. Empty for a file of GHDL's libraries. */
export type LineOf = (file: string, line: number) => string;

/** A narrowing `resize` keeps the sign. GHDL cuts it off, with the gate that it uses for `to_signed`. */
export function keepSignInResize({ gates }: Module, lineOf: LineOf): void {
  for (const gate of gates) {
    const { kind, place, outputs } = gate;
    const width = outputs[0]?.width;
    if (kind !== "strunc" || !place || !width) continue;
    const [start = "", ...afterTabs] = lineOf(place.file, place.line).split("\t");
    const line = afterTabs.reduce((text, next) => text + " ".repeat(8 - (text.length % 8)) + next, start);
    if (!/^resize\b/i.test(line.slice(place.column - 1))) continue;
    const whole = inputOf(gate, 0);
    const sign = addGate("extract", 1, [whole], { parameters: [whole.width - 1] });
    gate.inputs[0] = addGate("concat", width, [sign, addGate("extract", width - 1, [whole])]);
  }
}

/** GHDL 2 takes a clocked `v(i) <= x` for a memory, and then gives up and leaves the edge in its enable. */
export function clockIndexedWrites({ gates, ports }: Module): void {
  for (const signal of gates.filter(isSignal)) {
    const last = inputOf(signal, 0);
    const writes: Gate[] = [];
    let { gate } = last;
    for (; gate.kind === "dyn_insert_en" && !writes.includes(gate); gate = inputOf(gate, 0).gate)
      writes.push(gate);
    if (gate !== signal) continue;
    const edges = new Set<Net>();
    const enables = writes.map((write) => withoutEdge(inputOf(write, 3), edges));
    const [edge] = edges;
    const readers = (): Net[] =>
      [ports, ...gates].flatMap(({ inputs }) => inputs.filter((net) => writes.includes(net.gate)));
    if (!edge || edges.size > 1 || readers().length > writes.length) continue;
    if (writes.some((write, at) => inputOf(write, 3) === enables[at])) continue;
    for (const [at, write] of writes.entries()) write.inputs.splice(3, 1, ...enables.slice(at, at + 1));
    const initial = signal.inputs.slice(1);
    const kind = initial.length > 0 ? "idff" : "dff";
    signal.inputs[0] = addGate(kind, last.width, [edge, last, ...initial], { place: edge.gate.place });
  }
}

function withoutEdge(net: Net, edges: Set<Net>): Net {
  if (/^(?:pos|neg)edge$/.test(net.gate.kind)) {
    edges.add(net);
    return constant("1");
  }
  if (net.gate.kind !== "and") return net;
  const terms = net.gate.inputs.map((term) => withoutEdge(term, edges));
  return terms.every((term) => net.gate.inputs.includes(term)) ? net : addGate("and", 1, terms);
}

export function hasClockedEnable({ gates }: Module): boolean {
  const edges = new Set<Net>();
  for (const gate of gates) if (gate.kind === "dyn_insert_en") withoutEdge(inputOf(gate, 3), edges);
  return edges.size > 0;
}

/** The depths of the memories that may be arrays of arrays. */
export function unevenDepths({ gates }: Module): number[] {
  return gates
    .filter(({ kind }) => kind.startsWith("mem_rd"))
    .map(({ outputs: [all, word] }) => (all?.width ?? 1) / (word?.width ?? 1))
    .filter((depth) => !isPowerOfTwo(depth));
}

/** GHDL 2 to 4 concatenate a memory's indices, which is wrong unless inner lengths are powers of two. */
export function hasUnevenArray({ gates }: Module, depths: readonly number[]): boolean {
  return gates
    .flatMap(({ kind, outputs }) => (kind === "addidx" ? outputs : []))
    .some((index) => {
      const lengths = dimensionsOf(index)
        .sort((a, b) => b.step - a.step)
        .map(({ last }) => last + 1);
      const size = lengths.reduce((product, length) => product * length);
      return depths.some((depth) => depth % size === 0) && !lengths.slice(1).every(isPowerOfTwo);
    });
}

function isPowerOfTwo(count: number): boolean {
  return Number.isInteger(Math.log2(count));
}
