import { addGate, inputOf, type Net, UntranslatableError } from "./graph.js";
import { readIndexed, writeIndexed } from "./indexing.js";
import { literal, type Scope, select } from "./syntax.js";

const BITWISE = { and: "&", or: "|", xor: "^", xnor: "~^", lsl: "<<", lsr: ">>" };
const ARITHMETIC = { add: "+", sub: "-", umul: "*", smul: "*", udiv: "/", sdiv: "/", umod: "%", srem: "%" };
const ORDER = { ult: "<", slt: "<", ule: "<=", sle: "<=", ugt: ">", sgt: ">", uge: ">=", sge: ">=" };
const OPERATORS = new Map(Object.entries({ eq: "==", ne: "!=", ...BITWISE, ...ARITHMETIC, ...ORDER }));
const PREFIXES = new Map(Object.entries({ not: "~", neg: "-", red_or: "|", red_and: "&", red_xor: "^" }));

/** The value of a net that holds no state. Braces keep the context from changing its width or sign. */
export function toExpression(net: Net, scope: Scope): string {
  const { gate, width } = net;
  const { kind, inputs } = gate;
  const value = (index: number): string => scope.value(inputOf(gate, index));
  const wire = (index: number): string => scope.wire(inputOf(gate, index));
  const widthOf = (index: number): number => inputOf(gate, index).width;
  const bits = (index: number, offset: number, count = 1): string =>
    select(wire(index), widthOf(index), offset, count);
  const sign = (index: number): string => bits(index, widthOf(index) - 1);
  const typed = (text: string): string => (/^s(?!ub)/.test(kind) ? `$signed(${text})` : text);

  if (/^[us](?:mul|div|mod|rem)$/.test(kind) && inputs.some((input) => input.width !== width))
    throw new UntranslatableError(`The operands of GHDL's ${kind} gate differ in width.`, gate.place);
  // An `integer` has 32 bits whatever its range, and Yosys would build a divider of that size.
  const needed = /^s(?:div|mod|rem)$/.test(kind)
    ? Math.max(...inputs.map((input) => signedWidth(input))) + 1
    : width;
  if (needed < width) {
    const narrow = addGate(
      kind,
      needed,
      inputs.map((input) => addGate("utrunc", needed, [input])),
      { place: gate.place },
    );
    return toExpression(addGate("sextend", width, [narrow]), scope);
  }
  if (kind === "red_and" && widthOf(0) === 0) return "1'b1";
  const operator = OPERATORS.get(kind);
  if (operator) return `{${typed(value(0))} ${operator} ${typed(value(1))}}`;
  const prefix = PREFIXES.get(kind);
  if (prefix) return `{${prefix}${value(0)}}`;

  switch (kind) {
    case "nop":
      return value(0);
    case "nand":
    case "nor":
      return `{~(${value(0)} ${kind === "nand" ? "&" : "|"} ${value(1)})}`;
    case "abs":
      return `{${sign(0)} ? -${wire(0)} : ${wire(0)}}`;
    case "umin":
    case "smin":
    case "umax":
    case "smax":
      return `{${typed(wire(0))} ${kind.endsWith("min") ? "<" : ">"} ${typed(wire(1))} ? ${wire(0)} : ${wire(1)}}`;
    case "smod": {
      // Verilog's remainder takes the sign of the dividend, and `mod` that of the divisor.
      const remainder = `{${typed(wire(0))} % ${typed(wire(1))}}`;
      return `{${sign(0)} != ${sign(1)} && |${remainder} ? ${remainder} + ${wire(1)} : ${remainder}}`;
    }
    case "asr":
      return `{$signed(${value(0)}) >>> ${value(1)}}`;
    case "rol":
    case "ror": {
      const [forth, back] = kind === "rol" ? ["<<", ">>"] : [">>", "<<"];
      const amount = `(${wire(1)} % 32'd${width})`;
      return `{${wire(0)} ${forth} ${amount} | ${wire(0)} ${back} (32'd${width} - ${amount})}`;
    }
    case "utrunc":
    case "strunc":
    case "extract":
      return bits(0, gate.parameters[0] ?? 0, width);
    case "uextend":
    case "sextend":
      if (widthOf(0) === 0) return `${width}'b0`;
      if (kind === "uextend") return `{${width - widthOf(0)}'b0, ${value(0)}}`;
      return `{{${width - widthOf(0)}{${sign(0)}}}, ${wire(0)}}`;
    case "concat":
      return `{${inputs.flatMap((part) => (part.width > 0 ? scope.value(part) : [])).join(", ")}}`;
    case "mux2":
      return `{${value(0)} ? ${value(2)} : ${value(1)}}`;
    case "mux4":
      return `{${bits(0, 1)} ? (${bits(0, 0)} ? ${value(4)} : ${value(3)}) : (${bits(0, 0)} ? ${value(2)} : ${value(1)})}`;
    case "tri":
      return `{${value(0)} ? ${value(1)} : ${literal("z".repeat(width))}}`;
    case "release":
      return `{${Array.from({ length: width }, (_, bit) => `${bits(0, bit)} ? ${bits(1, bit)} : 1'bz`)
        .reverse()
        .join(", ")}}`;
    case "dyn_extract":
      return readIndexed(net, scope);
    case "dyn_insert":
    case "dyn_insert_en":
      return writeIndexed(net, scope);
    case "posedge":
    case "negedge":
      throw new UntranslatableError(
        "A clock edge is used in a way that no register can follow. To reset only part of a signal, do it after the clocked if.",
        gate.place,
      );
    default:
      throw new UntranslatableError(
        `GHDL's ${kind} gate cannot be translated as it stands here.`,
        gate.place,
      );
  }
}

/** Enough bits to hold the net's value in two's complement, judging by the nearest gates. */
function signedWidth({ gate, width }: Net, depth = 4): number {
  const { kind, bits, inputs } = gate;
  if (bits !== undefined) return bits.replace(/^([01])\1*/, "$1").length;
  if (kind === "uextend" && inputs[0]?.gate.kind !== "uextend") return inputOf(gate, 0).width + 1;
  if (kind === "uextend" || kind === "sextend") return signedWidth(inputOf(gate, 0), depth);
  if (depth === 0 || !/^(?:add|sub|smul)$/.test(kind)) return width;
  const [a = width, b = width] = inputs.map((input) => signedWidth(input, depth - 1));
  return Math.min(width, kind === "smul" ? a + b : Math.max(a, b) + 1);
}
