import { cpSync, existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSystemError, unlessMissing } from "../problem.js";
import { createStateFolder, namesIn, PATHS, STATE_FOLDER } from "../store/layout.js";
import { statesOf, type Place, type TreeRecord } from "./place.js";
import { gitAnswer, inTurn } from "./repository.js";

/** What a tree's state folder holds before anything has run in it. */
const NO_HISTORY = [".gitignore", basename(PATHS.worktreeMark), "cache", "lock"];

/**
 * Clears away a tree that is discarded, half made or gone, and leaves its branch. Gives the folder
 * that its journals and releases were moved to. It can be repeated after a kill at any point.
 */
export async function dismantle(place: Place, record: TreeRecord): Promise<string | undefined> {
  const kept = keepState(place, record);
  for (const path of [place.discarded, place.unfinished, join(place.tree, ".git")])
    rmSync(path, { recursive: true, force: true });
  unlessMissing(() => rmdirSync(place.tree));
  // The folder is gone, so only git's entry for it goes. One that git was killed in making is still locked.
  await inRepositoryTurn(place, () => gitAnswer(place.top, ["worktree", "remove", "-f", "-f", place.tree]));
  return kept;
}

/** Git fails if it reads the list of work trees while another git adds to it. */
export function inRepositoryTurn<T>({ top }: Place, work: () => Promise<T>): Promise<T> {
  return inTurn(statesOf(top), work);
}

export async function deleteBranch(place: Place): Promise<boolean> {
  const args = ["branch", "--delete", "--force", place.branch];
  return (await inRepositoryTurn(place, () => gitAnswer(place.top, args))) !== undefined;
}

function keepState({ top, name, discarded }: Place, { project }: TreeRecord): string | undefined {
  const state = join(discarded, project, STATE_FOLDER);
  if (namesIn(state).every((each) => NO_HISTORY.includes(each))) return undefined;
  const origin = join(top, project);
  const first = join(origin, STATE_FOLDER, "worktrees", name);
  let kept = first;
  for (let serial = 2; existsSync(join(kept, STATE_FOLDER)); serial++) kept = `${first}-${serial}`;
  createStateFolder(origin);
  rmSync(join(discarded, project, PATHS.worktreeMark), { force: true });
  move(state, join(kept, STATE_FOLDER));
  return kept;
}

function move(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  try {
    renameSync(source, target);
  } catch (error) {
    // A repository may be a mount of its own.
    if (!isSystemError(error) || error.code !== "EXDEV") throw error;
    cpSync(source, target, { recursive: true, verbatimSymlinks: true });
  }
}
