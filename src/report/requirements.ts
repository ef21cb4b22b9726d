import type { Case } from "../plan/adapter.js";
import { type Requirement, requirementKey } from "../plan/requirement.js";
import type { ItemStatus, RequirementEvidence, RequirementRow } from "./model.js";
import { hasPassed } from "./words.js";

/** What one check, or one phase that the profile left out, has to say about requirements. */
export interface Witness {
  readonly id: string;
  readonly status: ItemStatus;
  readonly covers: readonly string[];
  readonly cases: readonly Pick<Case, "name" | "passed" | "title" | "requirements">[];
  readonly table: readonly Requirement[];
  /** It has scenarios that did not run, so nobody knows what they name. */
  readonly hasUnseenCases: boolean;
}

/** A requirement is verified only if all that names it, or may name it, ran and passed. */
export function requirementMatrix(witnesses: readonly Witness[]): RequirementRow[] {
  const table = witnesses.flatMap((each) => each.table);
  const named = witnesses
    .flatMap(({ cases, covers }): { id: string; text?: string }[] => [
      ...cases.flatMap(({ requirements, title }) => requirements.map((id) => ({ id, text: title }))),
      ...covers.map((id) => ({ id })),
    ])
    .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }) || Number(!a.text) - Number(!b.text));
  // Two tables may each have an id, and two checks may find different scenarios for one row.
  const listed = [...new Map(table.map((row) => [JSON.stringify(row), row])).values()];
  const seen = new Set(table.map(({ id }) => requirementKey(id)));
  const others = named.filter(({ id }) => !seen.has(requirementKey(id)) && seen.add(requirementKey(id)));
  const rowOf = (
    row: Pick<RequirementRow, "id" | "text" | "file" | "line">,
    cases?: readonly string[],
  ): RequirementRow => {
    const evidence = evidenceFor(requirementKey(row.id), cases, witnesses);
    return { ...row, unlisted: table.length > 0 && !cases, status: statusOf(evidence), evidence };
  };
  return [...listed.map(({ cases, ...row }) => rowOf(row, cases)), ...others.map((row) => rowOf(row))];
}

function evidenceFor(
  key: string,
  listedCases: readonly string[] | undefined,
  witnesses: readonly Witness[],
): RequirementEvidence[] {
  const isIt = (id: string): boolean => requirementKey(id) === key;
  const evidence = witnesses.flatMap((witness): RequirementEvidence[] => {
    const { id: check, covers, cases } = witness;
    // A case that the table's own check does not know can fail the row, but not verify it.
    const naming = cases.filter(
      ({ name, passed, requirements }) =>
        requirements.some(isIt) && (!passed || listedCases?.includes(name) !== false),
    );
    // A check that failed for no fault of any case leaves them all in doubt.
    const isBlamed = !hasPassed(witness.status) && naming.length > 0 && cases.every(({ passed }) => passed);
    const own = naming.map(({ name, passed }): RequirementEvidence => ({
      check,
      case: name,
      result: passed ? "passed" : "failed",
    }));
    if (covers.some(isIt) || isBlamed) return [...own, { check, result: resultOf(witness.status) }];
    return witness.hasUnseenCases ? [...own, { check, result: "unknown" }] : own;
  });
  // What a table knows to be named by nothing stays so.
  if (listedCases?.length === 0 && evidence.every(({ result }) => result === "unknown")) return [];
  const unrun = listedCases?.filter((name) => !evidence.some((each) => each.case === name)) ?? [];
  return [...evidence, ...unrun.map((name): RequirementEvidence => ({ case: name, result: "not run" }))];
}

function resultOf(status: ItemStatus): RequirementEvidence["result"] {
  if (hasPassed(status)) return "passed";
  return status === "failed" || status === "tolerated" ? "failed" : "not run";
}

function statusOf(evidence: readonly RequirementEvidence[]): RequirementRow["status"] {
  if (evidence.length === 0) return "uncovered";
  if (evidence.some(({ result }) => result === "failed")) return "failed";
  return evidence.every(({ result }) => result === "passed") ? "verified" : "incomplete";
}
