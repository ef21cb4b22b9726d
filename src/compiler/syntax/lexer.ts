import { createTokenInstance, Lexer, type IToken, type TokenType } from "chevrotain";
import type { SourceFile } from "../source.js";
import { decodeTexts, scanString, type ScannedString } from "./strings.js";
import * as t from "./tokens.js";

/** A file's tokens, with what the grammar and its recovery need to know of their layout. */
export class TokenStream {
  readonly tokens: IToken[] = [];
  readonly comments: readonly IToken[];
  /** The faults of the strings that became `Stray` tokens. */
  readonly faults = new Map<IToken, NonNullable<ScannedString["fault"]>>();
  private readonly firstOnLine = new Set<IToken>();
  private readonly docLines = new Map<number, string>();

  constructor(readonly file: SourceFile) {
    const { tokens, groups } = lexer.tokenize(file.text);
    let previousEnd = 0;
    for (const token of tokens) {
      const first = this.tokens.length;
      const gap = file.text.slice(previousEnd, token.startOffset);
      previousEnd = endOf(token);
      this.add(token);
      if (first === 0 || /[\r\n]/.test(gap)) this.firstOnLine.add(this.tokens[first] ?? token);
    }
    this.comments = groups["comments"] ?? [];
    for (const { image, startOffset } of this.comments) {
      const { line } = file.position(startOffset);
      if (/^\/\/\/(?!\/)/.test(image) && file.lineText(line).trimStart() === image) {
        this.docLines.set(line, image.slice(3).trim());
      }
    }
  }

  startsLine(token: IToken): boolean {
    return this.firstOnLine.has(token);
  }

  /** The width of the white space that starts the token's line. */
  indentOf(token: IToken): number {
    return this.file.lineText(this.file.position(token.startOffset).line).search(/\S/);
  }

  /** The `///` lines right above a token. */
  docBefore(token: IToken): string | undefined {
    if (this.docLines.size === 0 || !this.startsLine(token)) return undefined;
    const lines: string[] = [];
    for (let line = this.file.position(token.startOffset).line - 1; this.docLines.has(line); line--) {
      lines.push(this.docLines.get(line) ?? "");
    }
    return lines.length > 0 ? lines.reverse().join("\n") : undefined;
  }

  private add(token: IToken): void {
    if (token.tokenType === t.WholeString) return this.addString(token);
    const keyword = token.tokenType === t.PlainName && t.KEYWORDS.get(token.image);
    this.tokens.push(keyword ? this.token(keyword, token.startOffset, endOf(token)) : token);
  }

  private addString(whole: IToken): void {
    const { text } = this.file;
    const start = whole.startOffset;
    const { end, quote, holes, fault } = scanString(text, start);
    if (fault) {
      const stray = this.token(t.Stray, start, endOf(whole));
      this.faults.set(stray, fault);
      this.tokens.push(stray);
      return;
    }
    const textStarts = [start + quote.length, ...holes.map((hole) => hole.end)];
    const texts = textStarts.map((from, index) =>
      this.token(t.StringText, from, holes[index]?.start ?? end - quote.length),
    );
    const values = decodeTexts(
      texts.map(({ image }) => image),
      quote,
    );
    this.tokens.push(this.token(t.StringStart, start, start + quote.length));
    texts.forEach((token, index) => {
      token.payload = values[index] ?? "";
      this.tokens.push(token);
      const hole = holes[index];
      if (!hole) return;
      this.tokens.push(this.token(t.HoleStart, hole.start, hole.start + 2));
      for (const inner of lexer.tokenize(text.slice(hole.start + 2, hole.end - 1)).tokens) {
        inner.startOffset += hole.start + 2;
        this.add(inner);
      }
      this.tokens.push(this.token(t.HoleEnd, hole.end - 1, hole.end));
    });
    this.tokens.push(this.token(t.StringEnd, end - quote.length, end));
  }

  private token(type: TokenType, start: number, end: number): IToken {
    return createTokenInstance(type, this.file.text.slice(start, end), start, NaN, NaN, NaN, NaN, NaN);
  }
}

export function endOf(token: IToken): number {
  return token.startOffset + token.image.length;
}

// Safe mode skips a table of first characters, which costs more to build than it saves.
const lexer = new Lexer(t.LEXED, { positionTracking: "onlyOffset", skipValidations: true, safeMode: true });
