/** What a pipeline cannot do or does not know, as sentences. */
import { listed } from "../../compiler/diagnostics/suggest.js";
import { blockedSteps, isRisky, splitIntoJobs, whyItWaits, whyNoReleaseJob } from "../../plan/jobs.js";
import { LOCAL_LABEL, type Plan } from "../../plan/plan.js";
import { worksOf } from "../../plan/uses.js";
import type { Pipeline } from "../../report/ci/pipeline.js";
import type { Workflow } from "../workflow.js";

const HARDWARE_ADAPTERS = ["openfpgaloader.program", "openplc.download"];

export function notesOnStages({ steps, profile }: Plan): string[] {
  const blocked = blockedSteps(steps);
  const stages = steps
    .filter(
      (step) => blocked.has(step.id) && (step.kind === "gate" || (step.kind === "phase" && step.mandatory)),
    )
    .map(({ id }) => id);
  return stages.length > 0 ? [`Under ${profile.name}, a job passes without ${listed(stages, "and")}.`] : [];
}

export function notesOnActions(plan: Plan): string[] {
  const { verify, release, actions } = splitIntoJobs(plan);
  const blocked = plan.steps.filter((step) => isRisky(step) && !step.handler && !actions.includes(step));
  const called = new Set([...verify, ...release].flatMap(({ onFailure }) => onFailure));
  const why = whyNoReleaseJob(plan);
  const { runner, releaseRunner = runner } = plan.settings?.ci ?? {};
  const wired = actions.find(
    ({ work, worker = LOCAL_LABEL }) =>
      worker !== LOCAL_LABEL || (work.kind === "adapter" && HARDWARE_ADAPTERS.includes(work.adapter)),
  );
  const eager = verify.flatMap((step) =>
    step.kind === "action" && step.risk === "L1" && !step.handler ? step.id : [],
  );
  return [
    ...(eager.length > 0
      ? [
          `The verify job runs ${listed(eager, "and")} with no approval, for every event whose profile reaches it.`,
        ]
      : []),
    ...(wired && why === undefined && !releaseRunner
      ? [
          `\`${wired.id}\` needs a machine of yours, and would run on one of the platform's. Name it in \`options.ci.release_runner\`.`,
        ]
      : []),
    ...(blocked.length > 0
      ? [
          `The profile ${plan.profile.name} does not reach ${listed(
            blocked.map(({ id }) => id),
            "and",
          )}, which the pipeline will never run.`,
        ]
      : []),
    ...(why === undefined ? [] : [`There is no release job: ${why}. Release with \`trellis run\`.`]),
    ...plan.steps.flatMap((step) => {
      const wait = called.has(step.id) ? whyItWaits(step) : undefined;
      return wait === undefined ? [] : `No job can carry out the handler \`${step.id}\`: ${wait}.`;
    }),
  ];
}

/** A change is measured from the default branch, so a tag on that branch has none. */
export function notesOnChanges(request: Workflow, tag: Workflow): string[] {
  const earlier = new Set(request.plan.steps.flatMap(worksOf).map(({ id }) => id));
  const idle = tag.plan.steps.flatMap(worksOf).filter(({ id, work }) => {
    if (work.kind !== "adapter" || earlier.has(id)) return false;
    const takesBase = tag.adapters.some(
      ({ signature }) => signature.name === work.adapter && "base" in signature.args,
    );
    const base = work.args["base"];
    return takesBase && (base === undefined || (base.op === "const" && base.value === null));
  });
  if (idle.length === 0) return [];
  return [
    `Only tags run ${listed(idle.map(({ id }) => id))}, and a tag on the default branch has no change to judge. Run them from \`standard\`, or set \`base\` to the last release.`,
  ];
}

export function notesOnSetUp(
  { trellis, setup, packages, dependencies }: Pipeline,
  programs: readonly string[],
): string[] {
  if (setup !== undefined) return [];
  const others = programs.filter((program) => !dependencies.some(({ manager }) => manager === program));
  return [
    ...(trellis.from === "runner"
      ? [
          'Nothing installs Trellis, so a job fails unless its runner has it. Add `options = { ci = { install = "..." } }` to the workflow, with a git URL or a tarball.',
        ]
      : []),
    ...(others.length > 0 && packages.length === 0
      ? [
          `Nothing installs ${listed(others, "or")}. Unless the runner has that, add \`packages\` or \`setup\` to \`options.ci\`.`,
        ]
      : []),
  ];
}
