import type { Finding, Verdict } from "../plan/adapter.js";
import type { Manifest, Request, Status } from "../plan/journal.js";
import { isIrreversible, type Check, type Step } from "../plan/plan.js";
import type { ValueRecord } from "../plan/value.js";
import { assess, type StepView } from "./interpreter/assess.js";
import type { RunState } from "./interpreter/state.js";
import { effectiveVerdict, statusOf, succeeded, worst } from "./interpreter/verdicts.js";
import type { RunRecord } from "./store/run-record.js";

export interface CheckSummary {
  readonly id: string;
  readonly status: Status;
  readonly verdict?: Verdict;
  readonly cached: boolean;
  readonly summary?: string;
  readonly findings: readonly Finding[];
  readonly outputs: ValueRecord;
  readonly output?: string;
  readonly log?: string;
  readonly workers?: readonly string[];
}

export interface StepSummary {
  readonly id: string;
  readonly kind: Step["kind"];
  readonly status: Status;
  readonly verdict?: Verdict;
  /** Whether all its checks came from the cache. */
  readonly cached: boolean;
  readonly reason?: string;
  readonly checks?: readonly CheckSummary[];
  readonly published?: Manifest;
  readonly findings?: readonly Finding[];
  readonly output?: string;
  readonly log?: string;
  readonly workers?: readonly string[];
}

export interface RunSummary {
  readonly status: Status;
  readonly run: string;
  readonly workflow: string;
  readonly profile: string;
  /** The gravest verdict of any step. */
  readonly verdict: Verdict;
  readonly steps: readonly StepSummary[];
  /** What waits for a person. */
  readonly requests: readonly Request[];
  /** Actions that were started and have no recorded end. */
  readonly unknownOutcomes: readonly string[];
  /** L2 and L3 actions that were started and failed. What happens next is a person's decision. */
  readonly failedActions: readonly string[];
  readonly cancelled?: { readonly by: string; readonly reason?: string };
}

/** The run as it stands, with nothing running. `carriedOver` are the checks that passed in an earlier command. */
export function summarise(
  { id, plan, state }: RunRecord,
  verifyOnly: boolean,
  carriedOver: ReadonlySet<string>,
): RunSummary {
  const views = assess(state, { running: new Set(), verifyOnly }).steps;
  const steps = plan.steps.flatMap((step) => {
    const view = views.get(step.id);
    return view && view.status !== "omitted" ? summariseStep(step, view, state, carriedOver) : [];
  });
  const verdict = worst(steps.flatMap((step) => step.verdict ?? []));
  const unknown = unknownOutcomes(state);
  const isWaiting =
    unknown.length > 0 ||
    [...views.values()].some(({ status }) => status === "waiting" || status === "pending");
  const unfinished = state.cancelled ? "blocked" : isWaiting ? "waiting" : "passed";
  const status = statusOf(verdict) === "passed" ? unfinished : statusOf(verdict);
  const waiting = new Set(
    state.stillOpen(steps.filter((step) => step.status === "waiting").map((step) => step.id)),
  );
  const requests = [...state.requests.values()].filter((request) =>
    waiting.has(state.index.stepIdOf(request.id)),
  );
  return {
    status,
    run: id,
    workflow: plan.workflow,
    profile: plan.profile.name,
    verdict,
    steps,
    requests,
    unknownOutcomes: unknown,
    failedActions: plan.steps.filter((step) => failedIrreversibly(step, state)).map((step) => step.id),
    cancelled: state.cancelled && { by: state.cancelled.by, reason: state.cancelled.reason },
  };
}

export function unknownOutcomes({ actions, index }: RunState): string[] {
  return [...actions].flatMap(([id, { result }]) => {
    const step = index.step(id);
    return !result && step?.kind === "action" && step.risk !== "L0" ? id : [];
  });
}

function failedIrreversibly(step: Step, { actions }: RunState): boolean {
  const { wasStarted, result, leftNothingToUndo } = actions.get(step.id) ?? {};
  if (step.kind !== "action" || !isIrreversible(step.risk) || !wasStarted || !result) return false;
  return !succeeded(result.verdict) && !leftNothingToUndo;
}

function summariseStep(
  step: Step,
  view: StepView,
  state: RunState,
  carriedOver: ReadonlySet<string>,
): StepSummary {
  const status = view.status === "pending" || view.status === "omitted" ? "blocked" : view.status;
  const reason = view.status === "pending" ? "the run has not reached it" : view.reason || undefined;
  const common = { id: step.id, kind: step.kind, status, verdict: view.verdict, cached: false, reason };
  switch (step.kind) {
    case "phase": {
      const checks = step.checks.map((check) => summariseCheck(check, state, carriedOver));
      const objections = Object.values(state.tasksFailed.get(step.id)?.objections ?? {});
      const findings = objections.length > 0 ? objections.flatMap((each) => each.findings) : undefined;
      return {
        ...common,
        cached: checks.length > 0 && checks.every(({ cached }) => cached),
        checks,
        findings,
      };
    }
    case "gate":
      return { ...common, published: status === "passed" ? state.gates.get(step.id)?.published : undefined };
    case "action": {
      const result = state.actions.get(step.id)?.result;
      return {
        ...common,
        findings: result?.findings,
        output: result?.output,
        log: result?.log,
        workers: result?.workers,
      };
    }
  }
}

function summariseCheck(check: Check, state: RunState, carriedOver: ReadonlySet<string>): CheckSummary {
  const { id } = check;
  const result = state.checks.get(id);
  if (!result)
    return {
      id,
      status: state.requests.has(id) ? "waiting" : "blocked",
      cached: false,
      findings: [],
      outputs: {},
    };
  const { summary, findings, outputs, output, log, workers } = result;
  const verdict = effectiveVerdict(check, result.verdict);
  return {
    id,
    status: statusOf(verdict),
    verdict,
    cached: result.cached || carriedOver.has(id),
    summary,
    findings,
    outputs,
    output,
    log,
    workers,
  };
}
