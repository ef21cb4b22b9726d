import type { Span } from "../source.js";

export type Severity = "error" | "warning";

export interface Label {
  readonly span: Span;
  readonly text: string;
}

export interface Diagnostic {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  /** What to do about it. */
  readonly help: string | undefined;
  readonly span: Span;
  readonly related: readonly Label[];
}

export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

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
  const last = file.position(end);
  return { file: file.path, ...file.position(start), endLine: last.line, endColumn: last.column };
}
