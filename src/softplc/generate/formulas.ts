/** What each standard function computes. Its arguments are variables, so a formula may repeat them. */
import { fold } from "../model/fold.js";
import type { StandardCall } from "../model/program.js";
import { boundsOf, isOf, plain, TYPES, type Type } from "../model/types.js";
import type { BinaryOperator } from "../syntax/ast.js";
import { asNumber, cast, ctypeOf, isLong, narrowed, typed, wrapped, type Code } from "./code.js";
import { convert } from "./conversions.js";
import { binary, unary } from "./operators.js";
import { initialValue } from "./storage.js";
import type { Unit } from "./unit.js";

export interface Formula {
  readonly value: Code;
  /** Where this holds, the result is zero or empty and ENO is FALSE. */
  readonly refusal?: { readonly when: string; readonly reason: string };
}

type Args = readonly [Code, Code, Code, Code, ...Code[]];

const ARITHMETIC: Readonly<Partial<Record<string, BinaryOperator>>> = {
  ADD: "+",
  SUB: "-",
  MUL: "*",
  DIV: "/",
  MOD: "MOD",
  AND: "AND",
  OR: "OR",
  XOR: "XOR",
};
const COMPARISONS: typeof ARITHMETIC = { GT: ">", GE: ">=", EQ: "=", LE: "<=", LT: "<", NE: "<>" };
const MATH_NAMES: Readonly<Partial<Record<string, string>>> = { LN: "log", LOG: "log10" };

export function formulaFor(call: StandardCall, given: readonly Code[], unit: Unit): Formula {
  // The checker has counted the arguments.
  const args = given as Args;
  const { name, type, span, done } = call;
  const operator = ARITHMETIC[name];
  if (operator) {
    const value = args.reduce((left, right) =>
      narrowed(binary(operator, [left, right], type, span, unit), type),
    );
    return {
      value,
      refusal: name === "DIV" && done ? { when: `${args[1].text} == 0`, reason: "" } : undefined,
    };
  }
  const first = call.args[0]?.type ?? type;
  if (isOf(first, "string") && TEXT_FUNCTIONS.test(name)) return onText(call, args, unit);
  if (name.endsWith("TIME")) return { value: onTimes(call, args, unit) };
  if (/^(?:SH|RO)[LR]$/.test(name)) return { value: shifted(call, args, unit) };
  return selection(call, args, unit) ?? onNumbers(call, first, args, unit);
}

function selection(
  { name, type, span, args: written }: StandardCall,
  args: Args,
  unit: Unit,
): Formula | undefined {
  const [a, b, c] = args;
  const holds = (operator: BinaryOperator, left: Code, right: Code): string =>
    binary(operator, [left, right], written[0]?.type ?? type, span, unit).text;
  const result = (text: string): Formula => ({ value: typed(`(${text})`, type) });
  const comparison = COMPARISONS[name];
  if (comparison)
    return result(
      args
        .slice(1)
        .map((arg, index) => holds(comparison, args[index] ?? a, arg))
        .join(" && "),
    );
  switch (name) {
    case "MOVE":
      return { value: a };
    case "SEL":
      return result(`${a.text} ? ${c.text} : ${b.text}`);
    case "LIMIT":
      return result(`${holds(">", b, a)} ? (${holds("<", b, c)} ? ${b.text} : ${c.text}) : ${a.text}`);
    case "MAX":
    case "MIN": {
      const steps = args
        .slice(1)
        .map((arg) => `${holds(name === "MAX" ? "<" : ">", a, arg)} && (${a.text} = ${arg.text})`);
      return result([...steps, a.text].join(", "));
    }
    case "MUX": {
      const choices = args.slice(1).map(({ text }) => text);
      const refusal = { when: `(${a.text} >= ${choices.length})`, reason: "MUX has no input for this K" };
      // OpenPLC v3 gives nothing for a negative K either, but leaves ENO TRUE.
      const isNegative = `${a.text} < 0 && caution(${unit.site(span)}, "${refusal.reason}")`;
      const nothing = initialValue(plain(type), undefined, unit);
      return { ...result(`(${isNegative} ? ${nothing} : [${choices.join(", ")}][${a.text}])`), refusal };
    }
    default:
      return undefined;
  }
}

function onNumbers({ name, type, span }: StandardCall, from: Type, [a, b]: Args, unit: Unit): Formula {
  const unsigned = (text: string): Code => wrapped(`${text}(${cast(a, "ulong").text})`, "ulong");
  switch (name) {
    case "CONVERT":
      return { value: convert(a, from, type, span, unit) };
    case "NOT":
      return { value: unary("NOT", a, type) };
    case "ABS":
      return { value: wrapped(`${a.text} < 0 ? -${a.text} : ${a.text}`, a.ctype) };
    case "EXPT":
      return { value: wrapped(`power(${a.text}, ${asNumber(b)})`, "double") };
    case "TRUNC": {
      const { low, high } = boundsOf(type.kind === "elementary" ? type : TYPES.LINT);
      return { value: wrapped(`truncate(${a.text}, ${low}, ${high}, ${unit.site(span)})`, "double") };
    }
    case "TO_BCD":
      return { value: unsigned("toBcd") };
    case "BCD_TO":
      return {
        value: unsigned("fromBcd"),
        refusal: { when: `/[a-f]/.test(${a.text}.toString(16))`, reason: "This value is not BCD" },
      };
    default:
      return { value: wrapped(`Math.${MATH_NAMES[name] ?? name.toLowerCase()}(${a.text})`, "double") };
  }
}

function shifted({ name, type, span, args }: StandardCall, [a, b]: Args, unit: Unit): Code {
  if (!isOf(type, "signed", "unsigned", "bits"))
    return typed(name.startsWith("RO") ? a.text : `(${a.text} && ${b.text} == 0)`, type);
  const { width } = type;
  const ctype = ctypeOf(type);
  const bits = isLong(ctype) ? cast(a, "ulong").text : `(${a.text} & ${2 ** width - 1})`;
  const shift = (isLeft: boolean, count: string): string =>
    isLong(ctype)
      ? `${bits} ${isLeft ? "<<" : ">>"} BigInt(${count})`
      : `${bits} ${isLeft ? "<<" : ">>>"} (${count})`;
  const fitted = (text: string): string => narrowed(wrapped(text, ctype), type).text;
  const isLeft = name.endsWith("L");
  const masked = (size: number): string => `${cast(b, "int").text} & ${size - 1}`;
  if (name.startsWith("RO"))
    return wrapped(
      `${shift(isLeft, masked(width))} | ${shift(!isLeft, `${width} - (${masked(width)})`)}`,
      ctype,
    );
  const register = Math.max(32, width);
  const onTarget = fitted(shift(isLeft, masked(register)));
  const count = Number(args[1] && fold(args[1]));
  if (count >= 0 && count < register) return { text: onTarget, ctype };
  const exact = `(${b.text} >= 0 && ${b.text} < ${width} ? ${onTarget} : ${isLong(ctype) ? "0n" : "0"})`;
  return { text: unit.byDialect(span, "shift", exact, onTarget), ctype };
}

function onTimes({ name, type, span, args }: StandardCall, [a, b]: Args, unit: Unit): Code {
  if (name === "MULTIME" || name === "DIVTIME") {
    const [helper, operands] = [
      name === "MULTIME" ? "multiplyTime" : "divideTime",
      `${a.text}, ${asNumber(b)}`,
    ];
    const exact = `${helper}(${operands}, ${unit.site(span)})`;
    return typed(unit.byDialect(span, "scaling", exact, `${helper}OnTarget(${operands})`), type);
  }
  const sign = name === "ADD_TIME" ? "+" : "-";
  if (!args.some((arg) => isOf(arg.type, "date", "dt")))
    return typed(sumOfTimes(a.text, sign, b.text, span, unit), type);
  const whole = (index: 0 | 1, { text }: Code): string =>
    isOf(args[index]?.type ?? type, "date", "dt") ? text : `BigInt(Math.round(${text}))`;
  return typed(`${isOf(type, "time") ? "Number" : ""}(${whole(0, a)} ${sign} ${whole(1, b)})`, type);
}

export function sumOfTimes(
  a: string,
  sign: "+" | "-",
  b: string,
  span: StandardCall["span"],
  unit: Unit,
): string {
  return unit.byDialect(span, "sum", `(${a} ${sign} ${b})`, `addTimesOnTarget(${a}, ${sign}${b})`);
}

const TEXT_FUNCTIONS = /^(?:LEN|LEFT|RIGHT|MID|CONCAT|INSERT|DELETE|REPLACE|FIND)$/;

function onText({ name, type, span, args: written }: StandardCall, args: Args, unit: Unit): Formula {
  const list = args.map(asNumber).join(", ");
  const counts = args.filter((_, index) => !isOf(written[index]?.type ?? type, "string"));
  const when = `(${counts.map(({ text }) => `${text} < 0`).join(" || ")})`;
  const refusal =
    counts.length > 0 ? { when, reason: `${name} was given a negative length or position` } : undefined;
  if (name === "LEN") return { value: wrapped(`${args[0].text}.length`, "int") };
  if (name === "FIND")
    return {
      value: wrapped(unit.byDialect(span, "find", `findText(${list})`, `findTextOnTarget(${list})`), "int"),
    };
  const helper = `${name.toLowerCase()}Text`;
  const exact =
    name === "CONCAT"
      ? `(${args.map(({ text }) => text).join(" + ")})`
      : `${helper}(${list}, ${unit.site(span)})`;
  const text =
    name === "REPLACE" || name === "DELETE"
      ? unit.byDialect(span, "splice", exact, `${helper}OnTarget(${list})`)
      : exact;
  return { value: typed(`${text}.slice(0, LONGEST_STRING)`, type), refusal };
}
