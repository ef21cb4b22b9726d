import { addGate, constant, type Gate, inputOf, isInout, type Module, type Net } from "./graph.js";
import { UntranslatableError } from "./graph.js";

const WIRING = /^(?:i?signal|nop|concat|extract|resolver)$/;

/** The inputs that a gate passes on unchanged, `Z` included. */
function dataInputs({ kind, inputs }: Gate): number[] {
  const all = [...inputs.keys()];
  if (WIRING.test(kind)) return kind === "isignal" ? [0] : all;
  if (/^(?:mux[24]|pmux|tri)$/.test(kind)) return all.slice(1);
  if (/^i?a?dff$/.test(kind)) return all.filter((index) => index !== 0 && (index !== 2 || kind === "idff"));
  if (kind.startsWith("dyn_insert")) return [0, 1];
  return kind === "dyn_extract" || kind === "dlatch" ? [0] : [];
}

/** The nets that can be `Z`, given those where it starts. */
function spread({ gates }: Module, isOrigin: (net: Net) => boolean): Set<Net> {
  const onward = new Map<Net, Net[]>();
  for (const gate of gates) {
    for (const net of dataInputs(gate).map((index) => inputOf(gate, index))) {
      if (!onward.has(net)) onward.set(net, []);
      onward.get(net)?.push(...gate.outputs);
    }
  }
  const nets = new Set(gates.flatMap(({ outputs }) => outputs).filter(isOrigin));
  for (const net of nets) for (const next of onward.get(net) ?? []) nets.add(next);
  return nets;
}

/**
 * Yosys keeps a `z` only in the last multiplexer before a port; behind another one, or a register, the pin
 * ends up always driven. So such logic gets a twin that says which bits are driven, and one buffer at the end.
 * It returns the nets that can be `Z`.
 */
export function releaseAtPorts(module: Module, done: Map<Module, Set<Net>>): Set<Net> {
  const known = done.get(module);
  if (known) return known;
  const { ports, gates } = module;
  const isFloatingOutput = (net: Net): boolean => {
    const body = net.gate.instance?.body;
    return !!body && releaseAtPorts(body, done).has(inputOf(body.ports, net.gate.outputs.indexOf(net)));
  };
  const inherited = spread(module, isFloatingOutput);
  const own = spread(module, ({ gate }) => gate.kind === "tri" || !!gate.bits?.includes("z"));
  const floating = new Set([...own, ...inherited]);
  done.set(module, floating);

  const twins = new Map<Net, Net>();
  const drivenBits = (net: Net): Net => {
    const { gate, width } = net;
    const data = dataInputs(gate);
    if (gate.bits !== undefined) return constant(gate.bits.replace(/./g, (bit) => (bit === "z" ? "0" : "1")));
    if (!own.has(net)) return constant("1".repeat(width));
    let twin = twins.get(net);
    if (twin) return twin;
    const kind = { tri: "mux2", resolver: "or", signal: "nop", isignal: "nop" }[gate.kind] ?? gate.kind;
    twins.set(net, (twin = addGate(kind, width, [], { place: gate.place, parameters: gate.parameters })));
    twin.gate.inputs.push(
      ...gate.inputs.map((input, index) => (data.includes(index) ? drivenBits(input) : input)),
    );
    if (gate.kind === "tri") twin.gate.inputs.splice(1, 0, constant("0".repeat(width)));
    return twin;
  };

  const readers = new Set([ports, ...gates.filter((gate) => isInout(gate) || gate.kind === "resolver")]);
  for (const reader of readers) {
    for (const [index, net] of reader.inputs.entries()) {
      const { gate } = net;
      if (WIRING.test(gate.kind)) readers.add(gate);
      if (WIRING.test(gate.kind) || dataInputs(gate).length === 0) continue;
      if (inherited.has(net)) {
        const message =
          "A 'Z' from an instance passes through more logic to a port. Put the tri-state driver last.";
        throw new UntranslatableError(message, gate.place);
      }
      if (!dataInputs(gate).some((input) => own.has(inputOf(gate, input)))) continue;
      const released = addGate("release", net.width, [drivenBits(net), net], { place: gate.place });
      floating.add((reader.inputs[index] = released));
    }
  }
  return floating;
}
