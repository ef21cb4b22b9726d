/** What is being written at a place. It reads tokens, since a member that is half typed has no tree. */
import { tokenMatcher, type IToken } from "chevrotain";
import { SourceFile } from "../../compiler/source.js";
import { startOf } from "../../compiler/syntax/ast.js";
import { endOf, TokenStream } from "../../compiler/syntax/lexer.js";
import * as t from "../../compiler/syntax/tokens.js";
import type { Site } from "../model/site.js";

/** A reference as its names, with `undefined` for each `[ ]`. */
export type Chain = readonly (string | undefined)[];

/** A bracket that is open at the cursor. */
export type Bracket =
  | { readonly kind: "list" | "group" | "hole" }
  | { readonly kind: "record"; key?: string; readonly keys: string[] }
  | { readonly kind: "index"; readonly of: Chain };

export interface Cursor {
  /** The member's tokens before its `=`, or before the cursor if it has none. */
  readonly head: readonly string[];
  /** Whether a `=`, or the `in` of a loop, has been passed. */
  readonly inValue: boolean;
  readonly brackets: readonly Bracket[];
  /** The reference that a dot before the cursor goes on with. */
  readonly owner?: Chain;
  /** The reference that stands before a `==` or a `!=` before the cursor. */
  readonly compared?: Chain;
  /** A value has just ended, so no other can start. */
  readonly afterValue: boolean;
  /** The word that has been typed so far, or else the text of the open string. */
  readonly typed: string;
  readonly within: "code" | "string" | "comment";
}

const GOES_ON_AFTER = new Set(["=", "==", "!=", "&&", "||", "!", "|", "if", "then", "else"]);
const GOES_ON_BEFORE = new Set(["==", "!=", "&&", "||", "|", "then", "else", "{"]);
const STARTS_VALUE = new Set([t.If, t.Then, t.Else]);

export function cursorAt({ body }: Site, offset: number): Cursor {
  const member = body.members.findLast((each) => startOf(each) <= offset);
  const isPassed = member?.kind === "block" && member.body.span.end < offset;
  const start = isPassed ? member.body.span.end + 1 : member ? startOf(member) : body.span.start;
  return new Scanner().read(body.span.file.text.slice(start, offset));
}

class Scanner {
  private head: string[] = [];
  private inValue = false;
  private brackets: Bracket[] = [];
  private chain: Chain | undefined;
  private compared: Chain | undefined;
  private previous: IToken | undefined;

  read(text: string): Cursor {
    const stream = new TokenStream(new SourceFile("", text));
    const last = stream.tokens.at(-1);
    const touches = last !== undefined && endOf(last) === text.length;
    const fault = touches ? stream.faults.get(last) : undefined;
    const isTyping = touches && (fault !== undefined || tokenMatcher(last, t.Word));
    // A hyphen ends no name, but one that is half typed may end in it.
    const hyphenated = /\p{ID_Continue}-$/u.test(text) && !fault ? stream.tokens.at(-2) : undefined;
    const open = hyphenated ?? (isTyping ? last : undefined);
    const end = open?.startOffset ?? text.length;
    let depth = 0;
    for (const token of stream.tokens.filter(({ startOffset }) => startOffset < end)) {
      if (token.tokenType === t.StringEnd) depth--;
      if (depth === 0 && token.tokenType !== t.StringEnd) this.step(token, stream.startsLine(token));
      if (token.tokenType === t.StringStart) depth++;
    }
    const previousEnd = stream.tokens.findLast(({ startOffset }) => startOffset < end);
    if (/[\r\n]/.test(text.slice(previousEnd ? endOf(previousEnd) : 0, end))) this.newLine("");
    if (fault?.kind === "hole") {
      this.brackets.push({ kind: "hole" });
      [this.chain, this.compared, this.previous] = [undefined, undefined, undefined];
      return this.read(text.slice(fault.at + 2));
    }
    const comment = stream.comments.at(-1);
    const within = comment && endOf(comment) === text.length ? "comment" : fault ? "string" : "code";
    const { head, inValue, brackets, compared } = this;
    return {
      head,
      inValue,
      brackets,
      compared,
      owner: this.previous?.tokenType === t.Dot ? (this.chain ?? []) : undefined,
      afterValue: this.afterValue,
      typed: fault ? text.slice(end).replace(/^"(?:"")?/, "") : text.slice(end),
      within,
    };
  }

  private get afterValue(): boolean {
    const { previous } = this;
    if (
      !previous ||
      !this.inValue ||
      STARTS_VALUE.has(previous.tokenType) ||
      (previous.image === this.head.at(-1) && previous.tokenType === t.In)
    )
      return false;
    return tokenMatcher(previous, t.Word) || /^[\d\])}"]|^-\d/.test(previous.image);
  }

  private step(token: IToken, startsLine: boolean): void {
    const { tokenType: type, image } = token;
    if (startsLine) this.newLine(image);
    const top = this.brackets.at(-1);
    if (type === t.Comma) return this.nextItem();
    if (!this.inValue) this.header(token);
    else if (type === t.OpenBrace) this.brackets.push({ kind: "record", keys: [] });
    else if (type === t.OpenParen) this.brackets.push({ kind: "group" });
    else if (type === t.OpenBracket)
      this.brackets.push(
        this.chain && this.afterValue ? { kind: "index", of: this.chain } : { kind: "list" },
      );
    else if (type === t.Assign && top?.kind === "record") {
      top.key = this.previous?.image ?? "";
      top.keys.push(top.key);
    }
    const closed = /^[\])}]$/.test(image) && this.inValue ? this.brackets.pop() : undefined;
    this.compared = tokenMatcher(token, t.Comparison) ? this.chain : undefined;
    if (closed?.kind === "index") this.chain = [...closed.of, undefined];
    else if (tokenMatcher(token, t.Word))
      this.chain = this.previous?.tokenType === t.Dot ? [...(this.chain ?? []), image] : [image];
    else if (type !== t.Dot) this.chain = undefined;
    this.previous = token;
  }

  /** A block whose header is broken is passed over as if it were a record. */
  private header({ tokenType, image }: IToken): void {
    const isLoop = tokenType === t.In && this.head.at(-2) === "for";
    const isBody = tokenType === t.OpenBrace && this.head[0] !== "param";
    if (tokenType !== t.Assign) this.head.push(image);
    if (isBody) this.brackets.push({ kind: "record", keys: [] });
    this.inValue = tokenType === t.Assign || isLoop || isBody;
  }

  private newLine(next: string): void {
    if (!GOES_ON_AFTER.has(this.previous?.image ?? "") && !GOES_ON_BEFORE.has(next)) this.nextItem();
  }

  private nextItem(): void {
    const top = this.brackets.at(-1);
    const inRecordType =
      !this.inValue &&
      this.head.filter((each) => each === "{").length > this.head.filter((each) => each === "}").length;
    if (inRecordType) this.head.push(",");
    else if (!top) [this.head, this.inValue] = [[], false];
    else if (top.kind === "record") top.key = undefined;
    [this.chain, this.compared, this.previous] = [undefined, undefined, undefined];
  }
}
