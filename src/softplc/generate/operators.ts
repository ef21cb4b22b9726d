import type { Span } from "../diagnostic.js";
import { isOf, type Type } from "../model/types.js";
import { isComparison, type BinaryOperator, type UnaryOperator } from "../syntax/ast.js";
import { balanced, isLong, wrapped, type Code } from "./code.js";
import type { Unit } from "./unit.js";

const SPELLINGS: Readonly<Partial<Record<BinaryOperator, string>>> = {
  "=": "===",
  "<>": "!==",
  AND: "&",
  OR: "|",
  XOR: "^",
};
const ON_BOOL: typeof SPELLINGS = { ...SPELLINGS, AND: "&&", OR: "||", XOR: "!==" };

export function unary(operator: UnaryOperator, { text, ctype }: Code, type: Type): Code {
  return wrapped(`${operator === "-" ? "-" : isOf(type, "bool") ? "!" : "~"}${text}`, ctype);
}

/** `type` is that of the operands. */
export function binary(
  operator: BinaryOperator,
  operands: readonly [Code, Code],
  type: Type,
  span: Span,
  unit: Unit,
): Code {
  const [{ text: a, ctype }, { text: b }] = balanced(...operands);
  const spelling = (isOf(type, "bool") ? ON_BOOL : SPELLINGS)[operator] ?? operator;
  if (isOf(type, "string")) {
    const [first, second] = [unit.temporary(), unit.temporary()];
    const onTarget = `comparePrefixes(${first}, ${second}) ${spelling} 0`;
    const result = unit.byDialect(span, "comparison", `${first} ${spelling} ${second}`, onTarget);
    return wrapped(`${first} = ${a}, ${second} = ${b}, ${result}`, "other");
  }
  if (isComparison(operator)) return wrapped(`${a} ${spelling} ${b}`, "other");
  const isReal = ctype === "float" || ctype === "double";
  if (operator === "/" || operator === "MOD") {
    const helper = operator === "/" ? "divide" : "remainder";
    return wrapped(
      `${helper}${isReal ? "Real" : isLong(ctype) ? "Long" : ""}(${a}, ${b}, ${unit.site(span)})`,
      ctype,
    );
  }
  return wrapped(
    operator === "*" && !isReal && !isLong(ctype) ? `Math.imul(${a}, ${b})` : `${a} ${spelling} ${b}`,
    ctype,
  );
}
