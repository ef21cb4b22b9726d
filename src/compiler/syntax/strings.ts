import { LIMITS } from "../limits.js";

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface ScannedString {
  readonly end: number;
  readonly quote: '"' | '"""';
  /** Each covers `${`, the expression and `}`. */
  readonly holes: readonly Range[];
  readonly fault?: { readonly kind: "string" | "hole" | "nesting"; readonly at: number };
}

const isLineEnd = (character: string | undefined): boolean =>
  character === undefined || character === "\n" || character === "\r";

/** Finds where the string at `start` ends. A broken one ends with its line, which keeps the mistake local. */
export function scanString(text: string, start: number, depth = 0): ScannedString {
  const quote = text.startsWith('"""', start) ? '"""' : '"';
  const holes: Range[] = [];
  const broken = (kind: "string" | "hole" | "nesting", at: number): ScannedString => {
    let end = at;
    while (!isLineEnd(text[end])) end++;
    return { end: quote === '"' ? end : text.length, quote, holes, fault: { kind, at } };
  };
  if (depth > LIMITS.nesting) return broken("nesting", start);
  for (let at = start + quote.length; at < text.length;) {
    if (text.startsWith(quote, at)) {
      // In `"""say "hi""""`, the last three quotes close.
      while (quote === '"""' && text[at + 3] === '"') at++;
      return { end: at + quote.length, quote, holes };
    }
    if (quote === '"' && isLineEnd(text[at])) break;
    if (text.startsWith("${", at)) {
      const end = scanHole(text, at, depth);
      if (typeof end !== "number") return broken(end, at);
      holes.push({ start: at, end });
      at = end;
    } else {
      at += text[at] === "\\" && !isLineEnd(text[at + 1]) ? 2 : 1;
    }
  }
  return broken("string", start);
}

function scanHole(text: string, start: number, depth: number): number | "hole" | "nesting" {
  let braces = 0;
  for (let at = start + 1; !isLineEnd(text[at]); at++) {
    if (text[at] === "{") braces++;
    else if (text[at] === "}" && --braces === 0) return at + 1;
    else if (text[at] === '"') {
      const inner = scanString(text, at, depth + 1);
      if (inner.fault) return inner.fault.kind === "nesting" ? "nesting" : "hole";
      at = inner.end - 1;
    }
  }
  return "hole";
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

/** Any other backslash stays, so that a regular expression or `find ... \;` needs no doubling. */
function unescape(raw: string): string {
  return raw.replace(/\\(\$\{|[nrt"\\])/g, (_escape, escaped: string) => ESCAPES[escaped] ?? escaped);
}

/** The values of the texts between a string's holes. A `"""` string loses its outer lines and its margin. */
export function decodeTexts(rawTexts: readonly string[], quote: ScannedString["quote"]): string[] {
  if (quote === '"') return rawTexts.map(unescape);
  const hole = "\0";
  const lines = rawTexts.join(hole).split(/\r\n?|\n/);
  const opening = lines.shift() ?? "";
  if (lines.at(-1)?.trim() === "") lines.pop();
  const margin = marginOf(lines);
  const kept = [...(opening.trim() === "" ? [] : [opening]), ...lines.map((line) => line.slice(margin))];
  return kept.join("\n").split(hole).map(unescape);
}

/** The indentation that all lines with text share. */
export function marginOf(lines: readonly string[]): number {
  return lines
    .filter((line) => line.trim() !== "")
    .reduce((least, line) => Math.min(least, line.search(/[^ \t]/)), Infinity);
}
