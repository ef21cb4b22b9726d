/** Values that must be known before the program runs. */
import { fold } from "../model/fold.js";
import type { Expr } from "../model/program.js";
import { INTEGERS, isOf, type Bounds, type Scalar, type Type } from "../model/types.js";
import type { Expression, Range } from "../syntax/ast.js";
import { settled } from "./coerce.js";
import { checkExpression, checkValue } from "./expressions.js";
import type { Scope } from "./scope.js";

export function constantValue(expr: Expr, { reporter }: Scope): Scalar | undefined {
  const value = fold(expr);
  if (value === undefined && expr.type.kind !== "invalid")
    reporter.error("constant", expr.span, "This must be made of literals and CONSTANT variables.");
  return value;
}

/** With no type, any integer will do. */
export function constantInteger(expression: Expression, scope: Scope, type?: Type): bigint | undefined {
  const expr = type
    ? checkValue(expression, type, scope)
    : settled(checkExpression(expression, scope), scope);
  if (!type && expr.type.kind !== "invalid" && !isOf(expr.type, ...INTEGERS))
    return scope.reporter.error("type", expr.span, `Expected an integer, but this is ${expr.type.name}.`);
  const value = constantValue(expr, scope);
  return value === undefined || typeof value === "string" ? undefined : BigInt(value);
}

export function constantBounds(range: Range, scope: Scope, type?: Type): Bounds | undefined {
  const low = constantInteger(range.low, scope, type);
  const high = range.high ? constantInteger(range.high, scope, type) : low;
  if (low === undefined || high === undefined) return undefined;
  if (low <= high) return { low, high };
  return scope.reporter.error(
    "range",
    range.low.span,
    `The range ${low}..${high} is empty. Put the lower end first.`,
  );
}
