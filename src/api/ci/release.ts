/** The two ends of a pipeline's release: what the verify job shows, and what the release job does. */
import { appendFileSync, realpathSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { splitIntoJobs, whyNoReleaseJob } from "../../plan/jobs.js";
import type { Plan } from "../../plan/plan.js";
import { renderOffer, type Offer } from "../../report/ci/offer.js";
import { CI_FOLDER, HANDOVER_FOLDER } from "../../report/ci/pipeline.js";
import { handOver, notHandedOver } from "../../runtime/ci/propose.js";
import { release } from "../../runtime/ci/release.js";
import { refusal } from "../../runtime/ci/take-over.js";
import { TrellisError } from "../../runtime/problem.js";
import { namesIn, STATE_FOLDER, writeAtomically } from "../../runtime/store/layout.js";
import type { RunSummary } from "../../runtime/summary.js";
import type { RunOptions } from "../run.js";
import { surroundingsOf, type Workflow } from "../workflow.js";
import { checkoutOf, trackedFiles, whyEdited, whyNotCommit } from "./checkout.js";
import { githubJob } from "./github-job.js";
import { gitlabJob } from "./gitlab-job.js";
import type { CiJob, Variables } from "./job.js";
import { addToSummary } from "./step-summary.js";

export interface CiOptions extends Pick<RunOptions, "signal"> {
  /** The job's environment variables. The default is this process's. */
  readonly variables?: Variables;
}

export interface CiReleaseOptions extends CiOptions, Pick<RunOptions, "onEvent"> {
  /** The platform's environment, for which a person must have approved. */
  readonly environment: string;
}

const FRESH_STATE: ReadonlySet<string> = new Set([".gitignore", "lock", basename(CI_FOLDER)]);

/** After a `verify` that passed: writes the handover, and gives what the release job would do. */
export async function proposeRelease(
  workflow: Workflow,
  { variables = process.env, signal }: CiOptions = {},
): Promise<Offer> {
  const { plan, root } = workflow;
  const { pipeline } = jobOf(variables);
  requireReleasable(plan);
  const problem = await whyNotCommit(root, pipeline.commit);
  if (problem !== undefined) throw notHandedOver(problem);
  const folder = join(root, HANDOVER_FOLDER);
  const { top } = checkoutOf(root);
  const tracked = new Set(await trackedFiles(top));
  const comesByItself = (file: string): boolean =>
    plan.settings?.ci?.setup !== undefined ||
    tracked.has(realpathSync(file)) ||
    !file.startsWith(`${top}/`) ||
    file.includes("/node_modules/");
  const { handover, digest } = await handOver(
    plan,
    { pipeline, folder, top, comesByItself },
    surroundingsOf(workflow, signal),
  );
  const actions = splitIntoJobs(plan).actions.flatMap(({ id, risk, impact, irreversible, assessment }) =>
    handover.actions
      .filter((shown) => shown.id === id)
      .map((shown) => ({ ...shown, risk, impact, irreversible, assessment })),
  );
  const offer = {
    workflow: plan.workflow,
    profile: plan.profile.name,
    commit: pipeline.commit,
    run: handover.run,
    actions,
  };
  const markdown = renderOffer(offer);
  writeAtomically(join(folder, "proposal.md"), markdown);
  addToSummary(markdown, variables);
  if (variables["GITHUB_OUTPUT"]) appendFileSync(variables["GITHUB_OUTPUT"], `handover=${digest}\n`);
  return offer;
}

/** Runs the L2 and L3 actions and all behind them, on the approval that a person gave this job on its platform. */
export async function releaseInCi(workflow: Workflow, options: CiReleaseOptions): Promise<RunSummary> {
  const { plan, root, origin } = workflow;
  const { variables = process.env, environment, onEvent = (): void => {} } = options;
  const surroundings = surroundingsOf(workflow, options.signal);
  const job = jobOf(variables);
  const { pipeline } = job;
  requireReleasable(plan);
  const wanted = plan.settings?.ci?.environment ?? environment;
  if (wanted !== environment)
    throw refusal(`the workflow names the environment "${wanted}", and this job is for "${environment}"`);
  const problem = (await whyNotCommit(root, pipeline.commit)) ?? whyNotFresh(root) ?? (await whyEdited(root));
  if (problem !== undefined) throw refusal(problem);
  const by = await job.approver(environment, surroundings.signal);
  const handover = {
    folder: join(root, HANDOVER_FOLDER),
    top: checkoutOf(root).top,
    digest: job.handoverDigest(),
  };
  return release(
    plan,
    { ...handover, pipeline, by, origin, onEvent, jobs: availableParallelism() },
    surroundings,
  );
}

function jobOf(variables: Variables): CiJob {
  if (variables["GITHUB_ACTIONS"] === "true") return githubJob(variables);
  if (variables["GITLAB_CI"] === "true") return gitlabJob(variables);
  throw new TrellisError(
    "invalid",
    "This is no job of GitHub Actions or GitLab CI. Elsewhere, release with `trellis run` and `trellis approve`.",
  );
}

/** The committed pipeline may be older than the workflow. */
function requireReleasable(plan: Plan): void {
  const why =
    splitIntoJobs(plan).actions.length === 0
      ? `the profile ${plan.profile.name} reaches no L2 or L3 action`
      : whyNoReleaseJob(plan);
  if (why !== undefined)
    throw new TrellisError(
      "invalid",
      `\`${plan.workflow}\` can have no release job: ${why}. Write the pipeline again.`,
    );
}

function whyNotFresh(root: string): string | undefined {
  const left = namesIn(join(root, STATE_FOLDER)).filter((name) => !FRESH_STATE.has(name));
  return left.length === 0
    ? undefined
    : `${STATE_FOLDER}/ already holds ${left.sort().join(", ")}. A release starts from a clean checkout, so that no result or approval comes from elsewhere`;
}
