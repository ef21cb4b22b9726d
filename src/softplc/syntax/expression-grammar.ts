import { EmbeddedActionsParser, tokenMatcher, type IToken, type TokenType } from "chevrotain";
import { spanning, type Span } from "../diagnostic.js";
import { MAX_ARGUMENTS, MAX_EXPRESSION_DEPTH } from "../limits.js";
import type {
  Argument,
  BinaryOperator,
  Expression,
  Literal,
  LiteralForm,
  Name,
  Range,
  UnaryOperator,
} from "./ast.js";
import { SyntaxProblem, WORDING } from "./problems.js";
import { Constant, K, Operator, OperatorWord, Prefix, Sign, spanOf, T, VOCABULARY, Word } from "./tokens.js";

/** From the loosest to the tightest. All join to the left. */
const LEVELS: readonly (readonly BinaryOperator[])[] = [
  ["OR"],
  ["XOR"],
  ["AND"],
  ["=", "<>"],
  ["<", ">", "<=", ">="],
  ["+", "-"],
  ["*", "/", "MOD"],
  ["**"],
];

const FORMS = new Map<TokenType, LiteralForm>([
  [T.Integer, "integer"],
  [T.Real, "real"],
  [T.Text, "string"],
  [T.Time, "time"],
  [K.TRUE, "bool"],
  [K.FALSE, "bool"],
]);

export class ExpressionGrammar extends EmbeddedActionsParser {
  protected file = "";
  private readonly depths = new WeakMap<Expression, number>();

  constructor() {
    super(VOCABULARY, { maxLookahead: 1, skipValidations: true, errorMessageProvider: WORDING });
  }

  protected spanFrom(first: IToken): Span {
    return this.ACTION(() => spanning(spanOf(first, this.file), spanOf(this.LA(0), this.file)));
  }

  protected nameOf(token: IToken, text = token.image): Name {
    return { text, key: text.toUpperCase(), span: spanOf(token, this.file) };
  }

  protected sees(distance: number, ...types: TokenType[]): boolean {
    return types.some((type) => tokenMatcher(this.LA(distance), type));
  }

  /** Later passes recurse into the tree, so its depth is bounded as it is built. */
  private above(parts: readonly Expression[], node: Expression): Expression {
    return this.ACTION(() => {
      const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, this.depths.get(part) ?? 0), 0);
      if (depth > MAX_EXPRESSION_DEPTH) {
        const message = `An expression may chain at most ${MAX_EXPRESSION_DEPTH} operators. Split this one.`;
        throw new SyntaxProblem("limit", node.span, message);
      }
      this.depths.set(node, depth);
      return node;
    });
  }

  private byPrecedence(first: Expression, rest: readonly (readonly [IToken, Expression])[]): Expression {
    let next = 0;
    const climb = (start: Expression, lowest: number): Expression => {
      let left = start;
      for (let term = rest[next]; term; term = rest[next]) {
        const operator = term[0].image.toUpperCase().replace("&", "AND") as BinaryOperator;
        const level = LEVELS.findIndex((operators) => operators.includes(operator));
        if (level < lowest) break;
        next++;
        const right = climb(term[1], level + 1);
        const span = spanOf(term[0], this.file);
        left = this.above([left, right], { kind: "binary", span, operator, left, right });
      }
      return left;
    };
    return climb(first, 0);
  }

  protected readonly name = this.RULE("name", (): Name => this.nameOf(this.CONSUME(Word)));

  protected readonly expression = this.RULE("expression", (): Expression => {
    const first = this.SUBRULE(this.unary);
    const rest: [IToken, Expression][] = [];
    this.MANY(() => rest.push([this.CONSUME(Operator), this.SUBRULE2(this.unary)]));
    return this.ACTION(() => this.byPrecedence(first, rest));
  });

  protected readonly range = this.RULE("range", (): Range => {
    const low = this.SUBRULE(this.expression);
    const high = this.OPTION(() => (this.CONSUME(T.Range), this.SUBRULE2(this.expression)));
    return { low, high };
  });

  private readonly unary = this.RULE("unary", (): Expression => {
    const prefixes: IToken[] = [];
    // `NOT(IN := a)` is the function.
    const isFunction = (): boolean => this.sees(2, T.Open) && this.sees(4, T.Assign, T.Arrow);
    this.MANY({ GATE: () => !isFunction(), DEF: () => prefixes.push(this.CONSUME(Prefix)) });
    const primary = this.OR<Expression>([
      { ALT: () => this.SUBRULE(this.literal) },
      { ALT: () => this.SUBRULE(this.designator) },
      { ALT: () => this.SUBRULE(this.operatorCall) },
      { ALT: () => this.SUBRULE(this.bracketed) },
    ]);
    return prefixes.reduceRight((operand, token) => {
      const operator = token.image.toUpperCase() as UnaryOperator;
      return this.above([operand], { kind: "unary", span: this.spanFrom(token), operator, operand });
    }, primary);
  });

  private readonly bracketed = this.RULE("bracketed", (): Expression => {
    this.CONSUME(T.Open);
    const inner = this.SUBRULE(this.expression);
    this.CONSUME(T.Close);
    return inner;
  });

  protected readonly literal = this.RULE("literal", (): Literal => {
    const first = this.LA(1);
    let [sign, prefix]: [string, Name | undefined] = ["", undefined];
    const token = this.OR([
      { ALT: () => this.CONSUME(Constant) },
      {
        ALT: () => {
          prefix = this.nameOf(this.CONSUME(T.TypePrefix), first.image.slice(0, -1));
          sign = this.OPTION(() => this.CONSUME(Sign))?.image ?? "";
          return this.OR2([{ ALT: () => this.CONSUME2(Constant) }, { ALT: () => this.CONSUME(Word) }]);
        },
      },
    ]);
    return this.ACTION(() => {
      const form = FORMS.get(token.tokenType) ?? "name";
      return { kind: "literal", span: this.spanFrom(first), form, text: sign + token.image, prefix };
    });
  });

  private readonly operatorCall = this.RULE("operatorCall", (): Expression => {
    const first = this.CONSUME(OperatorWord);
    const name = this.nameOf(first);
    return this.callOf({ kind: "name", span: name.span, name }, first, this.SUBRULE(this.argumentList));
  });

  private callOf(callee: Expression, first: IToken, args: readonly Argument[]): Expression {
    return this.ACTION(() => {
      const parts = [callee, ...args.map(({ value }) => value)];
      return this.above(parts, { kind: "call", span: this.spanFrom(first), callee, args });
    });
  }

  /** A variable, a part of one, or a call. */
  protected readonly designator = this.RULE("designator", (): Expression => {
    const first = this.LA(1);
    let of = this.OR<Expression>([
      { ALT: () => ({ kind: "name", name: this.SUBRULE(this.name), span: this.spanFrom(first) }) },
      { ALT: () => ({ kind: "address", text: this.CONSUME(T.Address).image, span: this.spanFrom(first) }) },
    ]);
    this.MANY(() => {
      const indices: Expression[] = [];
      const part = this.OR2<Expression>([
        {
          ALT: () => {
            this.CONSUME(T.Dot);
            return this.OR3<Expression>([
              {
                ALT: () => ({
                  kind: "field",
                  of,
                  name: this.SUBRULE2(this.name),
                  span: this.spanFrom(first),
                }),
              },
              {
                ALT: () => ({
                  kind: "bit",
                  of,
                  index: Number(this.CONSUME(T.Integer).image),
                  span: this.spanFrom(first),
                }),
              },
            ]);
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.OpenSquare);
            this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => indices.push(this.SUBRULE(this.expression)) });
            this.CONSUME(T.CloseSquare);
            return { kind: "element", of, indices, span: this.spanFrom(first) };
          },
        },
      ]);
      of = this.above([of, ...indices], part);
    });
    const args = this.OPTION(() => this.SUBRULE(this.argumentList));
    return args ? this.callOf(of, first, args) : of;
  });

  protected readonly argumentList = this.RULE("argumentList", (): Argument[] => {
    const args: Argument[] = [];
    const open = this.CONSUME(T.Open);
    this.MANY_SEP({ SEP: T.Comma, DEF: () => args.push(this.SUBRULE(this.argument)) });
    this.CONSUME(T.Close);
    if (args.length > MAX_ARGUMENTS) {
      throw new SyntaxProblem(
        "limit",
        this.spanFrom(open),
        `A call may have at most ${MAX_ARGUMENTS} arguments.`,
      );
    }
    return args;
  });

  private readonly argument = this.RULE("argument", (): Argument => {
    const negation = this.OPTION({ GATE: () => this.sees(3, T.Arrow), DEF: () => this.CONSUME(K.NOT) });
    let isOutput = false;
    const name = this.OPTION2({
      GATE: () => this.sees(2, T.Assign, T.Arrow),
      DEF: () => {
        const written = this.SUBRULE(this.name);
        isOutput = this.sees(1, T.Arrow);
        this.OR([{ ALT: () => this.CONSUME(T.Assign) }, { ALT: () => this.CONSUME(T.Arrow) }]);
        return written;
      },
    });
    return { name, isOutput, isNegated: negation !== undefined, value: this.SUBRULE(this.expression) };
  });
}
