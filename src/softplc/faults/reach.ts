/** Which code can have an effect, by the text alone. */
import {
  rootOf,
  type Controller,
  type Expr,
  type Place,
  type Pou,
  type Stmt,
  type Variable,
} from "../model/program.js";

import { allExpressions, allWritten, bodiesOf, outputsOf, statementsIn, within } from "../model/walk.js";

export class Reach {
  /** Those that a running program calls, standard blocks too. */
  readonly pous: ReadonlySet<Pou>;
  /** All in those, and what the configuration gives to programs and tasks. */
  readonly expressions: readonly Expr[];
  /** The variables that hold what is written. */
  readonly written: ReadonlySet<Variable>;
  /** Those, the fields on the way, and the inputs that a call gives. */
  readonly given: ReadonlySet<Variable>;
  readonly read: ReadonlySet<Variable>;

  constructor(readonly controller: Controller) {
    const pous = new Set(controller.instances.map(({ call }) => call.pou));
    for (const pou of pous)
      for (const expr of allExpressions(pou)) if (expr.kind === "call") pous.add(expr.pou);
    this.pous = pous;
    const calls = controller.instances.map(({ call }) => call);
    const connected = [
      ...calls.flatMap(({ inputs }) => [...inputs.values()]),
      ...controller.tasks.flatMap(({ trigger }) => trigger ?? []),
    ];
    this.expressions = [...[...pous].flatMap(allExpressions), ...within(connected)];
    const targets = [...[...pous].flatMap(allWritten), ...calls.flatMap(outputsOf)];
    const passed = this.expressions.flatMap((expr) => (expr.kind === "call" ? [...expr.inputs.keys()] : []));
    this.written = new Set(targets.map(rootOf));
    this.given = new Set([...variablesIn(targets.flatMap(wayTo)), ...passed]);
    this.read = new Set(variablesIn(this.expressions));
  }

  /** Whether any statement names a variable on the way to this place as its target. */
  mayWrite(place: Place): boolean {
    return variablesIn(within([place])).some((variable) => this.written.has(variable));
  }

  get statements(): Stmt[] {
    return [...this.pous].flatMap(bodiesOf).flatMap(statementsIn);
  }

  /** Assignments to local variables from which nothing flows on. `watched` are variables that a scenario looks at. */
  idleAssignments(watched: ReadonlySet<Variable>): Set<Stmt> {
    const idle = new Map<Variable, Stmt[]>();
    const idleParts = new Set<Expr>();
    for (const stmt of this.statements) {
      if (stmt.kind !== "assign" || stmt.target.kind !== "variable") continue;
      const { variable } = stmt.target;
      const parts = within([stmt.target, stmt.value]);
      if (!isLocal(variable) || watched.has(variable) || !parts.every(isHarmless)) continue;
      idle.set(variable, [...(idle.get(variable) ?? []), stmt]);
      for (const part of parts) idleParts.add(part);
    }
    const live = new Set(variablesIn(this.expressions.filter((expr) => !idleParts.has(expr))));
    for (const variable of live) {
      const values = (idle.get(variable) ?? []).flatMap((stmt) => (stmt.kind === "assign" ? stmt.value : []));
      for (const source of variablesIn(within(values))) live.add(source);
      idle.delete(variable);
    }
    return new Set([...idle.values()].flat());
  }
}

export function variablesIn(expressions: readonly Expr[]): Variable[] {
  return expressions.flatMap((expr) =>
    expr.kind === "variable"
      ? (expr.variable.global ?? expr.variable)
      : expr.kind === "field"
        ? expr.field
        : [],
  );
}

function isLocal({ section, address }: Variable): boolean {
  return (section === "local" || section === "temp") && !address;
}

/** It cannot stop the program or write anything. */
function isHarmless(expr: Expr): boolean {
  if (expr.kind === "binary") return expr.operator !== "/" && expr.operator !== "MOD";
  return expr.kind !== "call" && expr.kind !== "standard" && expr.kind !== "element";
}

function wayTo(place: Place): Place[] {
  return place.kind === "variable" ? [place] : [place, ...wayTo(place.of)];
}
