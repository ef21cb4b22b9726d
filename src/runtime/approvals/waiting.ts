/** Finds what waits for a person, and words it for today's files. */
import { assess } from "../interpreter/assess.js";
import { TrellisError, WorkProblem } from "../problem.js";
import { RunRecord } from "../store/run-record.js";
import { unknownOutcomes } from "../summary.js";
import { resultOfProblem } from "../work/execute.js";
import { requireFresh } from "../work/freshness.js";
import {
  actionQuestion,
  confirmQuestion,
  gateQuestion,
  taskQuestion,
  type Question,
} from "../work/requests.js";
import type { Workspace } from "../work/workspace.js";
import { describeRejection } from "./tally.js";

export interface Target {
  readonly id: string;
  /** Needed only where two workflows wait on the same id. */
  readonly workflow?: string;
}

/** What is approved but not yet done can be approved again, as when its files have changed. */
export function waitingIds({ state }: RunRecord): readonly string[] {
  const unspent = [...state.approvals.keys()].filter((id) => !state.checks.has(id) && !state.gates.has(id));
  const awaited = [...state.awaited].filter((id) => !state.rejections.has(id));
  return state.stillOpen([...new Set([...state.requests.keys(), ...awaited, ...unspent])]);
}

export function findRun(
  { id, workflow }: Target,
  root: string,
  waiting: (run: RunRecord) => readonly string[],
  what: string,
): RunRecord {
  const runs = RunRecord.openRuns(root, workflow);
  const [run, second] = runs.filter((each) => waiting(each).includes(id));
  if (run && !second) return run;
  if (run && second) {
    throw new TrellisError(
      "invalid",
      `${id} waits in both ${run.plan.workflow} and ${second.plan.workflow}. Choose with --workflow.`,
    );
  }
  const rejection = runs.flatMap(({ state }) => state.rejections.get(id) ?? []).at(0);
  if (rejection) throw new TrellisError("invalid", `${id} no longer waits: ${describeRejection(rejection)}.`);
  const others = [...new Set(runs.flatMap(waiting))];
  const unknown = runs.some(({ state }) => unknownOutcomes(state).includes(id));
  const help = unknown
    ? `Its outcome is unknown: record it with \`trellis resolve\`.`
    : others.length > 0
      ? `Waiting now: ${others.join(", ")}.`
      : "`trellis run` says what is waiting.";
  throw new TrellisError("invalid", `Nothing called ${id} is waiting for ${what}. ${help}`);
}

export async function currentQuestion(id: string, workspace: Workspace): Promise<Question> {
  const { index } = workspace.state;
  const item = index.checks.get(id);
  const step = item?.phase ?? index.step(id);
  if (!step) throw new Error(`${id} is not in its own plan`);
  try {
    // A task changes files by its nature, so it is asked for whatever has become of them.
    if (!item && step.kind === "phase") return taskQuestion(step, workspace);
    const { steps } = assess(workspace.state, { running: new Set(), verifyOnly: false });
    const unpassed = step.needs.find((need) => steps.get(need)?.status !== "passed");
    if (unpassed !== undefined) throw new WorkProblem("fail", `${unpassed} has not passed`);
    await requireFresh(index.ancestry.ancestors(step.id), workspace);
    if (item?.check.work.kind === "confirm")
      return await confirmQuestion(item.phase, item.check, item.check.work, workspace);
    if (step.kind === "phase") throw new Error(`${id} takes no approval`);
    return await (step.kind === "gate" ? gateQuestion(step, workspace) : actionQuestion(step, workspace));
  } catch (error) {
    throw new TrellisError(
      "stale",
      `${id} cannot be approved: ${resultOfProblem(error).summary}. Run the workflow again first.`,
    );
  }
}
