import type { Constant, Expr } from "../model/program.js";
import { timeOnTarget } from "../model/target-time.js";
import {
  ANY_INTEGER,
  ANY_REAL,
  ELEMENTARY_TYPES,
  isOf,
  isSameType,
  positionOf,
  STRING_CAPACITY,
  TYPES,
} from "../model/types.js";
import type { Literal } from "../syntax/ast.js";
import { readInteger, readReal, readString, readTime } from "../syntax/literals.js";
import { mismatch, settleLiteral } from "./coerce.js";
import { invalid, mistake, type Scope } from "./scope.js";

const EXAMPLES = {
  integer: "Write one like 42, 16#FF or 2#1010.",
  real: "Write one like 1.5 or 2.0E3.",
  string: "After `$` comes `$`, `'`, L, N, P, R, T or two hexadecimal digits.",
  time: "Write one like T#1m30s, D#2024-02-29, TOD#13:05:00 or DT#2024-02-29-13:05:00.",
} as const;

export function checkLiteral(literal: Literal, scope: Scope): Expr {
  const { form, span, prefix, text } = literal;
  const bare = form === "name" ? undefined : readBare(literal);
  if (!bare && form !== "name" && form !== "bool")
    return mistake(
      scope,
      "literal",
      span,
      `\`${text.slice(0, 60)}\` is not a valid ${form}. ${EXAMPLES[form]}`,
    );
  if (typeof bare?.value === "string" && bare.value.length > STRING_CAPACITY)
    return mistake(scope, "range", span, `A string holds at most ${STRING_CAPACITY} characters.`);
  if (!prefix) return bare ?? invalid(span);
  const type = ELEMENTARY_TYPES.get(prefix.key) ?? scope.typeNamed(prefix);
  if (!type) return mistake(scope, "unknown-name", span, `There is no type \`${prefix.text}\`.`);
  if (type.kind === "invalid") return invalid(span);
  if (!bare) {
    const value = positionOf(type, text.toUpperCase());
    if (value < 0) return mistake(scope, "unknown-name", span, `${type.name} has no value \`${text}\`.`);
    return { kind: "constant", span, type, value };
  }
  if (bare.type.kind !== "open")
    return isSameType(bare.type, type) ? bare : mismatch(bare.type, type, span, scope);
  const typed = settleLiteral({ ...bare, notation: undefined }, type, scope);
  const isSingle = typed.kind === "constant" && isOf(type, "real") && type.width === 32;
  return isSingle ? { ...typed, value: Math.fround(Number(typed.value)) } : typed;
}

function readBare({ form, text, span }: Literal): Constant | undefined {
  const constant = (
    value: Constant["value"] | undefined,
    rest: Omit<Constant, "kind" | "span" | "value">,
  ): Constant | undefined => (value === undefined ? undefined : { kind: "constant", span, value, ...rest });
  switch (form) {
    case "integer":
      return constant(readInteger(text), {
        type: ANY_INTEGER,
        notation: text.includes("#") ? "based" : "decimal",
      });
    case "real":
      return constant(readReal(text), { type: ANY_REAL, notation: "decimal" });
    case "string":
      return constant(readString(text), { type: text.startsWith('"') ? TYPES.WSTRING : TYPES.STRING });
    case "time": {
      const time = readTime(text);
      if (!time) return undefined;
      const type = { time: TYPES.TIME, tod: TYPES.TOD, date: TYPES.DATE, dt: TYPES.DT }[time.kind];
      const stored = isOf(type, "date", "dt") ? BigInt : Number;
      const target = timeOnTarget(time);
      return constant(stored(time.nanoseconds), {
        type,
        onTarget: target === time.nanoseconds ? undefined : stored(target),
      });
    }
    default:
      return constant(/TRUE$/i.test(text), { type: TYPES.BOOL });
  }
}
