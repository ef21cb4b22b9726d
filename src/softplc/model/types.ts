import type { Span } from "../diagnostic.js";
import type { Pou, Variable } from "./program.js";

/**
 * Integers of 64 bits are bigints, and so are dates, in nanoseconds from 1970. TIME and TIME_OF_DAY are
 * numbers of nanoseconds. An enumerated value is its position, and a STRING has one character a byte.
 */
export type Scalar = boolean | number | bigint | string;

export type Initial =
  | { readonly kind: "value"; readonly span: Span; readonly value: Scalar; readonly onTarget?: Scalar }
  | {
      readonly kind: "elements";
      readonly runs: readonly { readonly count: number; readonly value?: Initial }[];
    }
  | { readonly kind: "fields"; readonly fields: ReadonlyMap<string, Initial> };

export interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

interface Named {
  /** As a message calls it. */
  readonly name: string;
  readonly initial?: Initial;
}

export type Family =
  | "bool"
  | "signed"
  | "unsigned"
  | "bits"
  | "real"
  | "time"
  | "tod"
  | "date"
  | "dt"
  | "string";

export interface Elementary extends Named {
  readonly kind: "elementary";
  /** The standard's type that this is, or is derived from. */
  readonly base: string;
  readonly family: Family;
  /** Of the value, or of one character. */
  readonly width: number;
  readonly subrange?: Bounds;
  /** Of a string, in characters. */
  readonly capacity?: number;
}

export interface Enumeration extends Named {
  readonly kind: "enum";
  /** Types derived from this one share the list. */
  readonly values: readonly string[];
}

interface Sized extends Named {
  /** How many elementary values it holds, and how deep they lie. */
  readonly size: number;
  readonly depth: number;
}

export interface ArrayType extends Sized {
  readonly kind: "array";
  readonly dimensions: readonly Bounds[];
  readonly element: Type;
}

export interface Structure extends Sized {
  readonly kind: "struct";
  /** By upper-case name. Types derived from this one share the map. */
  readonly fields: ReadonlyMap<string, Variable>;
  /** Set if this is the type of an instance of that block or program. */
  readonly pou?: Pou;
}

/** The type of a value such as `5` or `LEN(s)`, until its use decides. */
export interface Open extends Named {
  readonly kind: "open";
  /** What it may become, the likeliest first. */
  readonly families: readonly (Family | "enum")[];
}

/** The type of what has a reported mistake. It fits everywhere, so that one mistake gives one message. */
export interface Invalid extends Named {
  readonly kind: "invalid";
}

export type Type = Elementary | Enumeration | ArrayType | Structure | Open | Invalid;

/** What OpenPLC v3 gives every STRING. */
export const STRING_CAPACITY = 126;

function elementary(base: string, family: Family, width = 0): Elementary {
  const capacity = family === "string" ? STRING_CAPACITY : undefined;
  return { kind: "elementary", name: base, base, family, width, capacity };
}

export const TYPES = {
  BOOL: elementary("BOOL", "bool", 1),
  SINT: elementary("SINT", "signed", 8),
  INT: elementary("INT", "signed", 16),
  DINT: elementary("DINT", "signed", 32),
  LINT: elementary("LINT", "signed", 64),
  USINT: elementary("USINT", "unsigned", 8),
  UINT: elementary("UINT", "unsigned", 16),
  UDINT: elementary("UDINT", "unsigned", 32),
  ULINT: elementary("ULINT", "unsigned", 64),
  BYTE: elementary("BYTE", "bits", 8),
  WORD: elementary("WORD", "bits", 16),
  DWORD: elementary("DWORD", "bits", 32),
  LWORD: elementary("LWORD", "bits", 64),
  REAL: elementary("REAL", "real", 32),
  LREAL: elementary("LREAL", "real", 64),
  TIME: elementary("TIME", "time"),
  TOD: elementary("TOD", "tod"),
  DATE: elementary("DATE", "date"),
  DT: elementary("DT", "dt"),
  STRING: elementary("STRING", "string", 8),
  WSTRING: elementary("WSTRING", "string", 16),
} as const;

/** The standard's third edition adds these. */
export const LATER_TYPES: ReadonlyMap<string, Elementary> = new Map([
  ["CHAR", { ...TYPES.STRING, name: "CHAR", capacity: 1 }],
  ["WCHAR", { ...TYPES.WSTRING, name: "WCHAR", capacity: 1 }],
  ["LTIME", TYPES.TIME],
  ["LDATE", TYPES.DATE],
  ["LTOD", TYPES.TOD],
  ["LTIME_OF_DAY", TYPES.TOD],
  ["LDT", TYPES.DT],
  ["LDATE_AND_TIME", TYPES.DT],
]);

export const ELEMENTARY_TYPES: ReadonlyMap<string, Elementary> = new Map([
  ...Object.entries(TYPES),
  ["TIME_OF_DAY", TYPES.TOD],
  ["DATE_AND_TIME", TYPES.DT],
  ...LATER_TYPES,
]);

export const ANY_INTEGER: Open = {
  kind: "open",
  name: "an integer",
  families: ["unsigned", "signed", "bits", "real", "bool"],
};
export const ANY_REAL: Open = { kind: "open", name: "a real number", families: ["real"] };
export const ANY_ENUM: Open = { kind: "open", name: "an enumerated value", families: ["enum"] };
export const INVALID: Invalid = { kind: "invalid", name: "an unknown type" };

export const INTEGERS = ["unsigned", "signed"] as const;
export const WHOLE = [...INTEGERS, "bits"] as const;
export const NUMBERS = [...INTEGERS, "real"] as const;
export const BIT_STRINGS = ["bits", "bool"] as const;
export const TIMES = ["time", "tod", "date", "dt"] as const;

export function isOf<F extends Family>(
  type: Type,
  ...families: readonly F[]
): type is Elementary & { family: F } {
  return type.kind === "elementary" && families.includes(type.family as F);
}

/** Without the name, range or length that a derived type adds. */
export function plain(type: Type): Type {
  return type.kind === "elementary" ? (ELEMENTARY_TYPES.get(type.base) ?? type) : type;
}

export function isScalar(type: Type): type is Elementary | Enumeration {
  return type.kind === "elementary" || type.kind === "enum";
}

/** The block of which this is an instance. */
export function blockOf(type: Type): Pou | undefined {
  return type.kind === "struct" ? type.pou : undefined;
}

export function sizeOf(type: Type): number {
  return "size" in type ? type.size : 1;
}

export function lengthOf({ low, high }: Bounds): number {
  return Number(high - low) + 1;
}

export function elementCount({ dimensions }: ArrayType): number {
  return dimensions.reduce((product, bounds) => product * lengthOf(bounds), 1);
}

/** Of an enumerated value by its upper-case name, or -1 if the type has no such value. */
export function positionOf(type: Type, key: string): number {
  return type.kind === "enum" ? type.values.findIndex((value) => value.toUpperCase() === key) : -1;
}

/** What the bits of an integer, a bit string or a BOOL can hold. */
export function boundsOf({ family, width }: Elementary): Bounds {
  const count = 1n << BigInt(width);
  return family === "signed" ? { low: -count / 2n, high: count / 2n - 1n } : { low: 0n, high: count - 1n };
}

export function wholeValue(value: bigint, { family, width }: Elementary): Scalar {
  return family === "bool" ? value !== 0n : width === 64 ? value : Number(value);
}

export function zeroOf(type: Elementary | Enumeration): Scalar {
  if (type.kind === "enum") return 0;
  if (type.family === "string") return "";
  if (type.family === "date" || type.family === "dt") return 0n;
  return type.family === "real" ? 0 : wholeValue(type.subrange?.low ?? 0n, type);
}

/** Whether a value of one can be stored in the other as it is. */
export function isSameType(a: Type, b: Type): boolean {
  if (a.kind === "elementary" && b.kind === "elementary") return a.base === b.base;
  if (a.kind === "enum" && b.kind === "enum") return a.values === b.values;
  if (a.kind === "struct" && b.kind === "struct") return a.fields === b.fields;
  if (a.kind !== "array" || b.kind !== "array") return a === b || a === INVALID || b === INVALID;
  const shape = ({ dimensions }: ArrayType): string => dimensions.map(({ low, high }) => [low, high]).join();
  return shape(a) === shape(b) && isSameType(a.element, b.element);
}

/** Fields that `over` leaves out keep their values from `base`. */
export function layered(base: Initial | undefined, over: Initial | undefined): Initial | undefined {
  if (base?.kind !== "fields" || over?.kind !== "fields") return over ?? base;
  const fields = new Map(base.fields);
  for (const [key, value] of over.fields) fields.set(key, layered(fields.get(key), value) ?? value);
  return { kind: "fields", fields };
}
