/** The loop of a coding agent: `next`, work, `done`. */
import { availableParallelism } from "node:os";
import { hasTasks, type Policy } from "../plan/plan.js";
import { counted } from "../plan/counted.js";
import type { DriveOptions } from "../runtime/drive.js";
import { digestOf } from "../runtime/files/digest.js";
import { TrellisError } from "../runtime/problem.js";
import { outdatedPass } from "../runtime/resume.js";
import { runPlan } from "../runtime/runner.js";
import { runUnderWay } from "../runtime/store/activity.js";
import type { RunRecord } from "../runtime/store/run-record.js";
import type { RunSummary } from "../runtime/summary.js";
import { briefOf, type Brief } from "../runtime/tasks/brief.js";
import { answerClaim, type Answer } from "../runtime/tasks/loop.js";
import { revertStrays, type Reversal } from "../runtime/tasks/revert.js";
import { currentTask, hasFailed, latestRuns } from "../runtime/tasks/turn.js";
import { Workspace } from "../runtime/work/workspace.js";
import { accountName } from "./account.js";
import { asRecorded, compileIfAble, loadRun } from "./load-run.js";
import { load, type LoadOptions } from "./load.js";
import { findEntry, findStateRoot } from "./project.js";
import { guardingOf } from "./rails/kept-guarding.js";
import type { RunOptions } from "./run.js";
import { CompileError, surroundingsOf, type Workflow } from "./workflow.js";

export interface TaskOptions extends LoadOptions, Pick<RunOptions, "jobs" | "signal" | "onEvent"> {}

export interface DoneOptions extends TaskOptions {
  /** The first open task, if left out. */
  readonly task?: string;
  /** Only say what would come of it: no attempt is spent, and the run does not move. */
  readonly trial?: boolean;
  readonly by?: string;
}

export interface Done {
  /** Whether the diff was within bounds, and no check failed. */
  readonly accepted: boolean;
  readonly summary: RunSummary;
  /** What comes now. */
  readonly brief: Brief;
}

/** The brief as things stand. It starts nothing and takes no lock. */
export async function brief(options: TaskOptions = {}): Promise<Brief> {
  const root = findStateRoot(options);
  const run = runOf(options);
  return briefOf(root, run, await standingPolicies(options, run), {
    isStarted: run !== undefined && (await runUnderWay(root)) === run.id,
    outdated:
      run && (await outdatedPass(run, surroundingsOf(asRecorded(root, run, options), options.signal))),
  });
}

/** Starts a run or goes on with one, as far as its next task. While a task is open it changes nothing. */
export async function next(options: TaskOptions = {}): Promise<Brief> {
  const moved = await moveOn(options);
  return brief({ ...options, workflow: moved?.workflow ?? options.workflow });
}

/** Compares the diff with `writes`, runs the checks and moves on. */
export async function done(options: DoneOptions = {}): Promise<Done> {
  const run = runOf(options);
  const task = options.task ?? (run && currentTask(run)?.id);
  if (run && (await runUnderWay(findStateRoot(options))) === run.id)
    throw new TrellisError(
      "broken",
      "A command is driving this run. An agent that it started finishes by exiting.",
    );
  const { accepted, summary } =
    run && task !== undefined ? await claim(run, task, options) : await doneWithNoTask(options);
  return { accepted, summary, brief: await brief({ ...options, workflow: summary.workflow }) };
}

/** Puts back the files that no task may change, and keeps what it replaces. */
export async function revert(options: TaskOptions = {}): Promise<Reversal & { readonly text: string }> {
  const run = runOf(options);
  if (!run || !hasTasks(run.plan) || !(run.state.isOpen || hasFailed(run)))
    throw new TrellisError(
      "invalid",
      "No run with tasks is open or has failed, so there is nothing to revert.",
    );
  const reversal = await revertStrays(
    new Workspace(run, surroundingsOf(asRecorded(findStateRoot(options), run, {}))),
  );
  const { reverted, left, keptIn } = reversal;
  const lines = [
    ...(reverted.length > 0
      ? [
          `Put back ${counted(reverted.length, "file")}. What they held is in ${keptIn}.`,
          ...reverted.map(indent),
        ]
      : []),
    ...(left.length > 0
      ? ["No snapshot holds these as they were, so a person must put them back:", ...left.map(indent)]
      : []),
  ];
  return { ...reversal, text: lines.join("\n") || "Every change is one that a task may make." };
}

/** The run that an agent is held to, or the named workflow's. */
export function runOf(options: TaskOptions): RunRecord | undefined {
  return latestRuns(findStateRoot(options)).find(
    ({ plan }) => plan.workflow === (options.workflow ?? plan.workflow),
  );
}

export async function claim(run: RunRecord, task: string | undefined, options: DoneOptions): Promise<Answer> {
  const root = findStateRoot(options);
  const { trial = false, by = accountName() } = options;
  // A workflow that no longer compiles may be the agent's doing, which the diff then shows.
  const today = await compileIfAble(root, run, options);
  const surroundings = surroundingsOf(today ?? asRecorded(root, run, options), options.signal);
  return answerClaim(
    { run: run.id, task, by, plan: today?.plan, trial },
    driveOptions(options),
    surroundings,
  );
}

/** A workflow of checks alone has nothing to mark as done, so they are simply run. */
async function doneWithNoTask(options: DoneOptions): Promise<Pick<Done, "accepted" | "summary">> {
  const run = runOf(options);
  const workflow = run ? await loadRun({ ...options, run: run.id }) : await load(options);
  if (hasTasks(workflow.plan) || options.trial)
    throw new TrellisError("invalid", "No task is open. `trellis next` says what is to be done.");
  const summary = await drive(workflow, options);
  return { accepted: summary.status === "passed" || summary.status === "waiting", summary };
}

/** An agent may start a run, but never one that would take it off the rails of another. */
async function moveOn(options: TaskOptions): Promise<RunSummary | undefined> {
  const root = findStateRoot(options);
  const runs = latestRuns(root);
  const isChosen = [options.workflow, options.profile, options.params].some((each) => each !== undefined);
  const [first] = runs;
  if (first && (await runUnderWay(root)) !== undefined) return undefined;
  if (first && !isChosen && hasTasks(first.plan) && !first.state.isOpen && !first.state.cancelled)
    return undefined;
  const open = first?.state.isOpen && hasTasks(first.plan) ? first : undefined;
  if (open) return goOnWith(open, isChosen, options);
  const workflow = await load(options);
  const last = runs.find(({ plan }) => plan.workflow === workflow.plan.workflow);
  return last && hasTasks(last.plan) && hasFailed(last) ? undefined : drive(workflow, options);
}

async function goOnWith(
  run: RunRecord,
  isChosen: boolean,
  options: TaskOptions,
): Promise<RunSummary | undefined> {
  const { workflow: name, profile } = run.plan;
  const isOther = (options.workflow ?? name) !== name || (options.profile ?? profile.name) !== profile.name;
  const hasTask = currentTask(run) !== undefined;
  // The checks before a task would run again on work that is half done.
  if (hasTask && !isChosen) return undefined;
  const workflow = isOther ? undefined : await loadRun({ ...options, run: run.id });
  if (workflow && digestOf(workflow.plan) === run.planDigest)
    return hasTask ? undefined : drive(workflow, options);
  throw new TrellisError(
    "stale",
    `The run ${run.id} of \`${name}\` is open, and this would be another plan. ${isChosen ? "`trellis next` with no flags goes on with it. " : ""}A person can end it with \`trellis cancel\`.`,
  );
}

function drive(workflow: Workflow, options: TaskOptions): Promise<RunSummary> {
  const { plan, origin } = workflow;
  return runPlan(
    plan,
    { ...driveOptions(options), fresh: false, origin },
    surroundingsOf(workflow, options.signal),
  );
}

function driveOptions({
  jobs = availableParallelism(),
  onEvent = (): void => {},
}: TaskOptions): DriveOptions {
  return { jobs, onEvent, force: false, verifyOnly: false, byAgent: true };
}

/** A run has its own copy of the rules, so its brief needs no source that compiles. */
async function standingPolicies(
  options: TaskOptions,
  run: RunRecord | undefined,
): Promise<readonly Policy[]> {
  try {
    return (await guardingOf(findEntry(options))).rails.policies;
  } catch (error) {
    if (run && error instanceof CompileError) return [];
    throw error;
  }
}

function indent(path: string): string {
  return `  ${path}`;
}
