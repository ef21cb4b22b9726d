import { Reporter } from "../../src/compiler/diagnostics/reporter.js";
import { SourceFile } from "../../src/compiler/source.js";
import type { Body, Expression, Name, TypeSyntax } from "../../src/compiler/syntax/ast.js";
import { endOf, TokenStream } from "../../src/compiler/syntax/lexer.js";
import { parse } from "../../src/compiler/syntax/parser.js";
import * as t from "../../src/compiler/syntax/tokens.js";

export interface Expected {
  readonly start: number;
  readonly end: number;
  /** How the innermost scope starts. */
  readonly scope: RegExp;
}

const BY_TOKEN = new Map([
  [t.StringStart, /^punctuation\.definition\.string\.begin/],
  [t.StringText, /^string\.|^constant\.character\.escape/],
  [t.StringEnd, /^punctuation\.definition\.string\.end/],
  [t.HoleStart, /^punctuation\.definition\.template-expression\.begin/],
  [t.HoleEnd, /^punctuation\.definition\.template-expression\.end/],
  [t.NumberLiteral, /^constant\.numeric/],
]);
const PUNCTUATION = /^(?:source|meta\.embedded|keyword\.operator|punctuation\.(?:separator|accessor))\./;
const KEY = /^support\.type\.property-name/;

/** The scope of every token and comment of a text, by the compiler's lexer and parser. */
export function expectedScopes(text: string): Expected[] {
  const file = new SourceFile("main.trellis", text);
  const reporter = new Reporter();
  const names = namesOf(parse(file, reporter).body);
  if (reporter.failed) throw new Error(reporter.diagnostics.map(({ message }) => message).join("\n"));
  const expected: Expected[] = [];
  let previousEnd = 0;
  const addComments = (end: number) => {
    for (const { 0: comment, index } of text.slice(previousEnd, end).matchAll(/\/\/.*/g)) {
      const start = previousEnd + index;
      expected.push({ start, end: start + comment.length, scope: /^comment\./ });
    }
  };
  for (const token of new TokenStream(file).tokens) {
    const start = token.startOffset;
    addComments(start);
    previousEnd = endOf(token);
    const unnamed = t.KEYWORDS.has(token.image) ? /^keyword\.control|^storage\.type\.param/ : PUNCTUATION;
    const name = names.find((each) => each.start <= start && start < each.end);
    expected.push({
      start,
      end: previousEnd,
      scope: BY_TOKEN.get(token.tokenType) ?? name?.scope ?? unnamed,
    });
  }
  addComments(text.length);
  return expected;
}

function at(span: { start: number; end: number } | undefined, scope: RegExp): Expected[] {
  return span ? [{ start: span.start, end: span.end, scope }] : [];
}

function word({ span, text }: Name, scope: RegExp): Expected[] {
  return at({ start: span.start, end: span.start + text.length }, scope);
}

function namesOf({ members }: Body): Expected[] {
  return members.flatMap((member) => {
    switch (member.kind) {
      case "import":
        return at(member.name.span, /^keyword\.control\.import/);
      case "attribute":
        return [...at(member.name.span, KEY), ...namesInValue(member.value)];
      case "param":
        return [
          ...at(member.name.span, /^variable\.parameter/),
          ...namesInType(member.type),
          ...namesInValue(member.default),
        ];
      case "block":
        return [
          ...at(member.mandatory, /^storage\.modifier/),
          ...at(member.keyword.span, /^storage\.type\.block/),
          ...at(member.name.span, /^entity\.name\.function/),
          ...at(member.target?.span, /^entity\.name\.type/),
          ...at(member.loop?.variable.span, /^variable\.parameter/),
          ...namesInValue(member.loop?.over),
          ...namesOf(member.body),
        ];
    }
  });
}

function namesInType(type: TypeSyntax | undefined): Expected[] {
  switch (type?.kind) {
    case "named":
      return [...word(type.name, /^support\.type\.trellis/), ...namesInType(type.argument)];
    case "optional":
      return namesInType(type.of);
    case "record":
      return type.fields.flatMap(({ name, value }) => [...at(name.span, KEY), ...namesInType(value)]);
    default:
      return [];
  }
}

function namesInValue(value: Expression | undefined): Expected[] {
  switch (value?.kind) {
    case "literal":
      return at(value.span, /^constant\.language/);
    case "string":
      return value.parts.flatMap((part) => (typeof part === "string" ? [] : namesInValue(part)));
    case "list":
      return value.items.flatMap(namesInValue);
    case "record":
      return value.fields.flatMap((field) => [...at(field.name.span, KEY), ...namesInValue(field.value)]);
    case "reference":
      return [
        ...word(value.head, /^variable\.other\.readwrite/),
        ...value.path.flatMap((selector) =>
          selector.kind === "field"
            ? at(selector.name.span, /^variable\.other\.property/)
            : namesInValue(selector.key),
        ),
      ];
    case "not":
      return namesInValue(value.operand);
    case "and":
    case "or":
      return value.operands.flatMap(namesInValue);
    case "equal":
    case "unequal":
      return [value.left, value.right].flatMap(namesInValue);
    case "if":
      return [value.test, value.yes, value.no].flatMap(namesInValue);
    default:
      return [];
  }
}
