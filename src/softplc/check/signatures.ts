/** Gives the generic params of a standard function their types in one call. */
import type { Span } from "../diagnostic.js";
import { isConvertible, type Generic, type Signature } from "../library/functions.js";
import type { Expr } from "../model/program.js";
import { ANY_REAL, blockOf, INTEGERS, isOf, isSameType, type Elementary, type Type } from "../model/types.js";
import { ambiguous, coerce, commonType, defaultType, narrowed } from "./coerce.js";
import { invalid, mistake, type Scope } from "./scope.js";

function paramType({ params, rest }: Signature, index: number): Elementary | Generic | undefined {
  return params[index]?.[1] ?? rest?.type;
}

function within({ families }: Generic, type: Type): Type | undefined {
  if (!families) return blockOf(type) ? undefined : type;
  return type.kind === "open" ? narrowed(type, families) : isOf(type, ...families) ? type : undefined;
}

export function fitsSignature(signature: Signature, args: readonly Expr[]): boolean {
  return args.every(({ type }, index) => {
    const wanted = paramType(signature, index);
    return wanted?.kind === "generic" ? within(wanted, type) : wanted && isSameType(wanted, type);
  });
}

export function applySignature(signature: Signature, given: readonly Expr[], span: Span, scope: Scope): Expr {
  const { name, result } = signature;
  if (given.some(({ type }) => type.kind === "invalid")) return invalid(span);
  const positionsOf = (type: Signature["result"]): number[] =>
    [...given.keys()].filter((index) => paramType(signature, index) === type);
  const bound = new Map<Generic, Type>();
  for (const index of given.keys()) {
    const param = paramType(signature, index);
    if (param?.kind !== "generic" || bound.has(param)) continue;
    const values = given.filter((_, other) => paramType(signature, other) === param);
    const type = bind(param, values, name, scope);
    if (!type) return invalid(span);
    const decided = param === result ? type : defaultType(type, values);
    if (decided.kind === "open" && param !== result) return ambiguous(values[0] ?? invalid(span), scope);
    bound.set(param, decided);
  }
  const typeFor = (type: Signature["result"]): Type =>
    type.kind === "generic"
      ? (bound.get(type) ?? { ...type, kind: "open", families: type.families ?? [] })
      : type;
  const args = given.map((arg, index) => {
    const type = typeFor(paramType(signature, index) ?? result);
    return type.kind === "open" ? arg : coerce(arg, type, scope);
  });
  const [type, from] = [typeFor(result), args[0]?.type];
  if (
    name === "CONVERT" &&
    from?.kind === "elementary" &&
    type.kind === "elementary" &&
    !isConvertible(from, type)
  )
    return mistake(scope, "type", span, `${from.base} cannot be converted to ${type.base}.`);
  return {
    kind: "standard",
    span,
    type,
    name,
    args,
    sharing: result.kind === "generic" ? positionsOf(result) : [],
  };
}

function bind(param: Generic, values: readonly Expr[], name: string, scope: Scope): Type | undefined {
  const [first, ...others] = values;
  if (!first) return undefined;
  let common = commonType(first.type, first.type) ?? first.type;
  for (const { type, span } of others) {
    const joined = commonType(common, type);
    if (!joined)
      return void mistake(
        scope,
        "type",
        span,
        `${name} needs one type, but has ${common.name} and ${type.name}.`,
      );
    common = joined;
  }
  const widened = param.families?.join() === "real" ? commonType(common, ANY_REAL) : undefined;
  const fitting = within(param, common) ?? widened;
  if (fitting) return fitting;
  // Other vendors shift and mask integers too.
  if (!param.families?.includes("bits") || !isOf(common, ...INTEGERS))
    return void mistake(
      scope,
      "type",
      first.span,
      `${name} takes ${param.name} here, but this is ${common.name}.`,
    );
  scope.reporter.reject(first.span, `${name} on ${common.name}`, "Convert the value to a bit string first.");
  return common;
}
