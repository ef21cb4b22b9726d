import type { Digest, Evidence, GateResult, Manifest, RunEvent } from "../../plan/journal.js";
import type { Action, Check, Gate, Step } from "../../plan/plan.js";
import { commandsOf } from "../../plan/uses.js";
import { approvalLapsed } from "../approvals/tally.js";
import type { Tools } from "../engine.js";
import { STATEMENT_FILE } from "../evidence/statement.js";
import { describeChanges } from "../files/digest.js";
import type { IndexedCheck } from "../interpreter/plan-index.js";
import { WorkProblem } from "../problem.js";
import { PATHS } from "../store/layout.js";
import { releasedIn } from "../store/release.js";
import { bindCheck } from "./binding.js";
import { filesChanged } from "./check.js";
import { resultOfProblem } from "./execute.js";
import { confirmQuestion, consumedBy, gateQuestion } from "./requests.js";
import type { Workspace } from "./workspace.js";

type Freshness = { readonly stale: string } | { readonly files: Manifest };

/** The run's passed checks and finished actions whose results no longer hold, each with the reason. */
export async function findStale(workspace: Workspace, force: boolean): Promise<Record<string, string>> {
  const stale = new Map<string, string>();
  for (const [id, indexed] of workspace.state.index.checks) {
    const evidence = workspace.state.checks.get(id)?.evidence;
    if (!evidence) continue;
    const freshness = force ? { stale: "--force" } : await freshnessOf(indexed, evidence, workspace);
    if ("stale" in freshness) stale.set(id, freshness.stale);
  }
  for (const step of workspace.plan.steps) {
    const changes = step.kind === "action" && !step.handler ? consumedChanged(step, workspace) : undefined;
    if (changes !== undefined) stale.set(step.id, changes);
  }
  return Object.fromEntries(stale);
}

/** The same with the gates that have closed since they opened. */
export async function findOutdated(workspace: Workspace): Promise<Record<string, string>> {
  const stale = await findStale(workspace, false);
  for (const gate of workspace.plan.steps.filter(({ id }) => workspace.state.gates.get(id)?.open))
    await requireStillOpen(gate, workspace).catch(
      (error: unknown) => (stale[gate.id] = resultOfProblem(error).summary),
    );
  return stale;
}

/** Names what differs from what an action was given when it ran. */
export function consumedChanged(action: Action, workspace: Workspace): string | undefined {
  const consumed = workspace.state.actions.get(action.id)?.consumed;
  if (!consumed) return undefined;
  try {
    const { key, files } = consumedBy(action, workspace);
    return key === consumed.key ? undefined : explain(consumed, files, workspace);
  } catch (error) {
    return resultOfProblem(error).summary;
  }
}

/** The event that closes the first gate before a step that no longer holds. */
export async function firstStaleGate(id: string, workspace: Workspace): Promise<RunEvent | undefined> {
  const { ancestry } = workspace.state.index;
  for (const gate of ancestry.ancestors(id).filter(({ kind }) => kind === "gate")) {
    try {
      await requireStillOpen(gate, workspace);
    } catch (error) {
      return { type: "gate.finished", id: gate.id, result: closedBy(error) };
    }
  }
  return undefined;
}

export async function requireStillOpen(gate: Step, workspace: Workspace): Promise<void> {
  await requireFresh([...workspace.state.index.ancestry.ancestors(gate.id), gate], workspace);
}

export function closedBy(error: unknown): GateResult {
  return { open: false, summary: resultOfProblem(error).summary, outputs: {}, published: {} };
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
    const changes = step.kind === "action" ? consumedChanged(step, workspace) : undefined;
    if (changes !== undefined) throw new WorkProblem("fail", `${step.id} ran for other files: ${changes}`);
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

/** Names what differs between a gate's folder and what it published. */
export function releaseChanged(id: string, { state, plan, tree, root }: Workspace): string | undefined {
  const result = state.gates.get(id);
  if (!result) return undefined;
  const folder = PATHS.release(plan.workflow, id);
  const expected = { ...result.published, [`${folder}/${STATEMENT_FILE}`]: result.statement ?? null };
  return describeChanges(expected, tree.manifest([...Object.keys(expected), ...releasedIn(root, folder)]));
}

async function requireOpen(gate: Gate, workspace: Workspace): Promise<Manifest> {
  const result = workspace.state.gates.get(gate.id);
  if (!result?.open) throw new WorkProblem("fail", `${gate.id} is closed`);
  const changes = releaseChanged(gate.id, workspace);
  if (changes !== undefined)
    throw new WorkProblem("fail", `the files of ${gate.id} are not those that it published: ${changes}`);
  if (!gate.approval) return result.published;
  const { request } = await gateQuestion(gate, workspace);
  if (request.subject !== result.subject)
    throw new WorkProblem("fail", `${gate.id} was approved for other files`);
  const lapse = await approvalLapsed(request, workspace);
  if (lapse !== undefined) throw new WorkProblem("fail", `${gate.id} is closed: ${lapse}`);
  return result.published;
}

async function freshnessOf(
  { check, phase }: IndexedCheck,
  evidence: Evidence,
  workspace: Workspace,
): Promise<Freshness> {
  try {
    if (check.work.kind === "confirm") {
      const { request, files } = await confirmQuestion(phase, check, check.work, workspace);
      const stale =
        request.subject === evidence.key
          ? await approvalLapsed(request, workspace)
          : explain(evidence, files, workspace);
      return stale === undefined ? { files } : { stale };
    }
    const binding = await bindCheck(
      check.id,
      check.work,
      workspace,
      await toolsElsewhere(check, evidence, workspace),
    );
    const { key, inputs } = binding;
    const stale =
      key === evidence.key
        ? filesChanged(evidence, binding, workspace)
        : explain(evidence, inputs, workspace);
    return stale === undefined
      ? { files: { ...inputs, ...evidence.discovered, ...evidence.written } }
      : { stale };
  } catch (error) {
    return { stale: resultOfProblem(error).summary };
  }
}

/** Tools that this machine is not asked for. With no engine, those of workers are taken to be as they were. */
async function toolsElsewhere(
  { id, work }: Check,
  evidence: Evidence,
  workspace: Workspace,
): Promise<Tools | undefined> {
  const { engine, assumesVersions, elsewhere } = workspace.surroundings;
  if (elsewhere?.checks.has(id)) return evidence.tools;
  if (workspace.state.checks.get(id)?.workers)
    return engine ? engine.workers.toolsOf(id, workspace) : evidence.tools;
  return assumesVersions && commandsOf(work)?.version ? evidence.tools : undefined;
}

function explain({ inputs }: Pick<Evidence, "inputs">, today: Manifest, { archive }: Workspace): string {
  const recorded = archive.manifest(inputs);
  return (recorded && describeChanges(recorded, today)) ?? "a tool or an input changed";
}
