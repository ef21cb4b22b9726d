/** Decides whether a task is done. */
import type { Objections, RunEvent, WorkResult } from "../../plan/journal.js";
import { changedPaths } from "../files/digest.js";
import { saveTask } from "../history/snapshots.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import { resolveCall } from "../work/call.js";
import { execute } from "../work/execute.js";
import { Values } from "../work/values.js";
import type { Workspace } from "../work/workspace.js";
import { diffOf, resultOfStrays, WRITES_RULE, type Diff } from "./diff.js";
import { phaseOf } from "./turn.js";

export interface Vetting extends Diff {
  readonly objections: Objections;
}

const UNCHANGED: WorkResult = {
  verdict: "fail",
  summary: "No file differs from before the task. Do its work, or tell a person why none is needed",
  findings: [],
  outputs: {},
  durationMs: 0,
};

/** The diff, and then the norms of this work tree, which are in no plan. */
export async function vet(id: string, workspace: Workspace): Promise<Vetting> {
  const diff = await diffOf(workspace);
  if (diff.strays.length > 0) return { ...diff, objections: { [WRITES_RULE]: resultOfStrays(diff.strays) } };
  if (phaseOf(workspace.run, id).task?.mustChange && !differsFromFirstAttempt(id, diff, workspace))
    return { ...diff, objections: { "trellis.must_change": UNCHANGED } };
  const objections: Record<string, WorkResult> = {};
  for (const check of (await workspace.surroundings.treeRules()).checks) {
    if (check.work.kind !== "command") continue;
    const call = resolveCall(check.work, new Values(workspace, "real"), workspace);
    const { result } = await execute(
      check.id,
      call,
      { timeoutMs: check.timeoutMs, isAction: false },
      workspace,
    );
    if (!succeeded(effectiveVerdict(check, result.verdict))) objections[check.id] = result;
  }
  return { ...diff, objections };
}

/** Undoing a failed attempt changes files, and still leaves the task undone. */
function differsFromFirstAttempt(id: string, { files, changed }: Diff, { run, archive }: Workspace): boolean {
  const [first] = run.records.flatMap((record) =>
    record.type === "task.set" && record.id === id ? (record.files ?? []) : [],
  );
  const before = first === undefined ? undefined : archive.manifest(first);
  return (before ? changedPaths(before, files) : changed).length > 0;
}

/** The records that put a task behind its run. */
export async function finishing(
  id: string,
  by: string,
  { files, changed }: Diff,
  workspace: Workspace,
): Promise<RunEvent[]> {
  const isIdle = changed.length === 0 && Boolean(workspace.state.tasksSet.get(id)?.writes?.length);
  const idle: RunEvent = {
    type: "run.warned",
    message: `the task ${id} is called done, and changed no file`,
  };
  return [
    ...(isIdle ? [idle] : []),
    await saveTask(id, "after", workspace),
    { type: "task.finished", id, by, files: workspace.archive.keepManifest(files), changed },
  ];
}
