import { toExpression } from "./expressions.js";
import { fixedBits, type Gate, inputOf, type Instance, isInout, isSignal } from "./graph.js";
import { type Module, type Net, partsOf, type Place, UntranslatableError } from "./graph.js";
import { isProcedural, toMemory, toProcess } from "./processes.js";
import { identifier, literal, located, range, type Scope, select } from "./syntax.js";

/** Yosys reads an expression by recursion. */
const MAX_NESTING = 16;
const NEEDS_WIRE = /^(?:instance|undriven|resolver|mem_rd|i?inout)$/;
/** GHDL gives these no place, or that of a gate it has deleted. */
const UNPLACED = /^(?:constant|concat|extract|input|undriven|i?signal)$/;

interface Wire {
  readonly name: string;
  readonly text: string;
  readonly width: number;
  readonly place: Place | undefined;
}

/** Writes one module. A net that is read once gets no wire, so that findings name the VHDL's own signals. */
export class ModuleWriter implements Scope {
  private readonly taken = new Set<string>();
  private readonly wires = new Map<Net, Wire>();
  readonly readers = new Map<Net, Gate[]>();
  /** Where the `inout` ports of instances go. No assignment can stand for that, as it has a direction. */
  private readonly pads = new Map<Net, string>();
  private readonly declarations: string[] = [];
  private readonly body: string[] = [];
  /** Nets that have a wire and are yet to get their driver. */
  private readonly pending = new Set<Net>();
  private current: Pick<Wire, "name" | "place"> = { name: "", place: undefined };
  private nesting = 0;

  constructor(private readonly module: Module) {
    // Repairs add gates that only their readers know of.
    const gates = new Set([module.ports, ...module.gates]);
    for (const gate of gates) {
      for (const net of gate.inputs) {
        gates.add(net.gate);
        if (!this.readers.has(net)) this.readers.set(net, []);
        this.readers.get(net)?.push(gate);
      }
    }
  }

  write(): string {
    const { name, ports, gates, outputNames } = this.module;
    const header: string[] = [];
    const port = (direction: string, portName: string, { width }: Net, place = ports.place): Wire => {
      if (this.taken.has(portName))
        throw new UntranslatableError(`Two ports are both named ${portName}.`, place);
      this.taken.add(portName);
      if (width > 0) header.push(located(`${direction} ${range(width)}${identifier(portName)}`, place));
      return { name: portName, text: identifier(portName), width, place };
    };
    for (const net of ports.outputs) this.wires.set(net, port("input", net.pin, net));
    const outputs = outputNames.map((portName, index) => {
      const net = inputOf(ports, index);
      if (!isInout(net.gate) || net.pin !== "oport") {
        const place = net.gate.kind === "undriven" ? net.gate.place : ports.place;
        return { wire: port("output", portName, net, place), net, isPad: false };
      }
      const wire = port("inout", portName, net, net.gate.place);
      for (const output of net.gate.outputs) this.wires.set(output, wire);
      return { wire, net: inputOf(net.gate, 0), isPad: true };
    });
    const signals = gates.filter(isSignal).flatMap((gate) =>
      gate.outputs.flatMap((output) => {
        if (output.width === 0) return [];
        const net = inputOf(gate, 0);
        const isRegister =
          isProcedural(net) && !net.gate.kind.startsWith("mem") && this.readers.get(net)?.length === 1;
        const wire = this.declare(isRegister ? "reg" : "wire", gate.name, output.width, gate.place);
        this.wires.set(output, wire);
        if (!isRegister) return { wire, net, isPad: false };
        this.wires.set(net, wire);
        this.pending.add(net);
        return [];
      }),
    );
    for (const { wire, net, isPad } of [...outputs, ...signals]) {
      this.current = wire;
      this.drive(wire, 0, net, isPad);
    }
    for (const gate of gates) {
      this.current = gate;
      if (gate.instance) this.instantiate(gate, gate.instance);
      if (!gate.kind.startsWith("memory")) continue;
      const { declaration, body } = toMemory(gate, identifier(this.claim(gate.name || "rom")), this);
      this.declarations.push(located(declaration, gate.place));
      this.emit(body, gate);
    }
    for (const net of this.pending) this.define(net);
    const lines = [located(`module ${identifier(name)}(`, ports.place), header.join(",\n"), ");"];
    return [...lines, ...this.declarations, ...this.body, "endmodule\n"].join("\n");
  }

  value(net: Net): string {
    if (net.width === 0) return "1'b0";
    if (net.gate.bits !== undefined) return literal(net.gate.bits);
    const isShared = this.wires.has(net) || this.readers.get(net)?.length !== 1;
    if (isShared || this.nesting >= MAX_NESTING || isProcedural(net) || NEEDS_WIRE.test(net.gate.kind))
      return this.wire(net);
    this.nesting++;
    const text = toExpression(net, this);
    this.nesting--;
    // Yosys puts an operation where its first operand starts, so an operand's own place begins inside its brace.
    const { kind, place } = net.gate;
    return place && !UNPLACED.test(kind) ? `{\n${located(text, place)}}` : text;
  }

  wire(net: Net): string {
    if (net.width === 0) return "1'b0";
    let wire = this.wires.get(net);
    if (!wire) {
      const { name, place } = net.gate.kind === "undriven" ? net.gate : this.current;
      wire = this.declare(isProcedural(net) ? "reg" : "wire", name, net.width, place);
      this.wires.set(net, wire);
      this.pending.add(net);
    }
    return wire.text;
  }

  private claim(wanted: string): string {
    const stem = wanted.replace(/\$\d+$/, "").replace(/\W/g, "_") || "net";
    const name = this.taken.has(stem) ? `${stem}$${this.taken.size}` : stem;
    if (this.taken.has(name)) return this.claim(`${stem}_`);
    this.taken.add(name);
    return name;
  }

  private declare(type: string, wanted: string, width: number, place: Place | undefined): Wire {
    const name = this.claim(wanted);
    this.declarations.push(located(`${type} ${range(width)}${identifier(name)};`, place));
    return { name, text: identifier(name), width, place };
  }

  private emit(lines: readonly string[], { kind, place }: Gate): void {
    const where = (UNPLACED.test(kind) ? undefined : place) ?? this.current.place;
    for (const line of lines) this.body.push(located(line, where));
  }

  /** Assigns `net` to the bits of `wire` from `offset` up, part by part. */
  private drive(wire: Wire, offset: number, net: Net, isPad: boolean): void {
    const { gate, width } = net;
    if (width === 0 || gate.kind === "undriven") return;
    const target = select(wire.text, wire.width, offset, width);
    if (gate.kind === "concat") {
      for (const part of partsOf(gate)) this.drive(wire, offset + part.offset, part.net, isPad);
    } else if (gate.kind === "resolver") {
      for (const input of gate.inputs) this.drive(wire, offset, input, isPad);
    } else if (gate.instance?.inouts.includes(net.pin) && !this.pads.has(net)) {
      this.pads.set(net, target);
    } else if (isPad && fixedBits(net).includes("z")) {
      // Yosys would take a constant `z` for what is read from the pin.
      for (const { 0: run, index } of fixedBits(net).matchAll(/[^z]+/g)) {
        const low = width - index - run.length;
        const part = select(wire.text, wire.width, offset + low, run.length);
        this.emit([`assign ${part} = ${select(this.wire(net), width, low, run.length)};`], gate);
      }
    } else this.emit([`assign ${target} = ${this.value(net)};`], gate);
  }

  private define(net: Net): void {
    const { gate } = net;
    const wire = this.wires.get(net);
    if (!wire || gate.kind === "undriven" || gate.kind.startsWith("mem_rd")) return;
    this.current = wire;
    if (gate.instance) {
      if (this.pads.has(net)) this.emit([`assign ${wire.text} = ${this.pads.get(net)};`], gate);
    } else if (gate.kind === "resolver") this.drive(wire, 0, net, false);
    else if (isProcedural(net)) this.emit(toProcess(net, this), gate);
    else
      this.emit([`assign ${wire.text} = ${gate.bits ? literal(gate.bits) : toExpression(net, this)};`], gate);
  }

  private instantiate(gate: Gate, { of, inputPins, inouts, generics }: Instance): void {
    const name = identifier(this.claim(gate.name));
    const inputs = gate.inputs.map((net, index) => ({ net, pin: inputPins[index] ?? "", isInput: true }));
    const connections = [...inputs, ...gate.outputs.map((net) => ({ net, pin: net.pin, isInput: false }))]
      .filter(({ net }) => net.width > 0)
      .map(({ net, pin, isInput }) => {
        this.current = { name: `${gate.name}_${pin}`, place: gate.place };
        if (isInput) return `.${identifier(pin)}(${this.value(net)})`;
        if (inouts.includes(pin) && this.readers.has(net) && !this.pads.has(net))
          throw new UntranslatableError(`Connect the inout port ${pin} as a whole.`, gate.place);
        return `.${identifier(pin)}(${this.pads.get(net) ?? (this.readers.has(net) ? this.wire(net) : "")})`;
      });
    const overrides = generics.map(([generic, value]) => `.${identifier(generic)}(${value})`).join(", ");
    this.emit(
      [`${identifier(of)}${overrides && `#(${overrides}) `}${name}(${connections.join(", ")});`],
      gate,
    );
  }
}
