import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import type { Gate } from "../../plan/plan.js";
import { tally } from "../approvals/tally.js";
import { digestOfText } from "../files/digest.js";
import type { GivenApproval } from "../interpreter/state.js";
import { effectiveVerdict } from "../interpreter/verdicts.js";
import { unlessMissing } from "../problem.js";
import { fileName, isProjectFile, PATHS, readText, writeAtomically } from "../store/layout.js";
import type { ReleasedFile } from "../store/release.js";
import type { Workspace } from "../work/workspace.js";
import {
  EVIDENCE_FORMAT,
  readStatement,
  STATEMENT_FILE,
  writeStatement,
  type Claims,
  type Resource,
} from "./statement.js";

/**
 * The statement for what a gate is about to release; `verified` are the files behind it. A copy stays
 * when the release is replaced. While nothing that it claims has changed, it keeps its bytes.
 */
export async function attest(
  gate: Gate,
  files: readonly ReleasedFile[],
  verified: ReadonlyMap<string, Digest>,
  workspace: Workspace,
): Promise<string> {
  const { root, plan, run } = workspace;
  const subject = resources(files.map(({ name, digest }) => [name, digest]));
  const claims = { ...claimsOf(gate, verified, workspace), approvals: await approvalsUpTo(gate, workspace) };
  const present = unlessMissing(() =>
    readFileSync(join(root, PATHS.release(plan.workflow, gate.id), STATEMENT_FILE)),
  );
  const earlier = present && readStatement(present)?.predicate;
  const madeBy = ({ run, time }: Pick<Claims, "run" | "time">): string =>
    writeStatement({ subject, predicate: { ...claims, run, time } });
  const first =
    earlier && madeBy(earlier) === present.toString()
      ? earlier
      : { run: run.id, time: new Date().toISOString() };
  const text = madeBy(first);
  const copy = join(root, PATHS.statements(fileName(first.run)), `${digestOfText(text)}.intoto.json`);
  if (readText(copy) !== text) writeAtomically(copy, text);
  return text;
}

function claimsOf(
  gate: Gate,
  verified: ReadonlyMap<string, Digest>,
  { plan, state, run, surroundings }: Workspace,
): Omit<Claims, "approvals" | "run" | "time"> {
  const checks = state.index.ancestry
    .ancestors(gate.id)
    .flatMap((step) => (step.kind === "phase" ? step.checks : []))
    .flatMap((check) => {
      const result = state.checks.get(check.id);
      return result ? { ...result, id: check.id, verdict: effectiveVerdict(check, result.verdict) } : [];
    });
  const expected = new Set(checks.flatMap(({ basis }) => basis?.expectations ?? []));
  const built = new Set(checks.flatMap(({ evidence }) => Object.keys(evidence?.written ?? {})));
  const read = [...verified].filter(([path]) => !built.has(path) && isProjectFile(path));
  return {
    format: EVIDENCE_FORMAT,
    workflow: plan.workflow,
    gate: gate.id,
    profile: plan.profile,
    params: plan.params,
    plan: { sha256: run.planDigest },
    trellis: surroundings.version,
    sources: resources(read.filter(([path]) => !expected.has(path))),
    expectations: resources(read.filter(([path]) => expected.has(path))),
    checks: checks.map(({ id, verdict, summary, basis }) => ({
      id,
      verdict,
      summary,
      tools: basis?.tools ?? {},
    })),
  };
}

/** Only those that count: another may have expired, or lost its key. */
async function approvalsUpTo(gate: Gate, workspace: Workspace): Promise<Claims["approvals"]> {
  const { index, approvals } = workspace.state;
  const asked = [...index.ancestry.ancestors(gate.id), gate].flatMap((step) =>
    step.kind === "phase" ? step.checks.map(({ id }) => id) : step.id,
  );
  const counting: GivenApproval[] = [];
  for (const given of asked.map((id) => approvals.get(id) ?? [])) {
    const names = given[0] ? (await tally(given[0], workspace)).approvedBy : [];
    counting.push(...given.filter(({ by }) => names.includes(by)));
  }
  return counting.map(({ id, by, at, signature }) => ({ id, by, at, key: signature?.key }));
}

function resources(files: readonly (readonly [string, Digest])[]): Resource[] {
  return files
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, sha256]) => ({ name, digest: { sha256 } }));
}
