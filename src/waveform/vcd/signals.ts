import { isRealOrText, labelOf, pathOf, type Range, rangeText, type Variable } from "./variable.js";

/** A variable, or a bus whose bits or slices are variables of their own. */
export interface Signal {
  readonly scope: readonly string[];
  readonly name: string;
  readonly range?: Range;
  readonly width: number;
  /** Highest first. */
  readonly parts: readonly Variable[];
}

function lowestIndex({ range }: Variable): number {
  return range ? Math.min(range.left, range.right) : NaN;
}

function joined(group: readonly Variable[]): Signal[] {
  const parts = group.toSorted((a, b) => lowestIndex(b) - lowestIndex(a));
  const [highest, lowest] = [parts[0], parts.at(-1)];
  const isBus = parts.every((part, index) => {
    const above = parts[index - 1];
    const descends = part.range && part.range.left >= part.range.right && !isRealOrText(part);
    return descends && (!above || lowestIndex(above) === lowestIndex(part) + part.width);
  });
  if (!isBus || !highest?.range || !lowest) return group.map((part) => ({ ...part, parts: [part] }));
  const range = { left: highest.range.left, right: lowestIndex(lowest) };
  return [{ scope: highest.scope, name: highest.name, range, width: range.left - range.right + 1, parts }];
}

export function signalsOf(variables: readonly Variable[]): Signal[] {
  const groups = new Map<string, Map<string, Variable>>();
  for (const variable of variables) {
    const group = groups.get(pathOf(variable)) ?? new Map<string, Variable>();
    groups.set(pathOf(variable), group.set(`${variable.code}${rangeText(variable)}`, variable));
  }
  return [...groups.values()].flatMap((group) => joined([...group.values()]));
}

/** The scope that holds them all. */
export function commonScope(signals: readonly Signal[]): readonly string[] {
  return signals.reduce((common, { scope }) => {
    const parting = common.findIndex((name, depth) => scope[depth] !== name);
    return parting < 0 ? common : common.slice(0, parting);
  }, signals[0]?.scope ?? []);
}

/** With its range, and without the outermost `depth` scopes. */
export function nameWithin(signal: Signal, depth: number): string {
  const inner = { ...signal, scope: signal.scope.slice(depth) };
  if (signal.width <= 1 || signal.parts.some(isRealOrText)) return labelOf(inner);
  return pathOf(inner) + (rangeText(inner) || `[${signal.width - 1}:0]`);
}
