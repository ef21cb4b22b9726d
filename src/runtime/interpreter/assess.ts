import type { Verdict } from "../../plan/adapter.js";
import type { Status } from "../../plan/journal.js";
import {
  isIrreversible,
  takesApproval,
  type Action,
  type Check,
  type Gate,
  type Phase,
  type Step,
} from "../../plan/plan.js";
import type { RunState } from "./state.js";
import { effectiveVerdict, statusOf, succeeded, worst } from "./verdicts.js";

/** Something for the runner to do. `id` is what counts as running meanwhile. */
export type Intent = { readonly id: string } & (
  | { readonly do: "check"; readonly phase: Phase; readonly check: Check }
  | { readonly do: "task"; readonly phase: Phase }
  | { readonly do: "gate"; readonly gate: Gate }
  | { readonly do: "action"; readonly action: Action }
  | { readonly do: "reopen"; readonly cause: string }
  | { readonly do: "revalidate"; readonly byAction: boolean }
);

export interface StepView {
  /** `pending` has work ahead or under way. `omitted` is a handler that is not due, or is left out by `verify`. */
  readonly status: Status | "pending" | "omitted";
  readonly verdict?: Verdict;
  readonly reason?: string;
}

export interface Assessment {
  readonly steps: ReadonlyMap<string, StepView>;
  /** They may run side by side. With none, and nothing running, the run can go no further. */
  readonly next: readonly Intent[];
}

export interface Circumstances {
  readonly running: ReadonlySet<string>;
  /** Leave out L2 and L3 actions, and all behind them. */
  readonly verifyOnly: boolean;
}

const PENDING: StepView = { status: "pending" };
const CANCELLED: StepView = { status: "blocked", reason: "the run was cancelled" };
const OMITTED: StepView = { status: "omitted" };

/** The interpreter: from what a run's journal says, the status of every step and what to do next. */
export function assess(state: RunState, circumstances: Circumstances): Assessment {
  return new Assessor(state, circumstances).assess();
}

class Assessor {
  private readonly views = new Map<string, StepView>();
  /** For each step that cannot be gone past, what becomes of the steps behind it. */
  private readonly barriers = new Map<string, StepView>();
  private readonly parallel: Intent[] = [];
  /** These change files or void results, so each runs with nothing beside it. */
  private readonly exclusive: Intent[] = [];
  private readonly spentBy: Step | undefined;

  constructor(
    private readonly state: RunState,
    private readonly circumstances: Circumstances,
  ) {
    this.spentBy = state.spentBy(false);
  }

  assess(): Assessment {
    const { steps } = this.state.index.plan;
    for (const step of steps) if (!step.handler) this.visit(step);
    const failed = steps.filter(({ id }) => ["failed", "error"].includes(this.views.get(id)?.status ?? ""));
    const due = new Set(
      failed.flatMap(({ id, onFailure }) => (this.state.actions.get(id)?.leftNothingToUndo ? [] : onFailure)),
    );
    const settled = ![...this.views.values()].some(({ status }) => status === "pending");
    for (const step of steps.filter(({ handler }) => handler)) {
      if (due.has(step.id) && settled) this.visit(step);
      else this.views.set(step.id, OMITTED);
    }
    return { steps: this.views, next: this.next() };
  }

  private next(): Intent[] {
    const { unverified, cancelled } = this.state;
    if (cancelled) return [];
    const idle = this.circumstances.running.size === 0;
    const goesOn = [...this.views.values()].some(
      ({ status }) => status === "pending" || status === "waiting",
    );
    if (unverified === "resumed" || (unverified === "acted" && goesOn)) {
      return idle ? [{ do: "revalidate", id: "", byAction: unverified === "acted" }] : [];
    }
    if (this.parallel.length > 0) return this.parallel;
    return idle ? this.exclusive.slice(0, 1) : [];
  }

  private visit(step: Step): void {
    const held = this.heldBack(step);
    // What an action did is history, whatever has become of the steps before it.
    const past = step.kind === "action" && held && held !== OMITTED ? this.history(step) : undefined;
    const view = past ?? held ?? this.evaluate(step);
    this.views.set(step.id, view);
    if (held && step.leftOut === undefined) this.barriers.set(step.id, held);
    else if (view.status === "pending") this.barriers.set(step.id, PENDING);
    else if (view.status === "blocked" && step.leftOut === undefined) this.barriers.set(step.id, view);
    else if (view.status !== "passed")
      this.barriers.set(step.id, { status: "blocked", reason: behind(step, view.status) });
  }

  private heldBack(step: Step): StepView | undefined {
    const barriers = step.needs.flatMap((id) => this.barriers.get(id) ?? []);
    const risky = step.kind === "action" && isIrreversible(step.risk);
    if ((risky && this.circumstances.verifyOnly) || barriers.includes(OMITTED)) return OMITTED;
    if (step.leftOut !== undefined) return { status: "blocked", reason: step.leftOut };
    return barriers.find(({ status }) => status === "blocked") ?? barriers[0];
  }

  private evaluate(step: Step): StepView {
    switch (step.kind) {
      case "phase":
        return this.phase(step);
      case "gate": {
        const result = this.state.gates.get(step.id);
        if (result) return settledAs(result.open ? "pass" : "fail", result.summary);
        return this.ask({ do: "gate", id: step.id, gate: step }, this.parallel, "needs an approval");
      }
      case "action": {
        const past = this.state.actions.get(step.id)?.outdatedBy ? undefined : this.history(step);
        const queue = step.risk === "L0" ? this.parallel : this.exclusive;
        return past ?? this.ask({ do: "action", id: step.id, action: step }, queue, "needs an approval");
      }
    }
  }

  private history({ id }: Action): StepView | undefined {
    const action = this.state.actions.get(id);
    if (action?.result) return settledAs(action.result.verdict, action.result.summary);
    if (!action) return undefined;
    return this.circumstances.running.has(id)
      ? PENDING
      : { status: "waiting", reason: "it was started, and its outcome is unknown" };
  }

  private phase(phase: Phase): StepView {
    const { state } = this;
    if (phase.task && !state.tasksDone.has(phase.id)) return this.task(phase);
    const verdicts: Verdict[] = [];
    let waiting: StepView | undefined;
    let earned = false;
    for (const check of phase.checks) {
      const result = state.checks.get(check.id);
      if (result) {
        verdicts.push(effectiveVerdict(check, result.verdict));
        earned ||= check.blocking && succeeded(result.verdict);
        continue;
      }
      const view = this.ask(
        { do: "check", id: check.id, phase, check },
        this.parallel,
        `${check.id} is not ticked`,
      );
      if (view === PENDING) return PENDING;
      waiting ??= view;
    }
    const verdict = worst(verdicts);
    if (verdict === "fail" && this.retries(phase)) return PENDING;
    if (!succeeded(verdict)) return settledAs(verdict);
    if (waiting) return waiting;
    return phase.mandatory && !earned
      ? settledAs("fail", "it is mandatory, and no blocking check ran")
      : settledAs(verdict);
  }

  private task(phase: Phase): StepView {
    const { id, task } = phase;
    const objections = Object.values(this.state.tasksFailed.get(id)?.objections ?? {});
    if (objections.length > 0)
      return settledAs(
        worst(objections.map(({ verdict }) => verdict)),
        objections.map(({ summary }) => summary).join("; "),
      );
    return this.ask(
      { do: "task", id, phase },
      task?.agent ? this.exclusive : this.parallel,
      "its task is not done",
    );
  }

  /** Sends the run back to a task, if that has an attempt left. */
  private retries(phase: Phase): boolean {
    const target = this.state.index.step(phase.retryFrom ?? phase.id);
    if (target?.kind !== "phase" || !target.task || this.state.cancelled) return false;
    if (this.state.attemptOf(target.id) >= target.task.attempts) return false;
    this.exclusive.unshift({ do: "reopen", id: target.id, cause: phase.id });
    return true;
  }

  /** Queues the intent, unless it is under way or a person has been asked. */
  private ask(intent: Intent, queue: Intent[], reason: string): StepView {
    if (this.state.cancelled) return CANCELLED;
    if (this.spentBy && this.isStoppedBy(this.spentBy, intent))
      return { status: "blocked", reason: `${this.spentBy.id} has ended the run` };
    if (this.state.requests.has(intent.id)) return { status: "waiting", reason };
    if (!this.circumstances.running.has(intent.id)) queue.push(intent);
    return PENDING;
  }

  /** Nothing waits for a person any longer, and nothing is changed beside a failure that may have done harm. */
  private isStoppedBy(failed: Step, intent: Intent): boolean {
    const { index, requests, actions } = this.state;
    if (index.step(index.stepIdOf(intent.id))?.handler || this.circumstances.running.has(intent.id))
      return false;
    if (intent.do !== "action") return requests.has(intent.id);
    const mayHaveHarmed =
      failed.kind === "action" && isIrreversible(failed.risk) && actions.get(failed.id)?.wasStarted === true;
    return takesApproval(intent.action) || (mayHaveHarmed && intent.action.risk !== "L0");
  }
}

function settledAs(verdict: Verdict, reason?: string): StepView {
  return { status: statusOf(verdict), verdict, reason };
}

function behind({ id, leftOut }: Step, status: StepView["status"]): string {
  if (leftOut !== undefined) return `it needs ${id}, which is left out`;
  return `it needs ${id}, which ${status === "waiting" ? "is waiting" : status === "failed" ? "failed" : "could not run"}`;
}
