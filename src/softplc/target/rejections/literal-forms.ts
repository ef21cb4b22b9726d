import type { Expression } from "../../syntax/ast.js";

/** Where OpenPLC v3's grammar wants a number, it takes a sign and decimal digits only. */
export function isDecimal(expression: Expression): boolean {
  const unsigned =
    expression.kind === "unary" && expression.operator !== "NOT" ? expression.operand : expression;
  return (
    unsigned.kind === "literal" &&
    unsigned.form === "integer" &&
    !unsigned.prefix &&
    !unsigned.text.includes("#")
  );
}

export function isLiteral(expression: Expression): boolean {
  if (expression.kind !== "unary") return expression.kind === "literal";
  const { operator, operand } = expression;
  return (
    isDecimal(expression) ||
    (operator !== "NOT" && operand.kind === "literal" && operand.form === "real" && !operand.prefix)
  );
}
