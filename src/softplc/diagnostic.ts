import { closest, distance } from "fastest-levenshtein";

export interface Source {
  readonly name: string;
  /** Lines end in `\n`. */
  readonly text: string;
}

/** Lines and columns count from 1; `end` is the offset after the last character. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly start: number;
  readonly end: number;
}

export interface Diagnostic {
  /** `rejected` is sound Structured Text that can be simulated, but that OpenPLC v3 cannot build. */
  readonly kind: "error" | "rejected" | "warning";
  readonly rule: string;
  readonly message: string;
  readonly span: Span;
}

export class TooManyErrors extends Error {}

/** Gathers what the passes find. One place gets one message of a kind. */
export class Reporter {
  private readonly found = new Map<string, Diagnostic>();
  private errors = 0;

  constructor(private readonly mostErrors = Infinity) {}

  get diagnostics(): Diagnostic[] {
    return [...this.found.values()].sort(
      ({ span: a }, { span: b }) => Number(a.file > b.file) - Number(a.file < b.file) || a.start - b.start,
    );
  }

  get hasErrors(): boolean {
    return this.errors > 0;
  }

  /** Gives what a check that has no result returns. */
  error(rule: string, span: Span, message: string): undefined {
    this.add({ kind: "error", rule, span, message });
    if (++this.errors >= this.mostErrors) throw new TooManyErrors();
  }

  warn(rule: string, span: Span, message: string): void {
    this.add({ kind: "warning", rule, span, message });
  }

  /** `construct` completes the sentence "OpenPLC v3 cannot build ...". */
  reject(span: Span, construct: string, advice = ""): void {
    const message = `OpenPLC v3 cannot build ${construct}. ${advice}`.trimEnd();
    this.add({ kind: "rejected", rule: "openplc-rejects", span, message });
  }

  private add(diagnostic: Diagnostic): void {
    const { kind, rule, span } = diagnostic;
    const key = [kind, rule, span.file, span.start].join();
    if (!this.found.has(key)) this.found.set(key, diagnostic);
  }
}

export function spanning(first: Span, last: Span): Span {
  return { ...first, end: last.end };
}

/** Names another place, as briefly as a reader who is at `from` needs. */
export function placeOf({ file, line }: Span, from: Span): string {
  return file === from.file ? `line ${line}` : `${file}:${line}`;
}

export function didYouMean(written: string, names: Iterable<string>): string {
  const spellings = new Map([...names].map((name) => [name.toUpperCase(), name]));
  const key = written.toUpperCase();
  if (spellings.size === 0 || key.length > 200) return "";
  const nearest = closest(key, [...spellings.keys()]);
  const isNear = distance(nearest, key) <= Math.min(2, Math.floor(nearest.length / 2));
  return isNear ? ` Did you mean \`${spellings.get(nearest)}\`?` : "";
}

/** A fault of the sources as a whole, or of what was asked of them, which has no line. */
export class InvalidProject extends Error {}
