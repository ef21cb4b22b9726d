/** A checked program: every name is resolved and every expression has its type. */
import type { Span } from "../diagnostic.js";
import type { BinaryOperator, PouDeclaration, Section } from "../syntax/ast.js";
import type { Address } from "./address.js";
import { TYPES, type Bounds, type Initial, type Scalar, type Structure, type Type } from "./types.js";

export interface Variable {
  readonly name: string;
  /** In upper case. */
  readonly key: string;
  readonly span: Span;
  readonly section: Section | "field" | "result" | "step";
  readonly type: Type;
  /** Its own, over its type's. */
  readonly initial?: Initial;
  readonly isConstant?: boolean;
  /** EN and ENO, where the source does not declare them. */
  readonly isImplicit?: boolean;
  readonly address?: Address;
  readonly edge?: "R_EDGE" | "F_EDGE";
  /** What a VAR_EXTERNAL stands for. */
  readonly global?: Variable;
}

interface Node {
  readonly span: Span;
  readonly type: Type;
}

export type Place = Node &
  (
    | { readonly kind: "variable"; readonly variable: Variable }
    | { readonly kind: "field"; readonly of: Place; readonly field: Variable }
    | {
        readonly kind: "element";
        readonly of: Place;
        readonly indices: readonly { readonly index: Expr; readonly bounds: Bounds }[];
      }
    | { readonly kind: "bit"; readonly of: Place; readonly index: number }
  );

export interface Constant extends Node {
  readonly kind: "constant";
  /** An integer literal is a bigint whatever its type, and an open enumerated value is its name. */
  readonly value: Scalar;
  /** A literal with no type prefix has the type that C gives its notation. */
  readonly notation?: "decimal" | "based";
  /** What OpenPLC v3 makes of the literal, where that differs. */
  readonly onTarget?: Scalar;
}

export interface StandardCall extends Node {
  readonly kind: "standard";
  /** Its entry in the table of standard functions. A conversion is `CONVERT`. */
  readonly name: string;
  readonly args: readonly Expr[];
  /** The arguments that have the result's type, and so are open while it is. */
  readonly sharing?: readonly number[];
  readonly enable?: Expr;
  readonly done?: Output;
}

export interface Output {
  readonly target: Place;
  readonly isNegated: boolean;
}

export interface Call extends Node {
  readonly kind: "call";
  readonly pou: Pou;
  /** Missing for a function. */
  readonly instance?: Place;
  /** An in-out is in both. */
  readonly inputs: ReadonlyMap<Variable, Expr>;
  readonly outputs: ReadonlyMap<Variable, Output>;
}

export interface Binary extends Node {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expr;
  readonly right: Expr;
}

export type Expr =
  | Place
  | Constant
  | StandardCall
  | Call
  | Binary
  | (Node & { readonly kind: "unary"; readonly operator: "-" | "NOT"; readonly operand: Expr })
  | (Node & { readonly kind: "invalid" });

export type Stmt = { readonly span: Span } & (
  | { readonly kind: "assign"; readonly target: Place; readonly value: Expr }
  | { readonly kind: "evaluate"; readonly call: Expr }
  | {
      readonly kind: "if";
      readonly branches: readonly { readonly condition: Expr; readonly body: Stmts }[];
      readonly otherwise?: Stmts;
    }
  | {
      readonly kind: "case";
      readonly selector: Expr;
      readonly branches: readonly { readonly labels: readonly Label[]; readonly body: Stmts }[];
      readonly otherwise?: Stmts;
    }
  | {
      readonly kind: "for";
      readonly counter: Place;
      readonly from: Expr;
      readonly to: Expr;
      readonly by?: Expr;
      readonly body: Stmts;
    }
  | { readonly kind: "while" | "repeat"; readonly condition: Expr; readonly body: Stmts }
  | { readonly kind: "exit" | "continue" | "return" }
);

export type Stmts = readonly Stmt[];

export interface Label extends Bounds {
  readonly span: Span;
}

export const QUALIFIERS = ["N", "S", "R", "P", "P0", "P1", "L", "D", "SD", "DS", "SL"] as const;

export interface Action {
  readonly name: string;
  readonly span: Span;
  /** Statements to run, or a BOOL to hold. */
  readonly work: Stmts | Place;
}

export interface Association {
  readonly span: Span;
  readonly action: Action;
  readonly qualifier: (typeof QUALIFIERS)[number];
  /** Whether the source gives no qualifier, which stands for N. */
  readonly isImplied: boolean;
  readonly duration?: Expr;
}

export interface Step {
  /** A structure of its flag `X` and its time `T`. */
  readonly variable: Variable;
  readonly isInitial: boolean;
  readonly associations: readonly Association[];
}

export interface Transition {
  readonly span: Span;
  readonly priority?: number;
  readonly from: readonly Step[];
  readonly to: readonly Step[];
  readonly condition: Expr;
}

export interface Chart {
  readonly steps: readonly Step[];
  readonly transitions: readonly Transition[];
  readonly actions: readonly Action[];
}

/** A program, a function block or a function. */
export interface Pou {
  readonly kind: PouDeclaration["kind"];
  readonly name: string;
  readonly key: string;
  readonly declaration: PouDeclaration;
  readonly isStandard: boolean;
  /** By upper-case name, as declared, after EN and ENO. A function's result has the function's name. */
  readonly variables: ReadonlyMap<string, Variable>;
  /** Checked after all declarations, since a body may use any of them. */
  body: Stmts;
  chart?: Chart;
}

export interface Task {
  readonly name: string;
  /** In nanoseconds. */
  readonly interval?: bigint;
  /** Its rising edge starts the task. */
  readonly trigger?: Expr;
}

export interface Instance {
  /** The call that runs it, with the connections that the configuration makes. */
  readonly call: Call;
  readonly variable: Variable & { readonly type: Structure };
  /** With none, it runs in every scan. */
  readonly task?: Task;
}

export interface Controller {
  /** The user's own, in the order of the sources. */
  readonly pous: readonly Pou[];
  readonly globals: ReadonlyMap<string, Variable>;
  /** All that have an address. */
  readonly located: readonly Variable[];
  readonly tasks: readonly Task[];
  readonly instances: readonly Instance[];
  /** The time of one scan in nanoseconds: the largest that divides every task's interval. */
  readonly period: bigint;
}

/** The time of the scan, which only standard blocks and charts can read. */
export const CLOCK: Variable = {
  name: "CLOCK",
  key: "$clock",
  span: { file: "", line: 1, column: 1, start: 0, end: 0 },
  section: "global",
  type: TYPES.TIME,
};

export function isPlace(expr: Expr): expr is Place {
  return expr.kind === "variable" || expr.kind === "field" || expr.kind === "element" || expr.kind === "bit";
}

export function placeFor(variable: Variable, span = variable.span): Place {
  return { kind: "variable", span, type: variable.type, variable };
}

/** The variable that holds a place, seen through VAR_EXTERNAL. */
export function rootOf(place: Place): Variable {
  return place.kind === "variable" ? (place.variable.global ?? place.variable) : rootOf(place.of);
}

/** Whether each instance has its own, rather than sharing a global or an address. */
export function isOwn({ section, address }: Variable): boolean {
  return section !== "external" && section !== "global" && !address;
}
