import type { Plan } from "../plan/plan.js";
import { Forecaster, type Forecast } from "./forecaster.js";
import { assess } from "./interpreter/assess.js";
import { chooseRun, type RunnerOptions } from "./runner.js";
import { RunRecord } from "./store/run-record.js";
import { unknownOutcomes } from "./summary.js";
import { findStale } from "./work/freshness.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

export interface DryRun {
  readonly dryRun: true;
  readonly workflow: string;
  readonly profile: string;
  /** The open run that it would go on with. */
  readonly run: string | null;
  readonly steps: readonly Forecast[];
}

type Options = Pick<RunnerOptions, "force" | "fresh" | "verifyOnly">;

/** Thinks a run through. It starts no check, action or preview, and only asks tools for their versions. */
export async function dryRun(plan: Plan, options: Options, surroundings: Surroundings): Promise<DryRun> {
  const { open, isHeld } = chooseRun(surroundings.root, plan, options);
  const common = {
    dryRun: true,
    workflow: plan.workflow,
    profile: plan.profile.name,
    run: open?.id ?? null,
  } as const;
  const unknown = open ? unknownOutcomes(open.state) : [];
  if (isHeld)
    return {
      ...common,
      steps: unknown.map((id) => ({ id, kind: "action", would: "wait", reason: "its outcome is unknown" })),
    };
  const workspace = new Workspace(open ?? RunRecord.imagined(surroundings.root, plan), surroundings);
  const { state } = workspace;
  state.apply({ type: "run.resumed" });
  state.apply({ type: "run.revalidated", stale: await findStale(workspace, options.force), byAction: false });
  const views = assess(state, { running: new Set(), verifyOnly: options.verifyOnly }).steps;
  const forecaster = new Forecaster(workspace, options.force);
  for (const step of plan.steps) {
    const view = views.get(step.id);
    if (view && view.status !== "omitted") await forecaster.visit(step, view);
  }
  return { ...common, steps: forecaster.forecasts };
}
