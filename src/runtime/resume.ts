import { LOCAL_LABEL, type Action, type Plan } from "../plan/plan.js";
import { secretsRead, stepExprs } from "../plan/uses.js";
import type { DriveOptions } from "./drive.js";
import { digestOf } from "./files/digest.js";
import { succeeded } from "./interpreter/verdicts.js";
import { TrellisError } from "./problem.js";
import { secretVariable } from "./process/secrets.js";
import { asItStands, goOn } from "./runner.js";
import { withLock } from "./store/lock.js";
import { RunRecord } from "./store/run-record.js";
import { unknownOutcomes, type RunSummary } from "./summary.js";
import { findOutdated } from "./work/freshness.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

/** Goes on with a workflow's latest run from its last good steps, also if it has ended in a failure. */
export function resumeRun(
  id: string,
  plan: Plan,
  options: Omit<DriveOptions, "verifyOnly">,
  surroundings: Surroundings,
): Promise<RunSummary> {
  const { root } = surroundings;
  return withLock(root, async () => {
    const run = RunRecord.latest(root, plan.workflow);
    if (run?.id !== id)
      throw new TrellisError(
        "invalid",
        `${id} is not the latest run of \`${plan.workflow}\`, and only that can go on.`,
      );
    if (unknownOutcomes(run.state).length > 0) return asItStands(run);
    const obstacle = obstacleTo(run, plan) ?? (await outdatedPass(run, surroundings));
    if (obstacle !== undefined)
      throw new TrellisError(
        "stale",
        `${id} cannot go on: ${obstacle}. \`trellis run\` starts a new run, and reuses what is cached.`,
      );
    if (hasPassed(run)) return asItStands(run, run.verifyOnly);
    const verifyOnly = run.commands.every((command) => command.verifyOnly);
    if (!verifyOnly) requireSecrets(run, surroundings);
    return goOn(run, true, { ...options, verifyOnly }, surroundings);
  });
}

function obstacleTo({ state, planDigest }: RunRecord, plan: Plan): string | undefined {
  if (state.cancelled) return `${state.cancelled.by} cancelled it`;
  if (planDigest !== digestOf(plan)) return "its workflow or its params have changed";
  const spentBy = state.isOpen ? undefined : state.spentBy(true);
  if (!spentBy) return undefined;
  return spentBy.handler
    ? `its handler ${spentBy.id} has run`
    : `${spentBy.id} failed, and an L2 or L3 action is never retried`;
}

function hasPassed({ state, records }: RunRecord): boolean {
  return !state.isOpen && records.findLast((record) => record.type === "run.stopped")?.status === "passed";
}

/** What a run that passed did is history, so going on must not turn it into a failure. */
export async function outdatedPass(run: RunRecord, surroundings: Surroundings): Promise<string | undefined> {
  const [reason] = hasPassed(run) ? Object.values(await findOutdated(new Workspace(run, surroundings))) : [];
  return reason && `it has passed and ended, and since then ${reason}`;
}

/** Unlike the other params, a secret is not remembered. Without it an action would fail, and end the run. */
function requireSecrets({ plan, state, start }: RunRecord, { secrets }: Surroundings): void {
  const runsHere = ({ worker = LOCAL_LABEL }: Action): boolean => !start.cluster || worker === LOCAL_LABEL;
  const ahead = plan.steps.filter(
    (step) =>
      step.kind === "action" && runsHere(step) && !succeeded(state.actions.get(step.id)?.result?.verdict),
  );
  const missing = secretsRead(ahead.flatMap(stepExprs)).find((name) => secrets.find(name) === undefined);
  if (missing !== undefined)
    throw new TrellisError(
      "invalid",
      `The secret \`${missing}\` must be given again. Set ${secretVariable(missing)} or pass --param ${missing}=VALUE.`,
    );
}
