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
  readonly blocking: boolean;
};

/** Two spellings of one requirement's id give the same key. */
export function requirementKey(id: string): string {
  return id.normalize("NFC").trim().toLowerCase();
}

export function coversOf({ steps }: Plan): Cover[] {
  return steps
    .flatMap((step) => (step.kind === "phase" && step.leftOut === undefined ? step.checks : []))
    .flatMap(({ id, blocking, covers }) =>
      covers.map((requirement) => ({ requirement, check: id, blocking })),
    );
}
