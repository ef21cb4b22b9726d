import { type Gate, type Net, type Place, UntranslatableError } from "./graph.js";

/** How the writer of one gate refers to nets. */
export interface Scope {
  readonly readers: ReadonlyMap<Net, readonly Gate[]>;
  /** An expression that is unsigned, has exactly the net's width, and needs no parentheses. */
  value(net: Net): string;
  /** A wire, for where bits are selected or the value is used twice. */
  wire(net: Net): string;
}

/** Every name is escaped, so that none is read as a keyword. `\clk ` and `clk` are the same name. */
export function identifier(name: string): string {
  if (!/^[!-~]+$/.test(name) || /["`]|\/[/*]/.test(name))
    throw new UntranslatableError(`The name "${name}" cannot be spelt in Verilog.`);
  return `\\${name} `;
}

export function literal(bits: string): string {
  if (bits.length <= 1024) return `${bits.length || 1}'b${bits || 0}`;
  // The tools limit the length of a token.
  return `{${(bits.match(/.{1,1024}/g) ?? []).map(literal).join(", ")}}`;
}

export function range(width: number): string {
  return width === 1 ? "" : `[${width - 1}:0] `;
}

/** Some bits of a wire that has `total` of them. */
export function select(wire: string, total: number, offset: number, width: number): string {
  if (offset + width > total) throw new UntranslatableError(`GHDL selects bits that ${wire}does not have.`);
  if (width === total) return wire;
  return width === 1 ? `${wire}[${offset}]` : `${wire}[${offset + width - 1}:${offset}]`;
}

/** Makes the tools report one line of Verilog at its place in the VHDL. */
export function located(line: string, place: Place | undefined): string {
  return place ? `\`line ${place.line} "${place.file.replace(/[\s"\\]/g, "_")}" 0\n${line}` : line;
}
