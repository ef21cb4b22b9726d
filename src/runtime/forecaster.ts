import { evaluate, type Expr } from "../plan/expr.js";
import { takesApproval, type Action, type Check, type Gate, type Phase, type Step } from "../plan/plan.js";
import type { Type } from "../plan/type.js";
import { toText, type Value } from "../plan/value.js";
import { describeRejection, tally } from "./approvals/tally.js";
import type { StepView } from "./interpreter/assess.js";
import { WorkProblem } from "./problem.js";
import { MASK } from "./process/secrets.js";
import { commandOf } from "./work/basis.js";
import { bindCheck } from "./work/binding.js";
import { resolveCall } from "./work/call.js";
import { isReusable, recall } from "./work/check.js";
import { resultOfProblem } from "./work/execute.js";
import { releaseOf } from "./work/gate.js";
import { Values } from "./work/values.js";
import type { Workspace } from "./work/workspace.js";

/** What a run would do about one task, check, gate or action, if all before it passed. */
export interface Forecast extends Partial<Pick<Action, "risk" | "impact">> {
  readonly id: string;
  readonly kind: Step["kind"] | "task" | "check" | "confirm";
  /** `reuse` a result, `run`, `wait` for a person, `skip` what is blocked, or `fail` to start. */
  readonly would: "reuse" | "run" | "wait" | "skip" | "fail";
  /** The command, the task or the statement. An output that is not there yet reads `<step.check.name>`. */
  readonly text?: string;
  readonly reason?: string;
}

type Outcome = Pick<Forecast, "would" | "reason">;

/** What it learns goes into the workspace's state, which is never recorded. */
export class Forecaster {
  readonly forecasts: Forecast[] = [];
  private readonly values: Values;
  /** Once anything would run, it may make the files that later steps lack today. */
  private isCertain = true;

  constructor(
    private readonly workspace: Workspace,
    private readonly force: boolean,
  ) {
    this.values = new ValuesWithGaps(workspace, "masked");
  }

  async visit(step: Step, { status, reason }: StepView): Promise<void> {
    const { id, kind } = step;
    if (status === "blocked") this.add({ id, kind, would: "skip", reason });
    else if (step.kind === "phase") await this.phase(step);
    else if (step.kind === "gate") this.add({ id, kind, ...(await this.gate(step)) });
    else {
      const { risk, impact, work } = step;
      const { text } = resolveCall(work, this.values, this.workspace);
      this.add({ id, kind, risk, impact, text, ...(await this.action(step, status, reason)) });
    }
  }

  private add(forecast: Forecast): void {
    this.forecasts.push(forecast);
    this.isCertain &&= forecast.kind === "gate" || (forecast.would !== "run" && forecast.would !== "wait");
  }

  private async phase({ id, task, checks }: Phase): Promise<void> {
    const would = this.workspace.state.tasksDone.has(id) ? "reuse" : task?.agent?.length ? "run" : "wait";
    if (task) this.add({ id, kind: "task", would, text: toText(this.values.of(task.text)) });
    for (const check of checks) {
      const { work } = check;
      const text =
        work.kind === "confirm" ? work.text : commandOf(resolveCall(work, this.values, this.workspace));
      this.add({
        id: check.id,
        kind: work.kind === "confirm" ? "confirm" : "check",
        text,
        ...(await this.check(check)),
      });
    }
  }

  private async check({ work, ...check }: Check): Promise<Outcome> {
    const { workspace } = this;
    const { id } = check;
    if (workspace.state.checks.has(id)) return { would: "reuse" };
    if (work.kind === "confirm") return this.approval(id);
    if (this.force || !isReusable({ ...check, work }, workspace)) return { would: "run" };
    return this.unlessFailing(async () => {
      const result = recall(await bindCheck(id, work, workspace), workspace);
      if (result) workspace.state.apply({ type: "check.finished", id, result });
      return { would: result ? "reuse" : "run" };
    });
  }

  private gate(gate: Gate): Promise<Outcome> {
    const { id, approval } = gate;
    return this.unlessFailing(async () => {
      const release = this.isCertain ? await releaseOf(gate, this.workspace) : undefined;
      if (release) this.workspace.state.apply({ type: "gate.finished", id, result: release.result });
      return approval ? this.approval(id) : { would: "run" };
    });
  }

  private async action(
    action: Action,
    status: StepView["status"],
    reason: string | undefined,
  ): Promise<Outcome> {
    if (status === "failed" || status === "error") return { would: "fail", reason };
    if (this.workspace.state.actions.has(action.id)) return { would: "reuse" };
    return takesApproval(action) ? this.approval(action.id) : { would: "run" };
  }

  /** In doubt it says `run`: nobody must read that an action would wait, and then see it start. */
  private approval(id: string): Promise<Outcome> {
    const { approvals, rejections } = this.workspace.state;
    const [given, rejection] = [approvals.get(id)?.[0], rejections.get(id)];
    return this.unlessFailing(async () => {
      const found = given && (await tally(given, this.workspace));
      if (found?.isApproved)
        return {
          would: "run",
          reason: `${found.approvedBy.join(", ")} approved it, which holds unless its files have changed`,
        };
      return rejection ? { would: "fail", reason: describeRejection(rejection) } : { would: "wait" };
    });
  }

  private unlessFailing(foresee: () => Promise<Outcome>): Promise<Outcome> {
    return foresee().catch((error: unknown) => {
      const { summary } = resultOfProblem(error);
      return this.isCertain ? { would: "fail", reason: summary } : { would: "run" };
    });
  }
}

/** Names what cannot be known before the steps have run, in place of failing on it. */
class ValuesWithGaps extends Values {
  override of(expr: Expr, dir?: string): Value {
    return orElse(
      () => super.of(expr, dir),
      () =>
        evaluate(expr, {
          output: (of, name) => `<${of}.${name}>`,
          secret: () => MASK,
          files: (globs) => globs,
        }),
    );
  }

  override argument(value: Value, type: Type): Value {
    return orElse(
      () => super.argument(value, type),
      () => value,
    );
  }
}

function orElse(known: () => Value, standIn: () => Value): Value {
  try {
    return known();
  } catch (error) {
    if (error instanceof WorkProblem) return standIn();
    throw error;
  }
}
