/** Says which workers take a check or an action. The nearest `options` decide. */
import { LOCAL_LABEL, type Check, type Work } from "../../plan/plan.js";
import type { Attributes } from "../check/attributes.js";
import { usesAround, type CheckDraft, type StepDraft } from "../check/drafts.js";
import type { StepOptions } from "../check/step-options.js";

export function optionsAround(step: StepDraft): StepOptions {
  return [step, ...usesAround(step)].reduce<StepOptions>(
    (inner, { options }) => ({ ...options, ...inner }),
    {},
  );
}

/** What a check cannot heed is a mistake only if the check itself says it. */
export function placeCheck(
  { step, options, signature }: CheckDraft,
  work: Work,
  attributes: Attributes,
): Pick<Check, "worker" | "spread"> {
  const { worker, spread = 1 } = { ...optionsAround(step), ...options };
  const staysLocal = work.kind === "confirm" || (work.kind === "adapter" && work.wholeTree && !work.declared);
  if (staysLocal && (options.worker ?? LOCAL_LABEL) !== LOCAL_LABEL)
    attributes.refuse("options", "No worker can take this check", "It needs the project's own folder.");
  if (options.spread !== undefined && !signature?.spreads && (signature || !attributes.outline.target))
    attributes.refuse("options", "This check has no scenarios to spread", "Remove `spread`.");
  return {
    ...(worker !== undefined && !staysLocal && { worker }),
    ...(spread > 1 && signature?.spreads && { spread }),
  };
}
