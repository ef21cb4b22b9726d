export type Scalar = string | number | boolean;

const BASED_LITERAL = /^(?:[1-9]\d{0,4})?'s?(?:b[01][01_]*|o[0-7][0-7_]*|d\d[\d_]*|h[\da-f][\da-f_]*)$/i;
const WHOLE_NUMBER = /^(?:-?(?:0|[1-9]\d*)|0x[\da-f]+)$/i;

/** A value is a number or a text. Nothing in it can become Verilog code. */
export type Constant =
  | { readonly kind: "integer" | "real"; readonly literal: string; readonly given: Scalar }
  | { readonly kind: "text"; readonly text: string };

export function toConstant(value: Scalar): Constant {
  if (typeof value === "boolean") return { kind: "integer", literal: value ? "1" : "0", given: value };
  if (typeof value === "number") {
    return Number.isInteger(value) ? integer(value) : { kind: "real", literal: String(value), given: value };
  }
  if (WHOLE_NUMBER.test(value)) return integer(value);
  if (BASED_LITERAL.test(value)) return { kind: "integer", literal: value, given: value };
  // A command line needs these quotes to pass a string, so people bring them along.
  return { kind: "text", text: /^"([^"]*)"$/.exec(value)?.[1] ?? value };
}

/** The tools disagree on a number with no size once it passes 32 bits. */
function integer(given: number | string): Constant {
  const value = BigInt(given);
  if (BigInt.asIntN(32, value) === value) return { kind: "integer", literal: String(value), given };
  const width = Math.max(64, value.toString(2).length + 1);
  return { kind: "integer", literal: `${width}'sh${BigInt.asUintN(width, value).toString(16)}`, given };
}

export function toVerilog(constant: Constant): string {
  if (constant.kind !== "text") return constant.literal;
  const characters = [...Buffer.from(constant.text)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w .,:+=-]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${characters.join("")}"`;
}
