import type { Wave } from "../vcd/header.js";
import { listed } from "../vcd/select.js";
import { labelOf, pathOf, rangeText, type Variable } from "../vcd/variable.js";
import { Bus, type Counterpart } from "./buses.js";
import type { WaveOptions } from "./options.js";
import { counterpartOf, namedScope } from "./roots.js";
import { type Scope, treeOf } from "./scope-tree.js";

export interface Partner {
  /** The name in results. */
  readonly label: string;
  /** Empty if the actual file does not have it. */
  readonly counterparts: readonly Counterpart[];
  /** The variables of that name in the actual file. */
  readonly namesakes: readonly Variable[];
  /** Why there is none, if there is more to say than that it is missing. */
  readonly fault?: string;
}

export interface Pairing {
  /** For each expected variable in the scope that is compared. */
  readonly partners: ReadonlyMap<Variable, Partner>;
  readonly note?: string;
}

/** Starts the problem that names them. */
export const MISSING_SIGNALS = "The actual file is missing";
const MAX_LISTED = 10;

/** Finds the expected signals in the actual file. Filters have no say, so they never change what is paired. */
export function pairSignals(
  expected: Wave,
  actual: Wave,
  { expectedScope, actualScope }: WaveOptions,
): Pairing {
  const expectedTop = treeOf(expected.header.variables, expected.header.scopes);
  const actualTop = treeOf(actual.header.variables, actual.header.scopes);
  const otherOf = (root: Scope): Scope =>
    actualScope === undefined
      ? counterpartOf(root, actualTop, actual.source.name)
      : namedScope(actualTop, actualScope, actual.source.name);
  let root =
    expectedScope === undefined
      ? expectedTop.trunk
      : namedScope(expectedTop, expectedScope, expected.source.name);
  const partners = new Map<Variable, Partner>();
  // Verilator repeats the ports of the design in a wrapper, which no other simulator has.
  const hosts = actualScope === undefined ? actualTop.all() : [otherOf(root)];
  const design = expectedScope === undefined ? unwrapped(root, hosts) : undefined;
  const other = otherOf(design ?? root);
  if (design) {
    pairOwnSignals(root, other, partners);
    root = design;
  }
  pairScopes(root, other, partners);
  const shown = (scope: Scope): string => (scope.name === "" ? "top level" : `scope ${scope.name}`);
  const isAssumed =
    root.name !== other.name && [...partners.values()].some(({ namesakes }) => namesakes.length > 0);
  return {
    partners,
    note: isAssumed ? `The expected ${shown(root)} is compared with the actual ${shown(other)}.` : undefined,
  };
}

/** The design in Verilator's wrapper, unless one of the actual file's `hosts` wraps it too. */
function unwrapped(wrapper: Scope, hosts: readonly Scope[]): Scope | undefined {
  const [design, ...others] = wrapper.branches;
  if (wrapper.name !== "TOP" || !design || others.length > 0) return undefined;
  const wraps = ({ name, scopes, signals }: Scope): boolean =>
    scopes.like(design.path.at(-1) ?? "").length > 0 && (name === "TOP" || signals.exact.size > 0);
  const holdsPorts = [...wrapper.signals.exact.keys()].every((name) => design.signals.exact.has(name));
  return holdsPorts && !hosts.some(wraps) ? design : undefined;
}

function pairScopes(expected: Scope, actual: Scope | undefined, partners: Map<Variable, Partner>): void {
  pairOwnSignals(expected, actual, partners);
  for (const [name, inner] of expected.scopes.exact)
    pairScopes(inner, actual?.scopes.counterpart(name, expected.scopes), partners);
}

function pairOwnSignals(expected: Scope, actual: Scope | undefined, partners: Map<Variable, Partner>): void {
  for (const [name, group] of expected.signals.exact) {
    const namesakes = actual?.signals.counterpart(name, expected.signals) ?? [];
    const only = group.length === 1 ? group[0] : undefined;
    if (only && namesakes.length === 1 && isDeclaredAlike(only, namesakes[0])) {
      partners.set(only, { label: labelOf(only), counterparts: namesakes, namesakes });
      continue;
    }
    const alike = namesakes.length > 0 ? [] : (actual?.signals.like(name) ?? []);
    const bus = new Bus(group, namesakes);
    const isInParts = group.some((variable) => rangeText(variable) !== rangeText(group[0] ?? variable));
    for (const variable of group) {
      const label = isInParts ? pathOf(variable) + rangeText(variable) : labelOf(variable);
      const pairing = bus.pair(variable);
      let fault: string | undefined;
      if (alike.length > 0) {
        const names = listed(
          alike.flatMap(([first]) => (first ? pathOf(first) : [])),
          MAX_LISTED,
        );
        fault = `The actual file has no ${label}. It has ${names}, but here letter case tells signals apart.`;
      } else if (!pairing.counterparts && pairing.width) {
        fault = `${label} has a width of ${variable.width} in the expected file, but ${pairing.width} in the actual one.`;
      }
      partners.set(variable, { label, counterparts: pairing.counterparts ?? [], namesakes, fault });
    }
  }
}

/** The usual case, which needs no search for bits. */
function isDeclaredAlike({ width, range }: Variable, other: Variable | undefined): boolean {
  return width === other?.width && range?.left === other.range?.left && range?.right === other.range?.right;
}

/** Sentences about those that the actual file lacks. */
export function describeUnpaired(partners: readonly Partner[]): string[] {
  const unpaired = partners.filter(({ counterparts }) => counterparts.length === 0);
  const missing = [...new Set(unpaired.flatMap(({ label, fault }) => (fault === undefined ? label : [])))];
  const faults = [...new Set(unpaired.flatMap(({ fault }) => fault ?? []))];
  const noun = missing.length === 1 ? "the signal" : `${missing.length} signals:`;
  return [
    ...(missing.length > 0 ? [`${MISSING_SIGNALS} ${noun} ${listed(missing, MAX_LISTED)}.`] : []),
    ...faults.slice(0, MAX_LISTED),
    ...(faults.length > MAX_LISTED ? [`${faults.length - MAX_LISTED} more signals cannot be paired.`] : []),
  ];
}
