/** What holds an agent in a run. */
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import type { Rails, TaskScope } from "../../guard/rails.js";
import { DEFAULT_SIGNERS, hasTasks, type Plan, type Policy } from "../../plan/plan.js";
import { assess } from "../interpreter/assess.js";
import type { TaskSetting } from "../interpreter/state.js";
import { unlessMissing } from "../problem.js";
import type { RunRecord } from "../store/run-record.js";
import { worktreeMarkOf } from "../store/worktree-mark.js";
import { currentTask, hasFailed, hasFailedAtTask, phaseOf } from "./turn.js";

/** With no task and no run. Equal policies count once. */
export function railsOf(root: string, policies: readonly Policy[], plan?: Plan): Rails {
  const real = (path: string): string => unlessMissing(() => realpathSync(path)) ?? path;
  const mark = worktreeMarkOf(root);
  const distinct = [...new Map(policies.map((policy) => [JSON.stringify(policy), policy])).values()];
  const inPhases = plan?.steps.flatMap((step) => (step.kind === "phase" ? step.policies : [])) ?? [];
  return {
    root: real(root),
    home: real(homedir()),
    policies: distinct,
    tasks: [],
    held: [],
    ruleFiles: [
      ...[...distinct, ...inPhases].flatMap(({ files = [] }) => files),
      plan ? (plan.settings?.signers ?? DEFAULT_SIGNERS) : [],
    ].flat(),
    worktree: mark && { name: mark.name, temp: real(mark.temp) },
  };
}

export function railsOfTask(
  root: string,
  run: RunRecord,
  task: TaskSetting,
  others: readonly Policy[],
): Rails {
  const { id, writes, scenarios } = task;
  const policies = [...run.plan.policies, ...phaseOf(run, id).policies, ...others];
  return { ...railsOf(root, policies, run.plan), tasks: [{ id, isTask: true, writes, scenarios }] };
}

/** `others` are the policies that hold with or without the run. */
export function railsOfRun(root: string, run: RunRecord, others: readonly Policy[]): Rails {
  const { plan, state } = run;
  const task = currentTask(run);
  if (task) return railsOfTask(root, run, task, others);
  if (!state.isOpen && !hasFailed(run)) return railsOf(root, others, plan);
  const views = assess(state, { running: new Set(), verifyOnly: false }).steps;
  const current = plan.steps.filter(({ id }) => ["failed", "waiting"].includes(views.get(id)?.status ?? ""));
  const ofPhases = current.flatMap((step) => (step.kind === "phase" ? step.policies : []));
  const rails = railsOf(root, [...plan.policies, ...sharedByTasks(plan), ...ofPhases, ...others], plan);
  // A run that an earlier Trellis left at a task does not say what that task may write.
  const waitsForTask = [...state.requests.values()].some(({ kind }) => kind === "task");
  const isIdle = state.isOpen ? hasTasks(plan) && !waitsForTask : hasFailedAtTask(run);
  if (!isIdle) return rails;
  const id = state.isOpen ? (current[0]?.id ?? "its checks") : "trellis resume";
  const idle: TaskScope = { id, isTask: false, writes: [], scenarios: [] };
  return { ...rails, tasks: [idle] };
}

/** A used workflow's policies stand on each of its phases, and must not lapse between two of them. */
function sharedByTasks({ steps }: Plan): Policy[] {
  const [first = [], ...rest] = steps.flatMap((step) =>
    step.kind === "phase" && step.task ? [step.policies] : [],
  );
  const isIn = (policy: Policy, list: readonly Policy[]): boolean =>
    list.some((other) => JSON.stringify(other) === JSON.stringify(policy));
  return rest.length === 0 ? [] : first.filter((policy) => rest.every((list) => isIn(policy, list)));
}
