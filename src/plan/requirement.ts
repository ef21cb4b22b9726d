import { Ancestry } from "./graph.js";
import type { Plan } from "./plan.js";

/** A row of a requirements table. */
export interface Requirement {
  readonly id: string;
  readonly text: string;
  readonly file: string;
  readonly line: number;
  /** The scenarios and benches that name it, as `Case.name` does. */
  readonly cases: readonly string[];
}

/** A check that names a requirement in its `covers`. */
export type Cover = {
  readonly requirement: string;
  readonly check: string;
  /** Whether its failure stops every release: it blocks, and comes before each gate that publishes. */
  readonly blocking: boolean;
};

/** Two spellings of one requirement's id give the same key. */
export function requirementKey(id: string): string {
  return id.normalize("NFC").trim().toLowerCase();
}

/** A handler runs only after a failure, so it covers nothing. */
export function coversOf({ steps }: Plan): Cover[] {
  const ancestry = new Ancestry(steps);
  const running = steps.filter(({ leftOut, handler }) => leftOut === undefined && !handler);
  const releases = running.filter((step) => step.kind === "gate" && Object.keys(step.publish).length > 0);
  return running.flatMap((step) => {
    const isAhead = releases.every((gate) => ancestry.isAncestor(step.id, gate.id));
    return (step.kind === "phase" ? step.checks : []).flatMap(({ id, blocking, covers }) =>
      covers.map((requirement) => ({ requirement, check: id, blocking: blocking && isAhead })),
    );
  });
}
