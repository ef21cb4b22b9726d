import type { Variable } from "../vcd/variable.js";

/** Letter case means nothing to VHDL, whose tools also write `lane(0)` for `lane[0]`. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/\((-?\d+)\)/g, "[$1]");
}

/** Things by name, found in any letter case where that leaves no doubt. */
export class Names<T> {
  readonly exact = new Map<string, T>();
  /** Made when it is first needed, which is never if two files spell their names alike. */
  private alike: Map<string, T[]> | undefined;

  ensure(name: string, create: () => T): T {
    const known = this.exact.get(name);
    if (known !== undefined) return known;
    const created = create();
    this.exact.set(name, created);
    this.alike = undefined;
    return created;
  }

  like(name: string): readonly T[] {
    if (!this.alike) {
      const alike = (this.alike = new Map<string, T[]>());
      this.exact.forEach((thing, each) =>
        alike.set(folded(each), [...(alike.get(folded(each)) ?? []), thing]),
      );
    }
    return this.alike.get(folded(name)) ?? [];
  }

  /** What a name among `others` means here. If those hold both `q` and `Q`, each must be here as it is. */
  counterpart(name: string, others: Names<T>): T | undefined {
    const exact = this.exact.get(name);
    if (exact !== undefined) return exact;
    const alike = this.like(name);
    return alike.length === 1 && others.like(name).length <= 1 ? alike[0] : undefined;
  }
}

export class Scope {
  readonly scopes = new Names<Scope>();
  /** The variables of one name are the parts of a bus, or repeats. */
  readonly signals = new Names<Variable[]>();
  /** How many names it holds, at any depth. */
  size = 0;

  constructor(
    readonly path: readonly string[] = [],
    readonly parent?: Scope,
  ) {}

  get name(): string {
    return this.path.join(".");
  }

  /** Those of its scopes that hold a signal. */
  get branches(): Scope[] {
    return [...this.scopes.exact.values()].filter(({ size }) => size > 0);
  }

  /** The innermost scope that holds every signal. */
  get trunk(): Scope {
    const [only, ...others] = this.branches;
    return only && others.length === 0 && this.signals.exact.size === 0 ? only.trunk : this;
  }

  /** Itself and all within it, outer ones first. */
  all(): Scope[] {
    const scopes: Scope[] = [this];
    for (const scope of scopes) for (const inner of scope.scopes.exact.values()) scopes.push(inner);
    return scopes;
  }

  holds(other: Scope | undefined): boolean {
    return other !== undefined && (other === this || this.holds(other.parent));
  }

  grow(): void {
    this.size++;
    this.parent?.grow();
  }
}

const MAX_LEVELS = 20;

/** A dot in a name counts as a scope, since tools that flatten a design write its scopes that way. */
export function treeOf(variables: readonly Variable[], scopes: readonly (readonly string[])[] = []): Scope {
  const top = new Scope();
  const levels = (name: string): string[] => {
    if (!name.includes(".")) return [name];
    const parts = name.split(".");
    return parts.length > MAX_LEVELS || parts.includes("") ? [name] : parts;
  };
  const descend = (from: Scope, names: readonly string[]): Scope =>
    names.reduce(
      (outer, name) => outer.scopes.ensure(name, () => new Scope([...outer.path, name], outer)),
      from,
    );
  const known = new Map<readonly string[], Scope>();
  const scopeAt = (path: readonly string[]): Scope => {
    const scope = known.get(path) ?? descend(top, path.flatMap(levels));
    known.set(path, scope);
    return scope;
  };
  for (const path of scopes) scopeAt(path);
  for (const variable of variables) {
    const names = levels(variable.name);
    const scope = descend(scopeAt(variable.scope), names.slice(0, -1));
    const group = scope.signals.ensure(names.at(-1) ?? "", () => []);
    if (group.push(variable) === 1) scope.grow();
  }
  return top;
}

/** How many of the expected names the actual scope has. */
export function sharedNames(expected: Scope, actual: Scope): number {
  let count = 0;
  for (const name of actual.signals.exact.keys())
    if (expected.signals.counterpart(name, actual.signals)) count++;
  for (const [name, inner] of actual.scopes.exact) {
    const counterpart = expected.scopes.counterpart(name, actual.scopes);
    if (counterpart) count += sharedNames(counterpart, inner);
  }
  return count;
}
