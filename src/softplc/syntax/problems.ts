import { EOF, tokenLabel, type IParserErrorMessageProvider, type IToken } from "chevrotain";
import type { Span } from "../diagnostic.js";
import { K, T, Word } from "./tokens.js";

/** Ends the parsing of a file. */
export class SyntaxProblem extends Error {
  constructor(
    readonly rule: string,
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

const WANTED: Readonly<Record<string, string>> = {
  unary: "a value",
  literal: "a value",
  designator: "a name or an index",
  initializer: "a value",
  typeSyntax: "a type",
  variable: "a variable's name",
  ifStatement: "a condition",
  caseStatement: "a label such as `1:`",
};

const NOT_SUPPORTED =
  /^(?:VAR_CONFIG|VAR_ACCESS|METHOD|PROPERTY|INTERFACE|CLASS|NAMESPACE|USING|EXTENDS|IMPLEMENTS|REF_TO|POINTER|REFERENCE|UNION)$/i;

function expected(wanted: string, actual: IToken | undefined, previous?: IToken): string {
  const unsupported = [previous, actual].find((token) => token && NOT_SUPPORTED.test(token.image));
  if (unsupported) return `${unsupported.image.toUpperCase()} is not supported.`;
  if (!actual || actual.tokenType === EOF) return `Expected ${wanted}, but the file ends here.`;
  const isKeyword = wanted === tokenLabel(Word) && Object.hasOwn(K, actual.image.toUpperCase());
  const isDoubled = actual.tokenType === T.Equal && previous?.tokenType === T.Equal;
  const hint = isKeyword ? ", which is a keyword" : isDoubled ? ". Equality is one `=`" : "";
  return `Expected ${wanted}, but found \`${actual.image.slice(0, 40)}\`${hint}.`;
}

export const WORDING: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected: type, actual, previous }) =>
    expected(tokenLabel(type), actual, previous),
  buildNotAllInputParsedMessage: ({ firstRedundant }) =>
    expected("PROGRAM, FUNCTION_BLOCK, FUNCTION, TYPE or CONFIGURATION", firstRedundant),
  buildNoViableAltMessage: ({ actual, previous, ruleName }) =>
    expected(WANTED[ruleName] ?? "something else", actual[0], previous),
  buildEarlyExitMessage: ({ actual, previous, ruleName }) =>
    expected(WANTED[ruleName] ?? tokenLabel(Word), actual[0], previous),
};
