import { EOF, tokenMatcher, type IToken } from "chevrotain";
import type { Reporter } from "../diagnostics/reporter.js";
import { LIMITS } from "../limits.js";
import type { Span } from "../source.js";
import { endOf, type TokenStream } from "./lexer.js";
import * as t from "./tokens.js";

const OPENERS = new Set([t.OpenBrace, t.OpenBracket, t.OpenParen, t.HoleStart]);
const CLOSERS = new Set([t.CloseBrace, t.CloseBracket, t.CloseParen, t.HoleEnd]);

/** Words a syntax error, and finds the member at which parsing can go on. */
export class Recovery {
  readonly lostNames = new Set<string>();
  sound = true;
  /** How many `}` the file lacks. While it lacks any, indentation says where a block ends. */
  private missingBraces = 0;
  private lastErrorOffset = -1;

  constructor(
    private readonly stream: TokenStream,
    private readonly reporter: Reporter,
  ) {
    for (const { tokenType } of stream.tokens) {
      if (tokenType === t.OpenBrace) this.missingBraces++;
      if (tokenType === t.CloseBrace) this.missingBraces--;
    }
    this.sound = this.missingBraces === 0;
  }

  /** Whether the token starts a line that reads like a member, and so cannot go on with a value. */
  startsMember(index: number): boolean {
    const [first, second] = [this.stream.tokens[index], this.stream.tokens[index + 1]];
    if (!first || !second || !this.stream.startsLine(first) || this.stream.startsLine(second)) return false;
    if (!tokenMatcher(first, t.Identifier) || first.tokenType === t.Then || first.tokenType === t.Else)
      return false;
    if (first.tokenType === t.Import) return true;
    return second.tokenType === t.Assign || tokenMatcher(second, t.Word);
  }

  /** Whether the block opened by `brace` ends before `next` for want of its `}`. */
  endsUnclosed(brace: IToken, next: IToken): boolean {
    if (next.tokenType !== EOF) {
      if (this.missingBraces <= 0 || !this.stream.startsLine(next)) return false;
      const outdent = this.stream.indentOf(brace) - this.stream.indentOf(next);
      if (outdent < (next.tokenType === t.CloseBrace ? 1 : 0)) return false;
    }
    this.missingBraces--;
    this.sound = false;
    if (this.lastErrorOffset < brace.startOffset)
      this.reporter.report("unclosed-block", this.spanOf(brace), {});
    this.lastErrorOffset = Math.max(this.lastErrorOffset, brace.startOffset);
    return true;
  }

  reportUnexpected(index: number, expected: string, insideMember: boolean): void {
    const { tokens, faults, file } = this.stream;
    const [previous, token] = [tokens[index - 1], tokens[index]];
    const fault = token && faults.get(token);
    const followsError = this.lastErrorOffset >= 0;
    this.lastErrorOffset = token?.startOffset ?? file.text.length;
    if (fault) {
      const span = file.span(fault.at, fault.at + (fault.kind === "hole" ? 2 : 1));
      if (fault.kind === "nesting") this.reporter.abort("too-deep", span, { limit: LIMITS.nesting });
      this.reporter.report(fault.kind === "hole" ? "unclosed-hole" : "unclosed-string", span, {});
    } else if (
      previous &&
      insideMember &&
      (!token || this.stream.startsLine(token)) &&
      token?.tokenType !== t.Stray
    ) {
      const found = token ? "the end of the line" : "the end of the file";
      this.reporter.report("syntax", this.spanOf(previous), { expected, found, help: undefined });
    } else if (token?.tokenType === t.CloseBrace && !followsError && !insideMember) {
      const help = "There is one `}` too many. Remove it.";
      this.reporter.report("syntax", this.spanOf(this.surplusBrace(index) ?? token), {
        expected,
        found: "`}`",
        help,
      });
    } else if (token && !(followsError && !insideMember && token.tokenType === t.CloseBrace)) {
      const found = describe(token);
      const help = adviceFor(token, previous, tokens[index - 2]);
      this.reporter.report("syntax", this.spanOf(token), { expected, found, help });
    }
  }

  /** The index at which to go on, after a member that began at `start` and broke at `failure`. */
  resumeAfter(start: number, failure: number): number {
    const { tokens } = this.stream;
    const open: IToken[] = [];
    let index = start;
    for (let token = tokens[index]; token; token = tokens[++index]) {
      if (index > start && this.canResumeAt(index, start, failure, open)) break;
      if (OPENERS.has(token.tokenType)) open.push(token);
      else if (token.tokenType === t.CloseBrace) closeThrough(open, t.OpenBrace.name);
      else if (token.tokenType === t.HoleEnd) closeThrough(open, t.HoleStart.name);
      else if (CLOSERS.has(token.tokenType) && open.at(-1)?.tokenType !== t.OpenBrace) open.pop();
      if (tokenMatcher(token, t.Word)) this.lostNames.add(token.image);
    }
    this.missingBraces -= open.filter(({ tokenType }) => tokenType === t.OpenBrace).length;
    return index;
  }

  private canResumeAt(index: number, start: number, failure: number, open: readonly IToken[]): boolean {
    const { tokens } = this.stream;
    const [first, token] = [tokens[start], tokens[index]];
    if (!first || !token) return true;
    const outdent = (): number => this.stream.indentOf(first) - this.stream.indentOf(token);
    if (token.tokenType === t.CloseBrace) {
      if (!open.some(({ tokenType }) => tokenType === t.OpenBrace || tokenType === t.HoleStart)) return true;
      return this.missingBraces > 0 && this.stream.startsLine(token) && outdent() > 0;
    }
    if (open.length === 0 && index >= failure) {
      return (
        this.startsMember(index) || (token.tokenType === t.Comma && tokens[index + 2]?.tokenType === t.Assign)
      );
    }
    const insideBlock = this.missingBraces <= 0 && open.some(({ tokenType }) => tokenType === t.OpenBrace);
    return !insideBlock && this.startsMember(index) && outdent() >= 0;
  }

  /** The first `}` that stands further in than the line whose block it closes. */
  private surplusBrace(before: number): IToken | undefined {
    const open: IToken[] = [];
    return this.stream.tokens.slice(0, before).find((token) => {
      if (token.tokenType === t.OpenBrace) open.push(token);
      const brace = token.tokenType === t.CloseBrace ? open.pop() : undefined;
      return (
        brace !== undefined &&
        this.stream.indentOf(token) > this.stream.indentOf(brace) &&
        (open.length === 0 || this.stream.startsLine(token))
      );
    });
  }

  private spanOf(token: IToken): Span {
    return this.stream.file.span(token.startOffset, endOf(token));
  }
}

function closeThrough(open: IToken[], opener: string): void {
  const position = open.findLastIndex(({ tokenType }) => tokenType.name === opener);
  if (position >= 0) open.length = position;
}

function describe({ tokenType, image }: IToken): string {
  if (tokenType === t.StringStart) return "a string";
  if (/^[\p{C}\p{Z}]/u.test(image)) {
    return `the character U+${image.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  }
  return `\`${tokenType === t.Stray ? (/^(?:\/\*|.)/u.exec(image)?.[0] ?? image) : image}\``;
}

function adviceFor(token: IToken, previous?: IToken, beforePrevious?: IToken): string | undefined {
  if (/^(?:#|\/\*)/.test(token.image)) return "A comment starts with `//`.";
  if (/^['“”‘]/.test(token.image)) return 'A string stands in straight double quotes: "text".';
  if (token.image === ";") return "End a member with a new line or a comma.";
  if (/^[<>|&*]$/.test(token.image) && previous?.tokenType !== t.Assign)
    return "The operators are `==`, `!=`, `&&`, `||` and `!`.";
  if (token.image === "+") return 'Join text inside a string: "${a}${b}".';
  if (beforePrevious?.tokenType === t.HoleStart) {
    return "`${` starts a Trellis expression. Write `\\${` to hand the characters to the shell.";
  }
  if (token.tokenType === t.Colon) return "Set a value with `=`, as in `name = value`.";
  if (token.tokenType === t.OpenBrace && previous && tokenMatcher(previous, t.Word)) {
    return "A block has a kind and a name, as in `phase build { }`.";
  }
  if (token.tokenType === t.StringStart && previous?.tokenType === t.PlainName) {
    return 'An attribute is written `name = "value"`, and a block\'s name has no quotes.';
  }
  return token.tokenType === t.Stray ? "Text, paths and globs stand in double quotes." : undefined;
}
