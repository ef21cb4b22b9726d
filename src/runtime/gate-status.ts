import type { Manifest } from "../plan/journal.js";
import type { Plan, Step } from "../plan/plan.js";
import { clusterOf, withEngine } from "./engine.js";
import { digestOf } from "./files/digest.js";
import { assess } from "./interpreter/assess.js";
import { RunRecord } from "./store/run-record.js";
import { resultOfProblem } from "./work/execute.js";
import { requireStillOpen } from "./work/freshness.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

export interface GateStatus {
  readonly id: string;
  readonly open: boolean;
  /** Why it is closed. */
  readonly reason?: string;
  readonly run?: string;
  readonly published: Manifest;
}

/** Whether the latest run opened a gate, for this very plan and today's files. It runs no step. */
export async function gateStatus(plan: Plan, gate: Step, surroundings: Surroundings): Promise<GateStatus> {
  const run = RunRecord.latest(surroundings.root, plan.workflow);
  const status = await gateStatusIn(plan, gate, run && new Workspace(run, surroundings));
  if (!run || !status.open || !clusterOf(run)) return status;
  // Only a gate that is open for the recorded tools is worth asking the workers about.
  return withEngine(clusterOf(run), surroundings, (connected) =>
    gateStatusIn(plan, gate, new Workspace(run, connected)),
  );
}

/** Gates that are asked about together can share the latest run, with what is known of its tools. */
export async function gateStatusIn(
  plan: Plan,
  gate: Step,
  latest: Workspace | undefined,
): Promise<GateStatus> {
  const run = latest?.run;
  const closed = (reason: string): GateStatus => ({
    id: gate.id,
    open: false,
    reason,
    run: run?.id,
    published: {},
  });
  if (!latest || !run) return closed(`${plan.workflow} has not been run`);
  if (run.state.cancelled) return closed(`${run.state.cancelled.by} cancelled the latest run`);
  if (run.plan.profile.name !== plan.profile.name) {
    return closed(`the latest run had the profile ${run.plan.profile.name}, not ${plan.profile.name}`);
  }
  if (run.planDigest !== digestOf(plan))
    return closed("the workflow or its params have changed since the latest run");
  const view = assess(run.state, { running: new Set(), verifyOnly: false }).steps.get(gate.id);
  if (view?.status !== "passed") return closed(view?.reason ?? "the latest run has not reached it");
  try {
    await requireStillOpen(gate, latest);
  } catch (error) {
    return closed(resultOfProblem(error).summary);
  }
  return { id: gate.id, open: true, run: run.id, published: run.state.gates.get(gate.id)?.published ?? {} };
}
