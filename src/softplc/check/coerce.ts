/** Gives a value the type that its use calls for. */
import type { Span } from "../diagnostic.js";
import type { Constant, Expr } from "../model/program.js";
import {
  boundsOf,
  isOf,
  isSameType,
  plain,
  positionOf,
  TYPES,
  WHOLE,
  type Elementary,
  type Open,
  type Type,
} from "../model/types.js";
import { within } from "../model/walk.js";
import { checkOperandType } from "./operand-types.js";
import { invalid, mistake, type Scope } from "./scope.js";

export function coerce(expr: Expr, target: Type, scope: Scope): Expr {
  const { type, span } = expr;
  if (isSameType(type, target)) return expr;
  if (type.kind === "open" && canBecome(type, target)) return settle(expr, target, scope);
  if (type.kind === "open" && isOf(target, "real") && canBecome(type, TYPES.INT))
    return coerce(settle(expr, TYPES.INT, scope), target, scope);
  if (!acceptWidening(type, target, span, scope)) return mismatch(type, target, span, scope);
  return { kind: "standard", name: "CONVERT", span, type: plain(target), args: [expr] };
}

export function mismatch(found: Type, wanted: Type, span: Span, scope: Scope): Expr {
  const isConvertible = found.kind === "elementary" && wanted.kind === "elementary";
  const advice = isConvertible ? ` Convert it with ${found.base}_TO_${wanted.base}.` : "";
  return mistake(scope, "type", span, `Expected ${wanted.name}, but this is ${found.name}.${advice}`);
}

/** The standard's third edition converts by itself where no value can be lost. */
export function acceptWidening(from: Type, to: Type, span: Span, { reporter }: Scope): boolean {
  if (from.kind !== "elementary" || to.kind !== "elementary" || !widens(from, to)) return false;
  reporter.reject(span, `${from.base} used as ${to.base}`, `Convert it with ${from.base}_TO_${to.base}.`);
  return true;
}

function widens(from: Elementary, to: Elementary): boolean {
  if (from.width >= to.width) return false;
  if (from.family === to.family) return from.family !== "string";
  if (from.family === "bool") return to.family === "bits";
  return from.family === "unsigned"
    ? isOf(to, "signed", "real")
    : from.family === "signed" && to.family === "real";
}

export function canBecome({ families }: Open, target: Type): boolean {
  return target.kind === "elementary"
    ? families.includes(target.family)
    : families.some((each) => each === target.kind);
}

export function narrowed(type: Open, families: Open["families"]): Open | undefined {
  const left = families.filter((family) => type.families.includes(family));
  const name = left.length === 1 && left[0] === "real" ? "a real number" : type.name;
  return left.length > 0 ? { kind: "open", name, families: left } : undefined;
}

/** The type that both can be given. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === "invalid" || b.kind === "invalid") return a.kind === "invalid" ? a : b;
  if (a.kind === "open" && b.kind === "open") return narrowed(b, a.families);
  if (b.kind === "open") return commonType(b, a);
  if (a.kind === "open" ? canBecome(a, b) : isSameType(a, b)) return plain(b);
  const fits = (from: Type, to: Elementary): boolean =>
    from.kind === "open"
      ? canBecome(from, to)
      : from.kind === "elementary" && (from.base === to.base || widens(from, to));
  return Object.values(TYPES).find((type) => fits(a, type) && fits(b, type));
}

/** Where nothing decides the type of a value, OpenPLC v3 takes the widest that fits, and unsigned if it can. */
export function defaultType(type: Type, values: readonly Expr[]): Type {
  if (type.kind !== "open") return type;
  const isNegative = (expr: Expr): boolean =>
    expr.kind === "constant" ? Number(expr.value) < 0 : expr.kind === "unary" && expr.operator === "-";
  const isSigned = within(values).some((expr) => expr.type.kind === "open" && isNegative(expr));
  const family = type.families.find((each) => !isSigned || each === "signed" || each === "real");
  return Object.values(TYPES).findLast((each) => each.family === (family ?? type.families[0])) ?? type;
}

export function settled(expr: Expr, scope: Scope): Expr {
  const type = defaultType(expr.type, [expr]);
  return type.kind === "open" ? ambiguous(expr, scope) : coerce(expr, type, scope);
}

export function ambiguous({ span }: Expr, scope: Scope): Expr {
  return mistake(
    scope,
    "type",
    span,
    "Several enumerations have this value. Name the type, as in `Mode#Off`.",
  );
}

function settle(expr: Expr, target: Type, scope: Scope): Expr {
  const type = plain(target);
  switch (expr.kind) {
    case "constant":
      return settleLiteral(expr, target, scope);
    case "unary":
      checkOperandType(expr.operator === "-" ? "negate" : expr.operator, type, expr.span, scope);
      return { ...expr, type, operand: settle(expr.operand, type, scope) };
    case "binary": {
      checkOperandType(expr.operator, type, expr.span, scope);
      return { ...expr, type, left: coerce(expr.left, type, scope), right: coerce(expr.right, type, scope) };
    }
    case "standard": {
      const args = expr.args.map((arg, index) =>
        expr.sharing?.includes(index) ? coerce(arg, type, scope) : arg,
      );
      return { ...expr, type, args };
    }
    default:
      return expr;
  }
}

export function settleLiteral(literal: Constant, target: Type, scope: Scope): Expr {
  const { value, span } = literal;
  const type = plain(target);
  if (target.kind === "enum") {
    const position = positionOf(target, String(value));
    return position < 0 ? mismatch(literal.type, target, span, scope) : { ...literal, type, value: position };
  }
  if (isOf(target, "real")) {
    if (typeof value === "bigint" && literal.notation)
      scope.reporter.reject(span, `an integer used as ${target.base}`, `Write ${value}.0.`);
    const fits = Number.isFinite(target.width === 32 ? Math.fround(Number(value)) : Number(value));
    return fits
      ? { ...literal, type, value: Number(value) }
      : mistake(scope, "range", span, `This number is too large for ${target.base}.`);
  }
  if (typeof value !== "bigint" || !isOf(target, ...WHOLE, "bool"))
    return mismatch(literal.type, target, span, scope);
  if (!checkFit(value, target, span, scope)) return invalid(span);
  return { ...literal, type, value: target.family === "bool" ? value === 1n : value };
}

/** Whether the type's bits hold the value, having reported it if they do not. */
export function checkFit(value: bigint, type: Elementary, span: Span, { reporter }: Scope): boolean {
  const { low, high } = boundsOf(type);
  if (value >= low && value <= high) return true;
  reporter.error("range", span, `${type.base} holds ${low} to ${high}, so ${value} does not fit.`);
  return false;
}
