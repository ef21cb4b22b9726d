/** Slips in an expression. Each has the type of what it replaces, so every one compiles. */
import { fold } from "../model/fold.js";
import { isPlace, type Binary, type Expr, type StandardCall } from "../model/program.js";
import { isOf, TYPES } from "../model/types.js";
import type { BinaryOperator } from "../syntax/ast.js";
import { neighboursOf } from "./constants.js";

export interface Slip {
  readonly node: Expr;
  readonly replacement: Expr;
  /** Follows the node's own text, as in "is always TRUE". */
  readonly change: string;
}

const OPERATORS: Readonly<Partial<Record<BinaryOperator, readonly BinaryOperator[]>>> = {
  AND: ["OR"],
  OR: ["AND"],
  XOR: ["OR"],
  "=": ["<>"],
  "<>": ["="],
  "<": ["<=", ">="],
  "<=": ["<", ">"],
  ">": [">=", "<="],
  ">=": [">", "<"],
  "+": ["-"],
  "-": ["+"],
  "*": ["+"],
  "/": ["*"],
  MOD: ["/"],
};
const FUNCTIONS = new Map(
  ["MIN MAX", "ADD SUB", "GT GE", "LT LE", "EQ NE", "AND OR", "SHL SHR", "ROL ROR", "ADD_TIME SUB_TIME"]
    .map((pair) => pair.split(" "))
    .flatMap(([one = "", other = ""]) => [[one, other] as const, [other, one] as const]),
);

export function stuck(node: Expr, value: boolean): Slip[] {
  if (!isOf(node.type, "bool") || node.kind === "constant") return [];
  const replacement = { kind: "constant", span: node.span, type: TYPES.BOOL, value } as const;
  return [{ node, replacement, change: `is always ${value ? "TRUE" : "FALSE"}` }];
}

/** For a BOOL that is only copied, and so has no operator to get wrong. */
export function inverted(node: Expr): Slip[] {
  if (!isOf(node.type, "bool") || !isPlace(node)) return [];
  const replacement = {
    kind: "unary",
    span: node.span,
    type: node.type,
    operator: "NOT",
    operand: { ...node },
  } as const;
  return [{ node, replacement, change: "is inverted" }];
}

/** Those of the expression and of all within it. An index is left alone: a wrong one mostly stops the program. */
export function slipsIn(node: Expr, period: bigint): Slip[] {
  const inside = (...parts: readonly Expr[]): Slip[] => parts.flatMap((part) => slipsIn(part, period));
  switch (node.kind) {
    case "constant":
      return neighboursOf(node.value, node.type, period).map(({ value, text }) => ({
        node,
        replacement: { ...node, value, onTarget: undefined },
        change: `becomes ${text}`,
      }));
    case "unary":
      return [
        { node, replacement: { ...node.operand }, change: `loses its ${node.operator}` },
        ...inside(node.operand),
      ];
    case "binary": {
      const divides = node.operator === "/" || node.operator === "MOD";
      const ofRight = inside(node.right).filter(
        ({ replacement }) => !divides || Number(fold(replacement)) !== 0,
      );
      return [...slipsOfOperator(node), ...inside(node.left), ...ofRight];
    }
    case "standard":
      return [...slipsOfFunction(node), ...inside(...node.args)];
    case "call":
      return [...node.inputs]
        .filter(([{ section }]) => section !== "inOut")
        .flatMap(([, input]) => [...stuck(input, true), ...stuck(input, false), ...inside(input)]);
    default:
      return [];
  }
}

function slipsOfOperator(node: Binary): Slip[] {
  const { operator, left, right } = node;
  const isNeutral =
    operator === "+" || operator === "-"
      ? Number(fold(right)) === 0
      : operator === "/" && Number(fold(right)) === 1;
  const others = (OPERATORS[operator] ?? []).filter(
    // Whether a REAL is exactly at a limit is seldom in a scenario's hands.
    (other) =>
      !isNeutral && !(isOf(left.type, "real") && /^[<>]=?$/.test(operator) && other[0] === operator[0]),
  );
  const dropped = operator === "AND" || operator === "OR" ? [left, right] : [];
  return [
    ...others.map((other) => ({
      node,
      replacement: { ...node, operator: other },
      change: `has ${other} in place of its ${operator}`,
    })),
    ...dropped
      .filter((term) => term.kind !== "binary" || term.operator !== operator)
      .flatMap((term) => stuck(term, operator === "AND")),
  ];
}

function slipsOfFunction(node: StandardCall): Slip[] {
  const { name, args, type } = node;
  const [first, second] = args;
  if (name === "LIMIT" && second && !node.done && !node.enable)
    return [{ node, replacement: { ...second }, change: "does not limit" }];
  const other = FUNCTIONS.get(name);
  const fits =
    !name.endsWith("_TIME") || [first?.type, second?.type, type].every((each) => each && isOf(each, "time"));
  return other && args.length === 2 && fits
    ? [{ node, replacement: { ...node, name: other }, change: `has ${other} in place of its ${name}` }]
    : [];
}

/** Whether the whole is the same constant with the slip as without it. */
export function foldsAlike(whole: Expr, { node, replacement }: Slip): boolean {
  const swapped = (expr: Expr): Expr => {
    if (expr === node) return replacement;
    if (expr.kind === "unary") return { ...expr, operand: swapped(expr.operand) };
    return expr.kind === "binary" ? { ...expr, left: swapped(expr.left), right: swapped(expr.right) } : expr;
  };
  const isSame = (expr: Expr): boolean => fold(expr) !== undefined && fold(expr) === fold(swapped(expr));
  return isSame(node) || isSame(whole);
}
