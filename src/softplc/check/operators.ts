import type { Span } from "../diagnostic.js";
import { standardFunction, timeArithmetic } from "../library/functions.js";
import type { Expr } from "../model/program.js";
import { isOf, plain, TIMES, TYPES } from "../model/types.js";
import { isComparison, type BinaryOperator, type UnaryOperator } from "../syntax/ast.js";
import { ambiguous, coerce, commonType, defaultType, narrowed } from "./coerce.js";
import { checkOperandType, familiesFor } from "./operand-types.js";
import { invalid, mistake, type Scope } from "./scope.js";
import { applySignature, fitsSignature } from "./signatures.js";

const FUNCTION_NAMES: Readonly<Partial<Record<string, string>>> = {
  "+": "ADD",
  "-": "SUB",
  "*": "MUL",
  "/": "DIV",
};

export function checkUnary(operator: UnaryOperator, operand: Expr, span: Span, scope: Scope): Expr {
  if (operand.kind === "constant" && operand.notation === "decimal" && operator !== "NOT")
    return {
      ...operand,
      span,
      value: operator === "-" ? -(operand.value as bigint | number) : operand.value,
    };
  const name = operator === "NOT" ? operator : "negate";
  const type = operand.type.kind === "open" ? narrowed(operand.type, familiesFor(name)) : plain(operand.type);
  if (type?.kind !== "open" && !checkOperandType(name, type ?? operand.type, span, scope))
    return invalid(span);
  if (operator !== "+") return { kind: "unary", span, type: type ?? operand.type, operator, operand };
  scope.reporter.reject(span, "a `+` before anything but a number", "Leave it out.");
  return operand;
}

export function checkBinary(
  operator: BinaryOperator,
  left: Expr,
  right: Expr,
  span: Span,
  scope: Scope,
): Expr {
  if (left.type.kind === "invalid" || right.type.kind === "invalid") return invalid(span);
  const power = operator === "**" ? standardFunction("EXPT") : undefined;
  if (power) {
    scope.reporter.reject(span, "`**`", "Write EXPT(base, exponent).");
    return applySignature(power, [left, right], span, scope);
  }
  const onTimes = timeOperation(FUNCTION_NAMES[operator], [left, right], span, scope);
  if (onTimes) return onTimes;
  const common = commonType(left.type, right.type);
  if (common?.kind === "open" && common.families.includes("enum")) return ambiguous(left, scope);
  const shared = common?.kind === "open" ? narrowed(common, familiesFor(operator)) : common;
  if (!shared) {
    const message = `\`${operator}\` cannot join ${left.type.name} and ${right.type.name}.`;
    return mistake(scope, "type", span, `${message} Give both sides one type.`);
  }
  if (shared.kind === "open" && !isComparison(operator))
    return { kind: "binary", span, type: shared, operator, left, right };
  const operands = defaultType(shared, [left, right]);
  if (!checkOperandType(operator, operands, span, scope)) return invalid(span);
  const type = isComparison(operator) ? TYPES.BOOL : operands;
  return {
    kind: "binary",
    span,
    type,
    operator,
    left: coerce(left, operands, scope),
    right: coerce(right, operands, scope),
  };
}

/** `name` is ADD, SUB, MUL or DIV. Gives nothing unless a time or a date is among the values. */
export function timeOperation(
  name: string | undefined,
  args: readonly Expr[],
  span: Span,
  scope: Scope,
): Expr | undefined {
  if (!name || !args.some(({ type }) => isOf(type, ...TIMES))) return undefined;
  const isSwapped = name === "MUL" && args[1] !== undefined && isOf(args[1].type, "time");
  const ordered = isSwapped ? args.toReversed() : args;
  const signature = timeArithmetic(name).find((candidate) => fitsSignature(candidate, ordered));
  if (signature && isSwapped) scope.reporter.reject(span, "a number times a TIME", "Put the TIME first.");
  return signature && applySignature(signature, ordered, span, scope);
}
