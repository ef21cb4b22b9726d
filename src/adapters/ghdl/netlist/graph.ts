export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** GHDL's netlist holds something whose meaning is not certain. */
export class UntranslatableError extends Error {
  override readonly name = "UntranslatableError";

  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}

export interface Net {
  readonly width: number;
  readonly gate: Gate;
  /** The output of the gate that it is. */
  readonly pin: string;
}

export interface Gate {
  /** GHDL's name for it, or one of `input`, `instance`, `constant`, `undriven` and `release`. */
  readonly kind: string;
  readonly name: string;
  readonly place: Place | undefined;
  readonly parameters: readonly number[];
  readonly inputs: Net[];
  readonly outputs: Net[];
  /** Of a constant: `0`, `1`, `x` and `z`, highest first. */
  readonly bits?: string;
  /** Of a constant that GHDL made from an integer: all of its value, even if it has too few bits. */
  readonly integer?: number | undefined;
  readonly instance?: Instance;
}

export interface Instance {
  readonly of: string;
  readonly inputPins: string[];
  /** Missing if the component is not bound. */
  body?: Module;
  /** Names, with values in Verilog. */
  generics: readonly (readonly [string, string])[];
  inouts: readonly string[];
}

export interface Module {
  readonly name: string;
  /** GHDL models a module's inside as a gate that drives the input ports and reads all others. */
  readonly ports: Gate;
  readonly outputNames: readonly string[];
  readonly gates: readonly Gate[];
}

export function isSamePlace(a: Place | undefined, b: Place | undefined): boolean {
  return a?.file === b?.file && a?.line === b?.line && a?.column === b?.column;
}

export function inputOf(gate: Gate, index: number): Net {
  const net = gate.inputs[index];
  if (!net) throw new UntranslatableError(`GHDL left an input of a ${gate.kind} gate open.`, gate.place);
  return net;
}

export function addGate(kind: string, width: number, inputs: Net[], rest: Partial<Gate> = {}): Net {
  const gate: Gate = { name: "", place: undefined, parameters: [], ...rest, kind, inputs, outputs: [] };
  const net = { width, gate, pin: "o" };
  gate.outputs.push(net);
  return net;
}

export function constant(bits: string): Net {
  return addGate("constant", bits.length, [], { bits });
}

export function isSignal({ kind }: Gate): boolean {
  return kind === "signal" || kind === "isignal";
}

export function isInout({ kind }: Gate): boolean {
  return kind === "inout" || kind === "iinout";
}

/** The inputs of a concatenation, each with the position of its lowest bit. */
export function partsOf(gate: Gate): { net: Net; offset: number; index: number }[] {
  let offset = gate.inputs.reduce((sum, { width }) => sum + width, 0);
  return gate.inputs.map((net, index) => ({ net, index, offset: (offset -= net.width) }));
}

/** What wiring alone says of each bit, highest first: `0`, `1`, `x`, `z`, or `?` if it may change. */
export function fixedBits(net: Net, known = new Map<Net, string>()): string {
  const { gate, width } = net;
  let bits = gate.bits ?? known.get(net);
  if (bits !== undefined) return bits;
  known.set(net, (bits = "?".repeat(width)));
  const driver = gate.instance?.body?.ports.inputs[gate.outputs.indexOf(net)];
  if (driver) bits = fixedBits(driver, known);
  if (isSignal(gate)) bits = fixedBits(inputOf(gate, 0), known);
  if (gate.kind === "concat") bits = gate.inputs.map((part) => fixedBits(part, known)).join("");
  if (gate.kind === "extract")
    bits = sliceBits(fixedBits(inputOf(gate, 0), known), gate.parameters[0], width);
  known.set(net, bits);
  return bits;
}

export function sliceBits(bits: string, offset = 0, width = 0): string {
  return bits.slice(bits.length - offset - width, bits.length - offset);
}

/** An initial value, which Verilog takes only as a literal. */
export function initialBits(gate: Gate, index: number): string {
  const bits = fixedBits(inputOf(gate, index));
  if (bits.includes("?")) throw new UntranslatableError("An initial value is not constant.", gate.place);
  return bits;
}
