import type {
  CheckResult,
  Consumed,
  Digest,
  GateResult,
  Request,
  RunEvent,
  WorkResult,
} from "../../plan/journal.js";
import { isIrreversible, type Step } from "../../plan/plan.js";
import type { PlanIndex } from "./plan-index.js";
import { succeeded } from "./verdicts.js";

export interface ActionState {
  readonly subject: Digest | undefined;
  /** Missing, like `subject`, for an action that failed without being started. */
  readonly consumed: Consumed | undefined;
  /** Missing between start and end. With no process behind it, the outcome is unknown. */
  readonly result: WorkResult | undefined;
  /** The steps before it were redone after it ran, so it may have acted on other files. */
  readonly outdated?: "by an action" | "by an edit";
}

/** What a journal says so far. Statuses are not kept: `assess` derives them. */
export class RunState {
  readonly checks = new Map<string, CheckResult>();
  readonly gates = new Map<string, GateResult>();
  readonly actions = new Map<string, ActionState>();
  readonly requests = new Map<string, Request>();
  readonly approvals = new Map<string, Digest>();
  readonly tasksDone = new Set<string>();
  readonly retries = new Map<string, number>();
  /** Why the results must be compared with the files before the run goes on. */
  unverified: "resumed" | "acted" | undefined;
  /** Whether the next command goes on with this run. */
  open = true;

  constructor(readonly index: PlanIndex) {}

  apply(event: RunEvent): void {
    switch (event.type) {
      case "run.started":
      case "check.started":
        return;
      case "run.resumed":
        return this.resume();
      case "run.revalidated":
        return this.voidStale(Object.keys(event.stale), event.byAction);
      case "run.stopped":
        this.open = event.open;
        return;
      case "check.finished":
        return void this.checks.set(event.id, event.result);
      case "gate.finished":
        return void this.gates.set(event.id, event.result);
      case "approval.requested":
        return void this.requests.set(event.request.id, event.request);
      case "approval.given":
        this.requests.delete(event.id);
        return void this.approvals.set(event.id, event.subject);
      case "task.finished":
        this.requests.delete(event.id);
        return void this.tasksDone.add(event.id);
      case "task.reopened":
        return this.reopen(event.id);
      case "action.started":
        this.approvals.delete(event.id);
        return void this.actions.set(event.id, {
          subject: event.subject,
          consumed: event.consumed,
          result: undefined,
        });
      case "action.finished":
        return this.finishAction(event.id, event.result);
      case "action.kept":
        return this.markOutdated(event.id, undefined);
    }
  }

  /** What the actions before a step were given. Whatever comes after them may stand on it. */
  effectsBefore(id: string): (Digest | undefined)[] {
    return this.index.effectsBefore(id).map((action) => this.actions.get(action.id)?.consumed?.key);
  }

  /** A failed action is not retried, and a handler leaves its run failed: only handlers are left to such a run. */
  get isSpent(): boolean {
    return this.index.plan.steps.some((step) => {
      const action = this.actions.get(step.id);
      if (action) return step.handler || (action.result !== undefined && !succeeded(action.result.verdict));
      return step.handler && step.kind === "phase" && step.checks.some(({ id }) => this.checks.has(id));
    });
  }

  private resume(): void {
    this.requests.clear();
    if (this.isSpent) return;
    for (const [id, { verdict, evidence }] of this.checks) {
      if (!evidence || !succeeded(verdict)) this.checks.delete(id);
    }
    // An L0 action only reads, so one that was cut off simply runs again.
    for (const [id, { result }] of this.actions) {
      const step = this.index.step(id);
      if (!result && step?.kind === "action" && step.risk === "L0") this.actions.delete(id);
    }
    this.unverified = "resumed";
  }

  private finishAction(id: string, result: WorkResult): void {
    const step = this.index.step(id);
    const earlier = this.actions.get(id);
    const started = earlier !== undefined && !earlier.result;
    this.actions.set(id, { subject: earlier?.subject, consumed: earlier?.consumed, result });
    if (started && step?.kind === "action" && step.risk !== "L0" && !step.handler)
      this.unverified ??= "acted";
  }

  private voidStale(ids: readonly string[], byAction: boolean): void {
    const phases = new Map<string, number>();
    for (const id of ids) {
      const found = this.index.checks.get(id);
      if (!found || (phases.get(found.phase.id) ?? Infinity) <= found.position) continue;
      phases.set(found.phase.id, found.position);
      for (const later of found.phase.checks.slice(found.position)) this.forget(later.id);
    }
    const actions = ids.flatMap((id) => this.index.step(id) ?? []);
    const behind = this.index.descendants([...phases.keys(), ...actions.map(({ id }) => id)]);
    for (const step of [...actions, ...behind]) this.voidStep(step, byAction);
    // Between two commands anything may have happened, so each gate is judged again.
    if (!byAction) this.gates.clear();
    this.unverified = undefined;
  }

  private reopen(id: string): void {
    const phase = this.index.step(id);
    for (const step of phase ? [phase, ...this.index.descendants([id])] : []) {
      this.tasksDone.delete(step.id);
      this.voidStep(step, false);
    }
    this.retries.set(id, (this.retries.get(id) ?? 0) + 1);
  }

  /** An action's own effects never make it run again, and nothing makes an L2 or L3 action run again. */
  private voidStep(step: Step, byAction: boolean): void {
    this.forget(step.id);
    if (step.kind === "phase") for (const { id } of step.checks) this.forget(id);
    if (step.kind !== "action" || !this.actions.get(step.id)?.result) return;
    if (byAction && step.risk !== "L0") this.markOutdated(step.id, "by an action");
    else if (isIrreversible(step.risk)) this.markOutdated(step.id, "by an edit");
    else this.actions.delete(step.id);
  }

  private markOutdated(id: string, outdated: ActionState["outdated"]): void {
    const action = this.actions.get(id);
    if (action) this.actions.set(id, { ...action, outdated });
  }

  private forget(id: string): void {
    this.checks.delete(id);
    this.gates.delete(id);
    this.requests.delete(id);
  }
}
