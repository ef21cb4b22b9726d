import type { Ruling } from "./rails.js";

export type Objection = Exclude<Ruling["decision"], "allow">;

export const ALLOWED: Ruling = { decision: "allow", rule: null, message: "" };

const STRENGTH = { allow: 0, warn: 1, ask: 2, deny: 3 } as const;
const VERBS = { warn: "warns of", ask: "needs a person's approval for", deny: "denies" } as const;

/** `what` is worded as in "writing `a.txt`". */
export function objection(decision: Objection, rule: string, what: string, advice: string): Ruling {
  const end = /[.!?。！？]$/.test(advice.trim()) ? "" : ".";
  return { decision, rule, message: `Rule \`${rule}\` ${VERBS[decision]} ${what}. ${advice.trim()}${end}` };
}

/** Of two that are as strong, the first. */
export function stronger(first: Ruling, second: Ruling | undefined): Ruling {
  return second && STRENGTH[second.decision] > STRENGTH[first.decision] ? second : first;
}

/** What only may be so is never denied. */
export function inDoubt(decision: Objection): Objection {
  return decision === "deny" ? "ask" : decision;
}
