import { Lexer, type IToken, type TokenType } from "chevrotain";
import type { Reporter, Source } from "../diagnostic.js";
import { MAX_NESTING } from "../limits.js";
import { K, spanOf, T, VOCABULARY } from "./tokens.js";

export interface Tokens {
  readonly tokens: IToken[];
  readonly comments: readonly IToken[];
}

const KEYWORDS = new Map<string, TokenType>(Object.entries(K));
const OPENERS = new Set([T.Open, T.OpenSquare, K.IF, K.CASE, K.FOR, K.WHILE, K.REPEAT, K.STRUCT]);
// prettier-ignore
const CLOSERS = new Set([
  T.Close, T.CloseSquare, K.END_IF, K.END_CASE, K.END_FOR, K.END_WHILE, K.END_REPEAT, K.END_STRUCT,
]);

const NOT_UTF8 = "This is not UTF-8 text. Save the file as UTF-8.";
const STRAY_CHARACTERS: readonly (readonly [RegExp, rule: string, message: string])[] = [
  [/^\{/, "pragma", "Text in `{ }` is refused: OpenPLC runs it as C, which no simulation covers. Remove it."],
  [/^['"]/, "syntax", "This string is not closed on its line."],
  [/^[‘’“”]/, "syntax", "This is a typographic quote. Write a string in plain single quotes."],
  [/^\^/, "unsupported", "References and pointers are not supported. Pass the variable as a VAR_IN_OUT."],
  [/^!=/, "syntax", "Write `<>` for not equal."],
  [/^[\0\ufffd]/, "syntax", NOT_UTF8],
];

const lexer = new Lexer(VOCABULARY, {
  positionTracking: "onlyStart",
  recoveryEnabled: false,
  skipValidations: true,
});

/** Gives nothing if the text cannot be parsed, having reported why. */
export function tokenize({ name: file, text }: Source, reporter: Reporter): Tokens | undefined {
  const { tokens, groups, errors } = lexer.tokenize(text);
  const [stray] = errors;
  if (stray) {
    const { line = 1, column = 1, offset: start } = stray;
    const [, rule, message] =
      STRAY_CHARACTERS.find(([pattern]) => pattern.test(text.slice(start, start + 2))) ?? [];
    const character = JSON.stringify(String.fromCodePoint(text.codePointAt(start) ?? 0));
    const fallback = `The character ${character} can stand only in a comment or a string.`;
    reporter.error(rule ?? "syntax", { file, line, column, start, end: start + 1 }, message ?? fallback);
    return undefined;
  }
  let depth = 0;
  for (const token of tokens) {
    const keyword = token.tokenType === T.Identifier ? KEYWORDS.get(token.image.toUpperCase()) : undefined;
    if (keyword) Object.assign(token, { tokenType: keyword, tokenTypeIdx: keyword.tokenTypeIdx });
    depth = Math.max(0, depth + Number(OPENERS.has(token.tokenType)) - Number(CLOSERS.has(token.tokenType)));
    if (depth > MAX_NESTING) {
      const message = `Brackets and statements may nest at most ${MAX_NESTING} deep.`;
      reporter.error("limit", spanOf(token, file), message);
      return undefined;
    }
    if (token.tokenType === T.Text && token.image.includes("\ufffd"))
      return reporter.error("syntax", spanOf(token, file), NOT_UTF8);
    if (token.tokenType === T.OpenComment) {
      const message = "This comment is never closed. Comments nest, so each opening in it needs its own end.";
      reporter.error("syntax", spanOf(token, file), message);
      return undefined;
    }
  }
  return { tokens, comments: groups["comments"] ?? [] };
}
