/** Where OpenPLC v3, which the simulator follows, and v4 (STruC++ 0.6.1) disagree. */
import type { Design } from "../compile.js";
import type { Reporter, Span } from "../diagnostic.js";
import { fold } from "../model/fold.js";
import { isPlace, rootOf, type Expr, type Pou, type StandardCall, type Variable } from "../model/program.js";
import { INTEGERS, isOf, WHOLE, type Initial } from "../model/types.js";
import {
  allExpressions,
  bodiesOf,
  expressionsOf,
  partsOf,
  statementsIn,
  within,
  writtenBy,
} from "../model/walk.js";
import { allExpressions as writtenExpressions } from "../syntax/walk.js";

type Warn = (span: Span, message: string) => void;

const ORDERINGS = new Set(["<", ">", "<=", ">="]);
/** These see the upper bits of an operand, which a sum or a product alone would drop again. */
const SENSITIVE = new Set(["/", "MOD", "=", "<>", ...ORDERINGS]);

export function warnOfVersions({ controller, units, texts }: Design, reporter: Reporter): void {
  const warn: Warn = (span, message) => reporter.warn("openplc-versions", span, message);
  const lacks = (span: Span, construct: string): void =>
    warn(span, `OpenPLC v3 builds ${construct}, but v4 does not.`);
  for (const declaration of units) {
    if (declaration.kind === "type" && declaration.type.kind === "enum" && declaration.initial)
      warn(
        declaration.initial.span,
        "OpenPLC v3 starts a variable of this type at this value, but v4 at the first. Give each variable its own.",
      );
  }
  for (const pou of controller.pous) {
    const { chart, blocks } = pou.declaration;
    if (chart[0]) lacks(chart[0].span, "a chart written as text");
    for (const { section, qualifiers, span } of blocks)
      if (section === "external" && qualifiers.length > 0) lacks(span, "VAR_EXTERNAL CONSTANT");
    for (const expression of writtenExpressions(pou.declaration)) {
      if (
        expression.kind === "literal" &&
        expression.prefix &&
        (expression.form === "name" || expression.text.startsWith("-"))
      )
        lacks(
          expression.span,
          expression.form === "name" ? "a value with its enumeration's name" : "a sign after a type's name",
        );
      if (expression.kind !== "binary" || !["=", "<>"].includes(expression.operator)) continue;
      const { left } = expression;
      if (left.kind === "binary" && ORDERINGS.has(left.operator) && !texts.followsBracket(expression.span))
        lacks(expression.span, "two comparisons in a row with no brackets");
    }
    for (const expr of allExpressions(pou)) {
      const message = differenceOf(expr);
      if (message) warn(expr.span, message);
    }
    warnOfBody(pou, warn);
  }
  for (const { initial, span } of [
    ...controller.globals.values(),
    ...controller.pous.flatMap(({ variables }) => [...variables.values()]),
  ])
    if (isCompound(initial)) lacks(span, "an initial value with a count or with names");
}

function isCompound(initial: Initial | undefined): boolean {
  return (
    initial?.kind === "fields" ||
    (initial?.kind === "elements" && initial.runs.some(({ count }) => count > 1))
  );
}

function differenceOf(expr: Expr): string | undefined {
  if (
    expr.kind === "call" &&
    expr.pou.isStandard &&
    [...expr.inputs].some(([{ key }, value]) => key === "CD" && fold(value) === undefined)
  )
    return "OpenPLC v3 counts down on the rising edge of CD, but v4 on the falling edge.";
  if (expr.kind === "standard") return differenceOfFunction(expr);
  if (expr.kind !== "binary") return undefined;
  const narrow = SENSITIVE.has(expr.operator) ? [expr.left, expr.right].find(mayOverflow) : undefined;
  if (narrow)
    return `If this ${narrow.type.name} overflows on the way, OpenPLC v3 goes on in 32 bits, but v4 wraps it. Convert the operands to DINT.`;
  if (expr.operator === "MOD" && (fold(expr.right) ?? 0n) === 0n)
    return "MOD 0 gives 0 on OpenPLC v3, but stops v4. Rule out a divisor of 0.";
  const isOrdering =
    ORDERINGS.has(expr.operator) &&
    isOf(expr.left.type, "string") &&
    partsOf(expr).some(({ kind }) => kind === "constant");
  return isOrdering ? "OpenPLC v3 builds this comparison with a string literal, but v4 does not." : undefined;
}

function mayOverflow(expr: Expr): boolean {
  const isArithmetic = expr.kind === "binary" && ["+", "-", "*"].includes(expr.operator);
  return isArithmetic && isOf(expr.type, ...INTEGERS) && expr.type.width < 32 && fold(expr) === undefined;
}

function differenceOfFunction({ name, args, type }: StandardCall): string | undefined {
  const from = args[0]?.type ?? type;
  if (name === "INSERT") return "OpenPLC v3 inserts after character P, but v4 before it.";
  if (name === "CONCAT" && args.length > 2)
    return "OpenPLC v3 builds CONCAT of more than two strings, but v4 does not.";
  if (name === "MUX" && new Set(args.slice(1).map(({ kind }) => kind === "constant")).size > 1)
    return "OpenPLC v3 builds a MUX of both variables and literals, but v4 does not.";
  if (name !== "CONVERT") return undefined;
  if (isOf(from, "real") && isOf(type, ...WHOLE)) {
    const negative = type.family === "signed" ? "" : " A negative value gives 0 on v3, and wraps on v4.";
    return `OpenPLC v3 rounds a half to the even number, so 2.5 gives 2, but v4 rounds it away from zero.${negative}`;
  }
  const types = [from, type];
  const isTimeAndNumber =
    types.some((each) => isOf(each, "time")) && types.some((each) => isOf(each, ...WHOLE, "real"));
  return isTimeAndNumber ? "OpenPLC v3 converts a TIME in seconds, but v4 in milliseconds." : undefined;
}

function warnOfBody(pou: Pou, warn: Warn): void {
  for (const stmt of bodiesOf(pou).flatMap(statementsIn)) {
    if (stmt.kind === "for" && stmt.by && isOf(stmt.by.type, "signed") && within([stmt.by]).some(isPlace))
      warn(
        stmt.by.span,
        "With a negative step in a variable, OpenPLC v3 counts down, but v4 takes the loop as counting up.",
      );
  }
  if (pou.kind !== "block") return;
  const assigned = new Set<Variable>();
  for (const stmt of bodiesOf(pou).flatMap(statementsIn)) {
    const targets = writtenBy(stmt);
    for (const expr of within(expressionsOf(stmt))) {
      if (
        expr.kind !== "variable" ||
        expr.variable.section !== "temp" ||
        assigned.has(expr.variable) ||
        targets.includes(expr)
      )
        continue;
      warn(
        expr.span,
        `OpenPLC v3 resets \`${expr.variable.name}\` in each call, but v4 keeps its value. Assign it before this.`,
      );
      assigned.add(expr.variable);
    }
    for (const target of targets) assigned.add(rootOf(target));
  }
}
