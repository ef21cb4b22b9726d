import type { JournalRecord, Status } from "../../plan/journal.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import { unlessBroken } from "../problem.js";
import { runUnderWay } from "../store/activity.js";
import { listRuns, type ListedRun } from "../store/run-list.js";
import { RunRecord } from "../store/run-record.js";
import type { CallEntry, Usage } from "../tasks/call-log.js";
import { callsOf } from "../tasks/turn.js";
import { addUp } from "../tasks/usage.js";

/** An `interrupted` run's command was ended from outside. An `abandoned` one was left open for a newer run. */
export type Standing = Status | "running" | "interrupted" | "abandoned" | "cancelled" | "damaged";

export interface RunEntry extends Omit<ListedRun, "id"> {
  readonly run: string;
  readonly status: Standing;
  readonly profile?: string;
  readonly firstFailure?: string;
}

export interface Trace extends RunEntry {
  /** The journal line of the first failure, from 1. */
  readonly failureLine?: number;
  readonly records: readonly JournalRecord[];
  /** What agents did: tool calls, and model calls as they reported them. */
  readonly calls: readonly CallEntry[];
  readonly usage?: Usage;
}

/** Newest first. */
export async function listTraces(
  root: string,
  workflow: string | undefined,
  limit: number,
): Promise<RunEntry[]> {
  const underWay = await runUnderWay(root);
  const listed = listRuns(root).filter((each) => workflow === undefined || each.workflow === workflow);
  return listed.slice(0, limit).map(({ id, ...known }) => {
    const run = unlessBroken(() => RunRecord.open(root, id));
    return run ? entryOf(root, run, underWay) : { run: id, ...known, status: "damaged" };
  });
}

export async function traceOf(root: string, run: RunRecord): Promise<Trace> {
  const failure = firstFailureOf(run);
  const failureLine = failure && run.records.indexOf(failure) + 1;
  const calls = callsOf(root, run);
  const reports = calls.filter((call) => call.kind === "model");
  const usage = reports.length > 0 ? addUp(reports) : undefined;
  return { ...entryOf(root, run, await runUnderWay(root)), failureLine, records: run.records, calls, usage };
}

export function standingOfRun(
  root: string,
  { id, plan, records, state }: RunRecord,
  underWay: string | undefined,
): Standing {
  if (state.cancelled) return "cancelled";
  if (id === underWay) return "running";
  if (state.isOpen && RunRecord.latestId(root, plan.workflow) !== id) return "abandoned";
  const last = records.findLast(({ type }) => ["run.started", "run.resumed", "run.stopped"].includes(type));
  if (last?.type !== "run.stopped") return "interrupted";
  return last.open && last.status === "passed" ? "waiting" : last.status;
}

function entryOf(root: string, run: RunRecord, underWay: string | undefined): RunEntry {
  const { id, plan, start } = run;
  const status = standingOfRun(root, run, underWay);
  return {
    run: id,
    workflow: plan.workflow,
    profile: plan.profile.name,
    started: start.at,
    status,
    firstFailure: firstFailureOf(run)?.id,
  };
}

function firstFailureOf({
  records,
  state,
}: RunRecord): (JournalRecord & { readonly id: string }) | undefined {
  return records
    .filter((record) => "id" in record)
    .find((record) => {
      switch (record.type) {
        case "check.finished": {
          const { verdict } = record.result;
          const check = state.index.checks.get(record.id)?.check;
          return !succeeded(check ? effectiveVerdict(check, verdict) : verdict);
        }
        case "gate.finished":
          return !record.result.open;
        case "action.finished":
          return !succeeded(record.result.verdict);
        default:
          return (
            record.type === "approval.rejected" || (record.type === "task.refused" && record.spends === true)
          );
      }
    });
}
