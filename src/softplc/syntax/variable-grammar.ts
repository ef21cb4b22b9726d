import { MAX_NESTING } from "../limits.js";
import type {
  Expression,
  Initializer,
  Name,
  Range,
  Run,
  Section,
  TypeSyntax,
  VariableBlock,
  VariableDeclaration,
} from "./ast.js";
import { SyntaxProblem } from "./problems.js";
import { StatementGrammar } from "./statement-grammar.js";
import { Edge, K, Qualifier, SectionStart, T } from "./tokens.js";

const SECTIONS: Readonly<Record<string, Section>> = {
  VAR_INPUT: "input",
  VAR_OUTPUT: "output",
  VAR_IN_OUT: "inOut",
  VAR_TEMP: "temp",
  VAR_EXTERNAL: "external",
  VAR_GLOBAL: "global",
};

/** Variables, with their types and initial values. */
export class VariableGrammar extends StatementGrammar {
  protected readonly variableBlock = this.RULE("variableBlock", (): VariableBlock => {
    const first = this.CONSUME(SectionStart);
    const qualifiers: Name[] = [];
    const declarations: VariableDeclaration[] = [];
    this.MANY({
      GATE: () => !this.sees(2, T.Colon, T.Comma),
      DEF: () => qualifiers.push(this.nameOf(this.CONSUME(Qualifier))),
    });
    this.MANY2(() => declarations.push(this.SUBRULE(this.variable)));
    this.CONSUME(K.END_VAR);
    this.OPTION(() => this.CONSUME(T.Semicolon));
    const section = SECTIONS[first.image.toUpperCase()] ?? "local";
    return { kind: "variables", span: this.spanFrom(first), section, qualifiers, declarations };
  });

  private readonly location = this.RULE("location", (): Name => {
    this.CONSUME(K.AT);
    return this.nameOf(this.CONSUME(T.Address));
  });

  private readonly variable = this.RULE("variable", (): VariableDeclaration => {
    const first = this.LA(1);
    const names: Name[] = [];
    const address = this.OR([
      { ALT: () => this.SUBRULE(this.location) },
      {
        ALT: () => {
          this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => names.push(this.SUBRULE(this.name)) });
          return this.OPTION(() => this.SUBRULE2(this.location));
        },
      },
    ]);
    this.CONSUME(T.Colon);
    const type = this.SUBRULE(this.typeSyntax);
    const edge = this.OPTION2(() => this.nameOf(this.CONSUME(Edge)));
    const initial = this.OPTION3(() => (this.CONSUME(T.Assign), this.SUBRULE(this.initializer)));
    this.CONSUME(T.Semicolon);
    return { span: this.spanFrom(first), names, address, type, edge, initial };
  });

  protected readonly typeSyntax = this.RULE("typeSyntax", (depth?: number): TypeSyntax =>
    this.OR<TypeSyntax>([
      { ALT: () => this.SUBRULE(this.namedType) },
      { ALT: () => this.SUBRULE(this.enumType) },
      { ALT: () => this.SUBRULE(this.arrayType, { ARGS: [depth] }) },
      { ALT: () => this.SUBRULE(this.structType) },
    ]),
  );

  private readonly namedType = this.RULE("namedType", (): TypeSyntax => {
    const first = this.LA(1);
    const name = this.SUBRULE(this.name);
    let length: Expression | undefined;
    let range: Range | undefined;
    this.OPTION(() =>
      this.OR([
        {
          ALT: () => {
            this.CONSUME(T.OpenSquare);
            length = this.SUBRULE(this.expression);
            this.CONSUME(T.CloseSquare);
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.Open);
            const inner = this.SUBRULE(this.range);
            this.CONSUME(T.Close);
            // Some vendors write a string's length in round brackets.
            if (inner.high) range = inner;
            else length = inner.low;
          },
        },
      ]),
    );
    return { kind: "named", span: this.spanFrom(first), name, length, range };
  });

  private readonly enumType = this.RULE("enumType", (): TypeSyntax => {
    const first = this.CONSUME(T.Open);
    const values: { name: Name; value?: Expression }[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => {
        const name = this.SUBRULE(this.name);
        values.push({
          name,
          value: this.OPTION(() => (this.CONSUME(T.Assign), this.SUBRULE(this.expression))),
        });
      },
    });
    this.CONSUME(T.Close);
    return { kind: "enum", span: this.spanFrom(first), values };
  });

  private readonly arrayType = this.RULE("arrayType", (depth: number = 0): TypeSyntax => {
    const first = this.CONSUME(K.ARRAY);
    if (depth > MAX_NESTING)
      throw new SyntaxProblem("limit", this.spanFrom(first), `Types may nest at most ${MAX_NESTING} deep.`);
    const ranges: Range[] = [];
    this.CONSUME(T.OpenSquare);
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => ranges.push(this.SUBRULE(this.range)) });
    this.CONSUME(T.CloseSquare);
    this.CONSUME(K.OF);
    const element = this.SUBRULE(this.typeSyntax, { ARGS: [depth + 1] });
    return { kind: "array", span: this.spanFrom(first), ranges, element };
  });

  private readonly structType = this.RULE("structType", (): TypeSyntax => {
    const first = this.CONSUME(K.STRUCT);
    const fields: VariableDeclaration[] = [];
    this.AT_LEAST_ONE(() => fields.push(this.SUBRULE(this.variable)));
    this.CONSUME(K.END_STRUCT);
    return { kind: "struct", span: this.spanFrom(first), fields };
  });

  protected readonly initializer = this.RULE("initializer", (): Initializer =>
    this.OR<Initializer>([
      { GATE: () => this.sees(3, T.Assign), ALT: () => this.SUBRULE(this.fieldValues) },
      { ALT: () => this.SUBRULE(this.elementValues) },
      { ALT: () => this.SUBRULE(this.expression) },
    ]),
  );

  private readonly fieldValues = this.RULE("fieldValues", (): Initializer => {
    const first = this.CONSUME(T.Open);
    const fields: { name: Name; value: Initializer }[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => {
        const name = this.SUBRULE(this.name);
        this.CONSUME(T.Assign);
        fields.push({ name, value: this.SUBRULE(this.initializer) });
      },
    });
    this.CONSUME(T.Close);
    return { kind: "fields", span: this.spanFrom(first), fields };
  });

  private readonly elementValues = this.RULE("elementValues", (): Initializer => {
    const first = this.CONSUME(T.OpenSquare);
    const runs: Run[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => runs.push(this.SUBRULE(this.run)) });
    this.CONSUME(T.CloseSquare);
    return { kind: "elements", span: this.spanFrom(first), runs };
  });

  private readonly run = this.RULE("run", (): Run =>
    this.OR<Run>([
      {
        GATE: () => this.sees(1, T.Integer) && this.sees(2, T.Open),
        ALT: () => {
          const count = this.SUBRULE(this.literal);
          this.CONSUME(T.Open);
          const value = this.OPTION(() => this.SUBRULE(this.initializer));
          this.CONSUME(T.Close);
          return { count, value };
        },
      },
      { ALT: () => ({ value: this.SUBRULE2(this.initializer) }) },
    ]),
  );
}
