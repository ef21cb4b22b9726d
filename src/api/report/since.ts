/** What has changed since a run. It only reads files: no tool is asked for its version. */
import { basename } from "node:path";
import { counted } from "../../plan/counted.js";
import type { Digest, Manifest } from "../../plan/journal.js";
import type { FileChange } from "../../report/model.js";
import { digestOf } from "../../runtime/files/digest.js";
import type { IndexedCheck } from "../../runtime/interpreter/plan-index.js";
import { isSystemError, WorkProblem } from "../../runtime/problem.js";
import { isProjectFile } from "../../runtime/store/layout.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import { belongsToWholeTree } from "../../plan/plan.js";
import { resolveWork } from "../../runtime/work/inputs.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import { compileIfAble } from "../load-run.js";
import { MAIN_FILE, type ProjectOptions } from "../project.js";
import type { RunFiles } from "./run-files.js";

export function sourceOf({ start }: RunRecord, file: string | undefined): string {
  return start.origin?.file ?? basename(file ?? MAIN_FILE);
}

export function kindOf(hadIt: boolean, hasIt: boolean): FileChange["kind"] {
  return !hadIt ? "added" : hasIt ? "changed" : "removed";
}

export async function findChangesSince(
  files: RunFiles,
  workspace: Workspace,
  options: ProjectOptions,
): Promise<{ changes: FileChange[]; caveats: string[] }> {
  const { run, state } = workspace;
  const changes = new Map<string, FileChange["kind"]>();
  const today = new Map<string, Digest | null>();
  const compare = (manifest: Manifest, mayCount: (path: string) => boolean): void => {
    for (const [path, then] of Object.entries(manifest).filter(([each]) => mayCount(each))) {
      if (!today.has(path)) today.set(path, files.digestToday(path));
      const now = today.get(path);
      if (now !== then) changes.set(path, kindOf(then !== null, now !== null));
    }
  };
  const unknown: string[] = [];
  for (const [id, indexed] of state.index.checks) {
    const [result, manifest] = [state.checks.get(id), files.manifests.get(id)];
    if (result && !manifest) unknown.push(id);
    if (!manifest) continue;
    const absent = (await inputsToday(indexed, workspace)).map((path) => [path, null] as const);
    compare({ ...Object.fromEntries(absent), ...manifest, ...result?.evidence?.written }, isProjectFile);
  }
  for (const { published } of state.gates.values()) compare(published, () => true);
  const source = sourceOf(run, options.file);
  const workflow = await compareWorkflow(workspace, options);
  if (workflow === "changed") changes.set(source, "changed");
  return {
    changes: [...changes]
      .sort(([a], [b]) => Number(!isProjectFile(a)) - Number(!isProjectFile(b)) || (a < b ? -1 : 1))
      .map(([path, kind]) => ({ path, kind })),
    caveats: [
      ...(unknown.length > 0
        ? [
            `No list of files is at hand for ${counted(unknown.length, "check")}, such as ${unknown[0]}, so a change to those since the run would not show.`,
          ]
        : []),
      ...(workflow === "unknown" ? [`The run's plan could not be compared with today's ${source}.`] : []),
    ],
  };
}

/** A glob may match a file that was not there. */
async function inputsToday(
  { check: { work }, phase, position }: IndexedCheck,
  workspace: Workspace,
): Promise<readonly string[]> {
  if (work.kind === "confirm") return [];
  try {
    const { files } = resolveWork(work, phase, position, workspace);
    return belongsToWholeTree(work) ? [...files, ...(await workspace.wholeTree())] : files;
  } catch (error) {
    // Such as a glob whose files are gone, which the manifest shows.
    if (error instanceof WorkProblem || isSystemError(error)) return [];
    throw error;
  }
}

async function compareWorkflow(
  { run, root }: Workspace,
  options: ProjectOptions,
): Promise<"same" | "changed" | "unknown"> {
  const { origin } = run.start;
  const today =
    origin && origin.file === undefined ? undefined : (await compileIfAble(root, run, options))?.plan;
  if (!today) return "unknown";
  if (digestOf(today) === run.planDigest) return "same";
  // With no origin, params that differ may have been given on the command line.
  return origin || digestOf(today.params) === digestOf(run.plan.params) ? "changed" : "unknown";
}
