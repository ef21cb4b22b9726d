/** Runs the checks that finishing a task would run, and lets no verdict of theirs count. */
import type { Objections, RunEvent, WorkResult } from "../../plan/journal.js";
import { assess, type Intent } from "../interpreter/assess.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import { openKnownRun } from "../store/run-list.js";
import { runCheck } from "../work/check.js";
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
  const next = (): Intent | undefined =>
    assess(state, { running: new Set(), verifyOnly: true }).next.find(
      (intent) => intent.do === "check" && intent.check.work.kind !== "confirm" && !intent.phase.handler,
    );
  for (let intent; (intent = next())?.do === "check";) {
    const { check, id } = intent;
    if (check.work.kind === "confirm") break;
    const onStart = (command: string): void => onEvent({ type: "check.started", id, command });
    const result = await runCheck({ ...check, work: check.work }, { force: false, onStart }, workspace);
    const finished = { type: "check.finished", id, result } as const;
    state.apply(finished);
    onEvent(finished);
    if (!succeeded(effectiveVerdict(check, result.verdict))) objections[id] = result;
  }
  return objections;
}
