/** A release job's run: it starts from the verify job's results, and the platform's approval answers its requests. */
import { formatDuration } from "../../plan/duration.js";
import { secretsOf, splitIntoJobs } from "../../plan/jobs.js";
import type { Origin, RunEvent } from "../../plan/journal.js";
import type { Action, Plan } from "../../plan/plan.js";
import { drive, type DriveOptions } from "../drive.js";
import { surveyNeeds } from "../needs.js";
import { TrellisError } from "../problem.js";
import { driving } from "../store/activity.js";
import { withLock } from "../store/lock.js";
import { RunRecord } from "../store/run-record.js";
import type { RunSummary } from "../summary.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import type { Handover } from "./handover.js";
import { compareWithOffer, refusal, takeOver, type TakeOverOptions } from "./take-over.js";

export interface ReleaseOptions extends TakeOverOptions, Pick<DriveOptions, "jobs" | "onEvent"> {
  /** Who approved on the platform. */
  readonly by: string;
  readonly origin?: Origin;
}

/** How far the verify job's clock may be ahead of this one. */
const CLOCK_SLACK_MS = 60_000;

/** The caller has made sure that a person approved this job, and that `whyNoReleaseJob` has no objection. */
export function release(
  plan: Plan,
  options: ReleaseOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const { root, version: trellis } = surroundings;
  return withLock(root, async () => {
    const { handover, workspace } = await takeOver(plan, options, surroundings);
    // Whatever can be seen to be wrong with a later action stops the first one too.
    for (const action of splitIntoJobs(plan).actions) {
      const verdict = await judge(action, handover, workspace);
      if ("difference" in verdict) throw refusal(verdict.difference);
    }
    await requireNeeds(plan, surroundings);
    const run = RunRecord.create(root, plan, { trellis, origin: options.origin, verifyOnly: false });
    return run.writing(() =>
      driving(root, run.id, () => carryOut(run, handover, options, workspace.surroundings)),
    );
  });
}

async function carryOut(
  run: RunRecord,
  handover: Handover,
  { by, jobs, onEvent }: ReleaseOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const message = `The results before the first approval are those of run ${handover.run}, in the verify job of ${handover.pipeline.id}.`;
  for (const event of [...handover.events, { type: "run.warned", message } as const]) run.append(event);
  const record = (event: RunEvent): void => {
    run.append(event);
    onEvent(event);
  };
  const stop = (reason: string): TrellisError => {
    record({ type: "run.cancelled", by: "Trellis", reason });
    const done = splitIntoJobs(run.plan).actions.filter(({ id }) => run.state.actions.get(id)?.wasStarted);
    if (done.length === 0) return refusal(reason);
    return new TrellisError(
      "stale",
      `The release stopped after ${done.map(({ id }) => id).join(", ")}: ${reason}.`,
    );
  };
  const approved = new Set<string>();
  for (;;) {
    const summary = await drive(
      run,
      undefined,
      { jobs, onEvent, force: false, verifyOnly: false },
      surroundings,
    );
    const action = run.state.index.step(summary.requests[0]?.id ?? "");
    if (summary.status !== "waiting" || action?.kind !== "action") return summary;
    if (approved.has(action.id)) throw stop(`the approval of ${action.id} lapsed before it could start`);
    // One at a time, since each action may change what the next is given.
    const verdict = await judge(action, handover, new Workspace(run, surroundings));
    if ("difference" in verdict) throw stop(verdict.difference);
    approved.add(action.id);
    record({ type: "approval.given", id: action.id, by, ...verdict });
  }
}

/** No platform says when a person approved. It was after the handover, so its age is counted from there. */
async function judge(
  action: Action,
  handover: Handover,
  workspace: Workspace,
): ReturnType<typeof compareWithOffer> {
  const limit = action.approvers?.expiresMs;
  const age = Date.now() - Date.parse(handover.made);
  if (limit === undefined || (age >= -CLOCK_SLACK_MS && age <= limit))
    return compareWithOffer(action, handover, workspace);
  return {
    difference: `an approval of ${action.id} lasts ${formatDuration(limit)} from the end of the verify job, and that time has passed`,
  };
}

/** A program with a path is left to the run, since an earlier step may build it. */
async function requireNeeds(plan: Plan, surroundings: Surroundings): Promise<void> {
  const steps = splitIntoJobs(plan).release;
  const own = { ...plan, steps: steps.map((step) => ({ ...step, needs: [] })), secrets: secretsOf(steps) };
  const missing = (await surveyNeeds(own, surroundings)).find(
    ({ name, present }) => !present && !name.includes("/"),
  );
  if (missing)
    throw new TrellisError(
      "broken",
      `Nothing is released: this job lacks the ${missing.kind} \`${missing.name}\`. ${missing.detail}`,
    );
}
