import type { Request } from "../plan/journal.js";
import { describeRejection, tally } from "./approvals/tally.js";
import { currentQuestion, waitingIds } from "./approvals/waiting.js";
import { standingOfRun, type Standing } from "./history/trace.js";
import { TrellisError, WorkProblem } from "./problem.js";
import { survivorsOfAction } from "./process/kill.js";
import { runUnderWay } from "./store/activity.js";
import type { RunRecord } from "./store/run-record.js";
import { summarise, type RunSummary } from "./summary.js";
import { findOutdated } from "./work/freshness.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

/** Something that a person was asked, and that the run has not yet acted on. */
export interface Pending extends Pick<Request, "id" | "kind" | "text"> {
  readonly state: "waiting" | "approved" | "rejected" | "stale";
  readonly approvedBy: readonly string[];
  readonly needed: number;
  readonly note?: string;
}

export interface RunStatus extends Omit<RunSummary, "requests"> {
  readonly standing: Standing;
  readonly started: string;
  /** The checks and actions that are at work, in a run that is `running`. */
  readonly running: readonly string[];
  readonly pending: readonly Pending[];
  /** The results that no longer hold for today's files, each with the reason. */
  readonly stale: Readonly<Record<string, string>>;
  /** For each action whose outcome is unknown, those of its processes that live on. */
  readonly survivors: Readonly<Record<string, readonly number[]>>;
}

/** Where a run stands for today's files. It runs no step, and takes no lock. */
export async function statusOfRun(run: RunRecord, surroundings: Surroundings): Promise<RunStatus> {
  const { root } = surroundings;
  const workspace = new Workspace(run, surroundings);
  const standing = standingOfRun(root, run, await runUnderWay(root));
  // What `verify` left out still waits in a run that it left open.
  const { requests: _asked, ...summary } = summarise(run, run.verifyOnly && !run.state.isOpen, new Set());
  const common = {
    ...summary,
    standing,
    started: run.start.at,
    running: [],
    pending: [],
    stale: {},
    survivors: {},
  };
  if (standing === "running") return { ...common, running: atWork(run), unknownOutcomes: [] };
  if (standing === "cancelled") return common;
  return {
    ...common,
    pending: run.state.isOpen ? await pendingIn(workspace) : [],
    stale: await findOutdated(workspace),
    survivors: survivorsOf(root, summary),
  };
}

function survivorsOf(
  root: string,
  { run, unknownOutcomes }: Pick<RunSummary, "run" | "unknownOutcomes">,
): RunStatus["survivors"] {
  return Object.fromEntries(unknownOutcomes.map((id) => [id, survivorsOfAction(root, run, id)]));
}

function atWork({ records, commands }: RunRecord): string[] {
  const begun = new Set<string>();
  for (const record of records.slice(records.findLastIndex((each) => each === commands.at(-1)))) {
    if (record.type === "check.started" || record.type === "action.started") begun.add(record.id);
    if (record.type === "check.finished" || record.type === "action.finished") begun.delete(record.id);
  }
  return [...begun];
}

async function pendingIn(workspace: Workspace): Promise<Pending[]> {
  const { run, state } = workspace;
  const ids = new Set([...waitingIds(run), ...state.rejections.keys()]);
  const pending: Pending[] = [];
  for (const request of [...ids].flatMap((id) => run.lastRequest(id) ?? [])) {
    const { id, kind, text } = request;
    const asked = { id, kind, text, approvedBy: [], needed: state.index.approversOf(id)?.count ?? 1 };
    try {
      const { isApproved, approvedBy, lapsed, rejection } = await tally(
        (await currentQuestion(id, workspace)).request,
        workspace,
      );
      if (rejection) pending.push({ ...asked, state: "rejected", note: describeRejection(rejection) });
      else
        pending.push({
          ...asked,
          approvedBy,
          state: isApproved ? "approved" : "waiting",
          note: lapsed[0]?.message,
        });
    } catch (error) {
      if (!(error instanceof TrellisError || error instanceof WorkProblem)) throw error;
      pending.push({ ...asked, state: "stale", note: error.message });
    }
  }
  return pending;
}
