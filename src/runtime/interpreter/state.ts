import type {
  Approval,
  CheckResult,
  Consumed,
  Digest,
  GateResult,
  Request,
  RunEvent,
  WorkResult,
} from "../../plan/journal.js";
import { belongsToWholeTree, isIrreversible, type Step } from "../../plan/plan.js";
import type { PlanIndex } from "./plan-index.js";
import { succeeded } from "./verdicts.js";

/** Who changed the files under the steps before an action, from the most harmless to the least. */
const CAUSES = ["itself", "another action", "an edit"] as const;

export interface ActionState {
  readonly wasStarted?: boolean;
  /** Missing, like `consumed` and `checked`, for an action that failed without being started. */
  readonly subject?: Digest;
  readonly consumed?: Consumed;
  /** What `checkedBefore` gave for it. */
  readonly checked?: string;
  /** Missing between start and end. With no process behind it, the outcome is unknown. */
  readonly result?: WorkResult;
  /** The steps before it were redone after it ran, so it may have acted on other files. */
  readonly outdatedBy?: (typeof CAUSES)[number];
  /** It was rejected, or it succeeded and fails only because those files did change. So it calls no handler. */
  readonly leftNothingToUndo?: boolean;
}

type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;
export type GivenApproval = Approval & { readonly at?: string };
export type TaskSetting = EventOf<"task.set">;
export type Refusal = EventOf<"task.refused">;
export type Rejection = EventOf<"approval.rejected">;

/** What a journal says so far. Statuses are not kept: `assess` derives them. */
export class RunState {
  readonly checks = new Map<string, CheckResult>();
  readonly gates = new Map<string, GateResult>();
  readonly actions = new Map<string, ActionState>();
  readonly requests = new Map<string, Request>();
  /** Each person's last approval, until it is spent. */
  readonly approvals = new Map<string, readonly GivenApproval[]>();
  readonly rejections = new Map<string, Rejection>();
  /** The actions whose approval was asked for in any command of the run, and that have not started. */
  readonly awaited = new Set<string>();
  readonly tasksDone = new Set<string>();
  /** What each task was told in its present or last attempt. */
  readonly tasksSet = new Map<string, TaskSetting>();
  /** The tasks whose agent has no attempt left, or could not be started. */
  readonly tasksFailed = new Map<string, Refusal>();
  /** The manifest of the work tree that every later change must answer for. */
  baseline: Digest | undefined;
  readonly retries = new Map<string, number>();
  /** Why the results must be compared with the files before the run goes on. */
  unverified: "resumed" | "acted" | undefined;
  /** Whether the next `run` of its plan goes on with it. */
  isOpen = true;
  cancelled: EventOf<"run.cancelled"> | undefined;
  /** The tasks that have a snapshot from before their present attempt. */
  readonly tasksSaved = new Set<string>();
  /** Tasks whose work was rolled back. Their results stay on record until the run goes on. */
  private tasksUndone: readonly string[] = [];
  private lastAction: string | undefined;

  constructor(readonly index: PlanIndex) {}

  apply(event: RunEvent & { readonly at?: string }): void {
    switch (event.type) {
      case "run.started":
      case "check.started":
      case "journal.mended":
      case "policy.decided":
      case "run.warned":
      case "agent.started":
      case "task.tried":
        return;
      case "run.stopped":
        this.baseline = event.files ?? this.baseline;
        return this.stop(event.open);
      case "run.resumed":
        return this.resume(event.retriesActions === true);
      case "run.cancelled":
        return this.cancel(event);
      case "files.saved":
        return void this.tasksSaved.add(event.id);
      case "files.restored":
        this.baseline = undefined;
        return void (this.tasksUndone = event.undone);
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
        return this.approve(event);
      case "approval.rejected":
        this.requests.delete(event.id);
        this.approvals.delete(event.id);
        return void this.rejections.set(event.id, event);
      case "task.set":
        this.baseline = event.files ?? this.baseline;
        return void this.tasksSet.set(event.id, event);
      case "task.refused":
        if (event.final) this.tasksFailed.set(event.id, event);
        else if (event.spends) this.spendAttempt(event.id);
        return;
      case "task.finished":
        return this.finishTask(event.id, event.files);
      case "task.reopened":
        this.spendAttempt(event.id);
        return this.reopen(event.id);
      case "action.recovered":
        return this.startAction(event.id, {});
      case "action.started":
        return this.startAction(event.id, { subject: event.subject, consumed: event.consumed });
      case "action.finished":
        return this.finishAction(event.id, event.result, event.consumed);
      case "action.kept":
        return this.updateAction(event.id, { outdatedBy: undefined, checked: this.checkedBefore(event.id) });
    }
  }

  /** The tasks that are set and not done, in the plan's order. */
  get openTasks(): TaskSetting[] {
    return this.index.plan.steps.flatMap(({ id }) =>
      this.tasksDone.has(id) ? [] : (this.tasksSet.get(id) ?? []),
    );
  }

  /** The number of the attempt that a task is in, from 1. */
  attemptOf(id: string): number {
    return (this.retries.get(id) ?? 0) + 1;
  }

  /** Stands for the declared inputs of the checks before a step. */
  checkedBefore(id: string): string {
    const checks = this.index.ancestry
      .ancestors(id)
      .flatMap((step) => (step.kind === "phase" ? step.checks : []));
    const bounded = checks.filter(({ work }) => work.kind !== "confirm" && !belongsToWholeTree(work));
    const evidence = bounded.map((check) => this.checks.get(check.id)?.evidence);
    return JSON.stringify(evidence.map((each) => [each?.inputs, each?.discovered]));
  }

  /** What the actions before a step were given. Whatever comes after them may stand on it. */
  effectsBefore(id: string): (Digest | undefined)[] {
    return this.index.effectsBefore(id).map((action) => this.actions.get(action.id)?.consumed?.key);
  }

  /** A failed action is not retried, and a handler leaves its run failed: only handlers are left to such a run. */
  get isSpent(): boolean {
    return this.spentBy(false) !== undefined;
  }

  /** The step that leaves the run failed for good. `trellis resume` retries an action that can have done no harm. */
  spentBy(retriesActions: boolean): Step | undefined {
    return this.index.plan.steps.find((step) => {
      if (!step.handler)
        return this.hasFailed(step) && !this.wasRejected(step) && !(retriesActions && this.mayRetry(step));
      return (
        this.actions.has(step.id) ||
        (step.kind === "phase" && step.checks.some(({ id }) => this.checks.has(id)))
      );
    });
  }

  /** Those of the steps and items that the run can still go on with. */
  stillOpen(ids: readonly string[]): readonly string[] {
    return this.isSpent ? ids.filter((id) => this.index.step(id)?.handler) : ids;
  }

  private hasFailed({ id }: Step): boolean {
    const result = this.actions.get(id)?.result;
    return result !== undefined && !succeeded(result.verdict);
  }

  private wasRejected({ id }: Step): boolean {
    return this.rejections.has(id) && !this.actions.get(id)?.wasStarted;
  }

  private mayRetry(step: Step): boolean {
    return step.kind === "action" && (!isIrreversible(step.risk) || !this.actions.get(step.id)?.wasStarted);
  }

  private spendAttempt(id: string): void {
    this.retries.set(id, this.attemptOf(id));
  }

  private finishTask(id: string, files: Digest | undefined): void {
    this.requests.delete(id);
    this.tasksDone.add(id);
    this.baseline = files;
    // Its agent may have changed what the checks before it read.
    this.unverified = "resumed";
  }

  private approve(approval: GivenApproval): void {
    const { id, by, subject } = approval;
    const others = (this.approvals.get(id) ?? []).filter(
      (each) => each.by !== by && each.subject === subject,
    );
    this.requests.delete(id);
    this.approvals.set(id, [...others, approval]);
    if (this.rejections.get(id)?.subject !== subject) this.rejections.delete(id);
  }

  /** An approval that was not used ends with its run: `resume` must not bring it back unseen. */
  private stop(open: boolean): void {
    this.isOpen = open;
    for (const id of open ? [] : this.approvals.keys())
      if (!this.gates.get(id)?.open && !succeeded(this.checks.get(id)?.verdict)) this.approvals.delete(id);
  }

  private cancel(event: EventOf<"run.cancelled">): void {
    this.cancelled = event;
    this.isOpen = false;
    for (const held of [this.requests, this.approvals, this.awaited, this.gates]) held.clear();
  }

  private resume(retriesActions: boolean): void {
    this.isOpen = true;
    this.requests.clear();
    if (this.spentBy(retriesActions)) return;
    for (const step of this.index.plan.steps) if (this.hasFailed(step)) this.actions.delete(step.id);
    for (const id of this.tasksUndone) this.reopen(id);
    this.tasksUndone = [];
    this.tasksFailed.clear();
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

  private startAction(id: string, given: ActionState): void {
    this.approvals.delete(id);
    this.awaited.delete(id);
    this.actions.set(id, { ...given, wasStarted: true, checked: this.checkedBefore(id) });
  }

  private finishAction(id: string, result: WorkResult, consumed: Consumed | undefined): void {
    const step = this.index.step(id);
    const earlier = this.actions.get(id);
    this.awaited.delete(id);
    this.updateAction(id, {
      result,
      leftNothingToUndo: earlier ? succeeded(earlier.result?.verdict) : this.rejections.has(id),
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
      this.tasksSaved.delete(step.id);
      this.tasksSet.delete(step.id);
      this.voidStep(step, false);
    }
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
