import type { SourceFile, Span } from "../source.js";

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export interface Document {
  readonly file: SourceFile;
  readonly body: Body;
  /** Names in text that recovery skipped. Using one is no further mistake. */
  readonly lostNames: ReadonlySet<string>;
  /** False when the braces do not pair up, so that nesting is a guess. */
  readonly sound: boolean;
}

export interface Body {
  readonly members: readonly Member[];
  /** Recovery skipped something, so what seems to be missing may be there. */
  readonly damaged: boolean;
  /** What lies between its braces. With no `}`, it reaches to what follows it. */
  readonly span: Span;
}

export type Member = Attribute | Import | Param | Block;

export interface Attribute {
  readonly kind: "attribute";
  readonly name: Name;
  readonly value: Expression;
}

export interface Import {
  readonly kind: "import";
  readonly name: Name;
  readonly path: Expression;
}

export interface Param {
  readonly kind: "param";
  readonly keyword: Span;
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly default: Expression | undefined;
  readonly doc: string | undefined;
}

export interface Block {
  readonly kind: "block";
  readonly mandatory: Span | undefined;
  readonly keyword: Name;
  readonly name: Name;
  /** What follows the colon, dots included. */
  readonly target: Name | undefined;
  readonly loop: Loop | undefined;
  readonly body: Body;
  readonly doc: string | undefined;
}

export interface Loop {
  readonly variable: Name;
  readonly over: Expression;
}

export interface Entry<T> {
  readonly name: Name;
  readonly value: T;
}

export type TypeSyntax = { readonly span: Span } & (
  | { readonly kind: "named"; readonly name: Name; readonly argument: TypeSyntax | undefined }
  | { readonly kind: "optional"; readonly of: TypeSyntax }
  | { readonly kind: "choice"; readonly options: readonly Expression[] }
  | { readonly kind: "record"; readonly fields: readonly Entry<TypeSyntax>[] }
);

export type Expression = { readonly span: Span } & (
  | { readonly kind: "missing" }
  | { readonly kind: "literal"; readonly value: boolean | null }
  /** A number or a duration, as written. */
  | { readonly kind: "number"; readonly text: string }
  | { readonly kind: "string"; readonly parts: readonly (string | Expression)[] }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  | { readonly kind: "record"; readonly fields: readonly Entry<Expression>[] }
  | { readonly kind: "reference"; readonly head: Name; readonly path: readonly Selector[] }
  | { readonly kind: "not"; readonly operand: Expression }
  | { readonly kind: "and" | "or"; readonly operands: readonly Expression[] }
  | { readonly kind: "equal" | "unequal"; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "if"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
);

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { readonly kind: Kind };

export type Selector =
  | { readonly kind: "field"; readonly name: Name; readonly span: Span }
  | { readonly kind: "index"; readonly key: Expression; readonly span: Span };

/** Where a member's first word is. */
export function startOf(member: Member): number {
  if (member.kind === "block") return (member.mandatory ?? member.keyword.span).start;
  return (member.kind === "param" ? member.keyword : member.name.span).start;
}

/** The text of a string that has no holes. */
export function plainText(expression: Expression): string | undefined {
  if (expression.kind !== "string") return undefined;
  const texts = expression.parts.filter((part) => typeof part === "string");
  return texts.length === expression.parts.length ? texts.join("") : undefined;
}
