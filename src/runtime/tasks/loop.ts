/** The commands with which an agent steers a run by itself. */
import type { Objections, RunEvent } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import type { DriveOptions } from "../drive.js";
import { clusterOf, withEngine } from "../engine.js";
import { digestOf } from "../files/digest.js";
import { TrellisError } from "../problem.js";
import { asItStands, goOn } from "../runner.js";
import { driving } from "../store/activity.js";
import { withLock } from "../store/lock.js";
import { openKnownRun } from "../store/run-list.js";
import type { RunSummary } from "../summary.js";
import { notify } from "../webhook.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import { finishing, vet } from "./finish.js";
import { keepMemory } from "./recollect.js";
import { tryChecks } from "./trial.js";
import { handOverOf, turnLog, unrecordedDecisions } from "./turn.js";

export interface Claim {
  readonly run: string;
  /** With none, a trial is of the checks that failed. */
  readonly task: string | undefined;
  readonly by: string;
  /** What the run's source compiles to today, if it does. */
  readonly plan: Plan | undefined;
  readonly trial: boolean;
}

export interface Answer {
  readonly accepted: boolean;
  readonly objections: Objections;
  readonly summary: RunSummary;
}

/** Answers the claim that a task is done. A diff that is out of bounds spends no attempt, and counts as a denial. */
export function answerClaim(
  claim: Claim,
  options: DriveOptions,
  surroundings: Surroundings,
): Promise<Answer> {
  const { root } = surroundings;
  const { task, trial } = claim;
  return withLock(root, () =>
    openKnownRun(root, claim.run).writing(async (run) => {
      const workspace = new Workspace(run, surroundings);
      const record = (event: RunEvent): void => (run.append(event), options.onEvent(event));
      if (task !== undefined && !(run.state.isOpen && run.state.openTasks.some(({ id }) => id === task)))
        throw new TrellisError("invalid", `${task} is no open task. \`trellis next\` says what is.`);
      for (const decision of unrecordedDecisions(root, run)) run.append(decision);
      if (task !== undefined && handOverOf(root, run, task))
        return { accepted: false, objections: {}, summary: asItStands(run) };
      const id = task ?? run.plan.workflow;
      if (trial) run.append({ type: "task.tried", id });
      const vetting =
        task === undefined ? undefined : await driving(root, run.id, () => vet(task, workspace));
      let objections = vetting?.objections ?? {};
      const isSound = (): boolean => Object.keys(objections).length === 0;
      if (isSound()) requireSamePlan(claim.plan, workspace);
      if (isSound() && trial)
        objections = await withEngine(clusterOf(run), surroundings, (connected) =>
          driving(root, run.id, () => tryChecks(task, new Workspace(run, connected), options.onEvent)),
        );
      if (!isSound()) await refuse({ type: "task.refused", id, objections }, trial, record, workspace);
      if (!isSound() || trial || !vetting)
        return { accepted: isSound(), objections, summary: asItStands(run) };
      const from = run.records.length;
      (await finishing(id, claim.by, vetting, workspace)).forEach(record);
      const summary = await goOn(run, false, options, surroundings);
      const wasSentBack = run.records.slice(from).some(({ type }) => type === "task.reopened");
      return {
        accepted: !wasSentBack && summary.status !== "failed" && summary.status !== "error",
        objections,
        summary,
      };
    }),
  );
}

async function refuse(
  refusal: RunEvent & { id: string },
  trial: boolean,
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<void> {
  const { root, run } = workspace;
  if (trial) run.append(refusal);
  else record(refusal);
  if (trial) return;
  turnLog(root, run).append({ kind: "done" }, refusal.id);
  (await notify([refusal], workspace)).forEach(record);
  keepMemory(root, run);
}

function requireSamePlan(today: Plan | undefined, { run }: Workspace): void {
  if (today && digestOf(today) === run.planDigest) return;
  throw new TrellisError(
    "stale",
    `The workflow has changed since the run ${run.id} began. A person starts a new one with \`trellis run\`.`,
  );
}
