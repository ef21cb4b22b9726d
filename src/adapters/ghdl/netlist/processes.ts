import { type Gate, initialBits, inputOf, type Net, sliceBits, UntranslatableError } from "./graph.js";
import { literal, range, type Scope } from "./syntax.js";

/** Whether the net is assigned in an `always` block. */
export function isProcedural({ gate }: Net): boolean {
  return /^(?:i?a?dff|dlatch|pmux|mem_rd_sync)$/.test(gate.kind);
}

export function toProcess(net: Net, scope: Scope): string[] {
  const { gate } = net;
  const target = scope.wire(net);
  const value = (index: number): string => scope.value(inputOf(gate, index));
  if (gate.kind === "dlatch") return [`always @* if (${value(1)}) ${target} <= ${value(0)};`];
  if (gate.kind === "pmux") {
    const hot = scope.wire(inputOf(gate, 0));
    const choices = gate.inputs.slice(2);
    const bit = (index: number): string => (choices.length > 1 ? `${hot}[${index}]` : hot);
    const items = choices.map((choice, index) => `${bit(index)}: ${target} = ${scope.value(choice)};`);
    return [
      `always @* (* parallel_case *) case (1'b1) ${items.join(" ")} default: ${target} = ${value(1)}; endcase`,
    ];
  }
  // GHDL leaves out that a boolean or an enumeration starts at its first value, and Yosys would pick any.
  const initial = gate.kind.startsWith("i")
    ? initialBits(gate, gate.inputs.length - 1)
    : "0".repeat(net.width);
  const start = /[01]/.test(initial) ? [`initial ${target} = ${literal(initial)};`] : [];
  const edge = edgeOf(gate, 0, scope);
  if (!gate.kind.endsWith("adff")) return [...start, `always @(${edge}) ${target} <= ${value(1)};`];
  const reset = scope.wire(inputOf(gate, 2));
  return [
    ...start,
    `always @(${edge} or posedge ${reset}) if (${reset}) ${target} <= ${value(3)}; else ${target} <= ${value(1)};`,
  ];
}

function edgeOf(gate: Gate, index: number, scope: Scope): string {
  const edge = inputOf(gate, index).gate;
  if (edge.kind === "posedge" || edge.kind === "negedge")
    return `${edge.kind} ${scope.wire(inputOf(edge, 0))}`;
  throw new UntranslatableError("A register's clock is not a plain edge.", gate.place);
}

/** The ports of a memory form a ring, in the order in which they act. */
function portsOf(memory: Gate): Gate[] {
  const ports = new Set<Gate>();
  for (let port = inputOf(memory, 0).gate; port !== memory; port = inputOf(port, 0).gate) {
    if (!port.kind.startsWith("mem_") || ports.has(port)) throw unclear(memory);
    ports.add(port);
  }
  return [...ports].reverse();
}

export function toMemory(memory: Gate, name: string, scope: Scope): { declaration: string; body: string[] } {
  const ports = portsOf(memory);
  const dataOf = (port: Gate): Net => port.outputs[1] ?? inputOf(port, 4);
  const [width = 0, ...otherWidths] = new Set(ports.map((port) => dataOf(port).width));
  const depth = inputOf(memory, 0).width / width;
  if (otherWidths.length > 0 || !Number.isInteger(depth)) throw unclear(memory);

  const initial = memory.kind === "memory_init" ? initialBits(memory, 1) : "";
  if (initial.includes("z")) throw new UntranslatableError("A memory cannot hold 'Z'.", memory.place);
  const body = Array.from({ length: initial ? depth : 0 }, (_, at) =>
    sliceBits(initial, at * width, width),
  ).flatMap((word, at) => (/[01]/.test(word) ? `initial ${name}[${at}] = ${literal(word)};` : []));
  const writes: { edge: string; enable: string; address: string; data: string }[] = [];
  for (const port of ports) {
    const address = scope.wire(inputOf(port, 1));
    const data = scope.wire(dataOf(port));
    const edge = port.kind === "mem_rd" ? undefined : edgeOf(port, 2, scope);
    const enable = edge && scope.wire(inputOf(port, 3));
    if (edge && enable && port.kind === "mem_wr_sync") {
      writes.push({ edge, enable, address, data });
      continue;
    }
    // A read that follows a write to a variable, at the same edge, sees the new word.
    const isClocked = edge !== undefined || (writes.length > 0 && feedsOnlyRegisters(dataOf(port), scope));
    const earlier = writes.filter((write) => isClocked && write.edge === (edge ?? write.edge));
    if (new Set(earlier.map((write) => write.edge)).size > 1) throw unclear(memory);
    const word = earlier.reduce(
      (old, write) => `${write.enable} && ${write.address} == ${address} ? ${write.data} : ${old}`,
      `${name}[${address}]`,
    );
    body.push(edge ? `always @(${edge}) if (${enable}) ${data} <= ${word};` : `assign ${data} = ${word};`);
  }
  // One block for each clock, so that the later of two writes wins.
  for (const edge of new Set(writes.map((write) => write.edge))) {
    const steps = writes
      .filter((write) => write.edge === edge)
      .map(({ enable, address, data }) => `if (${enable}) ${name}[${address}] <= ${data};`);
    body.push(`always @(${edge}) begin ${steps.join(" ")} end`);
  }
  return { declaration: `reg ${range(width)}${name} [0:${depth - 1}];`, body };
}

/** True of a read under the test for the edge. One that comes after it drives a signal directly. */
function feedsOnlyRegisters(data: Net, scope: Scope): boolean {
  const nets = new Set([data]);
  for (const net of nets) {
    for (const { kind, outputs } of scope.readers.get(net) ?? []) {
      if (/^(?:input|instance|i?signal|i?inout)$/.test(kind)) return false;
      if (!/dff$|^mem_.._sync$/.test(kind)) for (const output of outputs.slice(-1)) nets.add(output);
    }
  }
  return true;
}

function unclear({ name, place }: Gate): UntranslatableError {
  return new UntranslatableError(`The ports of the memory ${name} cannot be translated.`, place);
}
