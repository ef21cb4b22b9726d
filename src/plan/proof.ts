import type { Ancestry } from "./graph.js";
import { isIrreversible, type Step } from "./plan.js";

/** What "no way round" needs to know of a step. `risky` is an L2 or L3 action that is no handler. */
type Role = "mandatory" | "publishes" | "risky" | "other";

export interface Bypass {
  readonly step: Step;
  /** The stages that it should come after, and does not. */
  readonly missing: readonly Step[];
  /** A path from a first step to it, which meets none of them. */
  readonly path: readonly Step[];
}

/**
 * Finds each step that can be reached around a stage. A step that only inherits the fault of a gate
 * or an action before it is not listed, and the search stops at `limit`.
 */
export function findBypasses(ancestry: Ancestry<Step>, limit: number): Bypass[] {
  const mandatory = ancestry.maskWhere((node) => roleOf(node) === "mandatory");
  const publishing = ancestry.maskWhere((node) => roleOf(node) === "publishes");
  const bypasses: Bypass[] = [];
  for (const step of ancestry.nodes) {
    const role = roleOf(step);
    if (role !== "publishes" && role !== "risky") continue;
    const inherited = new Set(
      bypasses
        .filter((found) => ancestry.isAncestor(found.step.id, step.id))
        .flatMap(({ missing }) => missing),
    );
    const missing = ancestry
      .nonAncestors(step.id, role === "risky" ? mandatory | publishing : mandatory)
      .filter((stage) => !inherited.has(stage));
    if (missing.length > 0) bypasses.push({ step, missing, path: pathTo(step, ancestry) });
    if (bypasses.length >= limit) break;
  }
  return bypasses;
}

function pathTo(step: Step, ancestry: Ancestry<Step>): Step[] {
  const path: Step[] = [];
  for (let node: Step | undefined = step; node; node = ancestry.node(node.needs[0] ?? "")) path.push(node);
  return path.reverse();
}

function roleOf(step: Step): Role {
  switch (step.kind) {
    case "phase":
      return step.mandatory ? "mandatory" : "other";
    case "gate":
      return Object.keys(step.publish).length > 0 ? "publishes" : "other";
    case "action":
      return isIrreversible(step.risk) && !step.handler ? "risky" : "other";
  }
}
