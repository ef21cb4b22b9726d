import type { Label } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../source.js";

/** A value of a settings file with its place, whatever the format. `text` is a scalar as it was typed. */
export type Datum = { readonly span: Span } & (
  | { readonly kind: "table"; readonly fields: readonly Field[] }
  | { readonly kind: "list"; readonly items: readonly Datum[] }
  | { readonly kind: "scalar"; readonly text: string }
  | { readonly kind: "nothing" }
);

export interface Field {
  readonly key: Located<string>;
  readonly value: Datum;
}

export interface Located<T> {
  readonly value: T;
  readonly span: Span;
}

export const SETTINGS_LIMITS = { characters: 1_000_000, values: 200_000, nesting: 100 } as const;

/** A `warning` says that the meaning has changed, and a `note` how something was understood. */
export interface Problem {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly help: string | undefined;
  readonly span: Span;
  readonly related: readonly Label[];
}

export class Problems {
  readonly all: Problem[] = [];
  errors = 0;

  error(span: Span, message: string, help?: string, related: readonly Label[] = []): undefined {
    this.errors++;
    this.all.push({ severity: "error", message, help, span, related });
    return undefined;
  }

  warn(span: Span, message: string, help?: string, related: readonly Label[] = []): void {
    this.all.push({ severity: "warning", message, help, span, related });
  }

  note(span: Span, message: string, help?: string): void {
    this.all.push({ severity: "note", message, help, span, related: [] });
  }

  repeated(what: string, span: Span, first: Span): void {
    this.error(span, `${what} is already used at ${placeOf(first)}`, "Remove one, or rename it.", [
      { span: first, text: "first used here" },
    ]);
  }

  /** Reports a file that is too long to be settings, or is no UTF-8 text. */
  accepts(file: SourceFile): boolean {
    const { characters } = SETTINGS_LIMITS;
    const before = this.errors;
    const stray = file.text.search(/[\0\ufffd]/);
    if (file.text.length > characters)
      this.error(
        file.span(0, 0),
        `This file has more than ${characters.toLocaleString("en-US")} characters`,
        "Split it.",
      );
    else if (stray >= 0)
      this.error(file.span(stray, stray + 1), "This is not UTF-8 text", "Save the file as UTF-8.");
    return this.errors === before;
  }
}

const SLIPS = [
  [/^```/m, "Remove the lines with ```, which are Markdown."],
  [/[:=]\u00a0|\u00a0=|^ *\u00a0/m, "The file has a no-break space where a plain one belongs."],
  [/^[ \t]*\/\//m, "A comment cannot start with `//`."],
  [/\r(?!\n)/, "End its lines with LF or CRLF."],
] as const;

/** What may have caused a syntax error, where a parser's own words do not show it. */
export function slipIn({ text }: SourceFile): string | undefined {
  return SLIPS.find(([pattern]) => pattern.test(text))?.[1];
}

export function placeOf({ file, start }: Span): string {
  return `${file.path}:${file.position(start).line}`;
}

export function fieldOf(datum: Datum, name: string): Datum | undefined {
  return datum.kind === "table"
    ? datum.fields.find(({ key }) => key.value.toLowerCase() === name)?.value
    : undefined;
}
