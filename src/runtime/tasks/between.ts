/** What a run with tasks does between two commands. */
import type { RunEvent } from "../../plan/journal.js";
import { TrellisError, unlessBroken } from "../problem.js";
import { RunRecord } from "../store/run-record.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import { describeStrays, diffOf, WRITES_RULE } from "./diff.js";
import { keepMemory } from "./recollect.js";
import { keepStock } from "./stock.js";
import { unrecordedDecisions } from "./turn.js";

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

/** A new run would take the files that the last one refused as its starting point, and never see them. */
export async function requireNoRefusedChanges(workflow: string, surroundings: Surroundings): Promise<void> {
  const run = unlessBroken(() => RunRecord.latest(surroundings.root, workflow));
  const last = run?.records.findLast(({ type }) => type === "task.finished" || type === "task.set");
  if (!run || !last || run.state.openTasks.length === 0) return;
  const since = run.records.slice(run.records.indexOf(last));
  const refused = new Set(
    since
      .flatMap((record) =>
        record.type === "task.refused" ? (record.objections[WRITES_RULE]?.findings ?? []) : [],
      )
      .map(({ file }) => file),
  );
  const strays =
    refused.size === 0
      ? []
      : (await diffOf(new Workspace(run, surroundings))).strays.filter(({ path }) => refused.has(path));
  if (strays.length > 0)
    throw new TrellisError(
      "stale",
      `In the run ${run.id}, ${describeStrays(strays)}, which its task may not do. \`trellis revert\` undoes that; \`trellis run --new\` keeps it.`,
    );
}
