import { quoted } from "../scenario.js";
import { WaveError } from "./source.js";
import { labelOf, pathOf, rangeText, type Variable } from "./variable.js";

export interface SignalFilter {
  /** Patterns of the signals to keep. All are kept if there is none. */
  readonly signals?: readonly string[];
  /** Patterns of the signals to leave out. */
  readonly ignore?: readonly string[];
}

/** A pattern fits a path, or its end from any dot. It is no file glob: names are full of `[]`, `()`, `|` and `/`. */
function matching(variables: readonly Variable[], pattern: string): Variable[] {
  const body = pattern
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  const fitting = (flags: string): Variable[] => {
    const expression = new RegExp(`(?:^|\\.)${body}$`, flags);
    return variables.filter(
      (each) => expression.test(pathOf(each)) || expression.test(pathOf(each) + rangeText(each)),
    );
  };
  const exact = fitting("s");
  return exact.length > 0 ? exact : fitting("is");
}

export function selectVariables(
  variables: readonly Variable[],
  filter: SignalFilter,
  file: string,
): Variable[] {
  const matchingAny = (patterns: readonly string[]): Set<Variable> =>
    new Set(
      patterns.flatMap((pattern) => {
        const found = matching(variables, pattern);
        if (found.length > 0) return found;
        throw new WaveError(`No signal matches ${quoted(pattern)}.${someNames(variables)}`, file);
      }),
    );
  const kept = matchingAny(filter.signals ?? []);
  const ignored = matchingAny(filter.ignore ?? []);
  return variables.filter((each) => (kept.size === 0 || kept.has(each)) && !ignored.has(each));
}

/** The one signal that a name means: of several, the one nearest the top. */
export function findVariable(variables: readonly Variable[], name: string, file: string): Variable {
  const found = matching(variables, name).sort((a, b) => a.scope.length - b.scope.length);
  const whole = found.filter((each) => pathOf(each) === name || labelOf(each) === name);
  const [first, ...others] = whole.length > 0 ? whole : found;
  if (!first) throw new WaveError(`There is no signal ${quoted(name)}.${someNames(variables)}`, file);
  const rival = others.find(({ scope, code }) => scope.length === first.scope.length && code !== first.code);
  if (!rival) return first;
  const [one, other] = [first, rival].map((each) => pathOf(each) + rangeText(each));
  throw new WaveError(`${quoted(name)} could be ${one} or ${other}. Name one of them.`, file);
}

export function findClock(variables: readonly Variable[], name: string, file: string): Variable {
  const clock = findVariable(variables, name, file);
  if (clock.width === 1) return clock;
  throw new WaveError(`${pathOf(clock)} has ${clock.width} bits, so it is no clock.`, file);
}

function someNames(variables: readonly Variable[]): string {
  return variables.length === 0 ? "" : ` The file has ${listed(variables.map(labelOf), 5)}.`;
}

export function listed(names: readonly string[], limit: number): string {
  return names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${names.length - limit} more` : "");
}
