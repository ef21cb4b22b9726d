/** What a run with tasks does between two commands. */
import type { RunEvent } from "../../plan/journal.js";
import { TrellisError, unlessBroken } from "../problem.js";
import { RunRecord } from "../store/run-record.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import { describeStrays, diffOf, WRITES_RULE } from "./diff.js";
import { keepMemory } from "./recollect.js";
import { keepStock } from "./stock.js";
import { hasFailedAtTask, unrecordedDecisions } from "./turn.js";

export async function comeToRest(
  stop: Extract<RunEvent, { type: "run.stopped" }>,
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<void> {
  const { root, run, state } = workspace;
  const mayGoOn = stop.open || stop.status !== "passed";
  const isBetweenTasks = mayGoOn && state.openTasks.length === 0 && state.baseline !== undefined;
  record({ ...stop, files: isBetweenTasks ? await keepStock(workspace) : undefined });
  keepMemory(root, run);
}

export async function beforeGoingOn(workspace: Workspace, byAgent: boolean): Promise<RunEvent[]> {
  return [
    ...(await strayWarnings(workspace, byAgent)),
    ...unrecordedDecisions(workspace.root, workspace.run),
  ];
}

/** A person who goes on answers for what changed while no task was open, and is told of it. An agent may not. */
async function strayWarnings(workspace: Workspace, byAgent: boolean): Promise<RunEvent[]> {
  if (workspace.state.openTasks.length > 0 || workspace.state.baseline === undefined) return [];
  const { strays } = await diffOf(workspace);
  if (strays.length === 0) return [];
  const message = `${describeStrays(strays)} while no task was open`;
  if (!byAgent) return [{ type: "run.warned", message }];
  throw new TrellisError(
    "stale",
    `${WRITES_RULE}: ${message}. \`trellis revert\` undoes that, or a person accepts it with \`trellis run\`.`,
  );
}

/**
 * A new run takes today's files as its starting point, and would never see what the last one forbade.
 * Changes that it refused stop the new run, and those made since it failed are told of.
 */
export async function lookBack(workflow: string, surroundings: Surroundings): Promise<RunEvent | undefined> {
  const run = unlessBroken(() => RunRecord.latest(surroundings.root, workflow));
  if (!run) return undefined;
  const refused = refusedFiles(run);
  if (refused.size === 0 && !hasFailedAtTask(run)) return undefined;
  const { strays } = await diffOf(new Workspace(run, surroundings));
  const left = strays.filter(({ path }) => refused.has(path));
  if (left.length > 0)
    throw new TrellisError(
      "stale",
      `In the run ${run.id}, ${describeStrays(left)}, which its task may not do. \`trellis revert\` undoes that; \`trellis run --new\` keeps it.`,
    );
  if (strays.length === 0 || !hasFailedAtTask(run)) return undefined;
  return {
    type: "run.warned",
    message: `${describeStrays(strays)} since the last run failed, which no task may do`,
  };
}

function refusedFiles({ records, state }: RunRecord): Set<string | undefined> {
  const last = records.findLastIndex(({ type }) => type === "task.finished" || type === "task.set");
  const findings = (state.openTasks.length === 0 ? [] : records.slice(last)).flatMap((record) =>
    record.type === "task.refused" ? (record.objections[WRITES_RULE]?.findings ?? []) : [],
  );
  return new Set(findings.map(({ file }) => file));
}
