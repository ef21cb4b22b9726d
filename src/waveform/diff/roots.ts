import { quoted } from "../scenario.js";
import { listed } from "../vcd/select.js";
import { WaveError } from "../vcd/source.js";
import { folded, type Scope, sharedNames } from "./scope-tree.js";

/** The scope that the user named, by its path or the end of it. */
export function namedScope(top: Scope, name: string, file: string): Scope {
  const scopes = top.all();
  const found = [
    scopes.filter((scope) => scope.name === name),
    scopes.filter((scope) => scope.name.endsWith(`.${name}`)),
    scopes.filter((scope) => folded(`.${scope.name}`).endsWith(folded(`.${name}`))),
  ].find((each) => each.length > 0);
  if (found?.[0] && found.length === 1) return found[0];
  const names = listed(
    (found ?? scopes.filter(({ size, parent }) => size > 0 && parent)).map((scope) => scope.name),
    5,
  );
  if (found) throw new WaveError(`The scope ${quoted(name)} could be any of ${names}.`, file);
  throw new WaveError(`There is no scope ${quoted(name)}.${names && ` The file has ${names}.`}`, file);
}

/**
 * The scope of the actual file that stands for `root`. Names decide before contents do: a `dut` that lacks a
 * signal must not be passed over for a reference model beside it that has them all.
 */
export function counterpartOf(root: Scope, top: Scope, file: string): Scope {
  const scopes = top.all();
  const same = scopes.find(
    ({ name, signals }) => name === root.name && name !== "" && signals.exact.size > 0,
  );
  if (same) return same;
  const roots = withWrapped(top);
  const outer = fullest(root, roots);
  const isOuterWhole = outer !== undefined && sharedNames(root, outer) === root.size;
  // Where a scope has one of its own name inside, that one is no sign of where the root is.
  const isRepeated = root.all().some((inner) => inner !== root && likeness(root.path, inner.path) > 0);
  const namesakes = best(scopes, (scope) => likeness(root.path, scope.path));
  if (namesakes.length > 0 && !(isRepeated && isOuterWhole)) {
    const [outermost = top] = namesakes;
    if (!namesakes.every((scope) => outermost.holds(scope))) refuseChoice(root, namesakes, file);
    const choices = namesakes.flatMap(withWrapped);
    return (choices.length > 1 && fullest(root, choices)) || outermost;
  }
  // An instance such as `tb.left` must not be looked for among other instances.
  const isInstance = root.path.filter((name) => name !== "TOP").length > 1;
  if (isInstance || isOuterWhole) return outer ?? top.trunk;

  const inner = fullest(root, scopes);
  if (!inner || roots.includes(inner)) return inner ?? top.trunk;
  const rivals = scopes.filter((scope) => {
    const shared = sharedNames(root, scope);
    return scope.holds(inner) || inner.holds(scope) ? shared === root.size : shared * 2 >= root.size;
  });
  if (sharedNames(root, inner) === root.size && rivals.length > 1) refuseChoice(root, rivals, file);
  return rivals.every((scope) => scope === inner) ? inner : (outer ?? top.trunk);
}

/** How well the ends of two paths agree. The whole path beats its end, and the same case beats another. */
function likeness(a: readonly string[], b: readonly string[]): number {
  let score = 0;
  for (let back = 1; back <= Math.min(a.length, b.length); back++) {
    const [one = "", other = ""] = [a.at(-back), b.at(-back)];
    if (folded(one) !== folded(other)) return score;
    // Verilator's wrapper is not a design named `top`.
    if (one !== other && [a, b].some((path) => path.length === 1 && path[0] === "TOP") && back === 1)
      return 0;
    score += one === other ? 4 : 3;
  }
  return score > 0 && a.length === b.length ? score + 0.5 : score;
}

/** A scope, and those that it only wraps. */
function withWrapped(scope: Scope): Scope[] {
  const [only] = scope.branches;
  return only && scope.trunk !== scope ? [scope, ...withWrapped(only)] : [scope];
}

function fullest(root: Scope, scopes: readonly Scope[]): Scope | undefined {
  return best(scopes, (scope) => sharedNames(root, scope))[0];
}

/** Those with the highest score, if that is above 0. */
function best(scopes: readonly Scope[], scoreOf: (scope: Scope) => number): Scope[] {
  const scores = scopes.map(scoreOf);
  const highest = scores.reduce((a, b) => Math.max(a, b), 0);
  return highest === 0 ? [] : scopes.filter((_, index) => scores[index] === highest);
}

function refuseChoice(root: Scope, choices: readonly Scope[], file: string): never {
  const what = root.name === "" ? "The expected signals" : `The expected scope ${root.name}`;
  const names = listed(
    choices.map(({ name }) => name),
    5,
  );
  throw new WaveError(`${what} could be any of ${names}. Name the actual scope to compare.`, file);
}
