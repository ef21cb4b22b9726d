/** A turn is the stretch of a run in which an agent's calls are counted together. */
import { join } from "node:path";
import type { Ruling } from "../../guard/rails.js";
import type { JournalRecord, RunEvent } from "../../plan/journal.js";
import { hasTasks, type Phase } from "../../plan/plan.js";
import type { TaskSetting } from "../interpreter/state.js";
import { namesIn, PATHS } from "../store/layout.js";
import { RunRecord } from "../store/run-record.js";
import { CallLog, type CallEntry } from "./call-log.js";
import { DEFAULT_MAX_DENIALS, handOver, type Limits } from "./limits.js";

/** The latest run of each workflow, with the one that an agent is held to first. */
export function latestRuns(root: string): RunRecord[] {
  const rank = (run: RunRecord): string =>
    [
      Number(currentTask(run) !== undefined),
      Number(run.state.isOpen && hasTasks(run.plan)),
      run.records.at(-1)?.at,
    ].join();
  return RunRecord.workflowsWithRuns(root)
    .flatMap((workflow) => RunRecord.latest(root, workflow) ?? [])
    .sort((a, b) => (rank(a) < rank(b) ? 1 : -1));
}

/** Of tasks that are open side by side, an agent is given the first. */
export function currentTask({ state }: RunRecord): TaskSetting | undefined {
  return state.isOpen ? state.openTasks.find(({ id }) => !state.tasksFailed.has(id)) : undefined;
}

export function phaseOf({ state }: RunRecord, id: string): Phase {
  const step = state.index.step(id);
  if (step?.kind !== "phase") throw new Error(`${id} is no phase of this plan`);
  return step;
}

export function hasFailed({ state, records }: RunRecord): boolean {
  const status = records.findLast((record) => record.type === "run.stopped")?.status;
  return !state.isOpen && !state.cancelled && (status === "failed" || status === "error");
}

/** Its agent may write nothing until a person has started it again, or cancelled it. */
export function hasFailedAtTask(run: RunRecord): boolean {
  return hasFailed(run) && run.state.baseline !== undefined;
}

/** Only `trellis resume`, which no agent may run, gives a task a new turn with no new attempt. */
function beginsTurn(record: JournalRecord): boolean {
  if (record.type === "run.resumed") return record.retriesActions === true;
  return record.type === "task.refused"
    ? record.spends === true
    : record.type === "task.set" || record.type === "task.finished";
}

export function turnFile({ id, records }: RunRecord): string {
  return `${PATHS.calls(id)}/${records.findLastIndex(beginsTurn) + 1}.jsonl`;
}

export function turnLog(root: string, run: RunRecord): CallLog {
  return new CallLog(join(root, turnFile(run)));
}

export function limitsOf(run: RunRecord, id: string): Limits {
  const maxDenials = run.plan.settings?.maxDenials ?? DEFAULT_MAX_DENIALS;
  return { id, maxSteps: phaseOf(run, id).task?.maxSteps, maxDenials };
}

export function handOverOf(root: string, run: RunRecord, id: string): Ruling | undefined {
  return handOver(limitsOf(run, id), turnLog(root, run));
}

/** All of a run's calls, oldest first, each with its place. */
export function callsOf(root: string, { id }: RunRecord): (CallEntry & { readonly place: string })[] {
  const folder = join(root, PATHS.calls(id));
  return namesIn(folder)
    .sort((a, b) => parseInt(a) - parseInt(b))
    .flatMap((name) =>
      new CallLog(join(folder, name)).entries.map((entry, index) => ({
        ...entry,
        place: `${name}:${index + 1}`,
      })),
    );
}

/** Hooks hold no lock, so what they objected to reaches the journal and the audit log only with the next command. */
export function unrecordedDecisions(root: string, run: RunRecord): RunEvent[] {
  const recorded = new Set(run.records.map((record) => record.type === "policy.decided" && record.call));
  return callsOf(root, run).flatMap((entry): RunEvent | [] => {
    if (
      entry.kind !== "tool" ||
      entry.rule === null ||
      entry.decision === "allow" ||
      recorded.has(entry.place)
    )
      return [];
    const { decision, rule, message, task = run.plan.workflow, place: call } = entry;
    return { type: "policy.decided", id: task, decision, rule, message, call };
  });
}
