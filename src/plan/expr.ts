import { canonicalJson, isList, isRecord, mapValues, own, toText, toWords, type Value } from "./value.js";

/** What is left of an expression once its constants are folded. */
export type Expr =
  | { readonly op: "const"; readonly value: Value }
  /** `of` is the id of a check or a gate. */
  | { readonly op: "output"; readonly of: string; readonly name: string }
  | { readonly op: "secret"; readonly name: string }
  | { readonly op: "record"; readonly fields: Readonly<Record<string, Expr>> }
  | { readonly op: Operator; readonly args: readonly Expr[] };

/** `files` gives the files that its globs match; `get` takes a record or a list, and a key. */
export type Operator = "list" | "text" | "not" | "and" | "or" | "equal" | "if" | "get" | "files";

export interface Environment {
  output(of: string, name: string): Value;
  secret(name: string): string;
  files(globs: readonly string[]): readonly string[];
}

export function constant(value: Value): Expr {
  return { op: "const", value };
}

export function evaluate(expr: Expr, environment: Environment): Value {
  const valueOf = (inner: Expr | undefined): Value => (inner ? evaluate(inner, environment) : null);
  switch (expr.op) {
    case "const":
      return expr.value;
    case "output":
      return environment.output(expr.of, expr.name);
    case "secret":
      return environment.secret(expr.name);
    case "record":
      return mapValues(expr.fields, valueOf);
    case "list":
      return expr.args.map(valueOf);
    case "text":
      return expr.args.map((part) => toText(valueOf(part))).join("");
    case "not":
      return valueOf(expr.args[0]) !== true;
    case "and":
      return expr.args.every((operand) => valueOf(operand) === true);
    case "or":
      return expr.args.some((operand) => valueOf(operand) === true);
    case "equal":
      return canonicalJson(valueOf(expr.args[0])) === canonicalJson(valueOf(expr.args[1]));
    case "if":
      return valueOf(expr.args[valueOf(expr.args[0]) === true ? 1 : 2]);
    case "get":
      return element(valueOf(expr.args[0]), valueOf(expr.args[1])) ?? null;
    case "files":
      return environment.files(toWords(valueOf(expr.args[0])));
  }
}

export function element(container: Value, key: Value): Value | undefined {
  if (isList(container)) return typeof key === "number" ? container[key] : undefined;
  return isRecord(container) ? own(container, toText(key)) : undefined;
}

/** The expression and all expressions inside it. */
export function subexpressions(expr: Expr): Expr[] {
  if (expr.op === "record") return [expr, ...Object.values(expr.fields).flatMap(subexpressions)];
  return "args" in expr ? [expr, ...expr.args.flatMap(subexpressions)] : [expr];
}
