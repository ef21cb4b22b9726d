import { EmbeddedActionsParser, EOF, tokenMatcher, type IToken } from "chevrotain";
import type { Reporter } from "../diagnostics/reporter.js";
import { LIMITS } from "../limits.js";
import { joinSpans, type Span } from "../source.js";
import { plainText, type Entry, type Expression, type Name, type Selector, type TypeSyntax } from "./ast.js";
import { endOf, type TokenStream } from "./lexer.js";
import type { Recovery } from "./recovery.js";
import * as t from "./tokens.js";

/** What the formatter needs to know of tokens, and the tree does not keep. */
export interface Layout {
  /** The first token of each member, element and field. */
  readonly itemStarts: Set<IToken>;
  /** Each `[` that opens a list, and not an index. */
  readonly listStarts: Set<IToken>;
}

export interface ParseContext {
  readonly layout: Layout | undefined;
  readonly stream: TokenStream;
  readonly recovery: Recovery;
  readonly reporter: Reporter;
}

/**
 * The rules for expressions and types. Chevrotain first runs each rule on dummy tokens to record
 * the grammar, so whatever looks at real tokens stands inside `ACTION` or a `GATE`.
 */
export abstract class ValueGrammar extends EmbeddedActionsParser {
  protected context!: ParseContext;
  private depth = 0;

  constructor() {
    super(t.VOCABULARY, {
      maxLookahead: 1,
      skipValidations: true,
      errorMessageProvider: {
        buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
        buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "a value",
        buildEarlyExitMessage: () => "a value",
        buildNotAllInputParsedMessage: () => "the end of the file",
      },
    });
  }

  protected readonly name = this.RULE("name", (): Name => this.nameOf(this.CONSUME(t.Word)));

  protected readonly expression = this.RULE("expression", (): Expression =>
    this.nested(() =>
      this.OR<Expression>({
        ERR_MSG: "a value",
        DEF: [
          { ALT: () => this.SUBRULE(this.conditional) },
          { GATE: () => !this.atMember(), ALT: () => this.SUBRULE(this.disjunction) },
        ],
      }),
    ),
  );

  private readonly conditional = this.RULE("conditional", (): Expression => {
    const first = this.CONSUME(t.If);
    const test = this.SUBRULE(this.expression);
    this.CONSUME(t.Then);
    const yes = this.SUBRULE2(this.expression);
    this.CONSUME(t.Else);
    const no = this.SUBRULE3(this.expression);
    return { kind: "if", test, yes, no, span: this.spanFrom(first) };
  });

  private readonly disjunction = this.RULE("disjunction", (): Expression => {
    const operands: Expression[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: t.Or, DEF: () => operands.push(this.SUBRULE(this.conjunction)) });
    return this.ACTION(() => chain("or", operands));
  });

  private readonly conjunction = this.RULE("conjunction", (): Expression => {
    const operands: Expression[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: t.And, DEF: () => operands.push(this.SUBRULE(this.comparison)) });
    return this.ACTION(() => chain("and", operands));
  });

  private readonly comparison = this.RULE("comparison", (): Expression => {
    const left = this.SUBRULE(this.operand);
    const compared = this.OPTION((): Expression => {
      const kind = this.CONSUME(t.Comparison).image === "==" ? "equal" : "unequal";
      const right = this.SUBRULE2(this.operand);
      return this.ACTION(() => ({ kind, left, right, span: joinSpans(left.span, right.span) }));
    });
    return compared ?? left;
  });

  private readonly operand = this.RULE("operand", (): Expression =>
    this.OR<Expression>({
      ERR_MSG: "a value",
      DEF: [
        { ALT: () => this.SUBRULE(this.string) },
        { GATE: () => !this.atMember(), ALT: () => this.SUBRULE(this.reference) },
        { ALT: () => this.SUBRULE(this.list) },
        { ALT: () => this.SUBRULE(this.record) },
        {
          ALT: () => {
            const { text, span } = this.nameOf(this.CONSUME(t.NumberLiteral));
            return { kind: "number", text, span };
          },
        },
        {
          ALT: () => {
            const { text, span } = this.nameOf(this.CONSUME(t.Constant));
            return { kind: "literal", value: text === "none" ? null : text === "true", span };
          },
        },
        {
          ALT: () => {
            const first = this.CONSUME(t.Not);
            const operand = this.nested(() => this.SUBRULE(this.operand));
            return { kind: "not", operand, span: this.spanFrom(first) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(t.OpenParen);
            const inner = this.SUBRULE(this.expression);
            this.CONSUME(t.CloseParen);
            return inner;
          },
        },
      ],
    }),
  );

  protected readonly string = this.RULE("string", (): Expression => {
    const first = this.CONSUME(t.StringStart);
    const parts: (string | Expression)[] = [String(this.CONSUME(t.StringText).payload)];
    this.MANY(() => {
      this.CONSUME(t.HoleStart);
      parts.push(this.SUBRULE(this.expression));
      this.CONSUME(t.HoleEnd);
      parts.push(String(this.CONSUME2(t.StringText).payload));
    });
    this.CONSUME(t.StringEnd);
    return { kind: "string", parts, span: this.spanFrom(first) };
  });

  private readonly reference = this.RULE("reference", (): Expression => {
    const first = this.CONSUME(t.Identifier);
    const head = this.nameOf(first);
    const path: Selector[] = [];
    this.MANY({ GATE: () => !this.atLineStart(), DEF: () => path.push(this.SUBRULE(this.selector)) });
    return { kind: "reference", head, path, span: this.spanFrom(first) };
  });

  private readonly selector = this.RULE("selector", (): Selector =>
    this.OR<Selector>([
      {
        ALT: () => {
          this.CONSUME(t.Dot);
          const name = this.OR2({
            ERR_MSG: "a name",
            DEF: [{ GATE: () => !this.atLineStart(), ALT: () => this.SUBRULE(this.name) }],
          });
          return { kind: "field", name, span: name.span };
        },
      },
      {
        ALT: () => {
          const first = this.CONSUME(t.OpenBracket);
          const key = this.SUBRULE(this.expression);
          this.CONSUME(t.CloseBracket);
          return { kind: "index", key, span: this.spanFrom(first) };
        },
      },
    ]),
  );

  private readonly list = this.RULE("list", (): Expression => {
    const first = this.CONSUME(t.OpenBracket);
    this.ACTION(() => this.context.layout?.listStarts.add(first));
    const items = this.separated(
      () => this.SUBRULE(this.expression),
      () => !this.atMember(),
    );
    this.CONSUME(t.CloseBracket, { ERR_MSG: "`,` or `]`" });
    return { kind: "list", items, span: this.spanFrom(first) };
  });

  private readonly record = this.RULE("record", (): Expression => {
    const first = this.CONSUME(t.OpenBrace);
    const fields = this.separated((): Entry<Expression> => {
      const name = this.OR([
        { ALT: () => this.SUBRULE(this.name) },
        { GATE: () => this.LA(3).tokenType === t.StringEnd, ALT: () => this.quotedName() },
      ]);
      this.CONSUME(t.Assign);
      return { name, value: this.SUBRULE(this.expression) };
    });
    this.CONSUME(t.CloseBrace, { ERR_MSG: "`,` or `}`" });
    return { kind: "record", fields, span: this.spanFrom(first) };
  });

  protected readonly type = this.RULE("type", (): TypeSyntax => {
    const of = this.nested(() =>
      this.OR<TypeSyntax>({
        ERR_MSG: "a type",
        DEF: [
          { GATE: () => !this.atMember(), ALT: () => this.SUBRULE(this.namedType) },
          { ALT: () => this.SUBRULE(this.choiceType) },
          { ALT: () => this.SUBRULE(this.recordType) },
        ],
      }),
    );
    return this.OPTION(() => this.CONSUME(t.Question)) ? { kind: "optional", of, span: of.span } : of;
  });

  private readonly namedType = this.RULE("namedType", (): TypeSyntax => {
    const first = this.CONSUME(t.Word);
    const name = this.nameOf(first);
    const argument = this.OPTION(() => {
      this.CONSUME(t.OpenAngle);
      const inner = this.SUBRULE(this.type);
      this.CONSUME(t.CloseAngle);
      return inner;
    });
    return { kind: "named", name, argument, span: this.spanFrom(first) };
  });

  private readonly choiceType = this.RULE("choiceType", (): TypeSyntax => {
    const first = this.ACTION(() => this.LA(1));
    const options: Expression[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: t.Bar, DEF: () => options.push(this.SUBRULE(this.string)) });
    return { kind: "choice", options, span: this.spanFrom(first) };
  });

  private readonly recordType = this.RULE("recordType", (): TypeSyntax => {
    const first = this.CONSUME(t.OpenBrace);
    const fields = this.separated((): Entry<TypeSyntax> => {
      const name = this.SUBRULE(this.name);
      this.CONSUME(t.Colon);
      return { name, value: this.SUBRULE(this.type) };
    });
    this.CONSUME(t.CloseBrace, { ERR_MSG: "`,` or `}`" });
    return { kind: "record", fields, span: this.spanFrom(first) };
  });

  private quotedName(): Name {
    const key = this.SUBRULE(this.string);
    return this.ACTION(() => ({ text: plainText(key) ?? "", span: key.span }));
  }

  /** Items with a comma or a new line between them. A comma may follow the last. */
  private separated<T>(item: () => T, mayStart = (): boolean => true): T[] {
    const items: T[] = [];
    let afterComma = true;
    this.MANY({
      GATE: () => (afterComma || this.atLineStart()) && mayStart(),
      DEF: () => {
        this.ACTION(() => this.context.layout?.itemStarts.add(this.LA(1)));
        items.push(item());
        afterComma = this.OPTION(() => this.CONSUME(t.Comma)) !== undefined;
      },
    });
    return items;
  }

  protected nested<T>(parse: () => T): T {
    try {
      if (++this.depth > LIMITS.nesting) {
        this.context.reporter.abort("too-deep", this.spanFrom(this.LA(0)), { limit: LIMITS.nesting });
      }
      return parse();
    } finally {
      this.depth--;
    }
  }

  /** The index of the next token. */
  protected get next(): number {
    return this.exportLexerState() + 1;
  }

  protected set next(index: number) {
    this.importLexerState(index - 1);
  }

  protected atLineStart(): boolean {
    return tokenMatcher(this.LA(1), EOF) || this.context.stream.startsLine(this.LA(1));
  }

  protected atMember(): boolean {
    return this.context.recovery.startsMember(this.next);
  }

  protected nameOf(token: IToken): Name {
    return { text: token.image, span: this.spanFrom(token) };
  }

  /** From a token to the last one consumed. */
  protected spanFrom(first: IToken): Span {
    return this.ACTION(() => this.context.stream.file.span(first.startOffset, endOf(this.LA(0))));
  }

  // Chevrotain's own methods for moving in the input, which its type declarations leave out.
  declare private exportLexerState: () => number;
  declare private importLexerState: (index: number) => void;
}

function chain(kind: "and" | "or", operands: readonly Expression[]): Expression {
  const [first, last] = [operands[0], operands.at(-1)];
  if (!first || !last) throw new Error("a chain has at least one operand");
  return first === last ? first : { kind, operands, span: joinSpans(first.span, last.span) };
}
