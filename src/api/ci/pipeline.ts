/** From a workflow's plans to the pipeline that runs them. */
import { posix } from "node:path";
import type { DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import { secretsOf, splitIntoJobs, whyNoReleaseJob } from "../../plan/jobs.js";
import type { CiSettings, Plan, Step } from "../../plan/plan.js";
import { secretsRead } from "../../plan/uses.js";
import { TRIGGERS, type Pipeline, type Platform, type Trigger } from "../../report/ci/pipeline.js";
import { digestOf } from "../../runtime/files/digest.js";
import { statOf } from "../../runtime/files/walk.js";
import { quoteWord } from "../../runtime/process/command.js";
import { secretVariable } from "../../runtime/process/secrets.js";
import { load, type LoadOptions } from "../load.js";
import { findEntry, MAIN_FILE } from "../project.js";
import type { Workflow } from "../workflow.js";
import { checkoutOf, usesLargeFiles } from "./checkout.js";
import { requireFit, requirePlainNames, requireSomeCheck, settingsOf } from "./fitness.js";
import { notesOnActions, notesOnChanges, notesOnSetUp, notesOnStages } from "./notes.js";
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

export async function planPipeline(platform: Platform, options: LoadOptions): Promise<Planned> {
  const { root, name: file } = findEntry(options);
  const { top, folder } = checkoutOf(root);
  requirePlainNames(folder, file);
  const workflows = await loadAll(options);
  const { plan, warnings } = workflows.tag;
  const plans = TRIGGERS.map((trigger) => workflows[trigger].plan);
  const settings = settingsOf(plans, root);
  const surveys = await byTrigger((trigger) =>
    surveyTools(splitIntoJobs(workflows[trigger].plan).verify, workflows[trigger]),
  );
  const release = releaseOf(plan);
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
  const omissions = [...new Set([workflows["pull request"].plan, plan].flatMap(notesOnStages))];
  const pipeline: Pipeline = {
    omissions,
    terms: termsOf(plan),
    hasOneProfile: options.profile !== undefined,
    command: commandFor(platform, source, plan.workflow, options.profile, params),
    title: title + variant,
    slug: slugOf(title + variant) + (options.profile === undefined ? "" : `-${slugOf(options.profile)}`),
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
    hasSubmodules: statOf(posix.join(top, ".gitmodules")) !== undefined,
    hasLargeFiles: await usesLargeFiles(root, top),
    packages: settings.packages ?? [],
    setup: settings.setup,
    dependencies,
    trellis: trellisFrom(settings, trellisIn),
  };
  const others = [...new Set(all.flatMap((survey) => survey.others))].sort();
  return {
    pipeline,
    warnings,
    notes: [
      ...omissions,
      ...notesOnActions(plan),
      ...notesOnChanges(workflows["pull request"], workflows.tag),
      ...notesOnSetUp(pipeline, others),
    ],
  };
}

async function byTrigger<T>(valueOf: (trigger: Trigger) => T | Promise<T>): Promise<ByTrigger<T>> {
  return {
    push: await valueOf("push"),
    "pull request": await valueOf("pull request"),
    tag: await valueOf("tag"),
  };
}

export async function loadAll(options: LoadOptions): Promise<ByTrigger<Workflow>> {
  const only = options.profile === undefined ? undefined : await load(options);
  const workflows = await byTrigger(
    (trigger) => only ?? load({ ...options, profile: DEFAULT_PROFILES[trigger] }),
  );
  requireFit(
    TRIGGERS.map((trigger) => workflows[trigger].plan),
    options,
  );
  requireSomeCheck(workflows["pull request"].plan);
  requireSomeCheck(workflows.tag.plan);
  return workflows;
}

function releaseOf(plan: Plan): readonly Step[] | undefined {
  const { release, actions } = splitIntoJobs(plan);
  return actions.length > 0 && whyNoReleaseJob(plan) === undefined ? release : undefined;
}

/** Who approves a release and where it runs. Committed pipelines hold this digest, so what goes into it must not change. */
export function termsOf(plan: Plan): string {
  const { environment = "", runner = [], releaseRunner = runner } = plan.settings?.ci ?? {};
  return digestOf(releaseOf(plan) ? [environment, releaseRunner] : []).slice(0, 12);
}

function trellisFrom({ install }: CiSettings, folder: string | undefined): Pipeline["trellis"] {
  if (install !== undefined) return { from: "package", address: install };
  return folder === undefined ? { from: "runner" } : { from: "dependency", folder };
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
