import type { Span } from "../diagnostic.js";

export interface Name {
  readonly text: string;
  /** In upper case, as names are compared. */
  readonly key: string;
  readonly span: Span;
}

export type BinaryOperator =
  | "OR"
  | "XOR"
  | "AND"
  | "="
  | "<>"
  | "<"
  | ">"
  | "<="
  | ">="
  | "+"
  | "-"
  | "*"
  | "/"
  | "MOD"
  | "**";
export type UnaryOperator = "-" | "+" | "NOT";

export function isComparison(operator: string): boolean {
  return /^[<=>]/.test(operator);
}

export type LiteralForm = "integer" | "real" | "bool" | "string" | "time" | "name";

export interface Literal {
  readonly kind: "literal";
  readonly span: Span;
  readonly form: LiteralForm;
  /** With its sign, if it has a prefix. */
  readonly text: string;
  /** The type before a `#`, as in `INT#5` or `Mode#Off`. */
  readonly prefix?: Name;
}

export interface Argument {
  readonly name?: Name;
  readonly isOutput: boolean;
  readonly isNegated: boolean;
  readonly value: Expression;
}

export interface Call {
  readonly kind: "call";
  readonly span: Span;
  readonly callee: Expression;
  readonly args: readonly Argument[];
}

export type Expression =
  | Literal
  | Call
  | ({ readonly span: Span } & (
      | { readonly kind: "name"; readonly name: Name }
      | { readonly kind: "address"; readonly text: string }
      | { readonly kind: "field"; readonly of: Expression; readonly name: Name }
      | { readonly kind: "bit"; readonly of: Expression; readonly index: number }
      | { readonly kind: "element"; readonly of: Expression; readonly indices: readonly Expression[] }
      | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
      | {
          readonly kind: "binary";
          readonly operator: BinaryOperator;
          readonly left: Expression;
          readonly right: Expression;
        }
    ));

/** A CASE label with no `high` is one value. */
export interface Range {
  readonly low: Expression;
  readonly high?: Expression;
}

export type Statement = { readonly span: Span } & (
  | { readonly kind: "assign"; readonly target: Expression; readonly value: Expression }
  | { readonly kind: "call"; readonly call: Call }
  | {
      readonly kind: "if";
      readonly branches: readonly { readonly condition: Expression; readonly body: Body }[];
      readonly otherwise?: Body;
    }
  | {
      readonly kind: "case";
      readonly selector: Expression;
      readonly branches: readonly { readonly labels: readonly Range[]; readonly body: Body }[];
      readonly otherwise?: Body;
    }
  | {
      readonly kind: "for";
      readonly counter: Expression;
      readonly from: Expression;
      readonly to: Expression;
      readonly by?: Expression;
      readonly body: Body;
    }
  | { readonly kind: "while" | "repeat"; readonly condition: Expression; readonly body: Body }
  | { readonly kind: "exit" | "continue" | "return" | "empty" }
);

export type Body = readonly Statement[];

export type TypeSyntax = { readonly span: Span } & (
  | { readonly kind: "named"; readonly name: Name; readonly length?: Expression; readonly range?: Range }
  | {
      readonly kind: "enum";
      readonly values: readonly { readonly name: Name; readonly value?: Expression }[];
    }
  | { readonly kind: "array"; readonly ranges: readonly Range[]; readonly element: TypeSyntax }
  | { readonly kind: "struct"; readonly fields: readonly VariableDeclaration[] }
);

export type Initializer =
  | Expression
  | { readonly kind: "elements"; readonly span: Span; readonly runs: readonly Run[] }
  | {
      readonly kind: "fields";
      readonly span: Span;
      readonly fields: readonly { readonly name: Name; readonly value: Initializer }[];
    };

/** `3(7)` is three sevens, and `3()` three elements left as they are. */
export interface Run {
  readonly count?: Literal;
  readonly value?: Initializer;
}

export interface VariableDeclaration {
  readonly span: Span;
  /** Empty for `AT %IX0.0 : BOOL`. */
  readonly names: readonly Name[];
  readonly address?: Name;
  readonly type: TypeSyntax;
  readonly edge?: Name;
  readonly initial?: Initializer;
}

export type Section = "local" | "input" | "output" | "inOut" | "temp" | "external" | "global";

export interface VariableBlock {
  readonly kind: "variables";
  readonly span: Span;
  readonly section: Section;
  /** CONSTANT, RETAIN, NON_RETAIN or PERSISTENT. */
  readonly qualifiers: readonly Name[];
  readonly declarations: readonly VariableDeclaration[];
}

export interface Association {
  readonly action: Name;
  readonly qualifier?: Name;
  readonly duration?: Expression;
}

export type ChartElement = { readonly span: Span } & (
  | {
      readonly kind: "step";
      readonly name: Name;
      readonly isInitial: boolean;
      readonly associations: readonly Association[];
    }
  | {
      readonly kind: "transition";
      readonly name?: Name;
      readonly priority?: number;
      readonly from: readonly Name[];
      readonly to: readonly Name[];
      readonly condition: Expression;
    }
  | { readonly kind: "action"; readonly name: Name; readonly body: Body }
);

export interface PouDeclaration {
  readonly kind: "function" | "block" | "program";
  readonly span: Span;
  readonly name: Name;
  readonly result?: TypeSyntax;
  readonly blocks: readonly VariableBlock[];
  readonly body: Body;
  readonly chart: readonly ChartElement[];
}

export interface TypeDeclaration {
  readonly kind: "type";
  readonly span: Span;
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly initial?: Initializer;
}

export interface TaskDeclaration {
  readonly name: Name;
  readonly settings: readonly Argument[];
}

export interface InstanceDeclaration {
  readonly name: Name;
  readonly task?: Name;
  readonly program: Name;
  readonly connections: readonly Argument[];
}

export interface Resource {
  /** Missing where tasks stand directly in the configuration. */
  readonly heading?: { readonly name: Name; readonly processor: Name };
  readonly blocks: readonly VariableBlock[];
  readonly tasks: readonly TaskDeclaration[];
  readonly instances: readonly InstanceDeclaration[];
}

export interface ConfigurationDeclaration {
  readonly kind: "configuration";
  readonly span: Span;
  readonly name: Name;
  readonly blocks: readonly VariableBlock[];
  readonly resources: readonly Resource[];
}

export type Unit = PouDeclaration | TypeDeclaration;

/** A `VariableBlock` here is a list of globals outside any configuration. */
export type Declaration = Unit | ConfigurationDeclaration | VariableBlock;
