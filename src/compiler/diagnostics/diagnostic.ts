import type { Span } from "../source.js";

export type Severity = "error" | "warning";

export interface Label {
  readonly span: Span;
  readonly text: string;
}

/** What would mend a mistake, for an editor to turn into an edit. */
export type Remedy =
  | { readonly kind: "respell"; readonly written: string; readonly meant: string }
  | { readonly kind: "set"; readonly names: readonly string[] }
  | { readonly kind: "need"; readonly steps: readonly string[] };

export interface Diagnostic {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  /** What to do about it. */
  readonly help: string | undefined;
  readonly span: Span;
  readonly related: readonly Label[];
  readonly remedy?: Remedy;
}

export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly excerpt: Excerpt;
}

/** The first line of a place, cut where it is very long, in three parts. */
export interface Excerpt {
  readonly before: string;
  readonly marked: string;
  readonly after: string;
}

const EXCERPT_MARGIN = 100;

/** A diagnostic as plain data, as `--format json` prints it. */
export interface DiagnosticData extends Location {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly help?: string;
  readonly related: readonly (Location & { readonly message: string })[];
}

export function diagnosticData({ code, severity, message, help, span, related }: Diagnostic): DiagnosticData {
  const labels = related.map((label) => ({ message: label.text, ...locate(label.span) }));
  return { code, severity, message, ...locate(span), help, related: labels };
}

function locate({ file, start, end }: Span): Location {
  const [first, last] = [file.position(start), file.position(end)];
  const text = file.lineText(first.line);
  const [from, to] = [first.column - 1, last.line === first.line ? last.column - 1 : text.length];
  const excerpt = {
    before: from > EXCERPT_MARGIN ? `…${text.slice(from - EXCERPT_MARGIN / 2, from)}` : text.slice(0, from),
    marked: clipped(text.slice(from, to)),
    after: to - from > EXCERPT_MARGIN ? "" : clipped(text.slice(to)),
  };
  return { file: file.path, ...first, endLine: last.line, endColumn: last.column, excerpt };
}

function clipped(text: string): string {
  return text.length > EXCERPT_MARGIN ? `${text.slice(0, EXCERPT_MARGIN)}…` : text;
}
