import { subexpressions } from "../../plan/expr.js";
import { Ancestry } from "../../plan/graph.js";
import type { Action, Approvers, Check, Phase, Plan, Step } from "../../plan/plan.js";
import { stepExprs, workExprs } from "../../plan/uses.js";

export interface IndexedCheck {
  readonly check: Check;
  readonly phase: Phase;
  readonly position: number;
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
          this.checks.set(check.id, { check, phase: step, position });
          exprs.push(...workExprs(check.work));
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

  /** The id of the step that a check belongs to. A step's own id stays. */
  stepIdOf(id: string): string {
    return this.checks.get(id)?.phase.id ?? id;
  }

  /** Whose approval a step or a `confirm` item takes, where the plan says. */
  approversOf(id: string): Approvers | undefined {
    const asked = this.checks.get(id)?.check.work ?? this.step(id);
    return asked && "approvers" in asked ? asked.approvers : undefined;
  }

  /** A command's standard output is kept only where the plan reads it. */
  keepsStdout(checkId: string): boolean {
    return this.stdoutRead.has(checkId);
  }

  /** The actions before a step or a check that change something. */
  effectsBefore(id: string): Action[] {
    return this.ancestry.ancestors(this.stepIdOf(id), this.effects).filter((step) => step.kind === "action");
  }

  /** The steps that come after any of `ids`. */
  descendants(ids: Iterable<string>): Step[] {
    const reached = new Set(ids);
    return this.plan.steps.filter(
      (step) => step.needs.some((need) => reached.has(need)) && reached.add(step.id),
    );
  }
}
