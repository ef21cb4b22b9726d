import { LIMITS } from "../limits.js";
import type { Span } from "../source.js";
import { CATALOGUE, type Code, type Entry, type FactsOf } from "./catalogue.js";
import type { Diagnostic, Label } from "./diagnostic.js";

/** Ends a compilation that cannot usefully go on. Its diagnostic is already reported. */
export class Aborted extends Error {}

export class Reporter {
  /** Counts repeats too, so a pass can tell whether its own input was sound. */
  mistakes = 0;
  private readonly byPlace = new Map<string, Diagnostic>();
  private errors = 0;
  private expandedSize = 0;

  constructor(private readonly mostErrors: number = LIMITS.errors) {}

  /** A place gets each code once, however often a loop or a `use` repeats it. */
  report<C extends Code>(code: C, span: Span, facts: FactsOf<C>, related: readonly Label[] = []): void {
    const { severity, word, remedy } = CATALOGUE[code] as Entry<FactsOf<C>>;
    if (severity === "error") this.mistakes++;
    const place = `${code} ${span.start} ${span.file.path}`;
    if (this.byPlace.has(place)) return;
    const [message, help] = word(facts);
    this.byPlace.set(place, { code, severity, message, help, span, related, remedy: remedy?.(facts) });
    if (severity === "error" && ++this.errors === this.mostErrors) {
      this.abort("too-many-errors", span.file.span(span.end, span.end), { limit: this.mostErrors });
    }
  }

  abort<C extends Code>(code: C, span: Span, facts: FactsOf<C>): never {
    this.report(code, span, facts);
    throw new Aborted();
  }

  /** Accounts for work done. Loops and `use`s multiply, and this is what bounds them. */
  spend(size: number, span: Span): void {
    this.expandedSize += size;
    if (this.expandedSize > LIMITS.expandedSize) {
      this.abort("too-large", span, { what: "characters once expanded", limit: LIMITS.expandedSize });
    }
  }

  get failed(): boolean {
    return this.errors > 0;
  }

  /** In the order of the source. */
  get diagnostics(): Diagnostic[] {
    const all = [...this.byPlace.values()];
    const files = [...new Set(all.map(({ span }) => span.file))];
    return all.sort(
      (a, b) => files.indexOf(a.span.file) - files.indexOf(b.span.file) || a.span.start - b.span.start,
    );
  }
}
