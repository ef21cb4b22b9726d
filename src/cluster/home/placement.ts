import { DEFAULT_LABEL, LOCAL_LABEL, type Action, type Check } from "../../plan/plan.js";
import { secretsRead, workExprs } from "../../plan/uses.js";
import type { PlanIndex } from "../../runtime/interpreter/plan-index.js";
import type { Workspace } from "../../runtime/work/workspace.js";

export function holderOf(id: string, index: PlanIndex): Check | Action {
  const holder = index.checks.get(id)?.check ?? index.step(id);
  if (holder && "work" in holder) return holder;
  throw new Error(`${id} is no check or action of this plan`);
}

export function labelOf(id: string, workspace: Workspace): string {
  const holder = holderOf(id, workspace.state.index);
  const { work, worker } = holder;
  // These need the repository and the installed packages, which do not travel.
  const isBound = work.kind === "adapter" && work.wholeTree && !work.declared;
  if (work.kind === "confirm" || isBound) return LOCAL_LABEL;
  // Nothing is changed, and no secret looked for, on a machine that nobody chose.
  return (
    worker ?? ("risk" in holder || secretsRead(workExprs(work)).length > 0 ? LOCAL_LABEL : DEFAULT_LABEL)
  );
}
