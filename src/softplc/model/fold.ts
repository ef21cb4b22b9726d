import type { Binary, Expr } from "./program.js";
import { boundsOf, isOf, isScalar, WHOLE, zeroOf, type Scalar } from "./types.js";

/** The value of an expression made of literals and constants. Integers come as bigints, and do not wrap. */
export function fold(expr: Expr): Scalar | undefined {
  const { type } = expr;
  switch (expr.kind) {
    case "constant":
      return expr.value;
    case "variable": {
      const { isConstant, initial, address } = expr.variable.global ?? expr.variable;
      if (!isConstant || address || !isScalar(type)) return undefined;
      const value = initial?.kind === "value" ? initial.value : zeroOf(type);
      return isOf(type, ...WHOLE) ? BigInt(value) : value;
    }
    case "unary": {
      const value = fold(expr.operand);
      if (typeof value === "boolean") return !value;
      if (value === undefined || typeof value === "string") return undefined;
      if (expr.operator === "-") return -value;
      return isOf(type, "bits") ? boundsOf(type).high - BigInt(value) : undefined;
    }
    case "binary":
      return foldBinary(expr);
    default:
      return undefined;
  }
}

function foldBinary({ operator, left, right }: Binary): Scalar | undefined {
  const [a, b] = [fold(left), fold(right)];
  if (operator === "AND" && (a === false || b === false)) return false;
  if (operator === "OR" && (a === true || b === true)) return true;
  if (a === undefined || b === undefined) return undefined;
  const compared = { "=": a === b, "<>": a !== b, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b };
  let results: Readonly<Partial<Record<string, Scalar>>> = {};
  if (typeof a === "boolean") results = { AND: a && b, OR: a || b, XOR: a !== b };
  if (typeof a === "number" && typeof b === "number")
    results = { "+": a + b, "-": a - b, "*": a * b, "/": b === 0 ? undefined : a / b };
  if (typeof a === "bigint" && typeof b === "bigint") {
    const divided = b === 0n ? { MOD: 0n } : { "/": a / b, MOD: a % b };
    results = { "+": a + b, "-": a - b, "*": a * b, AND: a & b, OR: a | b, XOR: a ^ b, ...divided };
  }
  return { ...compared, ...results }[operator as keyof typeof compared];
}
