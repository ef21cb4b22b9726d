/** Seeded programs that use every operator and standard function on every type, and charts with every qualifier. */
import { boundsOf, isOf, WHOLE, wholeValue, type Scalar, type Signal } from "../../src/softplc/index.js";

export class Dice {
  constructor(private state: number) {}

  below(count: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * count);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }
}

const SIGNED = ["SINT", "INT", "DINT", "LINT"];
const INTEGERS = [...SIGNED, "USINT", "UINT", "UDINT", "ULINT"];
const BITS = ["BYTE", "WORD", "DWORD", "LWORD"];
const REALS = ["REAL", "LREAL"];
const NUMBERS = [...INTEGERS, ...REALS];
const TYPES = [...NUMBERS, ...BITS, "BOOL", "TIME", "STRING"];

function literal(type: string, dice: Dice): string {
  if (type === "BOOL") return dice.pick(["TRUE", "FALSE"]);
  if (type === "TIME") return dice.pick(["T#0s", "T#250ms", "T#1s", "T#1s500ms", "T#-2s", "T#1h"]);
  if (type === "STRING") return dice.pick(["''", "'a'", "'ab'", "'12'", "'hello'"]);
  const prefix = dice.pick(["", "", `${type}#`]);
  if (REALS.includes(type)) return prefix + dice.pick(["0.1", "2.5", "3.0", "1.0E3"]);
  return prefix + dice.pick(["0", "1", "2", "7", "100", "16#7F"]);
}

function expression(type: string, depth: number, dice: Dice): string {
  const input = (of: string) => `${dice.pick(["a", "b"])}_${of}`;
  if (depth === 0) return input(type);
  const of = (wanted: string) => expression(wanted, dice.below(depth), dice);
  const [x, y] = [() => of(type), () => (dice.below(4) === 0 ? literal(type, dice) : of(type))];
  const infix = (operators: string[]) => () => `(${x()} ${dice.pick(operators)} ${y()})`;
  const call =
    (names: string[], ...args: (() => string)[]) =>
    () =>
      `${dice.pick(names)}(${args.map((arg) => arg()).join(", ")})`;
  const small = () => dice.pick(["1", "2", "3", "7", "small"]);
  const convert = (sources: string[]) => () => {
    const from = dice.pick(sources.filter((each) => each !== type));
    return `${from}_TO_${type}(${REALS.includes(from) ? `LIMIT(-100.0, ${of(from)}, 100.0)` : of(from)})`;
  };
  const forms = [
    () => `SEL(${of("BOOL")}, ${x()}, ${y()})`,
    () => `MUX(small MOD 2, ${x()}, ${y()})`,
    call(["MOVE"], x),
  ];
  if (type !== "BOOL") forms.push(call(["MAX", "MIN"], x, y), call(["LIMIT"], x, y, y));
  if (type !== "TIME") forms.push(convert(TYPES), convert(TYPES));
  if (NUMBERS.includes(type)) {
    forms.push(
      ...Array.from({ length: 4 }, () => infix(["+", "-", "*"])),
      call(["ADD", "MUL"], x, y, y),
      call(["SUB"], x, y),
      call(["ABS"], x),
    );
    forms.push(() => `(${x()} / ${REALS.includes(type) ? "2.5" : dice.pick(["2", "7", `MAX(${x()}, 1)`])})`);
  }
  if (INTEGERS.includes(type))
    forms.push(
      () => `(${x()} MOD ${dice.pick(["3", `MAX(${x()}, 0)`])})`,
      () => `(${x()} + LEN(${of("STRING")}))`,
    );
  if (SIGNED.includes(type) || REALS.includes(type)) forms.push(() => `(-${x()})`);
  if (REALS.includes(type))
    forms.push(
      call(["SIN", "COS", "ATAN"], x),
      () => `${dice.pick(["SQRT", "LN", "LOG"])}(ABS(${x()}) + 1.0)`,
    );
  if (BITS.includes(type) || type === "BOOL")
    forms.push(infix(["AND", "OR", "XOR"]), call(["AND", "OR"], x, y), () => `(NOT ${x()})`);
  if (BITS.includes(type))
    forms.push(call(["SHL", "SHR", "ROL", "ROR"], x, small), call(["SHL", "SHR", "ROL", "ROR"], x, small));
  if (type === "BOOL") {
    const compared = dice.pick(TYPES.filter((each) => each !== "BOOL"));
    const comparison = () =>
      `(${of(compared)} ${dice.pick(["=", "<>", "<", "<=", ">", ">="])} ${of(compared)})`;
    forms.push(
      ...Array.from({ length: 8 }, () => comparison),
      call(
        ["GT", "GE", "EQ", "LE", "LT", "NE"],
        () => of(compared),
        () => of(compared),
      ),
    );
  }
  if (type === "TIME")
    forms.push(
      infix(["+", "-"]),
      infix(["+", "-"]),
      () => `(${x()} ${dice.pick(["*", "/"])} ${small()})`,
      convert(["SINT", "INT", "BYTE", ...REALS]),
    );
  if (type === "STRING") {
    forms.push(
      call(["CONCAT"], x, y),
      call(["LEFT", "RIGHT"], x, small),
      call(["MID", "DELETE"], x, small, small),
    );
    forms.push(call(["INSERT"], x, y, small), call(["REPLACE"], x, y, small, small));
  }
  return dice.pick(forms)();
}

export function expressionProgram(dice: Dice, statements: number): string {
  const outputs = Array.from({ length: statements }, () => dice.pick([...TYPES, "BOOL", "BOOL"]));
  return `PROGRAM main
VAR_INPUT count : USINT; ${TYPES.map((type) => `a_${type}, b_${type} : ${type};`).join(" ")} END_VAR
VAR_OUTPUT ${outputs.map((type, index) => `out${index} : ${type};`).join(" ")} END_VAR
VAR small : INT; END_VAR
small := USINT_TO_INT(count MOD 20) + 1;
${outputs.map((type, index) => `out${index} := ${expression(type, 1 + dice.below(3), dice)};`).join("\n")}
END_PROGRAM`;
}

export function chartProgram(dice: Dice): string {
  const steps = ["za", "zb", "zc", "zd", "ze"];
  const association = () => {
    const qualifier = dice.pick(["N", "N", "S", "R", "P", "P0", "P1", "L", "D", "SD", "DS", "SL"]);
    const duration = /[LD]/.test(qualifier) ? `, T#${dice.pick([0, 10, 30, 55])}ms` : "";
    if (dice.below(12) === 0) return "count_a();";
    return `${dice.pick(["lamp", "horn", "fan", "count_a", "count_b"])}(${qualifier}${duration});`;
  };
  const group = () =>
    dice.below(5) > 0 ? dice.pick(steps) : dice.pick(["(za, zb)", "(zc, zd)", "(zb, ze)"]);
  const transition = (from: string, to: string) => {
    const condition = dice.pick([
      "go",
      "NOT go",
      "halt",
      "go AND halt",
      `${dice.pick(steps)}.T >= T#40ms OR halt`,
      "TRUE",
    ]);
    return `TRANSITION ${dice.below(4) === 0 ? `(PRIORITY := ${dice.below(3)}) ` : ""}FROM ${from} TO ${to} := ${condition}; END_TRANSITION`;
  };
  return `PROGRAM main
VAR_INPUT go, halt : BOOL; END_VAR
VAR_OUTPUT lamp, horn, fan : BOOL; a, b : INT; END_VAR
${steps.map((step, index) => `${index === 0 ? "INITIAL_" : ""}STEP ${step}: ${association()} ${association()} END_STEP`).join("\n")}
${steps.map((step, index) => transition(step, steps[(index + 1) % steps.length]!)).join("\n")}
${transition(group(), group())}
${transition(group(), group())}
ACTION count_a: a := a + 1; END_ACTION
ACTION count_b: b := b + a; END_ACTION
END_PROGRAM`;
}

/** Often a value at the edge of its type. */
export function randomValue({ type }: Signal, dice: Dice): Scalar {
  if (type.kind === "enum") return dice.below(type.values.length);
  if (type.family === "bool") return dice.below(2) === 1;
  if (type.family === "string")
    return dice.pick(["", "a", "ab", "abc", "hello world", "42", "-7", "1.5", "TRUE", "16#FF"]);
  if (type.family === "real") {
    const value = dice.pick([0, 0.1, 0.5, 1, 2.5, -2.5, 3.5, -0.75, 1234.5678, dice.below(2000) / 7 - 100]);
    return type.width === 32 ? Math.fround(value) : value;
  }
  if (type.family === "time") return dice.pick([0, 10, 30, 50, 500, 1000, 1500, 61_000, -250]) * 1e6;
  if (type.family === "tod") return dice.below(86_400) * 1e9;
  if (!isOf(type, ...WHOLE)) return BigInt(dice.below(20_000)) * 86_400_000_000_000n;
  const { low, high } = type.subrange ?? boundsOf(type);
  const value = dice.pick([
    0n,
    1n,
    2n,
    3n,
    -1n,
    -5n,
    BigInt(dice.below(120)),
    low,
    high,
    high / 2n,
    high / 3n,
  ]);
  return wholeValue(value < low || value > high ? low : value, type);
}
