import type { Reporter, Span } from "../diagnostic.js";
import type { Address } from "../model/address.js";
import type { Expr, Variable } from "../model/program.js";
import { INVALID, type Enumeration, type Type } from "../model/types.js";
import type { Name } from "../syntax/ast.js";
import { Declared } from "./declared.js";

export interface Scope {
  readonly reporter: Reporter;
  /** A declared type or a standard block. A program and a function are here too, as structures. */
  readonly typeNamed: (name: Name) => Type | undefined;
  readonly typeNames: () => string[];
  readonly globals: Declared<Variable>;
  /** The innermost: a body's own, or the globals. */
  readonly variables: Declared<Variable>;
  /** Those whose values can be named here, the innermost first. One written out here joins the first. */
  readonly enumerations: readonly Enumeration[][];
  /** Every variable that has an address joins this. */
  readonly located: Variable[];
  readonly addressed: (address: Address, span: Span) => Variable;
  /** The counters of the loops around a statement. A loop with none adds `undefined`. */
  readonly loops: readonly (Variable | undefined)[];
}

export function variableTable(reporter: Reporter): Declared<Variable> {
  return new Declared<Variable>(reporter, (name) => variableNamed(name, "local", INVALID));
}

export function variableNamed({ text, key, span }: Name, section: Variable["section"], type: Type): Variable {
  return { name: text, key, span, section, type };
}

export function invalid(span: Span): Expr {
  return { kind: "invalid", span, type: INVALID };
}

/** Reports a mistake, and gives what stands in for the expression that has it. */
export function mistake({ reporter }: Scope, rule: string, span: Span, message: string): Expr {
  reporter.error(rule, span, message);
  return invalid(span);
}
