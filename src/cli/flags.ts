import type { ProjectOptions } from "../api/project.js";
import type { Workflow } from "../api/workflow.js";
import { TrellisError } from "../runtime/problem.js";
import { quoteWord } from "../runtime/process/command.js";
import type { RunChoice } from "../runtime/store/run-list.js";

export interface GlobalFlags {
  readonly file?: string;
  readonly directory?: string;
  readonly format: "text" | "json";
}

export interface WorkflowFlags extends GlobalFlags {
  readonly workflow?: string;
  readonly profile?: string;
  readonly param?: Readonly<Record<string, string>>;
  readonly plan?: string;
}

export interface RunFlags extends GlobalFlags {
  readonly run?: string;
  readonly workflow?: string;
}

export function lookupOf(flags: RunFlags): ProjectOptions & RunChoice {
  return { ...projectOf(flags), run: flags.run, workflow: flags.workflow };
}

export function projectOf({ directory, file }: GlobalFlags): ProjectOptions {
  return { cwd: directory, file };
}

/** Compiles the workflow that the flags name, or reads their plan. */
export async function workflowOf(flags: WorkflowFlags, { cache = false } = {}): Promise<Workflow> {
  const { workflow, profile, param: params } = flags;
  if (flags.plan === undefined) {
    const { load } = await import("../api/load.js");
    return load({ ...projectOf(flags), workflow, profile, params, cache });
  }
  if (flags.file !== undefined) throw new TrellisError("invalid", "Give either --plan or --file, not both.");
  const { loadPlan } = await import("../api/load-plan.js");
  const loaded = loadPlan(flags.plan, { cwd: flags.directory, params });
  const { plan } = loaded;
  if ((workflow ?? plan.workflow) === plan.workflow && (profile ?? plan.profile.name) === plan.profile.name)
    return loaded;
  throw new TrellisError(
    "invalid",
    `${flags.plan} is the plan of \`${plan.workflow}\` under \`${plan.profile.name}\`. Compile another to change that.`,
  );
}

export type CommandWording = (...words: string[]) => string;

/** Words commands for the user to type next, with the flags that they need to find the same project. */
export function wordingFor({ directory, file }: GlobalFlags): CommandWording {
  const project = [
    ...(directory === undefined ? [] : ["-C", directory]),
    ...(file === undefined ? [] : ["-f", file]),
  ];
  return (...words) => ["trellis", ...project, ...words].map(quoteWord).join(" ");
}
