/** How a plan divides between a pipeline's verify job and its release job. */
import { Ancestry } from "./graph.js";
import { isIrreversible, takesApproval, takesSignatures, type Action, type Plan, type Step } from "./plan.js";
import { producersRead, secretsRead, stepExprs, workExprs, worksOf } from "./uses.js";

export interface Jobs {
  /** What `verify` runs, with the handlers that it may call. */
  readonly verify: readonly Step[];
  /** The L2 and L3 actions and all behind them, with their handlers. */
  readonly release: readonly Step[];
  /** What the platform's approval stands for. A handler is none of them: nobody knows beforehand what it will meet. */
  readonly actions: readonly Action[];
}

/** Steps that the profile blocks are in neither job. */
export function splitIntoJobs({ steps }: Plan): Jobs {
  const blocked = blockedSteps(steps);
  const risky = withAllBehind(steps, isRisky);
  const reached = steps.filter(({ id }) => !blocked.has(id));
  const withHandlers = (own: readonly Step[]): Step[] => {
    const called = new Set(own.flatMap(({ onFailure }) => onFailure));
    return [...own, ...reached.filter(({ id }) => called.has(id))];
  };
  const main = reached.filter(({ handler }) => !handler);
  return {
    verify: withHandlers(main.filter(({ id }) => !risky.has(id))).filter((step) => !isRisky(step)),
    release: withHandlers(main.filter(({ id }) => risky.has(id))),
    actions: main.filter(isRisky),
  };
}

/** The ids of what the profile leaves out, and of all behind it. */
export function blockedSteps(steps: readonly Step[]): Set<string> {
  return withAllBehind(steps, ({ leftOut }) => leftOut !== undefined);
}

function withAllBehind(steps: readonly Step[], starts: (step: Step) => boolean): Set<string> {
  const ids = new Set<string>();
  for (const step of steps) if (starts(step) || step.needs.some((id) => ids.has(id))) ids.add(step.id);
  return ids;
}

export function isRisky(step: Step): step is Action {
  return step.kind === "action" && isIrreversible(step.risk);
}

/** Why a step stops for a person or an agent, as a clause. */
export function whyItWaits(step: Step): string | undefined {
  const { id } = step;
  if (step.kind === "gate") return step.approval ? `the gate \`${id}\` takes an approval` : undefined;
  if (step.kind === "action") return takesApproval(step) ? `\`${id}\` takes an approval` : undefined;
  if (step.task) return `\`${id}\` has a task`;
  const item = step.checks.find(({ work }) => work.kind === "confirm");
  return item && `a person must tick \`${item.id}\``;
}

/** Why one approval on the platform cannot stand for all that the release job would do, as a clause. */
export function whyNoReleaseJob(plan: Plan): string | undefined {
  const { release, actions } = splitIntoJobs(plan);
  const signed = actions.find(({ approvers }) => takesSignatures(approvers));
  if (signed) return `\`${signed.id}\` takes signed approvals, which a click on the platform is not`;
  const [wait] = release.flatMap((step) => (step.handler || isRisky(step) ? [] : (whyItWaits(step) ?? [])));
  if (wait !== undefined) return `${wait}, behind an L2 or L3 action`;
  const ancestry = new Ancestry(plan.steps);
  const late = ancestry.maskOf(release.map(({ id }) => id));
  const publishes = plan.steps.some((step) => step.kind === "gate" && Object.keys(step.publish).length > 0);
  for (const action of actions) {
    const checks = ancestry
      .ancestors(action.id, late)
      .flatMap((step) => (step.kind === "phase" ? step.checks : []));
    const read = producersRead(workExprs(action.work));
    const maker = checks.find(
      ({ id, work }) =>
        read.includes(id) || (work.kind === "command" && Object.keys(work.outputs).length > 0),
    );
    if (maker)
      return `\`${action.id}\` is given what \`${maker.id}\` makes only after the approval, so no reviewer would see it`;
    if (checks[0] && !publishes && !action.work.inputs)
      return `\`${action.id}\` has no \`inputs\`, so its files are not known until \`${checks[0].id}\` has run, after the approval`;
  }
  return undefined;
}

/** The secrets that these steps read. A `preview` runs in no pipeline. */
export function secretsOf(steps: readonly Step[]): string[] {
  return secretsRead(
    steps.flatMap((step) => [
      ...(step.kind === "action" ? [] : stepExprs(step)),
      ...worksOf(step).flatMap(({ work }) => workExprs(work)),
    ]),
  );
}
