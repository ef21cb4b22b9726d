/** Every token is classed, so an editor with no grammar for Trellis colours it too. */
import type { IToken } from "chevrotain";
import type { Span } from "../../compiler/source.js";
import { endOf, TokenStream } from "../../compiler/syntax/lexer.js";
import * as t from "../../compiler/syntax/tokens.js";
import type { View } from "../model/project.js";
import type { ThingKind } from "../model/things.js";

export interface Colour {
  readonly span: Span;
  readonly kind: ThingKind | "string" | "number" | "comment" | "operator";
  readonly isDeclaration?: boolean;
  readonly isBuiltIn?: boolean;
}

const OPERATORS = new Set(["==", "!=", "&&", "||", "!", "${"]);

/** In the order of the text, with none inside another. */
export function colours(view: View): Colour[] {
  const { file } = view;
  const { tokens, comments, faults } = new TokenStream(file);
  const mentions = new Map(view.mentions().names.map((mention) => [mention.span.start, mention]));
  const found: Colour[] = [];
  for (const token of [...tokens, ...comments].sort((a, b) => a.startOffset - b.startOffset)) {
    if (token.startOffset < (found.at(-1)?.span.end ?? 0)) continue;
    const mention = mentions.get(token.startOffset);
    const kind = faults.has(token) ? "string" : kindOfToken(token);
    if (!mention && kind && token.image !== "")
      found.push({ span: file.span(token.startOffset, endOf(token)), kind });
    if (!mention?.thing) continue;
    const { span, thing } = mention;
    const isDeclaration = thing.declarations.some(
      (each) => each.span.start === span.start && each.span.file === file,
    );
    const isBuiltIn =
      thing.kind === "adapter"
        ? thing.declarations.length === 0
        : thing.declarations.some((each) => each.span.file.isStdlib);
    found.push({ span, kind: thing.kind, isDeclaration, isBuiltIn });
  }
  return found;
}

function kindOfToken({ tokenType, image }: IToken): Colour["kind"] | undefined {
  if ([t.StringStart, t.StringText, t.StringEnd].includes(tokenType)) return "string";
  if (tokenType === t.NumberLiteral) return "number";
  if (image.startsWith("//")) return "comment";
  if (t.KEYWORDS.has(image)) return "keyword";
  return OPERATORS.has(image) || tokenType === t.HoleEnd ? "operator" : undefined;
}
