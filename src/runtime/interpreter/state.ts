import type { CheckResult, Digest, GateResult, Request, RunEvent, WorkResult } from "../../plan/journal.js";
import { isIrreversible, type Step } from "../../plan/plan.js";
import type { PlanIndex } from "./plan-index.js";

export interface ActionState {
  readonly subject: Digest | undefined;
  /** Missing between start and end. With no process behind it, the outcome is unknown. */
  readonly result: WorkResult | undefined;
  /** The steps before it were redone after it ran, so it may have acted on other files. */
  readonly outdated: boolean;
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
          result: undefined,
          outdated: false,
        });
      case "action.finished":
        return this.finishAction(event.id, event.result);
      case "action.kept":
        return this.markOutdated(event.id, false);
    }
  }

  private resume(): void {
    for (const [id, { verdict, evidence }] of this.checks) {
      if (!evidence || (verdict !== "pass" && verdict !== "warn")) this.checks.delete(id);
    }
    // An L0 action only reads, so one that was cut off simply runs again.
    for (const [id, { result }] of this.actions) {
      const step = this.index.step(id);
      if (!result && step?.kind === "action" && step.risk === "L0") this.actions.delete(id);
    }
    this.gates.clear();
    this.requests.clear();
    this.unverified = "resumed";
  }

  private finishAction(id: string, result: WorkResult): void {
    const step = this.index.step(id);
    const earlier = this.actions.get(id);
    const started = earlier !== undefined && !earlier.result;
    this.actions.set(id, { subject: earlier?.subject, result, outdated: false });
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
    for (const step of this.index.descendants(phases.keys())) this.voidStep(step, byAction);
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
  private voidStep(step: Step, keepActions: boolean): void {
    this.forget(step.id);
    if (step.kind === "phase") for (const { id } of step.checks) this.forget(id);
    if (step.kind !== "action" || keepActions || this.actions.get(step.id)?.result?.verdict === undefined)
      return;
    if (isIrreversible(step.risk)) this.markOutdated(step.id, true);
    else this.actions.delete(step.id);
  }

  private markOutdated(id: string, outdated: boolean): void {
    const action = this.actions.get(id);
    if (action) this.actions.set(id, { ...action, outdated });
  }

  private forget(id: string): void {
    this.checks.delete(id);
    this.gates.delete(id);
    this.requests.delete(id);
  }
}
