import type {
  CheckResult,
  Consumed,
  Digest,
  GateResult,
  Request,
  RunEvent,
  WorkResult,
} from "../../plan/journal.js";
import type { Step } from "../../plan/plan.js";
import type { PlanIndex } from "./plan-index.js";
import { succeeded } from "./verdicts.js";

/** Who changed the files under the steps before an action, from the most harmless to the least. */
const CAUSES = ["itself", "another action", "an edit"] as const;

export interface ActionState {
  /** Missing, like `consumed` and `checked`, for an action that failed without being started. */
  readonly subject?: Digest;
  readonly consumed?: Consumed;
  /** What `checkedBefore` gave for it. */
  readonly checked?: string;
  /** Missing between start and end. With no process behind it, the outcome is unknown. */
  readonly result?: WorkResult;
  /** The steps before it were redone after it ran, so it may have acted on other files. */
  readonly outdatedBy?: (typeof CAUSES)[number];
  /** It succeeded, and fails only because those files did change. There is nothing for a handler to undo. */
  readonly superseded?: boolean;
}

/** What a journal says so far. Statuses are not kept: `assess` derives them. */
export class RunState {
  readonly checks = new Map<string, CheckResult>();
  readonly gates = new Map<string, GateResult>();
  readonly actions = new Map<string, ActionState>();
  readonly requests = new Map<string, Request>();
  readonly approvals = new Map<string, Digest>();
  /** The actions whose approval was asked for in any command of the run, and that have not started. */
  readonly awaited = new Set<string>();
  readonly tasksDone = new Set<string>();
  readonly retries = new Map<string, number>();
  /** Why the results must be compared with the files before the run goes on. */
  unverified: "resumed" | "acted" | undefined;
  /** Whether the next `run` of its plan goes on with it. */
  isOpen = true;
  private lastAction: string | undefined;

  constructor(readonly index: PlanIndex) {}

  apply(event: RunEvent & { readonly at?: string }): void {
    switch (event.type) {
      case "run.started":
      case "check.started":
      case "journal.mended":
      case "policy.decided":
      case "files.saved":
      case "files.restored":
      case "webhook.failed":
      case "approval.rejected":
      case "action.recovered":
      case "run.cancelled":
        return;
      case "run.stopped":
        return void (this.isOpen = event.open);
      case "run.resumed":
        this.isOpen = true;
        return this.resume();
      case "run.revalidated":
        return this.voidStale(Object.keys(event.stale), event.byAction);
      case "check.finished":
        return void this.checks.set(event.id, event.result);
      case "gate.finished":
        return void this.gates.set(event.id, event.result);
      case "approval.requested":
        if (event.request.kind === "action") this.awaited.add(event.request.id);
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
        return this.startAction(event.id, event.subject, event.consumed);
      case "action.finished":
        return this.finishAction(event.id, event.result, event.consumed);
      case "action.kept":
        return this.updateAction(event.id, { outdatedBy: undefined, checked: this.checkedBefore(event.id) });
    }
  }

  /** Stands for the declared inputs of the checks before a step. */
  checkedBefore(id: string): string {
    const checks = this.index.ancestry
      .ancestors(id)
      .flatMap((step) => (step.kind === "phase" ? step.checks : []));
    const bounded = checks.filter(
      ({ work }) => work.kind === "adapter" || (work.kind === "command" && work.inputs),
    );
    const evidence = bounded.map((check) => this.checks.get(check.id)?.evidence);
    return JSON.stringify(evidence.map((each) => [each?.inputs, each?.discovered]));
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

  /** Those of the steps and items that the run can still go on with. */
  stillOpen(ids: readonly string[]): readonly string[] {
    return this.isSpent ? ids.filter((id) => this.index.step(id)?.handler) : ids;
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

  private startAction(id: string, subject: Digest, consumed: Consumed): void {
    this.approvals.delete(id);
    this.awaited.delete(id);
    this.actions.set(id, { subject, consumed, checked: this.checkedBefore(id) });
  }

  private finishAction(id: string, result: WorkResult, consumed: Consumed | undefined): void {
    const step = this.index.step(id);
    const earlier = this.actions.get(id);
    const superseded = succeeded(earlier?.result?.verdict);
    this.awaited.delete(id);
    this.updateAction(id, {
      result,
      superseded,
      consumed: consumed ?? earlier?.consumed,
      outdatedBy: undefined,
    });
    if (!earlier || earlier.result || step?.kind !== "action" || step.risk === "L0" || step.handler) return;
    this.unverified ??= "acted";
    this.lastAction = id;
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
    const action = this.actions.get(step.id);
    if (step.kind !== "action" || !action?.result) return;
    if (step.risk === "L0" || (step.risk === "L1" && !byAction)) return void this.actions.delete(step.id);
    const cause = !byAction ? "an edit" : step.id === this.lastAction ? "itself" : "another action";
    this.updateAction(step.id, {
      outdatedBy: CAUSES.findLast((each) => each === cause || each === action.outdatedBy),
    });
  }

  private updateAction(id: string, changes: ActionState): void {
    this.actions.set(id, { ...this.actions.get(id), ...changes });
  }

  private forget(id: string): void {
    this.checks.delete(id);
    this.gates.delete(id);
    this.requests.delete(id);
  }
}
