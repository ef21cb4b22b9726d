import { not, type Phrase } from "./property.js";

/** A condition with the way that it is put together. */
export interface Clause extends Phrase {
  readonly joint?: "and" | "or" | "not";
  readonly parts: readonly Clause[];
}

/** What must each be seen, if a run is to come near to making the clause `truth`. One thing alone is the violation itself. */
export function occasionsFor({ joint, parts }: Clause, truth: boolean): Phrase[] {
  if (joint === undefined) return [];
  if (joint === "not") return parts.flatMap((part) => occasionsFor(part, !truth));
  if ((joint === "and") !== truth) return parts.flatMap((part) => occasionsFor(part, truth));
  return parts.map((part) => {
    if (truth) return part;
    return part.joint === "not"
      ? (part.parts[0] ?? part)
      : { condition: not(part.condition), text: `not (${part.text})` };
  });
}
