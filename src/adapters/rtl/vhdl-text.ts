/** What can be learnt from VHDL without analysing it. */
import { blank } from "./verilog-text.js";

const STRING = String.raw`"(?:[^"\n]|"")*"`;
/** A tick after a name or a bracket starts an attribute or a qualified expression. */
const CHARACTER = String.raw`(?<![\w)])'.'`;
const COMMENT_OR_TEXT = new RegExp(String.raw`--[^\n]*|/\*[^]*?(?:\*/|$)|${STRING}|${CHARACTER}`, "g");

export function withoutVhdlComments(text: string): string {
  return text.replace(COMMENT_OR_TEXT, (token) => (/^["']/.test(token) ? token : blank(token)));
}

export function withoutVhdlTexts(code: string): string {
  return code.replace(COMMENT_OR_TEXT, blank);
}

/** `code` was read as Latin-1, and a file's name is UTF-8. */
export function vhdlStrings(code: string): string[] {
  return [...code.matchAll(COMMENT_OR_TEXT)].flatMap(([token]) =>
    token.startsWith('"') ? Buffer.from(token.slice(1, -1), "latin1").toString() : [],
  );
}

/** The parts between the `separator`s of the bracket that opens at `start`, and the index after its end. */
export function splitBracket(
  code: string,
  start: number,
  separator: string,
): { parts: string[]; end: number } {
  const parts: string[] = [];
  let [depth, from] = [0, start + 1];
  const tokens = new RegExp(`${STRING}|${CHARACTER}|[()${separator}]`, "g");
  tokens.lastIndex = start;
  for (const { 0: token, index } of code.matchAll(tokens)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth > 0 && (depth > 1 || token !== separator)) continue;
    parts.push(code.slice(from, index).trim());
    from = index + 1;
    if (depth === 0) break;
  }
  return { parts, end: from };
}

export interface VhdlUnit {
  readonly kind: "entity" | "architecture" | "package" | "configuration";
  /** In lower case. An architecture goes by its entity's name. */
  readonly name: string;
  readonly start: number;
  /** Up to the next unit, whose context clause is therefore in it. */
  readonly code: string;
}

export function vhdlUnits(code: string): VhdlUnit[] {
  const heads = [
    ...withoutVhdlTexts(code).matchAll(
      /\b(entity|package)\s+(?:body\s+)?(\w+)\s+is\b|\barchitecture\s+\w+\s+of\s+(\w+)\s+is\b|\bconfiguration\s+(\w+)\s+of\b/gi,
    ),
  ];
  return heads.map(({ 1: keyword, 2: name, 3: entity, 4: configuration, index }, position) => ({
    kind: keyword ? (/^e/i.test(keyword) ? "entity" : "package") : entity ? "architecture" : "configuration",
    name: (name ?? entity ?? configuration ?? "").toLowerCase(),
    start: index,
    code: code.slice(index, heads[position + 1]?.index),
  }));
}
