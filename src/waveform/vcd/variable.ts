/** The indexes of the first and the last digit of a value. */
export interface Range {
  readonly left: number;
  readonly right: number;
}

/** One `$var`. */
export interface Variable {
  readonly scope: readonly string[];
  /** With no bit range. */
  readonly name: string;
  readonly range?: Range;
  readonly type: string;
  readonly width: number;
  /** Counts the file's id codes from 0, so aliases share it. */
  readonly code: number;
}

const RANGE = /^\[\s*(-?\d{1,10})\s*(?::\s*(-?\d{1,10})\s*)?\]$/;

/** An index on a wider value, as in `memory[3]`, picks a word of an array and stays in the name. */
export function parseReference(reference: string, width: number): Pick<Variable, "name" | "range"> {
  const bracket = reference.lastIndexOf("[");
  const indexes = bracket > 0 ? RANGE.exec(reference.slice(bracket)) : null;
  if (!indexes || (indexes[2] === undefined && width !== 1)) return { name: plainName(reference) };
  const range = { left: Number(indexes[1]), right: Number(indexes[2] ?? indexes[1]) };
  const name = plainName(reference.slice(0, bracket).trimEnd());
  return Math.abs(range.left - range.right) + 1 === width ? { name, range } : { name };
}

/** Without the marks of an escaped identifier, which only some tools write. */
export function plainName(name: string): string {
  const plain = name.startsWith("\\") ? name.replace(/^\\(.+?)\\?$/, "$1") : name;
  return plain.includes(" ") ? plain.replaceAll(" [", "[") : plain;
}

/** Its width says nothing: one tool gives a real 1 bit, and another 64. */
export function isRealOrText({ type }: Variable): boolean {
  return /real|string/.test(type);
}

export function pathOf({ scope, name }: Pick<Variable, "scope" | "name">): string {
  return scope.length === 0 ? name : `${scope.join(".")}.${name}`;
}

export function rangeText({ range }: Pick<Variable, "range">): string {
  if (!range) return "";
  return range.left === range.right ? `[${range.left}]` : `[${range.left}:${range.right}]`;
}

/** Tells the bits of a bus apart where each is a variable. */
export function labelOf(variable: Omit<Variable, "type" | "code">): string {
  return pathOf(variable) + (variable.width === 1 ? rangeText(variable) : "");
}
