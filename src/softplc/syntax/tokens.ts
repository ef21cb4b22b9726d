import { createToken, Lexer, type IToken, type TokenType } from "chevrotain";
import type { Span } from "../diagnostic.js";

function category(name: string, label: string): TokenType {
  return createToken({ name, label, pattern: Lexer.NA });
}

export const Word = category("Word", "a name");
export const Operator = category("Operator", "an operator");
/** An operator that is also a standard function, as in `AND(a, b, c)`. */
export const OperatorWord = category("OperatorWord", "an operator");
export const Prefix = category("Prefix", "an operator");
export const Sign = category("Sign", "a sign");
export const Qualifier = category("Qualifier", "CONSTANT or RETAIN");
export const SectionStart = category("SectionStart", "VAR");
export const Edge = category("Edge", "R_EDGE or F_EDGE");
export const Jump = category("Jump", "a statement");
export const Constant = category("Constant", "a value");

function keywords<const Text extends string>(
  texts: readonly Text[],
  ...categories: TokenType[]
): Record<Text, TokenType> {
  const entries = texts.map((name) => [
    name,
    createToken({ name, label: name, pattern: Lexer.NA, categories }),
  ]);
  return Object.fromEntries(entries) as Record<Text, TokenType>;
}

export const K = {
  // prettier-ignore
  ...keywords([
    "PROGRAM", "END_PROGRAM", "FUNCTION", "END_FUNCTION", "FUNCTION_BLOCK", "END_FUNCTION_BLOCK", "TYPE", "END_TYPE",
    "STRUCT", "END_STRUCT", "ARRAY", "OF", "AT", "END_VAR", "IF", "THEN", "ELSIF", "ELSE", "END_IF", "CASE", "END_CASE",
    "FOR", "TO", "BY", "DO", "END_FOR", "WHILE", "END_WHILE", "REPEAT", "UNTIL", "END_REPEAT", "INITIAL_STEP", "END_STEP",
    "END_TRANSITION", "END_ACTION", "CONFIGURATION", "END_CONFIGURATION", "END_RESOURCE",
  ]),
  // These mean something in few places, so elsewhere they can be names.
  ...keywords(["STEP", "TRANSITION", "ACTION", "FROM", "RESOURCE", "ON", "TASK", "WITH", "PRIORITY"], Word),
  ...keywords(["PERSISTENT"], Word, Qualifier),
  ...keywords(["CONSTANT", "RETAIN", "NON_RETAIN"], Qualifier),
  ...keywords(["R_EDGE", "F_EDGE"], Word, Edge),
  // prettier-ignore
  ...keywords(["VAR", "VAR_INPUT", "VAR_OUTPUT", "VAR_IN_OUT", "VAR_TEMP", "VAR_EXTERNAL", "VAR_GLOBAL"], SectionStart),
  ...keywords(["AND", "OR", "XOR", "MOD"], Operator, OperatorWord),
  ...keywords(["NOT"], Prefix, OperatorWord),
  ...keywords(["EXIT", "CONTINUE", "RETURN"], Jump),
  ...keywords(["TRUE", "FALSE"], Constant),
};

function token(name: string, label: string, pattern: RegExp, ...categories: TokenType[]): TokenType {
  return createToken({ name, label, pattern, categories });
}

function symbol(text: string, ...categories: TokenType[]): TokenType {
  return createToken({ name: text, label: `\`${text}\``, pattern: text, categories });
}

/** Block comments nest, which no regular expression can follow. */
function blockComment(open: string, close: string): TokenType {
  const pattern = (text: string, offset: number): [string] | null => {
    if (!text.startsWith(open, offset)) return null;
    for (let depth = 1, at = offset + 2; at < text.length;) {
      const change = Number(text.startsWith(open, at)) - Number(text.startsWith(close, at));
      at += change === 0 ? 1 : 2;
      depth += change;
      if (depth === 0) return [text.slice(offset, at)];
    }
    return null;
  };
  const start_chars_hint = [open.charAt(0)];
  return createToken({ name: open, pattern, start_chars_hint, line_breaks: true, group: "comments" });
}

/** In the order in which they are tried. */
export const T = {
  Space: createToken({ name: "Space", pattern: /[ \t\n\f\v\u00a0\ufeff]+/, group: Lexer.SKIPPED }),
  Comment: blockComment("(*", "*)"),
  SlashComment: blockComment("/*", "*/"),
  LineComment: createToken({ name: "//", pattern: /\/\/[^\n]*/, group: "comments" }),
  // It takes the rest of the file, so that each later opening is not searched to the end again.
  OpenComment: token("OpenComment", "a comment", /[(/]\*[\s\S]*/),
  Time: token(
    "Time",
    "a time",
    /L?T(?:IME)?#[-+]?\d[\w.]*|L?(?:D|DATE|DT|DATE_AND_TIME|TOD|TIME_OF_DAY)#\d[\d_]*(?:[-:.]\d[\d_]*)*/i,
    Constant,
  ),
  TypePrefix: token("TypePrefix", "a value", /[A-Z_]\w*#/i),
  Identifier: token("Identifier", "a name", /[A-Z_]\w*/i, Word),
  Real: token("Real", "a number", /\d[\d_]*(?:\.\d[\d_]*(?:E[-+]?\d[\d_]*)?|E[-+]?\d+)/i, Constant),
  Integer: token("Integer", "a number", /\d[\d_]*(?:#\w*)?/, Constant),
  Text: token("Text", "a string", /'(?:[^'$\n]|\$[^\n]){0,70000}'|"(?:[^"$\n]|\$[^\n]){0,70000}"/, Constant),
  Address: token("Address", "an address such as %IX0.0", /%[A-Z]+(?:\*|\d+(?:\.\d+)*)/i),
  Assign: symbol(":="),
  Arrow: symbol("=>"),
  Range: symbol(".."),
  Power: symbol("**", Operator),
  Unequal: symbol("<>", Operator),
  AtMost: symbol("<=", Operator),
  AtLeast: symbol(">=", Operator),
  Less: symbol("<", Operator),
  Greater: symbol(">", Operator),
  Equal: symbol("=", Operator),
  Plus: symbol("+", Operator, Prefix, Sign),
  Minus: symbol("-", Operator, Prefix, Sign),
  Times: symbol("*", Operator),
  Slash: symbol("/", Operator),
  Ampersand: symbol("&", Operator),
  Open: symbol("("),
  Close: symbol(")"),
  OpenSquare: symbol("["),
  CloseSquare: symbol("]"),
  Comma: symbol(","),
  Colon: symbol(":"),
  Semicolon: symbol(";"),
  Dot: symbol("."),
};

const CATEGORIES = [
  Word,
  Operator,
  OperatorWord,
  Prefix,
  Sign,
  Qualifier,
  SectionStart,
  Edge,
  Jump,
  Constant,
];

export const VOCABULARY = [...Object.values(T), ...Object.values(K), ...CATEGORIES];

export function spanOf({ startLine = 1, startColumn = 1, startOffset, image }: IToken, file: string): Span {
  return { file, line: startLine, column: startColumn, start: startOffset, end: startOffset + image.length };
}
