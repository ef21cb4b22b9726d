/** Runs the checks that finishing a task would run, and lets no verdict of theirs count. */
import type { Objections, RunEvent, WorkResult } from "../../plan/journal.js";
import { assess } from "../interpreter/assess.js";
import type { RunState } from "../interpreter/state.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import { openKnownRun } from "../store/run-list.js";
import { runCheck, type RunnableCheck } from "../work/check.js";
import { findStale } from "../work/freshness.js";
import { Workspace } from "../work/workspace.js";

/** It stops at the next gate, action or task. With no `task`, it tries the checks that failed. */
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
  for (let check; (check = nextCheck(state, real.state));) {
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

function nextCheck(state: RunState, real: RunState): RunnableCheck | undefined {
  for (;;) {
    const { next } = assess(state, { running: new Set(), verifyOnly: false });
    for (const intent of next) {
      if (intent.do !== "check" || intent.phase.handler) continue;
      const { work } = intent.check;
      if (work.kind !== "confirm") return { ...intent.check, work };
    }
    if (!next.some((intent) => intent.do !== "reopen" && carryOver(intent.id, state, real))) return undefined;
  }
}

/** A trial asks nobody and does nothing, so the gates, ticks and actions that the run is past stay as they were. */
function carryOver(id: string, state: RunState, real: RunState): boolean {
  const [gate, tick, action] = [real.gates.get(id), real.checks.get(id), real.actions.get(id)];
  if (gate?.open) state.gates.set(id, gate);
  else if (tick && succeeded(tick.verdict)) state.checks.set(id, tick);
  else if (action?.result) state.actions.set(id, { ...action, outdatedBy: undefined });
  else return false;
  return true;
}
