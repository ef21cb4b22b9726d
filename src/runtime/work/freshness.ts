import type { Digest, Evidence, Manifest } from "../../plan/journal.js";
import type { Gate, Step } from "../../plan/plan.js";
import { describeChanges } from "../files/digest.js";
import { walk } from "../files/walk.js";
import type { IndexedCheck } from "../interpreter/plan-index.js";
import { WorkProblem } from "../problem.js";
import { PATHS } from "../store/layout.js";
import { bindCheck } from "./binding.js";
import { filesChanged } from "./check.js";
import { asProblem } from "./execute.js";
import { confirmQuestion, gateQuestion } from "./requests.js";
import type { Workspace } from "./workspace.js";

type Freshness = { readonly stale: string } | { readonly files: Manifest };

/** The run's passed checks whose results no longer hold, each with the reason. */
export async function findStale(workspace: Workspace): Promise<Record<string, string>> {
  const stale = new Map<string, string>();
  for (const [id, indexed] of workspace.state.index.checks) {
    const evidence = workspace.state.checks.get(id)?.evidence;
    const freshness = evidence && (await freshnessOf(indexed, evidence, workspace));
    if (freshness && "stale" in freshness) stale.set(id, freshness.stale);
  }
  return Object.fromEntries(stale);
}

/** Hashes everything that the steps stand on once more. Gives the files that their checks saw or wrote. */
export async function requireFresh(
  steps: readonly Step[],
  workspace: Workspace,
): Promise<ReadonlyMap<string, Digest>> {
  const { state } = workspace;
  const verified = new Map<string, Digest>();
  const add = (files: Manifest): void => {
    for (const [path, digest] of Object.entries(files)) if (digest !== null) verified.set(path, digest);
  };
  for (const step of steps) {
    if (step.kind === "gate") add(await requireOpen(step, workspace));
    for (const { id } of step.kind === "phase" ? step.checks : []) {
      const [indexed, evidence] = [state.index.checks.get(id), state.checks.get(id)?.evidence];
      // Only a check with `severity = warn` gets here without having passed.
      if (!indexed || !evidence) continue;
      const freshness = await freshnessOf(indexed, evidence, workspace);
      if ("stale" in freshness) throw new WorkProblem("fail", `${id} no longer holds: ${freshness.stale}`);
      add(freshness.files);
    }
  }
  return verified;
}

async function requireOpen(gate: Gate, workspace: Workspace): Promise<Manifest> {
  const { state, plan, tree, root } = workspace;
  const result = state.gates.get(gate.id);
  if (!result?.open) throw new WorkProblem("fail", `${gate.id} is closed`);
  const present = [...Object.keys(result.published), ...walk(root, PATHS.release(plan.workflow, gate.id))];
  const changes = describeChanges(result.published, tree.manifest(present));
  if (changes !== undefined)
    throw new WorkProblem("fail", `the files of ${gate.id} are not those that it published: ${changes}`);
  if (gate.approval && (await gateQuestion(gate, workspace)).request.subject !== result.subject) {
    throw new WorkProblem("fail", `${gate.id} was approved for other files`);
  }
  return result.published;
}

async function freshnessOf(
  { check, phase }: IndexedCheck,
  evidence: Evidence,
  workspace: Workspace,
): Promise<Freshness> {
  const explain = (inputs: Manifest): string => {
    const recorded = workspace.cache.manifest(evidence.inputs);
    return (recorded && describeChanges(recorded, inputs)) ?? "a tool or an input changed";
  };
  try {
    if (check.work.kind === "confirm") {
      const { request, files } = await confirmQuestion(phase, check, check.work, workspace);
      return request.subject === evidence.key ? { files } : { stale: explain(files) };
    }
    const { key, inputs } = await bindCheck(check.id, check.work, workspace);
    const stale = key === evidence.key ? filesChanged(evidence, workspace) : explain(inputs);
    return stale === undefined
      ? { files: { ...inputs, ...evidence.discovered, ...evidence.written } }
      : { stale };
  } catch (error) {
    const problem = asProblem(error);
    if (!problem) throw error;
    return { stale: problem.message };
  }
}
