/** What can be learnt from Verilog without preprocessing it. Code under any `ifdef` counts. */

const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const ESCAPED_NAME = String.raw`\\\S+`;
const COMMENT_OR_TEXT = new RegExp(String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)|${STRING}|${ESCAPED_NAME}`, "g");
const MENTION = new RegExp(
  [
    String.raw`\x60include\b\s*(?<included>${STRING})?`,
    String.raw`\$readmem[hb]\b(?:\s*\(\s*(?<loaded>${STRING})(?=\s*,))?`,
    String.raw`\$dump(?:file|vars|on|off|all|limit|flush)\b(?:\s*\((?:${STRING}|[^;"])*\))?(?=\s*;)`,
    STRING,
    ESCAPED_NAME,
  ].join("|"),
  "dg",
);
const NEWER_KEYWORDS =
  "bit|byte|int|logic|do|final|new|null|ref|type|var|this|string|enum|const|class|break|continue|return|" +
  "expect|assert|cover|sequence|property|priority|program|packed|local|before|bind|within|inside|dist|" +
  "rand|static|tagged|unique|wildcard|context|matches|checker|global|let|soft|strong|weak|until";
const KEYWORD_AS_NAME = new RegExp(
  String.raw`\b(?:reg|wire|input|output|integer|parameter|localparam)\b[^;()=]{0,400}?\b(?:${NEWER_KEYWORDS})\s*[,;)=]`,
);

interface Span {
  readonly start: number;
  readonly end: number;
}

export type Mention =
  /** The span is that of the quoted name. */
  | (Span & { readonly kind: "include" | "memory" | "string"; readonly name: string })
  | (Span & { readonly kind: "dump" })
  /** An include or a memory image whose name comes from a macro or an expression. */
  | { readonly kind: "computed" };

/** A pattern for exactly this text. */
export function literally(text: string): string {
  return text.replace(/\W/g, "\\$&");
}

/** Keeps every line and column where it is. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_TEXT, (token) => (token.startsWith("/") ? blank(token) : token));
}

export function withoutStrings(code: string): string {
  return code.replace(COMMENT_OR_TEXT, (token) => (token.startsWith('"') ? blank(token) : token));
}

/** Puts `text` in place of `length` characters. */
export interface Edit {
  readonly start: number;
  readonly length: number;
  readonly text: string;
}

export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = "";
  let position = 0;
  for (const { start, length, text } of edits.toSorted((a, b) => a.start - b.start)) {
    // It lies in text that an earlier edit has replaced.
    if (start < position) continue;
    result += source.slice(position, start) + text;
    position = start + length;
  }
  return result + source.slice(position);
}

/** The places where code, read as Latin-1 and without comments, may name a file. */
export function findMentions(code: string): Mention[] {
  const named = (kind: "include" | "memory" | "string", [start, end]: [number, number]): Mention => {
    const name = code.slice(start + 1, end - 1).replace(/\\(["\\])/g, "$1");
    return { kind, start, end, name: Buffer.from(name, "latin1").toString() };
  };
  return [...code.matchAll(MENTION)].flatMap(({ 0: token, index, indices }): Mention | [] => {
    const { included, loaded } = indices?.groups ?? {};
    if (included) return named("include", included);
    if (loaded) return named("memory", loaded);
    if (token.startsWith('"')) return named("string", [index, index + token.length]);
    if (token.startsWith("$dump")) return { kind: "dump", start: index, end: index + token.length };
    return token.startsWith("\\") ? [] : { kind: "computed" };
  });
}

/** True of code such as `reg [7:0] byte;`, which is Verilog but not SystemVerilog. */
export function usesNewerKeywordAsName(code: string): boolean {
  return KEYWORD_AS_NAME.test(code.replace(COMMENT_OR_TEXT, '""'));
}

/** Every tool needs a package before its users, and a glob lists files by name. */
export function packagesFirst<T extends { readonly code: string }>(files: readonly T[]): T[] {
  const homes = new Map<string, T>();
  for (const file of files) {
    for (const [, name = ""] of file.code.matchAll(/\bpackage\s+(?:automatic\s+)?(\w+)\s*;/g))
      homes.set(name, file);
  }
  const seen = new Set<T>();
  const ordered: T[] = [];
  const place = (file: T | undefined): void => {
    if (!file || seen.has(file)) return;
    seen.add(file);
    for (const [, name = ""] of file.code.matchAll(/\b(\w+)\s*::/g)) place(homes.get(name));
    ordered.push(file);
  };
  files.forEach(place);
  return ordered;
}

export function macroUse(
  code: string,
  name: string,
): { readonly tested: boolean; readonly expanded: boolean } {
  const has = (pattern: RegExp): boolean => [...code.matchAll(pattern)].some((match) => match[1] === name);
  return { tested: has(/`(?:ifdef|elsif)\s+([\w$]+)/g), expanded: has(/`([\w$]+)/g) };
}
