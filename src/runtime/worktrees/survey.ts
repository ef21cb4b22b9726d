import { join } from "node:path";
import { standingOfRun, type Standing } from "../history/trace.js";
import { isSystemError, TrellisError } from "../problem.js";
import { runUnderWay } from "../store/activity.js";
import { RunRecord } from "../store/run-record.js";
import { unknownOutcomes } from "../summary.js";
import type { Place, TreeRecord } from "./place.js";
import { inventoryOf, type Inventory, type Unmerged } from "./unmerged.js";

/** Its paths are absolute. */
export interface Worktree {
  readonly name: string;
  readonly branch: string;
  /** The top of the tree. */
  readonly path: string;
  /** The project's root in it. */
  readonly root: string;
  readonly temp: string;
}

export interface TreeRun {
  readonly workflow: string;
  readonly run: string;
  readonly status: Standing;
  /** It is under way, or can go on. */
  readonly open: boolean;
  readonly unknownOutcomes: readonly string[];
}

export interface WorktreeStatus extends Worktree {
  /** False where it is half made, half removed or deleted by hand. */
  readonly present: boolean;
  /** The latest run of each workflow. */
  readonly runs: readonly TreeRun[];
  readonly unmerged: readonly Unmerged[];
}

export function worktreeAt({ name, branch, tree, temp }: Place, project: string): Worktree {
  return { name, branch, path: tree, root: join(tree, project), temp };
}

export async function survey(place: Place): Promise<WorktreeStatus & Inventory> {
  const record = place.record();
  const common = { ...worktreeAt(place, record?.project ?? ""), present: place.isFilled() };
  try {
    return {
      ...common,
      ...(await inventoryOf(place, requireRecord(place))),
      runs: await runsIn(common.root),
    };
  } catch (error) {
    if (!(error instanceof TrellisError || isSystemError(error))) throw error;
    const message = `what it holds is unknown: ${error.message}`;
    return { ...common, runs: [], unmerged: [{ kind: "unknown", message, paths: [] }], isSquashed: false };
  }
}

export function requireRecord(place: Place): TreeRecord {
  const record = place.record();
  if (record) return record;
  throw new TrellisError("broken", `${place.recordFile} is damaged.`);
}

async function runsIn(root: string): Promise<TreeRun[]> {
  const underWay = await runUnderWay(root);
  return RunRecord.workflowsWithRuns(root).flatMap((workflow) => {
    const run = RunRecord.latest(root, workflow);
    if (!run) return [];
    const status = standingOfRun(root, run, underWay);
    const unknown = status === "running" ? [] : unknownOutcomes(run.state);
    return {
      workflow,
      run: run.id,
      status,
      open: status === "running" || run.state.isOpen,
      unknownOutcomes: unknown,
    };
  });
}
