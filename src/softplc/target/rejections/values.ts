/** What the types of values allow in a body. */
import type { Reporter } from "../../diagnostic.js";
import { fold } from "../../model/fold.js";
import { isPlace, type Expr, type Pou } from "../../model/program.js";
import { blockOf, boundsOf, INTEGERS, isOf } from "../../model/types.js";
import { allExpressions, bodiesOf, statementsIn, within } from "../../model/walk.js";

export function rejectValues(pou: Pou, reporter: Reporter): void {
  const expressions = allExpressions(pou);
  for (const expr of expressions) rejectExpression(expr, reporter);
  for (const stmt of bodiesOf(pou).flatMap(statementsIn)) {
    if (stmt.kind === "assign" && blockOf(stmt.value.type))
      reporter.reject(stmt.span, "an assignment of a whole instance");
    if (stmt.kind === "case" && stmt.selector.type.kind !== "enum" && !isOf(stmt.selector.type, ...INTEGERS))
      reporter.reject(
        stmt.selector.span,
        `a CASE on ${stmt.selector.type.name}`,
        "Convert the value to an integer.",
      );
  }
}

function rejectExpression(expr: Expr, reporter: Reporter): void {
  const { span } = expr;
  const variable = expr.kind === "variable" ? expr.variable : expr.kind === "field" ? expr.field : undefined;
  if (variable?.isImplicit && variable.key === "EN")
    reporter.reject(span, "EN anywhere but in a call", "Pass it as `EN := ...`.");
  if (expr.kind === "field" && expr.field.section === "step")
    reporter.reject(span, "a step of another block", "Copy its flag to an output.");
  if (expr.kind !== "binary" || !isOf(expr.type, ...INTEGERS)) return;
  if (expr.operator === "/" && literalValue(expr.right) === 0n) reporter.reject(span, "a division by zero");
  const [value, { low, high }] = [literalValue(expr), boundsOf(expr.type)];
  if (value !== undefined && (value < low || value > high))
    reporter.reject(span, `${value} as ${expr.type.base}, which holds ${low} to ${high}`);
}

/** OpenPLC v3 works out literals while it compiles, but not constants. */
function literalValue(expr: Expr): bigint | undefined {
  const value = fold(expr);
  return typeof value === "bigint" && !within([expr]).some(isPlace) ? value : undefined;
}
