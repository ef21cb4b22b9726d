/** Which code can have an effect, by the text alone. */
import {
  CLOCK,
  rootOf,
  type Controller,
  type Expr,
  type Place,
  type Pou,
  type Stmt,
  type Variable,
} from "../model/program.js";
import { fold } from "../model/fold.js";
import { blockOf, isOf } from "../model/types.js";
import { allExpressions, allWritten, bodiesOf, statementsIn, within } from "../model/walk.js";

export class Reach {
  /** Those that a running program calls, standard blocks too. */
  readonly pous: ReadonlySet<Pou>;
  readonly written: ReadonlySet<Variable>;
  readonly read: ReadonlySet<Variable>;

  constructor(readonly controller: Controller) {
    const pous = new Set(controller.instances.map(({ call }) => call.pou));
    for (const pou of pous)
      for (const expr of allExpressions(pou)) if (expr.kind === "call") pous.add(expr.pou);
    this.pous = pous;
    this.written = new Set([...pous].flatMap(allWritten).map(rootOf));
    this.read = new Set(variablesIn([...pous].flatMap(allExpressions)));
  }

  /** Whether any statement names a variable on the way to this place as its target. */
  mayWrite(place: Place): boolean {
    return variablesIn(within([place])).some((variable) => this.written.has(variable));
  }

  /**
   * Whether nothing but `driven` comes in from outside, and nothing but `wired` goes out. A global or an address may
   * belong to a panel, a variable that has no value from anywhere is likely an input, and an RTC tells the date.
   */
  isClosed(wired: readonly Place[], driven: readonly Place[]): boolean {
    const [ins, all] = [driven, wired].map((places) => new Set(variablesIn(within(places))));
    const isOpen = (variable: Variable): boolean => {
      const { section, address, isConstant, initial, type } = variable;
      if (isConstant || variable === CLOCK || ins?.has(variable)) return false;
      if (address?.area === "Q") return !all?.has(variable);
      if (address || section === "global") return true;
      return section === "local" && !initial && !blockOf(type) && !this.written.has(variable);
    };
    return (
      ![...this.read].some(isOpen) &&
      ![...this.pous].some(({ isStandard, key }) => isStandard && key === "RTC")
    );
  }

  get statements(): Stmt[] {
    return [...this.pous].flatMap(bodiesOf).flatMap(statementsIn);
  }

  /** Every constant that is written in the user's code or stands behind a name there. */
  get constants(): { readonly value: NonNullable<ReturnType<typeof fold>>; readonly isTime: boolean }[] {
    const own = [...this.pous].filter(({ isStandard }) => !isStandard);
    const values = (initial: Variable["initial"], type: Variable["type"]): Expr[] => {
      if (initial?.kind === "value")
        return [{ kind: "constant", span: initial.span, type, value: initial.value }];
      if (initial?.kind === "elements" && type.kind === "array")
        return initial.runs.flatMap(({ value }) => values(value, type.element));
      if (initial?.kind !== "fields" || type.kind !== "struct") return [];
      return [...initial.fields].flatMap(([key, value]) => values(value, type.fields.get(key)?.type ?? type));
    };
    const declared = [
      ...own.flatMap(({ variables }) => [...variables.values()]),
      ...this.controller.globals.values(),
    ];
    return [
      ...own.flatMap(allExpressions),
      ...declared.flatMap(({ initial, type }) => values(initial, type)),
    ].flatMap((expr) => {
      const value = fold(expr);
      return value === undefined ? [] : { value, isTime: isOf(expr.type, "time") };
    });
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
    const live = new Set(
      variablesIn([...this.pous].flatMap(allExpressions).filter((expr) => !idleParts.has(expr))),
    );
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
