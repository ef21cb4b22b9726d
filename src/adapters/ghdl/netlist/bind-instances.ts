import { type Gate, type Instance, isInout, UntranslatableError } from "./graph.js";
import type { Dump } from "./read-dump.js";

/** The dump has neither a cell's generics nor which of its ports are `inout`. `--out=raw-vhdl` has both. */
export function bindInstances({ modules, cells }: Dump, vhdl: string): void {
  // It prints the modules in reverse.
  const architectures = vhdl
    .split(/^architecture rtl of /m)
    .slice(1)
    .reverse();
  for (const [at, { gates }] of modules.entries()) {
    const maps = [
      ...(architectures[at] ?? "").matchAll(/ : entity work\.(.+) generic map \(\n([^]*?)\)\n +port map/g),
    ];
    for (const gate of gates) {
      const { instance } = gate;
      if (!instance) continue;
      const body = modules.find(({ name }) => name === instance.of);
      const types = cells.get(instance.of);
      if (body && !types) {
        instance.body = body;
        instance.inouts = body.outputNames.filter((_, port) => {
          const driver = body.ports.inputs[port];
          return driver?.pin === "oport" && isInout(driver.gate);
        });
      } else if (types && !body) {
        instance.inouts = inoutsOf(gate, instance, vhdl);
        if (types.length === 0) continue;
        const [, cell = "", map = ""] = maps.shift() ?? [];
        const lines = map.split(",\n");
        if (bare(cell) !== instance.of || lines.length !== types.length) throw unclear(gate, "generics");
        instance.generics = lines.map((line, index) => toGeneric(gate, line, types[index] ?? ""));
      } else throw unclear(gate, "entity");
    }
  }
}

function inoutsOf(gate: Gate, { of }: Instance, vhdl: string): string[] {
  const declared = [...vhdl.matchAll(/^entity (.+) is\n([^]*?)^end entity/gm)]
    .filter(([, name = ""]) => bare(name) === of)
    .map(([, , ports = ""]) => [...ports.matchAll(/^ +(.+) : inout /gm)].map(([, name = ""]) => bare(name)));
  const [inouts] = declared;
  const isPin = (name: string): boolean => gate.outputs.some(({ pin }) => pin === name);
  if (!inouts?.every(isPin) || new Set(declared.map(String)).size > 1) throw unclear(gate, "ports");
  return inouts;
}

function toGeneric(gate: Gate, line: string, type: string): [string, string] {
  const [, name = "", text = ""] = /^ +(.+?) => (.*)$/.exec(line) ?? [];
  const value = toLiteral(text, type);
  if (value !== undefined) return [bare(name), value];
  const hint = type === "pval.integer" ? " GHDL drops its sign: declare it as a plain integer." : "";
  throw new UntranslatableError(
    `The generic ${name} of ${gate.name} cannot be translated.${hint}`,
    gate.place,
  );
}

/** Before GHDL 6, the types start with `pval.` and every value is printed as bits. */
function toLiteral(text: string, type: string): string | undefined {
  if (type === "string") return /^".*"$/.test(text) ? quote(Buffer.from(text.slice(1, -1))) : undefined;
  if (type === "signed" || type === "unsigned") return /^-?\d{1,9}$/.test(text) ? text : undefined;
  if (type === "real") return /^-?\d+\.\d+(?:e[+-]?\d+)?$/.test(text) ? text : undefined;
  const bits = /^"([01XZ]*)"$/.exec(text)?.[1];
  if (bits === undefined) return undefined;
  if (/^(?:pval\.)?(?:vector|boolean)$/.test(type)) return bits ? `${bits.length}'b${bits}` : undefined;
  if (/[XZ]/.test(bits)) return undefined;
  const bytes = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  if (type === "pval.string" && bits.length % 8 === 0) return quote(bytes);
  if (type === "pval.real" && bits.length === 64) return bytes.readDoubleBE().toExponential();
  if (type !== "pval.integer" || bits.length > 32) return undefined;
  if (bits.length === 32) return String(bytes.readInt32BE());
  return bits.startsWith("1") ? undefined : String(Number.parseInt(`0${bits}`, 2));
}

function quote(bytes: Buffer): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${bytes.toString("latin1").replace(/[^\w .,:+=-]/g, octal)}"`;
}

function bare(name: string): string {
  return name.replace(/^\\(.*)\\$/, "$1");
}

function unclear({ name, place }: Gate, what: string): UntranslatableError {
  return new UntranslatableError(`GHDL's netlist leaves the ${what} of the instance ${name} unclear.`, place);
}
