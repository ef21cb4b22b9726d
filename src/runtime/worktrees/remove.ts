import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TrellisError } from "../problem.js";
import { quoteWord } from "../process/command.js";
import { isLocked, withLock } from "../store/lock.js";
import { deleteBranch, dismantle } from "./dismantle.js";
import type { Place } from "./place.js";
import { branchTip, gitAnswer, inTurn } from "./repository.js";
import { requireRecord, survey, worktreeAt, type TreeRun, type Worktree } from "./survey.js";
import type { Unmerged } from "./unmerged.js";

export interface Obstacle extends Omit<Unmerged, "kind"> {
  readonly kind: Unmerged["kind"] | "run" | "outcome" | "locked";
}

export interface Removal extends Worktree {
  readonly removed: boolean;
  /** Why it was not. */
  readonly obstacles: readonly Obstacle[];
  /** The folder that now holds its journals, memory and releases. */
  readonly kept?: string;
  /** The branch stays unless another holds all its commits. */
  readonly branchKept: boolean;
}

/** Removes a tree only if nothing is lost with it. */
export function removeTree(place: Place): Promise<Removal> {
  return inTurn(place.state, async () => {
    if (!existsSync(place.recordFile)) {
      rmSync(place.state, { recursive: true, force: true });
      throw new TrellisError("invalid", `The work tree ${place.name} has just been removed.`);
    }
    const record = requireRecord(place);
    const tree = worktreeAt(place, record.project);
    const { obstacles, isSquashed } = await whileIdle(tree.root, () => setAside(place));
    if (obstacles.length > 0) return { ...tree, removed: false, obstacles, branchKept: true };
    const kept = await dismantle(place, record);
    const branchKept = (await branchTip(place)) !== undefined && (isSquashed || !(await deleteBranch(place)));
    rmSync(place.temp, { recursive: true, force: true });
    rmSync(place.state, { recursive: true, force: true });
    return { ...tree, removed: true, obstacles, kept, branchKept };
  });
}

interface Finding {
  readonly obstacles: readonly Obstacle[];
  readonly isSquashed: boolean;
}

/** With the project's lock, no run starts between the look and the removal. */
async function whileIdle(root: string, work: () => Promise<Finding>): Promise<Finding> {
  if (!existsSync(root)) return work();
  if (!(await isLocked(root))) return withLock(root, work);
  return {
    obstacles: [{ kind: "run", message: "a Trellis command is running in it", paths: [] }],
    isSquashed: false,
  };
}

async function setAside(place: Place): Promise<Finding> {
  const isLockedInGit = place.isFilled() && (await hasGitLock(place));
  const { root, present, runs, unmerged, isSquashed } = await survey(place);
  const obstacles: Obstacle[] = [...unmerged, ...runs.flatMap((run) => obstaclesIn(run, root))];
  if (isLockedInGit)
    obstacles.push({ kind: "locked", message: "`git worktree lock` has locked it", paths: [] });
  if (present && obstacles.length === 0) renameSync(place.tree, place.discarded);
  return { obstacles, isSquashed };
}

async function hasGitLock({ tree }: Place): Promise<boolean> {
  const folder = await gitAnswer(tree, ["rev-parse", "--absolute-git-dir"]);
  return folder !== undefined && existsSync(join(folder, "locked"));
}

/** An agent may be at work on a run that waits, and holds no lock. */
function obstaclesIn({ workflow, open, unknownOutcomes }: TreeRun, root: string): Obstacle[] {
  const command = (...words: string[]): string => ["trellis", "-C", root, ...words].map(quoteWord).join(" ");
  const outcomes = unknownOutcomes.map((id): Obstacle => {
    const message = `the outcome of ${id} is unknown; record it with \`${command("resolve", id, "--outcome")} done|failed\``;
    return { kind: "outcome", message, paths: [] };
  });
  if (!open || outcomes.length > 0) return outcomes;
  const message = `its run of ${workflow} has not ended; finish it, or end it with \`${command("cancel", workflow)}\``;
  return [{ kind: "run", message, paths: [] }];
}
