import { EOF, isRecognitionException, tokenMatcher, type IToken } from "chevrotain";
import type { Reporter } from "../diagnostics/reporter.js";
import { LIMITS } from "../limits.js";
import type { SourceFile } from "../source.js";
import type { Attribute, Block, Body, Document, Import, Loop, Member, Name, Param } from "./ast.js";
import { endOf, TokenStream } from "./lexer.js";
import { Recovery } from "./recovery.js";
import * as t from "./tokens.js";
import { ValueGrammar, type Layout, type ParseContext } from "./value-grammar.js";

const A_MEMBER = "an attribute or a block";

class Parser extends ValueGrammar {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  parse(context: ParseContext): Body {
    this.context = context;
    // Chevrotain pads the array that it is given.
    this.input = [...context.stream.tokens];
    return this.document();
  }

  private readonly document = this.RULE("document", (): Body => this.members(undefined));

  private readonly member = this.RULE("member", (): Member =>
    this.OR<Member>({
      ERR_MSG: A_MEMBER,
      DEF: [
        { GATE: () => !this.atHeader(), ALT: () => this.SUBRULE(this.attribute) },
        { ALT: () => this.SUBRULE(this.import) },
        { ALT: () => this.SUBRULE(this.param) },
        { ALT: () => this.SUBRULE(this.block) },
      ],
    }),
  );

  private readonly attribute = this.RULE("attribute", (): Attribute => {
    const name = this.SUBRULE(this.name);
    this.CONSUME(t.Assign, { ERR_MSG: "`=` or a name" });
    return { kind: "attribute", name, value: this.SUBRULE(this.expression) };
  });

  private readonly import = this.RULE("import", (): Import => {
    const name = this.nameOf(this.CONSUME(t.Import));
    return { kind: "import", name, path: this.SUBRULE(this.string) };
  });

  private readonly param = this.RULE("param", (): Param => {
    const first = this.CONSUME(t.Param);
    const [keyword, doc] = [this.spanFrom(first), this.docOf(first)];
    const name = this.SUBRULE(this.name);
    this.CONSUME(t.Colon, { ERR_MSG: "`:` and a type" });
    const type = this.SUBRULE(this.type);
    const fallback = this.OPTION(() => {
      this.CONSUME(t.Assign);
      return this.SUBRULE(this.expression);
    });
    return { kind: "param", keyword, name, type, default: fallback, doc };
  });

  private readonly block = this.RULE("block", (): Block => {
    const doc = this.ACTION(() => this.docOf(this.LA(1)));
    const mandatory = this.OPTION(() => this.spanFrom(this.CONSUME(t.Mandatory)));
    const keyword = this.SUBRULE(this.name);
    const name = this.SUBRULE2(this.name);
    const target = this.OPTION2(() => this.SUBRULE(this.target));
    const loop = this.OPTION3((): Loop => {
      this.CONSUME(t.For);
      const variable = this.SUBRULE3(this.name);
      this.CONSUME(t.In);
      return { variable, over: this.SUBRULE(this.expression) };
    });
    const brace = this.CONSUME(t.OpenBrace);
    const body = this.nested(() => this.members(brace));
    return { kind: "block", mandatory, keyword, name, target, loop, body, doc };
  });

  private readonly target = this.RULE("target", (): Name => {
    this.CONSUME(t.Colon);
    const first = this.CONSUME(t.Word);
    const words = [first.image];
    this.MANY(() => {
      this.CONSUME(t.Dot);
      words.push(this.CONSUME2(t.Word).image);
    });
    return { text: words.join("."), span: this.spanFrom(first) };
  });

  /** The members up to the `}` that pairs with `brace`, or up to the end of the file. */
  private members(brace: IToken | undefined): Body {
    if (this.RECORDING_PHASE) this.MANY2(() => this.SUBRULE(this.member));
    return this.ACTION(() => {
      const { recovery, stream } = this.context;
      const members: Member[] = [];
      let damaged = false;
      let end = this.offset;
      for (; !this.closes(brace); end = this.offset) {
        const start = this.next;
        this.context.layout?.itemStarts.add(this.LA(1));
        try {
          const member = this.SUBRULE(this.member);
          if (this.LA(1).tokenType === t.Comma) this.next++;
          else if (!this.atLineStart() && this.LA(1).tokenType !== t.CloseBrace)
            this.separator(member, members);
          members.push(member);
        } catch (error) {
          if (!(error instanceof Error) || !isRecognitionException(error)) throw error;
          recovery.reportUnexpected(this.next, error.message, this.next > start);
          const [first, second] = stream.tokens.slice(start, start + 2);
          if (first && second?.tokenType === t.Assign) members.push(brokenAttribute(first, stream.file));
          this.next = recovery.resumeAfter(start, this.next);
          if (this.LA(1).tokenType === t.Comma) this.next++;
          damaged = true;
        }
      }
      return { members, damaged, span: stream.file.span(brace ? endOf(brace) : 0, end) };
    });
  }

  /** Where the next token starts. */
  private get offset(): number {
    const next = this.LA(1);
    return tokenMatcher(next, EOF) ? this.context.stream.file.text.length : next.startOffset;
  }

  /** Fails, since something else stands where a member should have ended. A finished block is kept. */
  private separator(member: Member, members: Member[]): void {
    if (member.kind !== "attribute") members.push(member);
    this.CONSUME(t.Comma, { ERR_MSG: "`,` or a new line" });
  }

  private closes(brace: IToken | undefined): boolean {
    const next = this.LA(1);
    if (!brace) return tokenMatcher(next, EOF);
    if (this.context.recovery.endsUnclosed(brace, next)) return true;
    if (next.tokenType !== t.CloseBrace) return false;
    this.next++;
    return true;
  }

  /** Whether a block, a param or an import starts here, and not an attribute. */
  private atHeader(): boolean {
    const [first, second] = [this.LA(1), this.LA(2)];
    if (first.tokenType === t.Import) return second.tokenType !== t.Assign;
    return tokenMatcher(second, t.Word) && !this.context.stream.startsLine(second);
  }

  private docOf(token: IToken): string | undefined {
    return this.ACTION(() => this.context.stream.docBefore(token));
  }
}

function brokenAttribute({ image, startOffset }: IToken, file: SourceFile): Attribute {
  const span = file.span(startOffset, startOffset + image.length);
  return { kind: "attribute", name: { text: image, span }, value: { kind: "missing", span } };
}

let parser: Parser | undefined;

/** Gives a tree for any text. Only a file that is no text, or is past a limit, aborts the compilation. */
export function parse(file: SourceFile, reporter: Reporter): Document {
  return parseTokens(tokenize(file, reporter), reporter);
}

export function tokenize(file: SourceFile, reporter: Reporter): TokenStream {
  if (file.text.length > LIMITS.fileCharacters) {
    reporter.abort("too-large", file.span(0, 0), {
      what: "characters in one file",
      limit: LIMITS.fileCharacters,
    });
  }
  const notText = (at: number): never => reporter.abort("not-text", file.span(at, at + 1), {});
  if (file.text.includes("\0")) notText(file.text.indexOf("\0"));
  const stream = new TokenStream(file);
  // An undecodable byte in a comment changes nothing, so only tokens count.
  const undecodable =
    file.text.includes("\ufffd") && stream.tokens.find(({ image }) => image.includes("\ufffd"));
  if (undecodable) notText(undecodable.startOffset + undecodable.image.indexOf("\ufffd"));
  return stream;
}

/** It fills in `layout`, if one is given. */
export function parseTokens(stream: TokenStream, reporter: Reporter, layout?: Layout): Document {
  const recovery = new Recovery(stream, reporter);
  const body = (parser ??= new Parser()).parse({ stream, recovery, reporter, layout });
  return { file: stream.file, body, lostNames: recovery.lostNames, sound: recovery.sound };
}
