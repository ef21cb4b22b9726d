/** Runs the checks that finishing a task would run, and lets no verdict of theirs count. */
import type { Objections, RunEvent, WorkResult } from "../../plan/journal.js";
import { assess } from "../interpreter/assess.js";
import type { RunState } from "../interpreter/state.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import { openKnownRun } from "../store/run-list.js";
import { runCheck, type RunnableCheck } from "../work/check.js";
import { findStale } from "../work/freshness.js";
import { Workspace } from "../work/workspace.js";

/** It stops at gates, actions and the next task. With no `task`, it tries the checks that failed. */
export async function tryChecks(
  task: string | undefined,
  real: Workspace,
  onEvent: (event: RunEvent) => void,
): Promise<Objections> {
  const workspace = new Workspace(openKnownRun(real.root, real.run.id), real.surroundings);
  const { state } = workspace;
  state.apply({ type: "run.resumed" });
  if (task !== undefined) state.apply({ type: "task.finished", id: task, by: "" });
  state.apply({ type: "run.revalidated", stale: await findStale(workspace, false), byAction: false });
  const objections: Record<string, WorkResult> = {};
  for (let check; (check = nextCheck(state));) {
    const { id } = check;
    const onStart = (command: string): void => onEvent({ type: "check.started", id, command });
    const result = await runCheck(check, { force: false, onStart }, workspace);
    const finished = { type: "check.finished", id, result } as const;
    state.apply(finished);
    onEvent(finished);
    if (!succeeded(effectiveVerdict(check, result.verdict))) objections[id] = result;
  }
  return objections;
}

function nextCheck(state: RunState): RunnableCheck | undefined {
  for (const intent of assess(state, { running: new Set(), verifyOnly: true }).next) {
    if (intent.do !== "check" || intent.phase.handler) continue;
    const { work } = intent.check;
    if (work.kind !== "confirm") return { ...intent.check, work };
  }
  return undefined;
}
