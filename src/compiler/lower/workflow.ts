import { PLAN_FORMAT, type Plan, type Settings, type Step } from "../../plan/plan.js";
import { secretsRead, stepExprs, workExprs } from "../../plan/uses.js";
import type { Session } from "../check/context.js";
import { expand } from "../check/expand.js";
import { link } from "../check/link.js";
import type { Outline } from "../check/outline.js";
import { checkSetting, readParamText, secretNamed, type ParamSource } from "../check/params.js";
import type { Profile } from "../check/profiles.js";
import { Scope, valueOf } from "../check/scope.js";
import { placeNorms } from "../rule-files/place-norms.js";
import { stepsAtLevel } from "./level.js";
import { joinRules, lowerPolicy } from "./policy.js";
import { proveNoWayRound } from "./prove.js";
import { Reads } from "./reads.js";
import { StepLowering } from "./steps.js";

/**
 * Checks a workflow under a profile. With `given`, the texts of `--param`, every param must have a
 * value and a plan comes back. Without it, params that have no value are checked by their types alone.
 */
export function lowerWorkflow(
  workflow: Outline,
  profile: Profile,
  session: Session,
  given?: ReadonlyMap<string, string>,
): Plan | undefined {
  const { reporter, program } = session;
  const mistakesBefore = reporter.mistakes;
  const { root, steps: drafts } = expand(workflow, rootParams(profile, session, given), profile, session);
  const graph = link(drafts, session, mistakesBefore);
  const reads = new Reads(graph, session);
  const lowering = new StepLowering(graph, reads, session);
  const own = lowering.settingsOf(root);
  const settings = own.options;
  const lowered = new Map(graph.steps.map((draft) => [draft, lowering.lower(draft)]));
  session.onDrafted?.({
    root,
    profile: profile.name,
    steps: lowered,
    runsFrom: (draft) => reads.runsFrom(draft),
  });
  if (graph.ancestry) proveNoWayRound(lowered, reporter);
  if (!given || reporter.failed) return undefined;
  if (!graph.ancestry || reporter.mistakes > 0) throw new Error("a mistake was found but not reported");

  const ofFile = [...program.policies.values()].map((policy) =>
    lowerPolicy(policy, { session, scope: new Scope() }),
  );
  const { policies, norms } = joinRules([...ofFile, own]);
  // After the profile is applied, so that no norm is left out with the phase that would hold it.
  const steps = placeNorms(stepsAtLevel(lowered, reads, profile.level), [
    ...lowering.demandsOfUses(),
    { norms },
  ]);
  const params = [...root.scope.values].filter(([, { type }]) => type.kind !== "secret");
  return {
    format: PLAN_FORMAT,
    workflow: workflow.name.text,
    profile: { name: profile.name, level: profile.level },
    params: Object.fromEntries(params.map(([name, typed]) => [name, valueOf(typed) ?? null])),
    secrets: secretsOf(steps, settings),
    policies,
    steps,
    settings,
  };
}

/** `--param` beats the profile, which beats the default. */
function rootParams(
  profile: Profile,
  session: Session,
  given: ReadonlyMap<string, string> | undefined,
): ParamSource {
  return (param, type, slot) => {
    const { text: name, span } = param.name;
    const setting = profile.settings.get(name);
    const fromProfile = setting && checkSetting(setting.value, type, slot, { session, scope: new Scope() });
    // A secret is given to the run, not to the compiler.
    if (type.kind === "secret") return fromProfile ?? (param.default ? undefined : secretNamed(slot));
    const text = given?.get(name);
    if (text !== undefined) return readParamText(text, param, type, session);
    if (given && !setting && !param.default && type.kind !== "optional")
      session.reporter.report("missing-param", span, { name });
    return fromProfile;
  };
}

function secretsOf(steps: readonly Step[], settings: Settings | undefined): string[] {
  const exprs = steps.flatMap((step) =>
    step.kind === "phase" ? step.checks.flatMap(({ work }) => workExprs(work)) : stepExprs(step),
  );
  return secretsRead(settings?.webhook ? [...exprs, settings.webhook.url] : exprs).sort();
}
