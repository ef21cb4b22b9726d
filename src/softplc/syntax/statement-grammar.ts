import type { Association, Body, ChartElement, Expression, Name, Range, Statement } from "./ast.js";
import { ExpressionGrammar } from "./expression-grammar.js";
import { SyntaxProblem } from "./problems.js";
import { Constant, Jump, K, Sign, T, Word } from "./tokens.js";

/** The bodies of programs, blocks and functions: statements, or a sequential function chart. */
export class StatementGrammar extends ExpressionGrammar {
  private seesCaseLabel(): boolean {
    let distance = 1;
    while (this.sees(distance, Word, Constant, Sign, T.TypePrefix, T.Comma, T.Range, T.Dot)) distance++;
    return this.sees(distance, T.Colon);
  }

  protected seesChart(): boolean {
    return (
      this.sees(1, K.INITIAL_STEP) ||
      (this.sees(1, K.STEP, K.ACTION, K.TRANSITION) && this.sees(2, Word)) ||
      (this.sees(1, K.TRANSITION) && this.sees(3, K.PRIORITY))
    );
  }

  protected readonly body = this.RULE("body", (isCaseBranch?: boolean): Body => {
    const statements: Statement[] = [];
    this.MANY({
      GATE: () => !(isCaseBranch && this.seesCaseLabel()),
      DEF: () => statements.push(this.SUBRULE(this.statement)),
    });
    return statements;
  });

  private readonly statement = this.RULE("statement", (): Statement => {
    const first = this.LA(1);
    return this.OR<Statement>([
      { ALT: () => this.SUBRULE(this.simpleStatement) },
      { ALT: () => this.SUBRULE(this.compoundStatement) },
      { ALT: () => (this.CONSUME(T.Semicolon), { kind: "empty", span: this.spanFrom(first) }) },
      {
        ALT: () => {
          const kind = this.CONSUME(Jump).image.toLowerCase() as "exit" | "continue" | "return";
          this.CONSUME2(T.Semicolon);
          return { kind, span: this.spanFrom(first) };
        },
      },
    ]);
  });

  private readonly simpleStatement = this.RULE("simpleStatement", (): Statement => {
    const first = this.LA(1);
    const target = this.SUBRULE(this.designator);
    const value = this.OPTION(() => (this.CONSUME(T.Assign), this.SUBRULE(this.expression)));
    const span = this.spanFrom(first);
    const statement = this.ACTION((): Statement => {
      if (value) return { kind: "assign", span, target, value };
      if (target.kind === "call") return { kind: "call", span, call: target };
      if (/^LDN?$/i.test(first.image))
        throw new SyntaxProblem(
          "unsupported",
          span,
          "Instruction List is not supported, only Structured Text.",
        );
      const hint = this.sees(1, T.Equal) ? " An assignment is written `:=`." : "";
      throw new SyntaxProblem(
        "syntax",
        span,
        `Expected \`:=\` or \`(\` after \`${this.LA(0).image}\`.${hint}`,
      );
    });
    this.CONSUME(T.Semicolon);
    return statement;
  });

  private readonly compoundStatement = this.RULE("compoundStatement", (): Statement => {
    const statement = this.OR<Statement>([
      { ALT: () => this.SUBRULE(this.ifStatement) },
      { ALT: () => this.SUBRULE(this.caseStatement) },
      { ALT: () => this.SUBRULE(this.forStatement) },
      { ALT: () => this.SUBRULE(this.whileStatement) },
      { ALT: () => this.SUBRULE(this.repeatStatement) },
    ]);
    this.OPTION(() => this.CONSUME(T.Semicolon));
    return statement;
  });

  private readonly ifStatement = this.RULE("ifStatement", (): Statement => {
    const first = this.CONSUME(K.IF);
    const branches: { condition: Expression; body: Body }[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: K.ELSIF,
      DEF: () => {
        const condition = this.SUBRULE(this.expression);
        this.CONSUME(K.THEN);
        branches.push({ condition, body: this.SUBRULE(this.body) });
      },
    });
    const otherwise = this.OPTION(() => (this.CONSUME(K.ELSE), this.SUBRULE2(this.body)));
    this.CONSUME(K.END_IF);
    return { kind: "if", span: this.spanFrom(first), branches, otherwise };
  });

  private readonly caseStatement = this.RULE("caseStatement", (): Statement => {
    const first = this.CONSUME(K.CASE);
    const selector = this.SUBRULE(this.expression);
    this.CONSUME(K.OF);
    const branches: { labels: Range[]; body: Body }[] = [];
    this.AT_LEAST_ONE(() => {
      const labels: Range[] = [];
      this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => labels.push(this.SUBRULE(this.range)) });
      this.CONSUME(T.Colon);
      branches.push({ labels, body: this.SUBRULE(this.body, { ARGS: [true] }) });
    });
    const otherwise = this.OPTION(() => (this.CONSUME(K.ELSE), this.SUBRULE2(this.body)));
    this.CONSUME(K.END_CASE);
    return { kind: "case", span: this.spanFrom(first), selector, branches, otherwise };
  });

  private readonly forStatement = this.RULE("forStatement", (): Statement => {
    const first = this.CONSUME(K.FOR);
    const counter = this.SUBRULE(this.designator);
    this.CONSUME(T.Assign);
    const from = this.SUBRULE(this.expression);
    this.CONSUME(K.TO);
    const to = this.SUBRULE2(this.expression);
    const by = this.OPTION(() => (this.CONSUME(K.BY), this.SUBRULE3(this.expression)));
    this.CONSUME(K.DO);
    const body = this.SUBRULE(this.body);
    this.CONSUME(K.END_FOR);
    return { kind: "for", span: this.spanFrom(first), counter, from, to, by, body };
  });

  private readonly whileStatement = this.RULE("whileStatement", (): Statement => {
    const first = this.CONSUME(K.WHILE);
    const condition = this.SUBRULE(this.expression);
    this.CONSUME(K.DO);
    const body = this.SUBRULE(this.body);
    this.CONSUME(K.END_WHILE);
    return { kind: "while", span: this.spanFrom(first), condition, body };
  });

  private readonly repeatStatement = this.RULE("repeatStatement", (): Statement => {
    const first = this.CONSUME(K.REPEAT);
    const body = this.SUBRULE(this.body);
    this.CONSUME(K.UNTIL);
    const condition = this.SUBRULE(this.expression);
    this.OPTION(() => this.CONSUME(T.Semicolon));
    this.CONSUME(K.END_REPEAT);
    return { kind: "repeat", span: this.spanFrom(first), condition, body };
  });

  protected readonly chartElement = this.RULE("chartElement", (): ChartElement =>
    this.OR<ChartElement>([
      { ALT: () => this.SUBRULE(this.step) },
      { ALT: () => this.SUBRULE(this.transition) },
      { ALT: () => this.SUBRULE(this.chartAction) },
    ]),
  );

  private readonly step = this.RULE("step", (): ChartElement => {
    const first = this.OR([{ ALT: () => this.CONSUME(K.INITIAL_STEP) }, { ALT: () => this.CONSUME(K.STEP) }]);
    const name = this.SUBRULE(this.name);
    this.CONSUME(T.Colon);
    const associations: Association[] = [];
    this.MANY(() => {
      const action = this.SUBRULE2(this.name);
      this.CONSUME(T.Open);
      const qualifier = this.OPTION(() => this.SUBRULE3(this.name));
      const duration = this.OPTION2(() => (this.CONSUME(T.Comma), this.SUBRULE(this.expression)));
      this.CONSUME(T.Close);
      this.CONSUME(T.Semicolon);
      associations.push({ action, qualifier, duration });
    });
    this.CONSUME(K.END_STEP);
    const isInitial = first.tokenType === K.INITIAL_STEP;
    return { kind: "step", span: this.spanFrom(first), name, isInitial, associations };
  });

  private readonly transition = this.RULE("transition", (): ChartElement => {
    const first = this.CONSUME(K.TRANSITION);
    const name = this.OPTION({ GATE: () => !this.sees(1, K.FROM), DEF: () => this.SUBRULE(this.name) });
    const priority = this.OPTION2(() => {
      this.CONSUME(T.Open);
      this.CONSUME(K.PRIORITY);
      this.CONSUME(T.Assign);
      const { image } = this.CONSUME(T.Integer);
      this.CONSUME(T.Close);
      return parseInt(image.replaceAll("_", ""), 10);
    });
    this.CONSUME(K.FROM);
    const from = this.SUBRULE(this.stepNames);
    this.CONSUME(K.TO);
    const to = this.SUBRULE2(this.stepNames);
    this.CONSUME2(T.Assign);
    const condition = this.SUBRULE(this.expression);
    this.CONSUME(T.Semicolon);
    this.CONSUME(K.END_TRANSITION);
    return { kind: "transition", span: this.spanFrom(first), name, priority, from, to, condition };
  });

  private readonly stepNames = this.RULE("stepNames", (): Name[] => {
    const names: Name[] = [];
    this.OR([
      { ALT: () => names.push(this.SUBRULE(this.name)) },
      {
        ALT: () => {
          this.CONSUME(T.Open);
          this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => names.push(this.SUBRULE2(this.name)) });
          this.CONSUME(T.Close);
        },
      },
    ]);
    return names;
  });

  private readonly chartAction = this.RULE("chartAction", (): ChartElement => {
    const first = this.CONSUME(K.ACTION);
    const name = this.SUBRULE(this.name);
    this.CONSUME(T.Colon);
    const body = this.SUBRULE(this.body);
    this.CONSUME(K.END_ACTION);
    return { kind: "action", span: this.spanFrom(first), name, body };
  });
}
