/** OpenPLC v3 turns expressions into C, so numbers here follow C's promotions and conversions. */
import { isOf, WHOLE, type Scalar, type Type } from "../model/types.js";

/** In rising rank. `long` and `ulong` are bigints; what is no number is `other`. */
const RANKS = ["int", "uint", "long", "ulong", "float", "double", "other"] as const;
export type CType = (typeof RANKS)[number];

export interface Code {
  /** JavaScript that needs no brackets around it. */
  readonly text: string;
  readonly ctype: CType;
}

export function ctypeOf(type: Type): CType {
  if (isOf(type, "real")) return type.width === 32 ? "float" : "double";
  if (!isOf(type, ...WHOLE)) return "other";
  if (type.width === 64) return type.family === "signed" ? "long" : "ulong";
  return type.width === 32 && type.family !== "signed" ? "uint" : "int";
}

export function typed(text: string, type: Type): Code {
  return { text, ctype: ctypeOf(type) };
}

export function isLong(ctype: CType): boolean {
  return ctype === "long" || ctype === "ulong";
}

export function literal(value: Scalar): string {
  if (typeof value === "string") return JSON.stringify(value);
  const text = typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
  return text.startsWith("-") ? `(${text})` : text;
}

/** Brings the exact result of an operation into the range of its type. */
export function wrapped(text: string, ctype: CType): Code {
  const wrappers = {
    int: `((${text}) | 0)`,
    uint: `((${text}) >>> 0)`,
    long: `BigInt.asIntN(64, ${text})`,
    ulong: `BigInt.asUintN(64, ${text})`,
    float: `Math.fround(${text})`,
    double: `(${text})`,
    other: `(${text})`,
  };
  return { text: wrappers[ctype], ctype };
}

export function cast(code: Code, ctype: CType): Code {
  const { text, ctype: from } = code;
  if (from === ctype || from === "other" || ctype === "other") return code;
  if (isLong(ctype)) return wrapped(isLong(from) ? text : `BigInt(${text})`, ctype);
  if (!isLong(from)) return wrapped(text, ctype);
  return wrapped(
    ctype === "int" || ctype === "uint" ? `Number(${text} & 0xffffffffn)` : `Number(${text})`,
    ctype,
  );
}

export function balanced(left: Code, right: Code): [Code, Code] {
  const ctype = RANKS.indexOf(left.ctype) > RANKS.indexOf(right.ctype) ? left.ctype : right.ctype;
  return [cast(left, ctype), cast(right, ctype)];
}

/** The value that a variable of this type holds once it is given this one. */
export function narrowed(code: Code, type: Type): Code {
  const converted = cast(code, ctypeOf(type));
  if (!isOf(type, ...WHOLE) || type.width >= 32) return converted;
  const spare = 32 - type.width;
  return typed(`(${converted.text} << ${spare} ${type.family === "signed" ? ">>" : ">>>"} ${spare})`, type);
}

export function asNumber({ text, ctype }: Code): string {
  return isLong(ctype) ? `Number(${text})` : text;
}
