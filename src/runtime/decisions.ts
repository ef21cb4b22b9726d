import type { Manifest, Request, RunEvent } from "../plan/journal.js";
import type { Action } from "../plan/plan.js";
import { assess } from "./interpreter/assess.js";
import { TrellisError, WorkProblem } from "./problem.js";
import { CappedText } from "./process/capped-text.js";
import { spawn } from "./process/spawn.js";
import { withTimeout } from "./process/timeout.js";
import { withLock } from "./store/lock.js";
import { RunRecord } from "./store/run-record.js";
import { unknownOutcomes } from "./summary.js";
import { resolveCommand } from "./work/call.js";
import { resultOfProblem } from "./work/execute.js";
import { requireFresh } from "./work/freshness.js";
import {
  actionQuestion,
  confirmQuestion,
  gateQuestion,
  taskQuestion,
  type Question,
} from "./work/requests.js";
import { Values } from "./work/values.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

/** What a person sees before agreeing. */
export interface Proposal
  extends
    Pick<Request, "id" | "kind" | "subject" | "text" | "risk">,
    Partial<Pick<Action, "impact" | "irreversible" | "assessment">> {
  readonly workflow: string;
  readonly run: string;
  readonly files: Manifest;
  readonly preview?: string;
}

export interface Target {
  readonly id: string;
  /** Needed only where two workflows wait on the same id. */
  readonly workflow?: string;
}

const PREVIEW_TIMEOUT_MS = 60_000;

/** Describes what is waiting under an id, for today's files. It changes nothing. */
export async function propose(target: Target, surroundings: Surroundings): Promise<Proposal> {
  const run = findRun(target, surroundings.root, waitingIds, "an approval");
  const workspace = new Workspace(run, surroundings);
  const { request, files } = await currentQuestion(target.id, workspace);
  const { id, kind, subject, text, risk } = request;
  const proposal = { workflow: run.plan.workflow, run: run.id, id, kind, subject, text, risk, files };
  const step = run.state.index.step(id);
  if (step?.kind !== "action") return proposal;
  const { impact, irreversible, assessment } = step;
  return { ...proposal, impact, irreversible, assessment, preview: await previewOf(step, workspace) };
}

/** Records that a person agreed to a proposal, unless anything in it has changed since it was shown. */
export function accept(proposal: Proposal, by: string, surroundings: Surroundings): Promise<void> {
  return withLock(surroundings.root, async () => {
    const run = findRun(proposal, surroundings.root, waitingIds, "an approval");
    const { id, subject, kind } = (await currentQuestion(proposal.id, new Workspace(run, surroundings)))
      .request;
    if (run.id !== proposal.run || subject !== proposal.subject) {
      throw new TrellisError(
        "stale",
        `${id} changed while you were reading, so nothing was approved. Look at it again.`,
      );
    }
    appendOne(
      run,
      kind === "task" ? { type: "task.finished", id, by } : { type: "approval.given", id, subject, by },
    );
  });
}

/** Records what a person found to have become of an action whose outcome was unknown. */
export function recordOutcome(
  target: Target,
  outcome: "done" | "failed",
  by: string,
  root: string,
): Promise<void> {
  return withLock(root, () => {
    const run = findRun(target, root, ({ state }) => unknownOutcomes(state), "its outcome");
    const verdict = outcome === "done" ? "pass" : "fail";
    const result = {
      verdict,
      summary: `${by} recorded it as ${outcome}`,
      findings: [],
      outputs: {},
      durationMs: 0,
    } as const;
    appendOne(run, { type: "action.finished", id: target.id, result, by });
  });
}

function appendOne(run: RunRecord, event: RunEvent): void {
  try {
    run.append(event);
  } finally {
    run.close();
  }
}

/** What is approved but not yet done can be approved again, as when its files have changed. */
function waitingIds({ state }: RunRecord): readonly string[] {
  const unspent = [...state.approvals.keys()].filter((id) => !state.checks.has(id) && !state.gates.has(id));
  return state.stillOpen([...state.requests.keys(), ...state.awaited, ...unspent]);
}

function findRun(
  { id, workflow }: Target,
  root: string,
  waiting: (run: RunRecord) => readonly string[],
  what: string,
): RunRecord {
  const runs = (workflow === undefined ? RunRecord.workflowsWithRuns(root) : [workflow]).flatMap(
    (name) => RunRecord.latest(root, name, true) ?? [],
  );
  const [run, second] = runs.filter((each) => waiting(each).includes(id));
  if (run && !second) return run;
  if (run && second) {
    throw new TrellisError(
      "invalid",
      `${id} waits in both ${run.plan.workflow} and ${second.plan.workflow}. Choose with --workflow.`,
    );
  }
  const others = [...new Set(runs.flatMap(waiting))];
  const unknown = runs.some(({ state }) => unknownOutcomes(state).includes(id));
  const help = unknown
    ? `Its outcome is unknown: record it with \`trellis resolve\`.`
    : others.length > 0
      ? `Waiting now: ${others.join(", ")}.`
      : "`trellis run` says what is waiting.";
  throw new TrellisError("invalid", `Nothing called ${id} is waiting for ${what}. ${help}`);
}

async function currentQuestion(id: string, workspace: Workspace): Promise<Question> {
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

async function previewOf({ preview, work }: Action, workspace: Workspace): Promise<string | undefined> {
  if (!preview) return undefined;
  const { secrets, signal } = workspace.surroundings;
  const output = new CappedText();
  try {
    const { invocation } = resolveCommand(
      preview,
      work.kind === "command" ? work : { env: {} },
      new Values(workspace, "real"),
      workspace,
    );
    const { exitCode } = await withTimeout(
      PREVIEW_TIMEOUT_MS,
      signal,
      new WorkProblem("fail", "it timed out"),
      (limited) =>
        spawn(invocation, { signal: limited, onOutput: (lines) => output.append(secrets.mask(lines)) }),
    );
    if (exitCode !== 0) throw new WorkProblem("fail", `it exited with code ${exitCode}`);
  } catch (error) {
    output.append(`\nThe preview failed: ${resultOfProblem(error).summary}.`);
  }
  return output.toString().trim();
}
