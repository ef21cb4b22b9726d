/** Where OpenPLC v3 can compute a wrong result, whatever the scenarios try. */
import type { Reporter } from "../diagnostic.js";
import { generate } from "../generate/index.js";
import { fold } from "../model/fold.js";
import type { Controller, Expr } from "../model/program.js";
import { isOf } from "../model/types.js";
import { allExpressions } from "../model/walk.js";
import { isComparison } from "../syntax/ast.js";
import { DEFECTS, type Defect } from "./defects.js";

/** Nearly every program meets these, and they seldom show. A simulation reports them when they do. */
const RARELY_SHOWN: ReadonlySet<Defect> = new Set(["sum", "literal", "shift"]);
const LAST_MOMENT = 2n ** 31n * 1_000_000_000n;

export function warnOfDefects(controller: Controller, reporter: Reporter): void {
  for (const { span, defect } of generate(controller, { driven: [], watched: [] }, "exact").sites)
    if (defect && !RARELY_SHOWN.has(defect)) reporter.warn("openplc-defect", span, DEFECTS[defect]);
  for (const expr of controller.pous.flatMap(allExpressions)) {
    const message = defectOf(expr);
    if (message) reporter.warn("openplc-defect", expr.span, message);
  }
}

function defectOf(expr: Expr): string | undefined {
  if (expr.kind === "binary" && isComparison(expr.operator) && [expr.left, expr.right].some(isNarrowNot))
    return `OpenPLC v3 takes NOT of a ${expr.left.type.name} in 32 bits, so this comparison sees the upper bits too. Store the result first.`;
  const moment = isOf(expr.type, "date", "dt") ? fold(expr) : undefined;
  if (typeof moment === "bigint" && (moment >= LAST_MOMENT || moment < -LAST_MOMENT))
    return "OpenPLC v3 holds dates from 1902 to January 2038 only.";
  const count =
    expr.kind === "standard" && /^SH[LR]$/.test(expr.name) && expr.args[1] ? fold(expr.args[1]) : undefined;
  const width = expr.type.kind === "elementary" ? Math.max(32, expr.type.width) : 0;
  return typeof count === "bigint" && count >= width ? DEFECTS.shift : undefined;
}

function isNarrowNot(expr: Expr): boolean {
  return expr.kind === "unary" && expr.operator === "NOT" && isOf(expr.type, "bits") && expr.type.width < 32;
}
