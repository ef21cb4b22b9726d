import { Ancestry } from "../../plan/graph.js";
import { isIrreversible, type Phase, type Step } from "../../plan/plan.js";
import { Names } from "./names.js";
import { checkOf, type Norm } from "./norms.js";

/** Norms, with the steps that their policy stands over. */
export interface Demand {
  readonly norms: readonly Norm[];
  /** Left out, it is the whole plan. */
  readonly steps?: ReadonlySet<string>;
}

/** Makes each norm a check where the work ends, and before whatever could be reached around that. */
export function placeNorms(steps: readonly Step[], demands: readonly Demand[]): readonly Step[] {
  return demands.filter(({ norms }) => norms.length > 0).reduce(place, steps);
}

function place(steps: readonly Step[], demand: Demand): readonly Step[] {
  const scope = steps.filter(({ id, handler }) => !handler && (demand.steps?.has(id) ?? true));
  if (scope.length === 0 && demand.steps) return steps;
  const ancestry = new Ancestry(steps);
  const inScope = ancestry.maskOf(scope.map(({ id }) => id));
  const last = endsOf(scope, ancestry);
  const lastMask = ancestry.maskOf(last.map(({ id }) => id));
  const carriers = new Set<Step>(last);
  const bare = new Set<Step>();
  for (const step of scope.filter((each) => isExit(each, last, ancestry))) {
    if (ancestry.ancestors(step.id, lastMask).length > 0) continue;
    const ends = endsOf(ancestry.ancestors(step.id, inScope), ancestry);
    if (ends.length === 0) bare.add(step);
    for (const end of ends) carriers.add(end);
  }
  let placed = steps.map((step) =>
    step.kind === "phase" && carriers.has(step) ? withNorms(step, demand.norms) : step,
  );
  // With no phase to hold them, they get one of their own.
  for (const step of bare) placed = withOwnPhase(placed, demand.norms, step);
  return carriers.size + bare.size > 0 ? placed : withOwnPhase(placed, demand.norms, undefined);
}

/** The last phases that have a task; or with none, the last phases that can run. */
function endsOf(steps: readonly Step[], ancestry: Ancestry<Step>): Phase[] {
  const phases = steps.filter((step) => step.kind === "phase");
  const leftOut = ancestry.maskWhere((step) => step.leftOut !== undefined);
  const tasks = phases.filter(({ task }) => task);
  const running = phases.filter(
    (phase) => phase.leftOut === undefined && ancestry.ancestors(phase.id, leftOut).length === 0,
  );
  const candidates = [tasks, running].find(({ length }) => length > 0) ?? phases;
  const earlier = new Set<string>();
  const ids = new Set(candidates.map(({ id }) => id));
  for (const { id, needs } of ancestry.nodes.toReversed())
    if (ids.has(id) || earlier.has(id)) for (const need of needs) earlier.add(need);
  return candidates.filter(({ id }) => !earlier.has(id));
}

/** A gate that only lets a task start comes before the result that a norm is about. */
function isExit(step: Step, last: readonly Phase[], ancestry: Ancestry<Step>): boolean {
  if (step.kind !== "gate") return step.kind === "action" && isIrreversible(step.risk);
  const startsTask = last.some(({ id, task }) => task && ancestry.isAncestor(step.id, id));
  return !startsTask || Object.keys(step.publish).length > 0;
}

export function withNorms(phase: Phase, norms: readonly Norm[]): Phase {
  const names = new Names(phase.checks.map(({ id }) => id.slice(phase.id.length + 1)));
  const checks = norms.map((norm) => checkOf(norm, `${phase.id}.${names.take(norm.id, "norm")}`));
  return { ...phase, checks: [...phase.checks, ...checks] };
}

function withOwnPhase(steps: readonly Step[], norms: readonly Norm[], before: Step | undefined): Step[] {
  const id = new Names(steps.map((step) => step.id.replace(/[.[].*/s, ""))).take("norms", "norms");
  const links = { id, needs: before?.needs ?? [], onFailure: [], handler: false };
  const phase = withNorms({ kind: "phase", ...links, mandatory: false, checks: [], policies: [] }, norms);
  if (!before) return [...steps, phase];
  return steps.flatMap((step) =>
    step === before ? [phase, { ...step, needs: [...step.needs, id] }] : [step],
  );
}
