/** From a workflow's plans to the pipeline that runs them. */
import { join, posix, resolve } from "node:path";
import type { DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import { listed } from "../../compiler/diagnostics/suggest.js";
import { isRisky, secretsOf, splitIntoJobs, whyItWaits, whyNoReleaseJob } from "../../plan/jobs.js";
import { LOCAL_LABEL, type CiSettings, type Plan, type Step } from "../../plan/plan.js";
import { secretsRead, worksOf } from "../../plan/uses.js";
import { canonicalJson } from "../../plan/value.js";
import { TRIGGERS, type Pipeline, type Platform, type Trigger } from "../../report/ci/pipeline.js";
import { digestOf } from "../../runtime/files/digest.js";
import { statOf } from "../../runtime/files/walk.js";
import { TrellisError } from "../../runtime/problem.js";
import { quoteWord } from "../../runtime/process/command.js";
import { secretVariable } from "../../runtime/process/secrets.js";
import { readText } from "../../runtime/store/layout.js";
import { load, type LoadOptions } from "../load.js";
import { findEntry, MAIN_FILE } from "../project.js";
import { secretParams, type Workflow } from "../workflow.js";
import { checkoutOf } from "./checkout.js";
import { findNpmPackages } from "./npm-packages.js";
import { surveyTools } from "./tools.js";

export interface Planned {
  readonly pipeline: Pipeline;
  readonly warnings: readonly DiagnosticData[];
  /** What the pipeline cannot do or does not know, as sentences. */
  readonly notes: readonly string[];
}

type ByTrigger<T> = Readonly<Record<Trigger, T>>;

const DEFAULT_PROFILES: ByTrigger<string> = { push: "fast", "pull request": "standard", tag: "strict" };
const DEFAULT_NODE = "22";
const HARDWARE_ADAPTERS = ["openfpgaloader.program", "openplc.download"];
/** The platforms read the paths of caches and artifacts as globs, with variables. */
const SPECIAL_IN_PATH = /[$%*?[\]{}\\\p{Cc}\u2028\u2029]|^[!#~\s]|\s$/u;

export async function planPipeline(platform: Platform, options: LoadOptions): Promise<Planned> {
  const { root, name: file } = findEntry(options);
  const { top, folder } = checkoutOf(root);
  const workflows = await loadAll(options);
  const { plan, warnings } = workflows.tag;
  const plans = TRIGGERS.map((trigger) => workflows[trigger].plan);
  requireFit(plans, folder, options);
  const settings = settingsOf(plans, root);
  const surveys = await byTrigger((trigger) =>
    surveyTools(splitIntoJobs(workflows[trigger].plan).verify, workflows[trigger]),
  );
  const { release, notes } = releaseOf(plan);
  const forRelease = await surveyTools(release ?? [], workflows.tag);
  const all = [...Object.values(surveys), forRelease];
  const { dependencies, trellisIn } = await findNpmPackages(
    plans,
    all.some(({ usesNode }) => usesNode),
    { root, top },
  );
  const params = Object.entries(options.params ?? {})
    .map(([name, value]) => `${name}=${value}`)
    .sort();
  const source = posix.join(folder, file);
  const place = file === MAIN_FILE ? folder : source;
  const title = place === "" ? plan.workflow : `${plan.workflow} in ${place}`;
  const variant = params.length > 0 ? ` ${digestOf(params).slice(0, 6)}` : "";
  const node = settings.node ?? DEFAULT_NODE;
  const pipeline: Pipeline = {
    command: commandFor(platform, source, plan.workflow, options.profile, params),
    title: title + variant,
    slug: slugOf(title + variant),
    folder,
    file,
    workflow: plan.workflow,
    params,
    profiles: await byTrigger((trigger) => workflows[trigger].plan.profile.name),
    verify: {
      runner: settings.runner ?? [],
      secrets: variablesFor(
        plan,
        plans.flatMap((each) => splitIntoJobs(each).verify),
      ),
      tools: await byTrigger((trigger) => surveys[trigger].tools),
    },
    release: release && {
      runner: settings.releaseRunner ?? settings.runner ?? [],
      secrets: variablesFor(plan, release),
      tools: forRelease.tools,
      environment: settings.environment ?? `release-${slugOf(title)}`,
    },
    node,
    image: settings.image ?? `node:${node}-bookworm`,
    hasSubmodules: statOf(join(top, ".gitmodules")) !== undefined,
    hasLargeFiles: [top, root].some((each) => readText(join(each, ".gitattributes"))?.includes("filter=lfs")),
    packages: settings.packages ?? [],
    setup: settings.setup,
    dependencies,
    trellis: trellisFrom(settings, trellisIn),
  };
  const others = [...new Set(all.flatMap((survey) => survey.others))].sort();
  return {
    pipeline,
    warnings,
    notes: [...notes, ...notesOnChanges(workflows), ...notesOnSetUp(pipeline, others)],
  };
}

async function byTrigger<T>(valueOf: (trigger: Trigger) => T | Promise<T>): Promise<ByTrigger<T>> {
  return {
    push: await valueOf("push"),
    "pull request": await valueOf("pull request"),
    tag: await valueOf("tag"),
  };
}

async function loadAll(options: LoadOptions): Promise<ByTrigger<Workflow>> {
  const only = options.profile === undefined ? undefined : await load(options);
  return byTrigger((trigger) => only ?? load({ ...options, profile: DEFAULT_PROFILES[trigger] }));
}

function requireFit(plans: readonly Plan[], folder: string, { params, profile }: LoadOptions): void {
  for (const plan of plans) {
    const [secret] = Object.keys(secretParams(plan, params));
    if (secret !== undefined)
      throw invalid(
        `\`${secret}\` is a secret, and would stand in the pipeline's file. Set ${secretVariable(secret)} on the platform instead.`,
      );
    const [wait] = splitIntoJobs(plan).verify.flatMap((step) =>
      step.handler ? [] : (whyItWaits(step) ?? []),
    );
    const other =
      profile === undefined && plan !== plans[0] ? ", or name a --profile that leaves it out" : "";
    if (wait !== undefined)
      throw invalid(
        `\`${plan.workflow}\` could never pass in a pipeline under the profile ${plan.profile.name}: ${wait}, and nobody can answer in a job. Compile a workflow that holds only the checks and the L2 and L3 actions${other}.`,
      );
  }
  if (SPECIAL_IN_PATH.test(folder))
    throw invalid(
      `A pipeline cannot name the folder ${JSON.stringify(folder)}: the platform would read a part of it as a variable or a glob. Rename it.`,
    );
}

function settingsOf(plans: readonly Plan[], root: string): CiSettings {
  const [settings = {}, ...others] = plans.map((plan) => plan.settings?.ci ?? {});
  if (others.some((each) => canonicalJson(each) !== canonicalJson(settings)))
    throw invalid(
      "`options.ci` differs between the profiles, and they share one job. Make it the same, or name a --profile.",
    );
  for (const name of ["setup", "install"] as const) {
    const path = settings[name];
    if (path !== undefined && !path.includes("://") && !statOf(resolve(root, path))?.isFile())
      throw invalid(`\`options.ci.${name}\` names ${path}, and there is no such file in the project's root.`);
  }
  return settings;
}

function releaseOf(plan: Plan): { release?: readonly Step[]; notes: string[] } {
  const { verify, release, actions } = splitIntoJobs(plan);
  const blocked = plan.steps.filter((step) => isRisky(step) && !step.handler && !actions.includes(step));
  const called = new Set([...verify, ...release].flatMap(({ onFailure }) => onFailure));
  const why = whyNoReleaseJob(plan);
  const { runner, releaseRunner = runner } = plan.settings?.ci ?? {};
  const wired = actions.find(
    ({ work, worker = LOCAL_LABEL }) =>
      worker !== LOCAL_LABEL || (work.kind === "adapter" && HARDWARE_ADAPTERS.includes(work.adapter)),
  );
  const notes = [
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
  return { release: actions.length > 0 && why === undefined ? release : undefined, notes };
}

/** A change is measured from the default branch, so a tag on that branch has none. */
function notesOnChanges({ tag, "pull request": request }: ByTrigger<Workflow>): string[] {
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

function trellisFrom({ install }: CiSettings, folder: string | undefined): Pipeline["trellis"] {
  if (install !== undefined) return { from: "package", address: install };
  return folder === undefined ? { from: "runner" } : { from: "dependency", folder };
}

function notesOnSetUp({ trellis, setup, packages }: Pipeline, others: readonly string[]): string[] {
  if (setup !== undefined) return [];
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

/** Either job may call the webhook. */
function variablesFor({ settings }: Plan, steps: readonly Step[]): string[] {
  const names = [...secretsOf(steps), ...secretsRead(settings?.webhook ? [settings.webhook.url] : [])];
  return [...new Set(names.map(secretVariable))].sort();
}

/** The same words, however the user found the project. */
function commandFor(
  platform: Platform,
  source: string,
  workflow: string,
  profile: string | undefined,
  params: readonly string[],
): string {
  return [
    "trellis",
    ...(source === MAIN_FILE ? [] : ["-f", source]),
    "compile",
    workflow,
    "--target",
    platform,
    ...(profile === undefined ? [] : ["--profile", profile]),
    ...params.flatMap((param) => ["--param", param]),
  ]
    .map(quoteWord)
    .join(" ");
}

/** Where characters are lost, a digest keeps two titles apart. */
function slugOf(title: string): string {
  const slug = title
    .replace(/[^\w]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60)
    .toLowerCase();
  return /^[a-z\d_]{1,60}$/.test(title) ? slug : `${slug && `${slug}-`}${digestOf(title).slice(0, 6)}`;
}

function invalid(message: string): TrellisError {
  return new TrellisError("invalid", message);
}
