/** What no pipeline can be written for. */
import { resolve } from "node:path";
import { splitIntoJobs, whyItWaits } from "../../plan/jobs.js";
import type { CiSettings, Plan } from "../../plan/plan.js";
import { canonicalJson } from "../../plan/value.js";
import { statOf } from "../../runtime/files/walk.js";
import { TrellisError } from "../../runtime/problem.js";
import { secretVariable } from "../../runtime/process/secrets.js";
import type { LoadOptions } from "../load.js";
import { secretParams } from "../workflow.js";

/** The platforms read the paths of caches and artifacts as globs, with variables. */
const SPECIAL_IN_PATH = /[$%*?[\]{}\\\p{Cc}\u2028\u2029]|^[!#~\s]|\s$/u;

export function requireFit(plans: readonly Plan[], { params, profile }: LoadOptions): void {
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
}

export function requirePlainNames(folder: string, file: string): void {
  if (file.includes("${{"))
    throw invalid(`A pipeline cannot name the file ${JSON.stringify(file)}. Rename it.`);
  if (SPECIAL_IN_PATH.test(folder))
    throw invalid(
      `A pipeline cannot name the folder ${JSON.stringify(folder)}: the platform would read a part of it as a variable or a glob. Rename it.`,
    );
}

export function settingsOf(plans: readonly Plan[], root: string): CiSettings {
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

/** `verify` passes where the profile blocks everything, and a merge or a tag would count on that. */
export function requireSomeCheck(plan: Plan): void {
  const checks = splitIntoJobs(plan).verify.flatMap((step) =>
    step.kind === "phase" && !step.handler ? step.checks : [],
  );
  if (!checks.some(({ blocking }) => blocking))
    throw invalid(
      `Under the profile ${plan.profile.name}, the verify job of \`${plan.workflow}\` would pass with no blocking check. Add one, or name a --profile that reaches one.`,
    );
}

function invalid(message: string): TrellisError {
  return new TrellisError("invalid", message);
}
