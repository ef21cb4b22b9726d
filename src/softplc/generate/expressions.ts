import { fold } from "../model/fold.js";
import type { Constant, Expr, Place } from "../model/program.js";
import { describePlace } from "../model/walk.js";
import { isOf, lengthOf, WHOLE, type Type } from "../model/types.js";
import { functionCall } from "./calls.js";
import {
  asNumber,
  cast,
  ctypeOf,
  isLong,
  literal,
  narrowed,
  typed,
  wrapped,
  type Code,
  type CType,
} from "./code.js";
import { binary, unary } from "./operators.js";
import { standardCall } from "./standard-calls.js";
import { copyOf, storageOf } from "./storage.js";
import type { Unit } from "./unit.js";

export function expression(written: Expr, unit: Unit): Code {
  const expr = unit.swapped(written);
  switch (expr.kind) {
    case "constant":
      return constant(expr, unit);
    case "unary":
      return unary(expr.operator, expression(expr.operand, unit), expr.type);
    case "binary": {
      const operands = [expression(expr.left, unit), expression(expr.right, unit)] as const;
      return binary(expr.operator, operands, expr.left.type, expr.span, unit);
    }
    case "standard":
      return standardCall(expr, unit);
    case "call":
      return functionCall(expr, unit);
    case "bit":
      return wrapped(`(${placeText(expr.of, unit)} & ${maskOf(expr)}) != 0`, "other");
    case "invalid":
      throw new Error("A program with errors cannot be generated.");
    default:
      return typed(placeText(expr, unit), expr.type);
  }
}

function constant({ value, type, notation, onTarget, span }: Constant, unit: Unit): Code {
  if (onTarget !== undefined)
    return typed(unit.byDialect(span, "literal", literal(value), literal(onTarget)), type);
  if (isOf(type, "real")) return { text: literal(value), ctype: notation ? "double" : ctypeOf(type) };
  if (!isOf(type, ...WHOLE)) return typed(literal(value), type);
  const ctype = notation ? ctypeOfLiteral(BigInt(value), notation) : ctypeOf(type);
  return { text: literal(isLong(ctype) ? BigInt(value) : Number(value)), ctype };
}

function ctypeOfLiteral(value: bigint, notation: Constant["notation"]): CType {
  const size = value < 0n ? -value : value;
  if (size < 2n ** 31n) return "int";
  if (size < 2n ** 32n && notation === "based") return "uint";
  return value < 2n ** 63n ? "long" : "ulong";
}

function maskOf({ of, index }: Extract<Place, { kind: "bit" }>): string {
  return isLong(ctypeOf(of.type)) ? literal(1n << BigInt(index)) : literal(1 << index);
}

export function placeText(place: Place, unit: Unit): string {
  if (place.kind === "variable") return storageOf(place.variable, unit);
  if (place.kind === "bit") return expression(place, unit).text;
  if (place.kind === "field") {
    const { field, of } = place;
    return field.global || field.address ? storageOf(field, unit) : `${placeText(of, unit)}.${field.key}`;
  }
  const offset = place.indices.reduce((outer, { index, bounds }) => {
    const known = index.kind === "constant" ? fold(index) : undefined;
    const checks = `${bounds.low}, ${bounds.high}, ${literal(describePlace(place.of))}`;
    const inner =
      typeof known === "bigint"
        ? String(known - bounds.low)
        : `offsetOf(${asNumber(expression(index, unit))}, ${checks}, ${unit.site(index.span)})`;
    return outer ? `(${outer}) * ${lengthOf(bounds)} + ${inner}` : inner;
  }, "");
  return `${placeText(place.of, unit)}[${offset}]`;
}

/** What a variable of this type holds once it is given this value. */
export function stored(code: Code, type: Type, unit: Unit): string {
  if (isOf(type, "string")) return `${code.text}.slice(0, ${type.capacity})`;
  return copyOf(narrowed(code, type).text, type, unit);
}

/** OpenPLC v3 holds a value to its subrange only where a call passes it. */
export function passed(code: Code, { type, span }: Pick<Expr, "type" | "span">, unit: Unit): string {
  const text = stored(code, type, unit);
  if (type.kind !== "elementary" || !type.subrange) return text;
  const [low, high] = [type.subrange.low, type.subrange.high].map(
    (end) => cast({ text: literal(end), ctype: "long" }, ctypeOf(type)).text,
  );
  return `clamp(${text}, ${low}, ${high}, ${unit.site(span)})`;
}

/** `value` already has the target's type. */
export function write(target: Place, value: string, unit: Unit): string {
  if (target.kind !== "bit") return `${placeText(target, unit)} = ${value}`;
  const [whole, mask] = [placeText(target.of, unit), maskOf(target)];
  const changed = wrapped(`${value} ? ${whole} | ${mask} : ${whole} & ~${mask}`, ctypeOf(target.of.type));
  return `${whole} = ${narrowed(changed, target.of.type).text}`;
}

export function assign(target: Place, value: Code, unit: Unit): string {
  const { type, span } = target;
  const text = stored(value, type, unit);
  const range = type.kind === "elementary" ? type.subrange : undefined;
  return write(
    target,
    range ? `watchRange(${text}, ${range.low}, ${range.high}, ${unit.site(span)})` : text,
    unit,
  );
}
