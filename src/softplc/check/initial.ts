import { didYouMean } from "../diagnostic.js";
import {
  elementCount,
  isOf,
  isScalar,
  WHOLE,
  wholeValue,
  type ArrayType,
  type Initial,
  type Structure,
  type Type,
} from "../model/types.js";
import type { Expression, Initializer } from "../syntax/ast.js";
import { checkFit } from "./coerce.js";
import { constantInteger, constantValue } from "./constants.js";
import { checkValue } from "./expressions.js";
import type { Scope } from "./scope.js";

export function checkInitial(written: Initializer, type: Type, scope: Scope): Initial | undefined {
  if (type.kind === "invalid") return undefined;
  if (written.kind === "elements" && type.kind === "array") return checkElements(written, type, scope);
  if (written.kind === "fields" && type.kind === "struct") return checkFields(written, type, scope);
  if (written.kind !== "elements" && written.kind !== "fields" && isScalar(type))
    return checkScalar(written, type, scope);
  const form =
    type.kind === "array" ? "`[1, 2, 3]`" : type.kind === "struct" ? "`(name := 1)`" : "a single value";
  return scope.reporter.error(
    "type",
    written.span,
    `The initial value of ${type.name} is written as ${form}.`,
  );
}

function checkScalar(written: Expression, type: Type, scope: Scope): Initial | undefined {
  const expr = checkValue(written, type, scope);
  const { span } = expr;
  let value = constantValue(expr, scope);
  if (value === undefined) return undefined;
  if (isOf(type, ...WHOLE)) {
    const whole = BigInt(value);
    if (!checkFit(whole, type, span, scope)) return undefined;
    value = wholeValue(whole, type);
  }
  if (isOf(type, "real") && type.width === 32) value = Math.fround(Number(value));
  if (isOf(type, "string")) value = String(value).slice(0, type.capacity);
  return { kind: "value", span, value, onTarget: expr.kind === "constant" ? expr.onTarget : undefined };
}

function checkElements(
  written: Extract<Initializer, { kind: "elements" }>,
  type: ArrayType,
  scope: Scope,
): Initial | undefined {
  const runs = written.runs.map(({ count, value }) => ({
    count: count ? Number(constantInteger(count, scope) ?? 0) : 1,
    value: value && checkInitial(value, type.element, scope),
  }));
  const given = runs.reduce((sum, { count }) => sum + count, 0);
  const length = elementCount(type);
  if (given <= length) return { kind: "elements", runs };
  return scope.reporter.error("range", written.span, `These are ${given} values for ${length} elements.`);
}

function checkFields(
  written: Extract<Initializer, { kind: "fields" }>,
  type: Structure,
  scope: Scope,
): Initial {
  const fields = new Map<string, Initial>();
  for (const { name, value } of written.fields) {
    const field = type.fields.get(name.key);
    if (!field) {
      const suggestion = didYouMean(
        name.text,
        [...type.fields.values()].map((each) => each.name),
      );
      scope.reporter.error("unknown-name", name.span, `${type.name} has no \`${name.text}\`.${suggestion}`);
    } else if (fields.has(name.key))
      scope.reporter.error("duplicate", name.span, `\`${name.text}\` is given twice.`);
    const initial = field && checkInitial(value, field.type, scope);
    if (initial) fields.set(name.key, initial);
  }
  return { kind: "fields", fields };
}
