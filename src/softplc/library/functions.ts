/** The signatures of the standard functions. */
import {
  BIT_STRINGS,
  ELEMENTARY_TYPES,
  INTEGERS,
  isOf,
  NUMBERS,
  TIMES,
  TYPES,
  type Elementary,
  type Family,
} from "../model/types.js";

/** Every use of one of these in a signature has the same type. */
export interface Generic {
  readonly kind: "generic";
  /** Missing where any type will do. */
  readonly families?: readonly Family[];
  readonly name: string;
}

export interface Signature {
  /** What the generator calls it. */
  readonly name: string;
  readonly params: readonly (readonly [name: string, type: Elementary | Generic])[];
  /** Any number of further params from two up, named `IN1`, `IN2` and so on, or from `IN0`. */
  readonly rest?: { readonly type: Elementary | Generic; readonly first: number };
  readonly result: Elementary | Generic;
}

function generic(name: string, families?: readonly Family[]): Generic {
  return { kind: "generic", name, families };
}

const { BOOL, TIME, TOD, DATE, DT } = TYPES;
const ANY = generic("any type");
const ORDERED = generic("an elementary type", [...NUMBERS, ...BIT_STRINGS, ...TIMES, "string"]);
const NUMBER = generic("a number", NUMBERS);
const INTEGER = generic("an integer", INTEGERS);
const REAL = generic("REAL or LREAL", ["real"]);
const BITS = generic("BOOL or a bit string", BIT_STRINGS);
const TEXT = generic("a string", ["string"]);

type Params = Readonly<Record<string, Elementary | Generic>>;

function fixed(name: string, params: Params, result: Signature["result"]): Signature {
  return { name, params: Object.entries(params), result };
}

function extensible(name: string, type: Generic, result: Signature["result"] = type): Signature {
  return { name, params: [], rest: { type, first: 1 }, result };
}

function pair(name: string, left: Elementary, right: Elementary | Generic, result: Elementary): Signature {
  return fixed(name, { IN1: left, IN2: right }, result);
}

export const REAL_FUNCTIONS = [
  "SQRT",
  "LN",
  "LOG",
  "EXP",
  "SIN",
  "COS",
  "TAN",
  "ASIN",
  "ACOS",
  "ATAN",
] as const;

/** These also have forms for one type, such as `ADD_INT`. */
const TYPED = [
  fixed("ABS", { IN: NUMBER }, NUMBER),
  ...REAL_FUNCTIONS.map((name) => fixed(name, { IN: REAL }, REAL)),
  ...["ADD", "MUL"].map((name) => extensible(name, NUMBER)),
  ...["SUB", "DIV"].map((name) => fixed(name, { IN1: NUMBER, IN2: NUMBER }, NUMBER)),
  fixed("MOD", { IN1: INTEGER, IN2: INTEGER }, INTEGER),
  fixed("MOVE", { IN: ANY }, ANY),
  ...["AND", "OR", "XOR"].map((name) => extensible(name, BITS)),
  fixed("NOT", { IN: BITS }, BITS),
  fixed("SEL", { G: BOOL, IN0: ANY, IN1: ANY }, ANY),
  ...["MAX", "MIN"].map((name) => extensible(name, ORDERED)),
  fixed("LIMIT", { MN: ORDERED, IN: ORDERED, MX: ORDERED }, ORDERED),
  ...["GT", "GE", "LE", "LT"].map((name) => extensible(name, ORDERED, BOOL)),
  extensible("EQ", ANY, BOOL),
  fixed("NE", { IN1: ANY, IN2: ANY }, BOOL),
  pair("MULTIME", TIME, NUMBER, TIME),
  pair("DIVTIME", TIME, NUMBER, TIME),
];

const UNTYPED = [
  fixed("TRUNC", { IN: REAL }, INTEGER),
  fixed("EXPT", { IN1: REAL, IN2: NUMBER }, REAL),
  ...["SHL", "SHR", "ROL", "ROR"].map((name) => fixed(name, { IN: BITS, N: INTEGER }, BITS)),
  { ...fixed("MUX", { K: INTEGER }, ANY), rest: { type: ANY, first: 0 } },
  fixed("LEN", { IN: TEXT }, INTEGER),
  ...["LEFT", "RIGHT"].map((name) => fixed(name, { IN: TEXT, L: INTEGER }, TEXT)),
  ...["MID", "DELETE"].map((name) => fixed(name, { IN: TEXT, L: INTEGER, P: INTEGER }, TEXT)),
  extensible("CONCAT", TEXT),
  fixed("INSERT", { IN1: TEXT, IN2: TEXT, P: INTEGER }, TEXT),
  fixed("REPLACE", { IN1: TEXT, IN2: TEXT, L: INTEGER, P: INTEGER }, TEXT),
  fixed("FIND", { IN1: TEXT, IN2: TEXT }, INTEGER),
];

/** What the arithmetic operators mean for times and dates, by the name of the function that does the same. */
const TIME_ARITHMETIC: Readonly<Record<string, Signature>> = {
  ADD_TIME: pair("ADD_TIME", TIME, TIME, TIME),
  ADD_TOD_TIME: pair("ADD_TIME", TOD, TIME, TOD),
  ADD_DT_TIME: pair("ADD_TIME", DT, TIME, DT),
  SUB_TIME: pair("SUB_TIME", TIME, TIME, TIME),
  SUB_TOD_TIME: pair("SUB_TIME", TOD, TIME, TOD),
  SUB_DT_TIME: pair("SUB_TIME", DT, TIME, DT),
  SUB_DATE_DATE: pair("SUB_TIME", DATE, DATE, TIME),
  SUB_TOD_TOD: pair("SUB_TIME", TOD, TOD, TIME),
  SUB_DT_DT: pair("SUB_TIME", DT, DT, TIME),
  MUL_TIME: pair("MULTIME", TIME, NUMBER, TIME),
  DIV_TIME: pair("DIVTIME", TIME, NUMBER, TIME),
};

const BY_NAME = new Map<string, Signature>([
  ...[...TYPED, ...UNTYPED].map((signature) => [signature.name, signature] as const),
  ...Object.entries(TIME_ARITHMETIC),
  ["CONCAT_DATE_TOD", pair("ADD_TIME", DATE, TOD, DT)],
]);

export const FUNCTION_NAMES: readonly string[] = [...BY_NAME.keys()];

/** `name` is ADD, SUB, MUL or DIV. */
export function timeArithmetic(name: string): Signature[] {
  return Object.entries(TIME_ARITHMETIC).flatMap(([key, signature]) =>
    key.startsWith(`${name}_`) ? [signature] : [],
  );
}

export function standardFunction(key: string): Signature | undefined {
  return BY_NAME.get(key) ?? conversion(key) ?? bcdConversion(key) ?? typedForm(key);
}

function conversion(key: string): Signature | undefined {
  const [, first = "", second = ""] = /^(?:(\w+)_)?TO_(\w+)$/.exec(key) ?? [];
  const [from, to] = [first ? ELEMENTARY_TYPES.get(first) : ORDERED, ELEMENTARY_TYPES.get(second)];
  if (!from || !to || (from.kind === "elementary" && !isConvertible(from, to))) return undefined;
  return fixed("CONVERT", { IN: from }, to);
}

export function isConvertible(from: Elementary, to: Elementary): boolean {
  if (!isOf(from, ...TIMES) || !isOf(to, ...TIMES)) return true;
  return from.family === to.family || (from.family === "dt" && to.family !== "time");
}

function bcdConversion(key: string): Signature | undefined {
  const [, first, direction, second] = /^(?:([A-Z]+)_)?(BCD_TO|TO_BCD)(?:_([A-Z]+))?$/.exec(key) ?? [];
  const [number, digits] = direction === "TO_BCD" ? [first, second] : [second, first];
  const integer = ELEMENTARY_TYPES.get(number ?? "");
  const bits = digits ? ELEMENTARY_TYPES.get(digits) : generic("a bit string", ["bits"]);
  if (integer?.family !== "unsigned" || !bits || (bits.kind === "elementary" && bits.family !== "bits"))
    return undefined;
  return direction === "TO_BCD"
    ? fixed("TO_BCD", { IN: integer }, bits)
    : fixed("BCD_TO", { IN: bits }, integer);
}

function typedForm(key: string): Signature | undefined {
  const [name = "", ...suffixes] = key.split("_");
  const signature = name === "MUX" ? BY_NAME.get(name) : TYPED.find((candidate) => candidate.name === name);
  if (!signature) return undefined;
  const all = [...signature.params.map(([, type]) => type), ...(signature.rest ? [signature.rest.type] : [])];
  const generics = [...new Set(all.filter((type) => type.kind === "generic"))];
  const types = suffixes.map((suffix) => ELEMENTARY_TYPES.get(suffix));
  const fits = generics.every(({ families }, index) => {
    const type = types[index];
    return type && (families?.includes(type.family) ?? true);
  });
  if (!fits || generics.length !== types.length) return undefined;
  const bound = (type: Elementary | Generic): Elementary | Generic =>
    type.kind === "generic" ? (types[generics.indexOf(type)] ?? type) : type;
  return {
    name,
    params: signature.params.map(([param, type]) => [param, bound(type)]),
    rest: signature.rest && { ...signature.rest, type: bound(signature.rest.type) },
    result: bound(signature.result),
  };
}
