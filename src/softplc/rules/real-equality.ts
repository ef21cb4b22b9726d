import type { Reporter } from "../diagnostic.js";
import type { Pou } from "../model/program.js";
import { isOf } from "../model/types.js";
import { allExpressions, partsOf } from "../model/walk.js";

const EQUALITIES = new Set(["=", "<>", "EQ", "NE"]);

export function checkRealEquality(pou: Pou, reporter: Reporter): void {
  for (const expr of allExpressions(pou)) {
    const name = expr.kind === "binary" ? expr.operator : expr.kind === "standard" ? expr.name : "";
    const type = EQUALITIES.has(name) ? partsOf(expr)[0]?.type : undefined;
    if (type && isOf(type, "real"))
      reporter.warn(
        "real-equality",
        expr.span,
        `\`${name}\` on ${type.base} depends on rounding: a REAL that was given 0.1 does not equal 0.1. Compare ABS of the difference with a margin.`,
      );
  }
}
