import type { Span } from "../diagnostic.js";
import { BIT_STRINGS, INTEGERS, isOf, NUMBERS, TIMES, type Family, type Type } from "../model/types.js";
import { isComparison } from "../syntax/ast.js";
import type { Scope } from "./scope.js";

interface Operands {
  readonly standard: readonly Family[];
  /** Other vendors allow these too. */
  readonly tolerated: readonly Family[];
}

const ARITHMETIC: Operands = { standard: NUMBERS, tolerated: ["bits"] };
const LOGIC: Operands = { standard: BIT_STRINGS, tolerated: INTEGERS };
const COMPARISON: Operands = { standard: [...NUMBERS, ...BIT_STRINGS, ...TIMES, "string"], tolerated: [] };

const OPERANDS: Readonly<Partial<Record<string, Operands>>> = {
  "+": ARITHMETIC,
  "-": ARITHMETIC,
  "*": ARITHMETIC,
  "/": ARITHMETIC,
  AND: LOGIC,
  OR: LOGIC,
  XOR: LOGIC,
  NOT: LOGIC,
  MOD: { standard: INTEGERS, tolerated: ["bits"] },
  negate: { standard: ["signed", "real"], tolerated: ["unsigned", "time"] },
};

export function familiesFor(operator: string): Family[] {
  const { standard, tolerated } = OPERANDS[operator] ?? COMPARISON;
  return [...standard, ...tolerated];
}

/** Whether the operator can be applied, having reported what is wrong. */
export function checkOperandType(operator: string, type: Type, span: Span, { reporter }: Scope): boolean {
  const { standard, tolerated } = OPERANDS[operator] ?? COMPARISON;
  const written = operator === "negate" ? "-" : operator;
  const { name } = type;
  if (type.kind === "invalid") return false;
  if (isOf(type, ...tolerated) || (type.kind === "enum" && /^[<>]=?$/.test(operator))) {
    reporter.reject(span, `\`${written}\` on ${name}`, "Convert the value first.");
    return true;
  }
  if (standard.some((family) => isOf(type, family)) || (type.kind === "enum" && isComparison(operator)))
    return true;
  reporter.error("type", span, `\`${written}\` cannot be applied to ${name}.`);
  return false;
}
