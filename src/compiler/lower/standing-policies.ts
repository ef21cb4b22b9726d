import type { Policy } from "../../plan/plan.js";
import type { Session } from "../check/context.js";
import type { WorkflowDraft } from "../check/drafts.js";
import { expand } from "../check/expand.js";
import { childrenOf, type Outline } from "../check/outline.js";
import { profilesFor } from "../check/profiles.js";
import { Scope } from "../check/scope.js";
import { lowerPolicy } from "./policy.js";

/** A param has its default here. A pattern that needs one with none matches nothing. */
export function standingPolicies(workflow: Outline | undefined, session: Session): Policy[] {
  const ofFile = [...session.program.policies.values()].flatMap(
    (policy) => lowerPolicy(policy, { session, scope: new Scope() }).policies,
  );
  const profile = profilesFor(workflow, session).get("standard");
  if (!workflow || !profile) return ofFile;
  return [
    ...ofFile,
    ...policiesOfWorkflow(expand(workflow, () => undefined, profile, session).root, session),
  ];
}

/** A workflow with no step for its policies to go with gives them to the one that uses it. */
export function policiesOfWorkflow({ outline, scope, stepless }: WorkflowDraft, session: Session): Policy[] {
  return [
    ...stepless.flatMap((used) => policiesOfWorkflow(used, session)),
    ...childrenOf(outline, "policy").flatMap((policy) => lowerPolicy(policy, { session, scope }).policies),
  ];
}
