/** The outline of a file, and what can be folded in it. */
import { joinSpans, textOf, type SourceFile, type Span } from "../../compiler/source.js";
import { startOf, type Body } from "../../compiler/syntax/ast.js";
import { endOf, TokenStream } from "../../compiler/syntax/lexer.js";
import * as t from "../../compiler/syntax/tokens.js";
import { kindOf, type ThingKind } from "../model/things.js";

export interface Heading {
  readonly name: string;
  readonly kind: ThingKind;
  readonly detail: string;
  readonly whole: Span;
  readonly nameSpan: Span;
  readonly children: readonly Heading[];
}

/** Lines count from 1, and the first stays in sight. */
export interface Fold {
  readonly first: number;
  readonly last: number;
  readonly isComment: boolean;
}

export function headings({ members, span: { file } }: Body): Heading[] {
  return members.flatMap((member): Heading | [] => {
    const named = { name: member.name.text, nameSpan: member.name.span };
    if (member.kind === "param") {
      const whole = joinSpans(member.keyword, (member.default ?? member.type).span);
      const detail =
        textOf(member.type.span).replace(/\s+/g, " ") + (member.type.kind === "optional" ? "?" : "");
      return { ...named, kind: "param", detail, whole, children: [] };
    }
    if (member.kind !== "block") return [];
    const { keyword, target, mandatory, body } = member;
    const isClosed = file.text[body.span.end] === "}";
    return {
      ...named,
      kind: kindOf(keyword.text) ?? "step",
      detail: `${mandatory ? "mandatory " : ""}${keyword.text}${target ? `: ${target.text}` : ""}`,
      whole: file.span(startOf(member), body.span.end + Number(isClosed)),
      children: headings(body),
    };
  });
}

export function folds(file: SourceFile): Fold[] {
  const { tokens, comments } = new TokenStream(file);
  const lineOf = (offset: number): number => file.position(offset).line;
  const found: Fold[] = [];
  const open: number[] = [];
  for (const token of tokens) {
    const { tokenType, startOffset } = token;
    if ([t.OpenBrace, t.OpenBracket, t.StringStart].includes(tokenType)) open.push(startOffset);
    const start = [t.CloseBrace, t.CloseBracket, t.StringEnd].includes(tokenType) ? open.pop() : undefined;
    if (start !== undefined)
      found.push({ first: lineOf(start), last: lineOf(endOf(token)) - 1, isComment: false });
  }
  const runs: { first: number; last: number; isComment: true }[] = [];
  for (const { startOffset, image } of comments) {
    const [line, run] = [lineOf(startOffset), runs.at(-1)];
    if (file.lineText(line).trimStart() !== image) continue;
    if (run?.last === line - 1) run.last = line;
    else runs.push({ first: line, last: line, isComment: true });
  }
  return [...found, ...runs]
    .filter(({ first, last }) => last > first)
    .sort((a, b) => a.first - b.first || b.last - a.last);
}
