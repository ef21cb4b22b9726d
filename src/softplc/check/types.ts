import { didYouMean, type Span } from "../diagnostic.js";
import { HARDWARE_BLOCK, STANDARD_BLOCKS } from "../library/blocks.js";
import { grouped, MAX_NESTING, MAX_VALUES } from "../limits.js";
import type { Pou, Variable } from "../model/program.js";
import {
  blockOf,
  ELEMENTARY_TYPES,
  INTEGERS,
  INVALID,
  isOf,
  LATER_TYPES,
  lengthOf,
  sizeOf,
  type Type,
} from "../model/types.js";
import type { Name, TypeSyntax } from "../syntax/ast.js";
import { constantBounds, constantInteger } from "./constants.js";
import { Declared } from "./declared.js";
import { variableTable, type Scope } from "./scope.js";
import { declareVariables } from "./variables.js";

const MAX_STRING_CAPACITY = 65_535;

type Syntax<Kind> = Extract<TypeSyntax, { kind: Kind }>;

export function checkType(syntax: TypeSyntax, scope: Scope, name?: string): Type {
  switch (syntax.kind) {
    case "named":
      return checkNamed(syntax, scope);
    case "enum":
      return checkEnumeration(syntax, scope, name);
    case "array":
      return checkArray(syntax, scope);
    case "struct": {
      const fields = variableTable(scope.reporter);
      for (const declaration of syntax.fields)
        declareVariables(declaration, { section: "field" }, fields, scope);
      return structureOf(name ?? "a structure", fields.all(), syntax.span, scope);
    }
  }
}

export function structureOf(
  name: string,
  fields: ReadonlyMap<string, Variable>,
  span: Span,
  scope: Scope,
  pou?: Pou,
): Type {
  const held = [...fields.values()].filter(({ section }) => section !== "external").map(({ type }) => type);
  const size = held.reduce((sum, type) => sum + sizeOf(type), 0);
  return limited({ kind: "struct", name, fields, pou, size, depth: depthAbove(held) }, span, scope);
}

function depthAbove(types: readonly Type[]): number {
  return 1 + types.reduce((deepest, type) => Math.max(deepest, "depth" in type ? type.depth : 0), 0);
}

function limited(type: Extract<Type, { size: number }>, span: Span, scope: Scope): Type {
  if (type.size > MAX_VALUES)
    return refuse("limit", span, `A type may hold at most ${grouped(MAX_VALUES)} values.`, scope);
  return type.depth > MAX_NESTING
    ? refuse("limit", span, `Types may nest at most ${MAX_NESTING} deep.`, scope)
    : type;
}

function refuse(rule: string, span: Span, message: string, { reporter }: Scope): Type {
  reporter.error(rule, span, message);
  return INVALID;
}

function lookUp(name: Name, scope: Scope): Type {
  const { key, text, span } = name;
  const isLater = LATER_TYPES.has(key);
  const declared = isLater || !ELEMENTARY_TYPES.has(key) ? scope.typeNamed(name) : undefined;
  if (!declared && (isLater || key === "WSTRING")) scope.reporter.reject(span, `the type ${key}`);
  const type = declared ?? ELEMENTARY_TYPES.get(key);
  const pou = type && blockOf(type);
  if (pou && pou.kind !== "block")
    return refuse("type", span, `\`${text}\` is a ${pou.kind}, not a type.`, scope);
  if (type) return type;
  if (HARDWARE_BLOCK.test(key))
    return refuse(
      "unsupported",
      span,
      `${key} talks to a network or a board, so it cannot be simulated.`,
      scope,
    );
  const suggestion = didYouMean(text, [
    ...scope.typeNames(),
    ...ELEMENTARY_TYPES.keys(),
    ...STANDARD_BLOCKS.keys(),
  ]);
  return refuse("unknown-name", span, `There is no type or block \`${text}\`.${suggestion}`, scope);
}

function checkNamed({ name, length, range, span }: Syntax<"named">, scope: Scope): Type {
  const type = lookUp(name, scope);
  if (type.kind === "invalid") return type;
  if (range) {
    if (!isOf(type, ...INTEGERS))
      return refuse("type", span, "Only an integer type can have a range.", scope);
    const subrange = constantBounds(range, scope, type);
    return subrange
      ? { ...type, name: `${type.base}(${subrange.low}..${subrange.high})`, subrange }
      : INVALID;
  }
  if (!length) return type;
  if (!isOf(type, "string"))
    return refuse("type", span, "Only a string can have a length. An array is `ARRAY[1..5] OF INT`.", scope);
  const capacity = Number(constantInteger(length, scope) ?? 1);
  scope.reporter.reject(span, "a string with a length", "Write STRING, which holds 126 characters.");
  if (capacity >= 1 && capacity <= MAX_STRING_CAPACITY) return { ...type, capacity };
  return refuse("range", length.span, `A string's length is 1 to ${grouped(MAX_STRING_CAPACITY)}.`, scope);
}

function checkEnumeration({ values }: Syntax<"enum">, scope: Scope, name?: string): Type {
  const names = new Declared<string>(scope.reporter, ({ text }) => text);
  for (const { name: each, value } of values) {
    names.define(each, () => each.text);
    if (value && constantInteger(value, scope) !== undefined)
      scope.reporter.reject(value.span, "a number for an enumerated value", "Leave the numbers out.");
  }
  const type = { kind: "enum", name: name ?? `(${names.names.join(", ")})`, values: names.names } as const;
  scope.enumerations[0]?.push(type);
  return type;
}

function checkArray({ ranges, element: elementSyntax, span }: Syntax<"array">, scope: Scope): Type {
  const element = checkType(elementSyntax, scope);
  const single = ranges.find(({ high }) => !high);
  if (single)
    return refuse(
      "type",
      single.low.span,
      "An array's bounds are written as a range, such as `1..10`.",
      scope,
    );
  const dimensions = ranges.flatMap((range) => constantBounds(range, scope) ?? []);
  if (dimensions.length < ranges.length || element.kind === "invalid") return INVALID;
  if (dimensions.some(({ low, high }) => low < -(2n ** 31n) || high >= 2n ** 31n))
    return refuse("range", span, "An array's bounds must fit in a DINT.", scope);
  const name = `ARRAY[${dimensions.map(({ low, high }) => `${low}..${high}`).join(", ")}] OF ${element.name}`;
  const size = dimensions.reduce(
    (product, bounds) => product * lengthOf(bounds),
    Math.max(1, sizeOf(element)),
  );
  return limited(
    { kind: "array", name, dimensions, element, size, depth: depthAbove([element]) },
    span,
    scope,
  );
}
