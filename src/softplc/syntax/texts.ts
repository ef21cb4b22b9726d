import type { IToken } from "chevrotain";
import type { Reporter, Source, Span } from "../diagnostic.js";
import type { Declaration } from "./ast.js";
import { parse, type ParsedFile } from "./parser.js";
import { T } from "./tokens.js";

/** Starts the name of text that Trellis wrote. */
const GENERATED = "(generated ";

export function isGenerated({ file }: Span): boolean {
  return file.startsWith(GENERATED);
}

/** The parsed files, for the passes that need the text behind a span. */
export class Texts {
  readonly files = new Map<string, ParsedFile>();

  constructor(private readonly reporter: Reporter) {}

  add(source: Source): readonly Declaration[] {
    const file = parse(source, this.reporter);
    this.files.set(source.name, file);
    return file.declarations;
  }

  generate(text: string): readonly Declaration[] {
    return this.add({ name: `${GENERATED}${this.files.size})`, text });
  }

  unusedName(wanted: string): string {
    const isUsed = ({ image }: IToken): boolean =>
      image.length === wanted.length && image.toLowerCase() === wanted;
    return [...this.files.values()].some(({ tokens }) => tokens.some(isUsed))
      ? this.unusedName(`${wanted}0`)
      : wanted;
  }

  tokensOf({ file, start, end }: Span): IToken[] {
    const tokens = this.files.get(file)?.tokens ?? [];
    return tokens.slice(firstFrom(tokens, start), firstFrom(tokens, end));
  }

  /** The tree keeps no brackets. Those of a repeated element, as in `3(7)`, do not count. */
  isBracketed({ file, start, end }: Span): boolean {
    const tokens = this.files.get(file)?.tokens ?? [];
    const first = firstFrom(tokens, start);
    const isOpened = tokens[first - 1]?.tokenType === T.Open && tokens[first - 2]?.tokenType !== T.Integer;
    return isOpened && tokens[firstFrom(tokens, end)]?.tokenType === T.Close;
  }

  followsBracket({ file, start }: Span): boolean {
    const tokens = this.files.get(file)?.tokens ?? [];
    return tokens[firstFrom(tokens, start) - 1]?.tokenType === T.Close;
  }

  /** Without comments, and with one space wherever the source has a gap. */
  inOneLine(span: Span, spell = ({ image }: IToken): string => image): string {
    const tokens = this.tokensOf(span);
    const touches = (token: IToken, previous?: IToken): boolean =>
      !previous || endOf(previous) === token.startOffset;
    return tokens
      .map((token, index) => (touches(token, tokens[index - 1]) ? "" : " ") + spell(token))
      .join("");
  }
}

export function endOf({ startOffset, image }: IToken): number {
  return startOffset + image.length;
}

function firstFrom(tokens: readonly IToken[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((tokens[middle]?.startOffset ?? Infinity) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
