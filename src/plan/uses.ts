import { subexpressions, type Expr } from "./expr.js";
import type { Command, CommandWork, Step, Work } from "./plan.js";

export function commandExprs(command: Command | undefined): Expr[] {
  if (!command) return [];
  if (command.kind === "argv") return [...command.args];
  return command.parts.flatMap((part) => (typeof part === "string" ? [] : [part.value]));
}

export type Commands = Pick<CommandWork, "command" | "version" | "dir" | "env">;

/** What the workflow says that a piece of work starts. A built-in adapter knows that itself. */
export function commandsOf(work: Work): Commands | undefined {
  if (work.kind === "adapter") return work.declared && { ...work.declared, env: {} };
  return work.kind === "command" ? work : undefined;
}

export function workExprs(work: Work): Expr[] {
  if (work.kind === "confirm") return [];
  const exprs =
    work.kind === "adapter"
      ? [...Object.values(work.args), work.inputs]
      : [
          ...commandExprs(work.command),
          ...commandExprs(work.version),
          ...Object.values(work.env),
          work.inputs,
          work.expect,
        ];
  return exprs.filter((expr) => expr !== undefined);
}

/** The expressions of the step itself; those of a phase's checks are not among them. */
export function stepExprs(step: Step): Expr[] {
  switch (step.kind) {
    case "phase":
      return [step.task?.text, step.task?.writes].filter((expr) => expr !== undefined);
    case "gate":
      return Object.values(step.publish);
    case "action":
      return [...workExprs(step.work), ...commandExprs(step.preview)];
  }
}

/** The ids of the checks and gates whose outputs the expressions read. */
export function producersRead(exprs: readonly Expr[]): string[] {
  return [
    ...new Set(exprs.flatMap(subexpressions).flatMap((expr) => (expr.op === "output" ? [expr.of] : []))),
  ];
}

export function secretsRead(exprs: readonly Expr[]): string[] {
  return [
    ...new Set(exprs.flatMap(subexpressions).flatMap((expr) => (expr.op === "secret" ? [expr.name] : []))),
  ];
}

/** Every piece of work in the step, with the id of the check or action that it belongs to. */
export function worksOf(step: Step): { readonly id: string; readonly work: Work }[] {
  if (step.kind === "gate") return [];
  return step.kind === "phase" ? [...step.checks] : [step];
}
