import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Aborted, Reporter } from "../diagnostics/reporter.js";
import type { SourceFile } from "../source.js";
import { parseTokens, tokenize } from "../syntax/parser.js";
import type { Layout } from "../syntax/value-grammar.js";
import { groupTokens } from "./groups.js";
import { print } from "./print.js";

export type Formatting = { readonly text: string } | { readonly diagnostics: readonly Diagnostic[] };

/**
 * Only a file whose syntax is sound is formatted. Its first line ending is used for all.
 * `isLossy` says that some of its bytes could not be decoded.
 */
export function format(file: SourceFile, { isLossy = false } = {}): Formatting {
  const reporter = new Reporter();
  const layout: Layout = { itemStarts: new Set(), listStarts: new Set() };
  try {
    const lost = isLossy ? file.text.indexOf("\ufffd") : -1;
    if (lost >= 0) reporter.abort("not-text", file.span(lost, lost + 1), {});
    const stream = tokenize(file, reporter);
    parseTokens(stream, reporter, layout);
    if (!reporter.failed) {
      const lines = print(groupTokens(stream, layout));
      const lineEnd = /\r\n|\n/.exec(file.text)?.[0] ?? "\n";
      return { text: lines.map((line) => line + lineEnd).join("") };
    }
  } catch (error) {
    if (!(error instanceof Aborted)) throw error;
  }
  return { diagnostics: reporter.diagnostics };
}
