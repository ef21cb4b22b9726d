import type { Thing, ThingKind } from "../../model/things.js";
import { describe } from "../hover.js";

export interface Candidate {
  readonly label: string;
  readonly kind: ThingKind | "file" | "folder";
  readonly detail?: string;
  /** Markdown. */
  readonly doc?: string;
  /** What is inserted, if that is not the label. */
  readonly text?: string;
  /** The same with tab stops, for an editor that takes snippets. */
  readonly snippet?: string;
  /** Lower ones are listed first. */
  readonly rank: number;
}

export interface Completions {
  /** How many characters before the cursor they replace. */
  readonly replaced: number;
  readonly candidates: readonly Candidate[];
}

export const NONE: Completions = { replaced: 0, candidates: [] };

export function candidate(label: string, thing: Thing, rank = 1): Candidate {
  return { label, kind: thing.kind, detail: thing.signature, doc: describe(thing), rank };
}

export function candidates(things: Iterable<readonly [string, Thing]>, rank = 1): Candidate[] {
  return Array.from(things, ([label, thing]) => candidate(label, thing, rank));
}

export function words(kind: ThingKind, labels: readonly string[], rank = 1): Candidate[] {
  return labels.map((label) => ({ label, kind, rank }));
}
