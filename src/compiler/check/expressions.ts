import { formatDuration, parseDuration } from "../../plan/duration.js";
import { constant, evaluate, type Environment, type Expr, type Operator } from "../../plan/expr.js";
import { types, type Type } from "../../plan/type.js";
import { isList, isRecord, mapValues, own, type Value } from "../../plan/value.js";
import { closest, suggest } from "../diagnostics/suggest.js";
import type { Span } from "../source.js";
import type { Expression, ExpressionOf, Name } from "../syntax/ast.js";
import type { Context } from "./context.js";
import { reportDuplicate } from "./outline.js";
import { checkReference } from "./references.js";
import { known, UNKNOWN, valueOf, type Typed } from "./scope.js";
import { commonType, conversionHelp, describeType, isAssignable, required } from "./types.js";

/** What one expression costs of the expansion limit, in characters. */
const EXPRESSION_COST = 100;

/** Type-checks an expression and folds its constants. With `expected`, the result has that type. */
export function check(expression: Expression, context: Context, expected?: Type): Typed {
  const typed = infer(expression, context, expected);
  const value = valueOf(typed);
  context.session.reporter.spend(
    EXPRESSION_COST + (value === undefined ? 0 : sizeOf(value)),
    expression.span,
  );
  if (!expected) return typed;
  if (expected.kind === "glob" && typeof value === "string" && context.scope.live) {
    context.session.globs.read.push({ pattern: value, span: expression.span });
  }
  return conform(typed, expected, expression.span, context);
}

/** The branches of an `if` that can be taken, each with the context to check it in. */
export function branchesOf(
  { test, yes, no }: ExpressionOf<"if">,
  context: Context,
): { readonly condition: Typed; readonly branches: readonly [Branch, Branch] } {
  const condition = check(test, context, types.bool);
  const branch = (expression: Expression, when: boolean): Branch => {
    const possible = valueOf(condition) !== !when;
    const live = condition.expr !== undefined && possible;
    return { expression, possible, context: live ? context : { ...context, scope: context.scope.dead() } };
  };
  return { condition, branches: [branch(yes, true), branch(no, false)] };
}

interface Branch {
  readonly expression: Expression;
  readonly context: Context;
  readonly possible: boolean;
}

/** Checks a value that goes into a string or a command. */
export function checkHole(expression: Expression, context: Context): Typed {
  const typed = check(expression, context);
  const { kind } = typed.type.kind === "list" ? required(typed.type.of) : required(typed.type);
  if (!["none", "record", "map", "list"].includes(kind)) return typed;
  const help =
    kind === "none" ? 'Say what stands for it: `if x == none then "" else x`.' : "Pick one of its parts.";
  const found = describeType(typed.type);
  context.session.reporter.report("type-mismatch", expression.span, {
    expected: "text, a number or a list of them",
    found,
    help,
  });
  return UNKNOWN;
}

function infer(expression: Expression, context: Context, expected: Type | undefined): Typed {
  const { reporter } = context.session;
  const wanted = expected && required(expected);
  switch (expression.kind) {
    case "missing":
      reporter.mistakes++;
      return UNKNOWN;
    case "literal":
      if (expression.value !== null) return known(types.bool, expression.value);
      return wanted?.kind === "choice" && wanted.options.includes("none")
        ? known(wanted, "none")
        : known(types.none, null);
    case "number":
      return checkNumber(expression, context);
    case "string": {
      const parts = expression.parts.map((part) =>
        typeof part === "string" ? known(types.string, part) : checkHole(part, context),
      );
      return apply("text", parts, types.string);
    }
    case "list":
      return checkList(expression, context, wanted?.kind === "list" ? wanted.of : undefined);
    case "record":
      return checkRecord(expression, context, wanted);
    case "reference":
      return checkReference(expression, context, check, expected);
    case "not":
      return apply("not", [check(expression.operand, context, types.bool)], types.bool);
    case "and":
    case "or":
      return checkLogic(expression, context);
    case "equal":
      return checkEquality(expression, context);
    case "unequal":
      return apply("not", [checkEquality(expression, context)], types.bool);
    case "if":
      return checkIf(expression, context, expected);
  }
}

function conform(typed: Typed, expected: Type, span: Span, { session, scope }: Context): Typed {
  const [wanted, value] = [required(expected), valueOf(typed)];
  if (isAssignable(typed.type, expected))
    return { ...typed, type: expected.kind === "unknown" ? typed.type : expected };
  let help = conversionHelp(typed.type, expected);
  let found = describeType(typed.type);
  const choice =
    wanted.kind === "choice" && typeof value === "string"
      ? { name: value, known: wanted.options }
      : undefined;
  if (wanted.kind === "choice" && (typed.type.kind === "string" || typed.type.kind === "choice")) {
    if (typeof value === "string" && wanted.options.includes(value)) return { ...typed, type: expected };
    if (!typed.expr || (!scope.live && typed.type.kind === "choice")) return { type: expected };
    if (typeof value === "string")
      [found, help] = [
        JSON.stringify(value),
        closest(value, wanted.options) && suggest(value, wanted.options),
      ];
  }
  session.reporter.report("type-mismatch", span, { expected: describeType(wanted), found, help, choice });
  return { type: expected };
}

function checkNumber({ text, span }: ExpressionOf<"number">, { session }: Context): Typed {
  const digits = text.replaceAll("_", "");
  const duration = parseDuration(digits);
  if (duration !== undefined) return known(types.duration, formatDuration(duration));
  const value = /^-?\d+(?:\.\d+)?$|^0x[\da-f]+$|^0b[01]+$/i.test(digits) ? Number(digits) + 0 : NaN;
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return known(types.number, value);
  session.reporter.report(
    "bad-value",
    span,
    Number.isNaN(value)
      ? {
          problem: `\`${text}\` is neither a number nor a duration`,
          help: "The units are ns, us, ms, s, min, h and d. Text stands in quotes.",
        }
      : { problem: `\`${text}\` is too large to be exact`, help: "Write it as a string." },
  );
  return UNKNOWN;
}

function checkList({ items }: ExpressionOf<"list">, context: Context, expected: Type | undefined): Typed {
  let elementType = expected ?? types.unknown;
  const elements = items.map((item) => {
    const typed = check(item, context, expected);
    const common = commonType(elementType, typed.type);
    if (common) elementType = expected ?? common;
    return common ? typed : conform(typed, elementType, item.span, context);
  });
  return apply("list", elements, types.list(elementType));
}

function checkRecord(
  { fields, span }: ExpressionOf<"record">,
  context: Context,
  expected: Type | undefined,
): Typed {
  const { reporter } = context.session;
  const declared = expected?.kind === "record" ? expected.fields : undefined;
  const found = new Map<string, { readonly name: Name; readonly typed: Typed }>();
  let strays = false;
  for (const { name, value } of fields) {
    const first = found.get(name.text);
    const fieldType = expected?.kind === "map" ? expected.of : declared && own(declared, name.text);
    if (first) reportDuplicate(reporter, name, first.name);
    else if (declared && !fieldType) {
      strays = true;
      reporter.report("unknown-attribute", name.span, {
        owner: "This record",
        name: name.text,
        known: Object.keys(declared),
      });
    } else found.set(name.text, { name, typed: check(value, context, fieldType) });
  }
  const names = Object.entries(declared ?? {}).flatMap(([name, { kind }]) =>
    kind === "optional" || found.has(name) ? [] : name,
  );
  if (names.length > 0 && !strays)
    reporter.report("missing-attribute", span, { owner: "This record", names, help: "Add what is missing." });
  if (names.length > 0) return UNKNOWN;
  const parts = Object.fromEntries([...found].map(([name, { typed }]) => [name, typed]));
  const type = types.record(mapValues(parts, (part) => part.type));
  const exprs = Object.values(parts).map(({ expr }) => expr);
  if (exprs.includes(undefined)) return { type };
  return {
    type,
    expr: fold({ op: "record", fields: mapValues(parts, ({ expr }) => expr ?? constant(null)) }, exprs),
  };
}

/** What follows a deciding operand is never reached, as in `x != none && x.fast`. */
function checkLogic({ kind, operands }: ExpressionOf<"and" | "or">, context: Context): Typed {
  const reached: Typed[] = [];
  let decided = false;
  for (const operand of operands) {
    const typed = check(operand, decided ? { ...context, scope: context.scope.dead() } : context, types.bool);
    if (!decided) reached.push(typed);
    decided ||= valueOf(typed) === (kind === "or");
  }
  return apply(kind, reached, types.bool);
}

function checkEquality({ left, right }: ExpressionOf<"equal" | "unequal">, context: Context): Typed {
  const first = check(left, context);
  const second = check(right, context, first.type.kind === "choice" ? types.optional(first.type) : undefined);
  const comparable = commonType(first.type, second.type) !== undefined;
  return apply(
    "equal",
    [first, comparable ? second : conform(second, first.type, right.span, context)],
    types.bool,
  );
}

function checkIf(expression: ExpressionOf<"if">, context: Context, expected: Type | undefined): Typed {
  const { condition, branches } = branchesOf(expression, context);
  const yes = check(branches[0].expression, branches[0].context, expected);
  const no = check(branches[1].expression, branches[1].context, expected);
  const type = expected ?? commonType(yes.type, no.type);
  if (!type) return conform(no, yes.type, expression.no.span, context);
  const choice = valueOf(condition);
  if (choice !== undefined) return choice === true ? yes : no;
  return apply("if", [condition, yes, no], condition.expr ? type : required(type));
}

function apply(op: Operator, operands: readonly Typed[], type: Type): Typed {
  const args = operands.flatMap(({ expr }) => expr ?? []);
  return args.length < operands.length ? { type } : { type, expr: fold({ op, args }, args) };
}

function fold(expr: Expr, operands: readonly (Expr | undefined)[]): Expr {
  return operands.every((operand) => operand?.op === "const") ? constant(evaluate(expr, NO_RUN)) : expr;
}

const unreachable = (): never => {
  throw new Error("a constant read from the run");
};
const NO_RUN: Environment = { output: unreachable, secret: unreachable, files: unreachable };

function sizeOf(value: Value): number {
  if (typeof value === "string") return value.length + 1;
  const parts = isList(value) ? value : isRecord(value) ? Object.values(value) : [];
  return parts.reduce<number>((sum, part) => sum + sizeOf(part), 8);
}
