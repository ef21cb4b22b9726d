import { subexpressions } from "../../plan/expr.js";
import { Ancestry } from "../../plan/graph.js";
import type { Action, Check, Phase, Plan, Step } from "../../plan/plan.js";
import { producersRead, stepExprs, workExprs } from "../../plan/uses.js";

export interface IndexedCheck {
  readonly check: Check;
  readonly phase: Phase;
  readonly position: number;
  /** The checks and gates whose outputs it reads. */
  readonly reads: readonly string[];
}

/** A plan with the look-ups that running it needs. */
export class PlanIndex {
  readonly ancestry: Ancestry<Step>;
  readonly checks = new Map<string, IndexedCheck>();
  private readonly stdoutRead = new Set<string>();
  private readonly effects: bigint;

  constructor(readonly plan: Plan) {
    this.ancestry = new Ancestry(plan.steps);
    this.effects = this.ancestry.maskWhere((step) => step.kind === "action" && step.risk !== "L0");
    for (const step of plan.steps) {
      const exprs = stepExprs(step);
      if (step.kind === "phase") {
        step.checks.forEach((check, position) => {
          const own = workExprs(check.work);
          this.checks.set(check.id, { check, phase: step, position, reads: producersRead(own) });
          exprs.push(...own);
        });
      }
      for (const expr of exprs.flatMap(subexpressions)) {
        if (expr.op === "output" && expr.name === "stdout") this.stdoutRead.add(expr.of);
      }
    }
  }

  step(id: string): Step | undefined {
    return this.ancestry.node(id);
  }

  /** A command's standard output is kept only where the plan reads it. */
  keepsStdout(checkId: string): boolean {
    return this.stdoutRead.has(checkId);
  }

  /** The actions before a step that change something. */
  effectsBefore(id: string): Action[] {
    return this.ancestry.ancestors(id, this.effects).filter((step) => step.kind === "action");
  }

  /** The steps that come after any of `ids`. */
  descendants(ids: Iterable<string>): Step[] {
    const reached = new Set(ids);
    return this.plan.steps.filter(
      (step) => step.needs.some((need) => reached.has(need)) && reached.add(step.id),
    );
  }
}
