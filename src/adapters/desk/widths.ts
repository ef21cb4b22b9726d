/** Works out a port's width where its bounds are plain arithmetic on numbers and parameters. */
import type { Port } from "../../waveform/index.js";
import type { Design } from "../rtl/design.js";

export interface WrittenPort extends Pick<Port, "name" | "direction"> {
  /** Missing where the text does not show it. */
  readonly width: number | undefined;
}

/** Each parameter's expression. An empty one cannot be known. */
export type Constants = ReadonlyMap<string, string>;

const MAX_STEPS = 1000;
const LEVELS: readonly Readonly<Record<string, (a: number, b: number) => number>>[] = [
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => Math.trunc(a / b) },
  { "**": (a, b) => a ** b },
];

/** The workflow's `parameters` replace the defaults. */
export function overridesOf({ parameters }: Design): [string, string][] {
  return [...parameters].map(([name, value]) => [name, value.kind === "text" ? "" : value.literal]);
}

export function widthBetween(left: string, right: string, constants: Constants): number | undefined {
  const width = Math.abs(valueOf(left, constants) - valueOf(right, constants)) + 1;
  return Number.isInteger(width) && width < 2 ** 24 ? width : undefined;
}

/** `NaN` for all that it does not know. */
export function valueOf(text: string, constants: Constants, budget = { steps: MAX_STEPS }): number {
  const tokens = text.match(/[\w$]+|\*\*|\S/g) ?? [];
  let next = 0;

  const operand = (): number => {
    const token = tokens[next++] ?? "";
    if (budget.steps-- <= 0) return NaN;
    if (/^\d[\d_]*$/.test(token)) return Number(token.replaceAll("_", ""));
    if (token === "$clog2") return Math.ceil(Math.log2(Math.max(operand(), 1)));
    if (token !== "(")
      return constants.has(token) ? valueOf(constants.get(token) ?? "", constants, budget) : NaN;
    const inner = operation(0);
    return tokens[next++] === ")" ? inner : NaN;
  };

  const operation = (level: number): number => {
    const operators = LEVELS[level];
    if (!operators) return operand();
    let value = operation(level + 1);
    while (Object.hasOwn(operators, tokens[next] ?? "")) {
      value = operators[tokens[next++] ?? ""]?.(value, operation(level + 1)) ?? NaN;
      // Past this, the languages wrap round or refuse.
      if (!(Math.abs(value) < 2 ** 31)) value = NaN;
    }
    return value;
  };

  const value = operation(0);
  return next === tokens.length ? value : NaN;
}
