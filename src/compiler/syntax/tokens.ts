import { createToken, Lexer, type CustomPatternMatcherFunc, type TokenType } from "chevrotain";
import { scanString } from "./strings.js";

const NAME = /[\p{ID_Start}_]\p{ID_Continue}*(?:-\p{ID_Continue}+)*/uy;

export function isName(text: string): boolean {
  NAME.lastIndex = 0;
  return NAME.exec(text)?.[0] === text;
}

// Chevrotain drops a pattern's `u` flag, so names are matched by a function.
const matchName: CustomPatternMatcherFunc = (text, offset) => {
  NAME.lastIndex = offset;
  return NAME.exec(text);
};

const matchString: CustomPatternMatcherFunc = (text, offset) =>
  text[offset] === '"' ? [text.slice(offset, scanString(text, offset).end)] : null;

const abstract = (name: string, label: string, categories: TokenType[] = []): TokenType =>
  createToken({ name, label, categories, pattern: Lexer.NA });

const symbol = (text: string, categories: TokenType[] = []): TokenType =>
  createToken({ name: text, label: `\`${text}\``, pattern: text, categories });

/** Any word, keywords too: they are special only where the grammar asks for them. */
export const Word = abstract("Word", "a name");
/** A word that can start a reference. */
export const Identifier = abstract("Identifier", "a name", [Word]);
export const Constant = abstract("Constant", "a value", [Word]);
export const PlainName = createToken({
  name: "PlainName",
  pattern: matchName,
  line_breaks: false,
  categories: [Identifier],
});

const keyword = (text: string, category = Identifier): TokenType => abstract(text, `\`${text}\``, [category]);
export const Import = keyword("import");
export const Param = keyword("param");
export const Mandatory = keyword("mandatory");
export const For = keyword("for");
export const In = keyword("in");
export const If = keyword("if", Word);
export const Then = keyword("then");
export const Else = keyword("else");
const constants = ["true", "false", "none"].map((text) => keyword(text, Constant));
export const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(
  [Import, Param, Mandatory, For, In, If, Then, Else, ...constants].map((type) => [type.name, type]),
);

export const Comparison = abstract("Comparison", "`==`");
export const And = symbol("&&");
export const Or = symbol("||");
export const Not = symbol("!");
export const Assign = symbol("=");
export const Colon = symbol(":");
export const Comma = symbol(",");
export const Dot = symbol(".");
export const Bar = symbol("|");
export const Question = symbol("?");
export const OpenAngle = symbol("<");
export const CloseAngle = symbol(">");
export const OpenBrace = symbol("{");
export const CloseBrace = symbol("}");
export const OpenBracket = symbol("[");
export const CloseBracket = symbol("]");
export const OpenParen = symbol("(");
export const CloseParen = symbol(")");

// It takes the letters after the digits too, so that `20sec` is one mistake.
export const NumberLiteral = createToken({ name: "Number", pattern: /-?\d\w*(?:\.\d\w*)*/ });
export const WholeString = createToken({ name: "WholeString", pattern: matchString, line_breaks: true });
/** Text that is no token. Another language's comment or string counts as one, to get one message. */
export const Stray = createToken({
  name: "Stray",
  pattern: /#[^\r\n]*|\/\*[^]*?(?:\*\/|$)|'[^'\r\n]*'|“[^”\r\n]*”|[\ud800-\udbff][\udc00-\udfff]|[^]/,
  line_breaks: true,
});

// The lexer splits each WholeString into these.
export const StringStart = abstract("StringStart", "a string");
export const StringText = abstract("StringText", "text");
export const HoleStart = abstract("HoleStart", "`${`");
export const HoleEnd = abstract("HoleEnd", "`}`");
export const StringEnd = abstract("StringEnd", "the end of the string");

export const LEXED: TokenType[] = [
  createToken({ name: "Space", pattern: /\s+/, group: Lexer.SKIPPED, line_breaks: true }),
  PlainName,
  WholeString,
  createToken({ name: "Comment", pattern: /\/\/[^\r\n]*/, group: "comments" }),
  symbol("==", [Comparison]),
  symbol("!=", [Comparison]),
  Assign,
  OpenBrace,
  CloseBrace,
  OpenBracket,
  CloseBracket,
  Comma,
  Dot,
  Colon,
  OpenParen,
  CloseParen,
  And,
  Or,
  Not,
  Bar,
  Question,
  OpenAngle,
  CloseAngle,
  NumberLiteral,
  Stray,
];

export const VOCABULARY: TokenType[] = [
  ...LEXED,
  ...KEYWORDS.values(),
  Word,
  Identifier,
  Constant,
  Comparison,
  StringStart,
  StringText,
  HoleStart,
  HoleEnd,
  StringEnd,
];
