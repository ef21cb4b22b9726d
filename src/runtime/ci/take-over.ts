/** Reads a handover, puts its files in place, and holds it against this checkout. It starts nothing. */
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isRisky } from "../../plan/jobs.js";
import type { Digest } from "../../plan/journal.js";
import type { Action, Plan } from "../../plan/plan.js";
import { verifyEvidence } from "../evidence/verify.js";
import { describeChanges, digestOf, digestOfFile } from "../files/digest.js";
import { statOf } from "../files/walk.js";
import { assess } from "../interpreter/assess.js";
import { TrellisError } from "../problem.js";
import { PATHS, readSealed } from "../store/layout.js";
import { resultOfProblem } from "../work/execute.js";
import { findOutdated } from "../work/freshness.js";
import { actionQuestion } from "../work/requests.js";
import type { Surroundings, Workspace } from "../work/workspace.js";
import type { HandOverOptions } from "./propose.js";
import {
  carriedFile,
  HANDOVER_FORMAT,
  handoverFile,
  imagine,
  isResult,
  madeFiles,
  type Handover,
} from "./handover.js";

export interface TakeOverOptions extends HandOverOptions {
  /** What the verify job said that it handed over, where the platform can pass that on. */
  readonly digest?: Digest;
}

export function refusal(why: string): TrellisError {
  return new TrellisError("stale", `Nothing is released: ${why}.`);
}

/** The caller holds the lock. */
export async function takeOver(
  plan: Plan,
  options: TakeOverOptions,
  surroundings: Surroundings,
): Promise<{ handover: Handover; workspace: Workspace }> {
  const handover = readHandover(plan, options, surroundings.version);
  const workspace = imagine(plan, handover, surroundings);
  const { steps } = assess(workspace.state, { running: new Set(), verifyOnly: true });
  const [unpassed] =
    [...steps].find(([, { status }]) => !["passed", "omitted", "blocked"].includes(status)) ?? [];
  if (unpassed !== undefined) throw refusal(`${unpassed} did not pass in the verify job`);
  for (const manifest of handover.manifests) workspace.archive.keepManifest(manifest);
  restoreFiles(handover, workspace, options);
  await requireEvidence(workspace);
  const [outdated] = Object.entries(await findOutdated(workspace));
  if (outdated) throw refusal(`${outdated[0]} does not hold for this checkout: ${outdated[1]}`);
  return { handover, workspace };
}

function readHandover(plan: Plan, { folder, pipeline, digest }: TakeOverOptions, version: string): Handover {
  const file = handoverFile(folder);
  const handover = readSealed<Handover>(file);
  if (!handover) throw refusal("the verify job's handover is missing or damaged");
  if (digest !== undefined && digest !== digestOfFile(file))
    throw refusal("the handover is not the one that the verify job showed");
  if (handover.format !== HANDOVER_FORMAT || handover.trellis !== version)
    throw refusal(
      `the verify job had Trellis ${handover.trellis}, and this is ${version}. Install the same in both`,
    );
  if (handover.pipeline.id !== pipeline.id)
    throw refusal(`the handover is from ${handover.pipeline.id}, and this is ${pipeline.id}`);
  if (handover.pipeline.commit !== pipeline.commit)
    throw refusal(`the handover is for commit ${handover.pipeline.commit}, and this is ${pipeline.commit}`);
  if (handover.plan !== digestOf(plan))
    throw refusal("the verify job had another workflow, profile or params");
  const risky = new Set(plan.steps.filter(isRisky).map(({ id }) => id));
  const stray = handover.events.find((event) => !isResult(event) || ("id" in event && risky.has(event.id)));
  if (stray)
    throw refusal(
      `the handover holds a record \`${stray.type}\`, and may hold only the results of \`verify\``,
    );
  return handover;
}

function restoreFiles(
  { executables }: Handover,
  workspace: Workspace,
  { folder, top }: TakeOverOptions,
): void {
  const isExecutable = new Set(executables);
  for (const [path, digest] of madeFiles(workspace)) {
    const [copy, file] = [carriedFile(folder, digest), resolve(workspace.root, path)];
    if (!file.startsWith(`${top}/`)) throw refusal(`${path} is outside the repository`);
    if (!statOf(copy)?.isFile() || digestOfFile(copy) !== digest)
      throw refusal(`the handover's copy of ${path} is missing, or is not the file that passed`);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    copyFileSync(copy, file);
    chmodSync(file, isExecutable.has(path) ? 0o755 : 0o644);
  }
}

async function requireEvidence({ root, plan, state }: Workspace): Promise<void> {
  for (const [id, gate] of state.gates) {
    if (Object.keys(gate.published).length === 0) continue;
    const { problems } = await verifyEvidence(join(root, PATHS.release(plan.workflow, id)), {
      sources: root,
    });
    const [first] = problems;
    if (first) throw refusal(`the evidence of ${id} does not hold for ${first.file}: ${first.message}`);
  }
}

/** What an approval of the action binds, if that is what the reviewer was shown. Otherwise how it differs. */
export async function compareWithOffer(
  action: Action,
  { actions }: Handover,
  workspace: Workspace,
): Promise<{ subject: Digest; files: Digest } | { difference: string }> {
  const shown = actions.find(({ id }) => id === action.id);
  if (!shown) return { difference: `${action.id} was not shown to the reviewer` };
  let changes: string | undefined;
  try {
    const { request, files } = await actionQuestion(action, workspace);
    changes =
      describeChanges(shown.files, files) ??
      (request.text === shown.text ? undefined : "its command changed");
    if (changes === undefined)
      return { subject: request.subject, files: workspace.archive.keepManifest(files) };
  } catch (error) {
    changes = resultOfProblem(error).summary;
  }
  return { difference: `${action.id} is not what the reviewer was shown: ${changes}` };
}
