import { didYouMean } from "../diagnostic.js";
import { readAddress } from "../model/address.js";
import { fold } from "../model/fold.js";
import { isPlace, placeFor, type Expr, type Place } from "../model/program.js";
import { ANY_ENUM, blockOf, INTEGERS, isOf, positionOf, TYPES, WHOLE, type Type } from "../model/types.js";
import { describePlace } from "../model/walk.js";
import type { Expression, Name } from "../syntax/ast.js";
import { checkCall } from "./calls.js";
import { coerce, settled } from "./coerce.js";
import { checkLiteral } from "./literals.js";
import { checkBinary, checkUnary } from "./operators.js";
import { invalid, mistake, type Scope } from "./scope.js";

type Part = Extract<Expression, { kind: "field" | "bit" | "element" }>;

export function checkValue(expression: Expression, type: Type, scope: Scope): Expr {
  const isValueName = expression.kind === "name" && !scope.variables.has(expression.name.key);
  const value = isValueName ? positionOf(type, expression.name.key) : -1;
  if (value < 0) return coerce(checkExpression(expression, scope), type, scope);
  if (expression.kind === "name") rejectIfShared(expression.name, scope);
  return { kind: "constant", span: expression.span, type, value };
}

function rejectIfShared(name: Name, { enumerations, reporter }: Scope): void {
  const [first, second] = enumerations.flat().filter((enumeration) => positionOf(enumeration, name.key) >= 0);
  if (first && second)
    reporter.reject(
      name.span,
      `\`${name.text}\`, which two enumerations have`,
      `Put its type before it, as in ${first.name}#${name.text}.`,
    );
}

export function checkExpression(expression: Expression, scope: Scope): Expr {
  const { span } = expression;
  switch (expression.kind) {
    case "literal":
      return checkLiteral(expression, scope);
    case "name":
      return checkName(expression.name, scope);
    case "address": {
      const address = readAddress(expression.text);
      return address ? placeFor(scope.addressed(address, span), span) : badAddress(expression, scope);
    }
    case "unary":
      return checkUnary(expression.operator, checkExpression(expression.operand, scope), span, scope);
    case "binary": {
      const [left, right] = [
        checkExpression(expression.left, scope),
        checkExpression(expression.right, scope),
      ];
      return checkBinary(expression.operator, left, right, span, scope);
    }
    case "call": {
      const call = checkCall(expression, scope);
      if (call.kind !== "call" || (!call.instance && call.pou.variables.has(call.pou.key))) return call;
      const advice = call.instance ? " Call it in a statement of its own, then read its outputs." : "";
      return mistake(scope, "type", span, `A call of ${call.pou.name} has no value.${advice}`);
    }
    default:
      return checkPart(expression, scope);
  }
}

export function badAddress({ text, span }: Pick<Name, "text" | "span">, scope: Scope): Expr {
  return mistake(
    scope,
    "address",
    span,
    `\`${text}\` is not an address. Write one like %IX0.0, %QW3 or %MD10.`,
  );
}

function checkName(name: Name, scope: Scope): Expr {
  const { key, text, span } = name;
  const own = scope.variables.get(key, span);
  if (own) return placeFor(own, span);
  rejectIfShared(name, scope);
  for (const enumerations of scope.enumerations) {
    const [type, other] = enumerations.filter((enumeration) => positionOf(enumeration, name.key) >= 0);
    if (other || (type && enumerations !== scope.enumerations.at(-1)))
      return { kind: "constant", span, type: ANY_ENUM, value: key };
    if (type) return { kind: "constant", span, type, value: positionOf(type, key) };
  }
  const global = scope.globals.get(key, span);
  if (!global) {
    const known = [...scope.variables.names, ...scope.enumerations.flat().flatMap(({ values }) => values)];
    return mistake(scope, "unknown-name", span, `\`${text}\` is not declared.${didYouMean(text, known)}`);
  }
  scope.reporter.reject(
    span,
    "a global that is not declared where it is used",
    `Add \`${text}\` to VAR_EXTERNAL.`,
  );
  return placeFor(global, span);
}

function checkPart(part: Part, scope: Scope): Expr {
  const { span } = part;
  if (part.kind === "field" && part.of.kind === "name" && !scope.variables.has(part.of.name.key)) {
    if (scope.typeNamed(part.of.name)?.kind === "enum") {
      scope.reporter.reject(
        span,
        "a dot after an enumeration",
        `Write ${part.of.name.text}#${part.name.text}.`,
      );
      return checkLiteral(
        { kind: "literal", span, form: "name", text: part.name.text, prefix: part.of.name },
        scope,
      );
    }
  }
  const of = checkExpression(part.of, scope);
  if (of.type.kind === "invalid") return invalid(span);
  if (!isPlace(of)) return mistake(scope, "type", span, "Only a variable has parts.");
  if (part.kind === "field") return checkField(of, part, scope);
  if (part.kind === "element") return checkElement(of, part, scope);
  if (!isOf(of.type, ...WHOLE) || !(part.index < of.type.width))
    return mistake(
      scope,
      "type",
      span,
      `\`${describePlace(of)}\` is ${of.type.name}, which has no such bit.`,
    );
  scope.reporter.reject(span, "a bit's number after a dot", "Mask the bit with AND.");
  return { kind: "bit", span, type: TYPES.BOOL, of, index: part.index };
}

function checkField(of: Place, { name, span }: Extract<Part, { kind: "field" }>, scope: Scope): Expr {
  const visible = [...(of.type.kind === "struct" ? of.type.fields.values() : [])].filter(
    ({ section }) => !blockOf(of.type)?.isStandard || section === "input" || section === "output",
  );
  const field = visible.find(({ key }) => key === name.key);
  if (field) return { kind: "field", span, type: field.type, of, field };
  const suggestion = didYouMean(
    name.text,
    visible.map((each) => each.name),
  );
  return mistake(scope, "unknown-name", name.span, `${of.type.name} has no \`${name.text}\`.${suggestion}`);
}

function checkElement(of: Place, element: Extract<Part, { kind: "element" }>, scope: Scope): Expr {
  const { span } = element;
  const { type } = of;
  if (type.kind !== "array")
    return mistake(scope, "type", span, `\`${describePlace(of)}\` is ${type.name}, not an array.`);
  const indices = type.dimensions.flatMap((bounds, dimension) => {
    const written = element.indices[dimension];
    if (!written) return [];
    const index = settled(checkExpression(written, scope), scope);
    const value = fold(index);
    if (!isOf(index.type, ...INTEGERS) && index.type.kind !== "invalid")
      mistake(scope, "type", index.span, `An index is an integer, but this is ${index.type.name}.`);
    else if (typeof value === "bigint" && (value < bounds.low || value > bounds.high))
      mistake(scope, "range", index.span, `The index ${value} is outside ${bounds.low}..${bounds.high}.`);
    return [{ index, bounds }];
  });
  if (element.indices.length === type.dimensions.length)
    return { kind: "element", span, type: type.element, of, indices };
  return mistake(
    scope,
    "type",
    span,
    `\`${describePlace(of)}\` takes ${type.dimensions.length} indices, not ${element.indices.length}.`,
  );
}

/** Gives nothing, having said why, unless this names something that may be written. */
export function checkTarget(expression: Expression, scope: Scope): Place | undefined {
  const target = checkExpression(expression, scope);
  if (target.type.kind === "invalid") return undefined;
  const refusal = isPlace(target) ? whyReadOnly(target, scope) : "Only a variable can be written.";
  if (refusal) scope.reporter.error("read-only", target.span, refusal);
  return isPlace(target) && !refusal ? target : undefined;
}

function whyReadOnly(place: Place, scope: Scope): string | undefined {
  const name = `\`${describePlace(place)}\``;
  if (place.kind === "element" || place.kind === "bit") return whyReadOnly(place.of, scope);
  const variable = place.kind === "field" ? place.field : place.variable;
  if (variable.isConstant || variable.global?.isConstant) return `${name} is a constant.`;
  if (variable.section === "step") return `${name} is a step, which only its transitions change.`;
  if (place.kind === "variable")
    return scope.loops.includes(variable) ? `${name} counts a loop around this statement.` : undefined;
  if (variable.section === "output") return `${name} is an output, which only its block may write.`;
  return whyReadOnly(place.of, scope);
}
