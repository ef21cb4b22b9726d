import { placeOf, type Reporter, type Span } from "../diagnostic.js";
import { MAX_NESTING } from "../limits.js";
import type { Name } from "../syntax/ast.js";

interface Entry<T> {
  readonly name: Name;
  readonly resolve: () => T;
  isResolving?: boolean;
  value?: T;
}

/** Names that may be declared in any order. Each is worked out when it is first needed. */
export class Declared<T> {
  private readonly entries = new Map<string, Entry<T>>();
  private depth = 0;

  /** `broken` stands in for a name that is defined by itself. */
  constructor(
    private readonly reporter: Reporter,
    private readonly broken: (name: Name) => T,
  ) {}

  get names(): string[] {
    return [...this.entries.values()].map(({ name }) => name.text);
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  define(name: Name, resolve: () => T): void {
    const first = this.entries.get(name.key)?.name;
    if (!first) return void this.entries.set(name.key, { name, resolve });
    const sameWord = first.text === name.text ? "" : " Letter case does not tell names apart.";
    const message = `\`${name.text}\` is already declared at ${placeOf(first.span, name.span)}.${sameWord}`;
    this.reporter.error("duplicate", name.span, message);
  }

  get(key: string, usedAt?: Span): T | undefined {
    const entry = this.entries.get(key);
    return entry && this.valueOf(entry, usedAt);
  }

  all(): Map<string, T> {
    return new Map([...this.entries].map(([key, entry]) => [key, this.valueOf(entry)]));
  }

  private valueOf(entry: Entry<T>, usedAt = entry.name.span): T {
    if (entry.value !== undefined) return entry.value;
    if (entry.isResolving) {
      this.reporter.error("cycle", usedAt, `\`${entry.name.text}\` is defined in terms of itself.`);
      return this.broken(entry.name);
    }
    if (this.depth > MAX_NESTING) {
      this.reporter.error(
        "limit",
        usedAt,
        `Declarations may depend on each other at most ${MAX_NESTING} deep.`,
      );
      return this.broken(entry.name);
    }
    entry.isResolving = true;
    this.depth++;
    entry.value = entry.resolve();
    this.depth--;
    return entry.value;
  }
}
