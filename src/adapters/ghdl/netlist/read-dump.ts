import { checkShape, constantBits } from "./gate-kinds.js";
import { type Gate, type Module, type Net, type Place, UntranslatableError } from "./graph.js";

export interface Dump {
  /** The top comes first. */
  readonly modules: readonly Module[];
  /** The components that are not bound, each with the types of its generics. */
  readonly cells: ReadonlyMap<string, readonly string[]>;
}

export interface PortDefault {
  readonly place: Place | undefined;
  readonly bits: string | undefined;
}

interface Entry {
  readonly name: string;
  readonly of: string;
  readonly place: Place | undefined;
  readonly inputs: { pin: string; net: string }[];
  readonly outputs: { pin: string; net: string; width: number }[];
  parameters: string;
}

const IGNORED = /^(?:(?:in|out)put .*;|attribute .*;|connect .*|parameter .*|)$/;

/** Reads `--out=dump`, which lists every gate and net just as GHDL holds them. */
export function readDump(text: string): Dump {
  const modules: Module[] = [];
  const cells = new Map<string, string[]>();
  for (const [heading = "", ...lines] of sectionsOf(text)) {
    const name = plainName(heading);
    const [inside, ...entries] = readEntries(lines);
    if (inside) {
      if (inside.of !== heading) throw unreadable(inside.of);
      modules.push(connect(name, inside, entries));
      continue;
    }
    const types = lines.flatMap((line) => /^parameter .*: (\S+)$/.exec(line)?.[1] ?? []);
    if (modules.length === 0) throw new UntranslatableError(`The top, ${name}, is a black box.`);
    if (String(cells.get(name) ?? types) !== String(types))
      throw new UntranslatableError(`The component ${name} is declared with different generics.`);
    cells.set(name, types);
  }
  return { modules, cells };
}

/** For each module, the defaults of its output ports, from a dump that GHDL has not cleaned up. */
export function readPortDefaults(text: string): PortDefault[][] {
  const bodies = sectionsOf(text).map((lines) =>
    readEntries(lines.slice(1).filter((line) => !line.endsWith("<-"))),
  );
  return bodies
    .filter((entries) => entries.length > 0)
    .map((entries) =>
      entries
        .filter(({ of }) => of === "$ioutput")
        .map(({ place, inputs }) => {
          const source = entries.find(({ outputs }) => outputs[0]?.net === inputs.at(-1)?.net);
          return { place, bits: source && toGate(source).bits };
        }),
    );
}

/** The lines of each module that is not one of GHDL's gates. */
function sectionsOf(text: string): string[][] {
  const [root = "", ...sections] = text
    .replace(/^ {2}instance \$top\{[^]*/m, "")
    .split(/^ {2}module \{m\d+\} /m);
  if (!/^module \{m\d+\} \$top\s*$/.test(root)) throw unreadable(root);
  return sections
    .filter((section) => !section.startsWith("$"))
    .map((section) => section.split("\n").map((line) => line.trim()));
}

function readEntries(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  let place: Place | undefined;
  for (const line of lines.filter((candidate) => !IGNORED.test(candidate))) {
    const entry = entries.at(-1);
    const pinOf = (path = ""): string => plainName(path.slice(`${entry?.name}.`.length));
    const [, file, row, column] = /^# (.*):(\d+):(\d+)$/.exec(line) ?? [];
    const [, name, of = ""] = /^instance (.+)\{i\d+\}: (.+)$/.exec(line) ?? [];
    const [, sink, net] = /^input (.+)\{p\d+\} <- .+\{n(\d+)w\d+\}$/.exec(line) ?? [];
    if (file !== undefined) place = { file, line: Number(row), column: Number(column) };
    else if (name !== undefined) {
      entries.push({ name, of, place, inputs: [], outputs: [], parameters: "" });
      place = undefined;
    } else if (entry && net !== undefined) entry.inputs.push({ pin: pinOf(sink), net });
    else if (entry && line.startsWith("parameters ")) entry.parameters = line;
    else if (entry && line.startsWith("outputs ")) {
      for (const [, path, id = "", width] of line.matchAll(/ (.+?)\{n(\d+)w(\d+)\}/g))
        entry.outputs.push({ pin: pinOf(path), net: id, width: Number(width) });
    } else throw unreadable(line, entry?.place);
  }
  return entries;
}

function connect(name: string, inside: Entry, entries: readonly Entry[]): Module {
  const nets = new Map<string, Net>();
  const ports = { ...toGate(inside), kind: "input", instance: undefined };
  const gates = new Map<Entry, Gate>([
    [inside, ports],
    ...entries.map((entry) => [entry, toGate(entry)] as const),
  ]);
  for (const [entry, gate] of gates) {
    for (const { pin, net: id, width } of entry.outputs) {
      const net = { pin, width, gate };
      nets.set(id, net);
      gate.outputs.push(net);
    }
  }
  const pinsOf = (entry: Entry): string[] => entry.inputs.map(({ pin }) => pin);
  for (const [entry, gate] of gates) {
    for (const { net: id } of entry.inputs) {
      const net = nets.get(id);
      if (!net) throw unreadable(`n${id}`, entry.place);
      gate.inputs.push(net);
    }
    if (entry.of.startsWith("$")) checkShape(gate, pinsOf(entry));
  }
  return { name, ports, outputNames: pinsOf(inside), gates: [...gates.values()].slice(1) };
}

function toGate({ name, of, place, parameters: text, inputs, outputs }: Entry): Gate {
  // A number at the start stands for a process with no label.
  const common = { name: plainName(name.replace(/^%\d+\.?/, "")), place, inputs: [], outputs: [] };
  if (!of.startsWith("$")) {
    const instance = { of: plainName(of), inputPins: inputs.map(({ pin }) => pin), generics: [], inouts: [] };
    return { ...common, kind: "instance", parameters: [], instance };
  }
  if (!/^(?:parameters[ \d]*(?: \$\w+=\d+)*)?$/.test(text)) throw unreadable(text, place);
  const parameters = (text.match(/\b\d+\b/g) ?? []).map(Number);
  const bits = constantBits(of.slice(1), parameters, outputs[0]?.width ?? 0);
  const integer = of === "$const_SB32" ? (parameters[0] ?? 0) | 0 : undefined;
  if (bits !== undefined) return { ...common, kind: "constant", parameters, bits, integer };
  // An output port keeps a gate of its own only if it has attributes.
  const kind = of
    .slice(1)
    .replace(/^concat[234n]$/, "concat")
    .replace(/^(i?)output$/, "$1signal");
  return { ...common, kind, parameters };
}

/** `\bus.\valid`, a field of a record, becomes `bus_valid`. An extended identifier loses its backslashes. */
function plainName(name: string): string {
  return name.replace(
    /\\\\(.*?)\\|[\\$%]|(\.)/g,
    (_, extended?: string, dot?: string) => extended ?? (dot ? "_" : ""),
  );
}

function unreadable(text: string, place?: Place): UntranslatableError {
  return new UntranslatableError(
    `GHDL's netlist has text that is not understood: ${text.slice(0, 120)}`,
    place,
  );
}
