import { lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { JournalRecord } from "../../plan/journal.js";
import { walk } from "../files/walk.js";
import { WorkTree } from "../files/work-tree.js";
import { TrellisError, unlessMissing } from "../problem.js";
import { driving } from "../store/activity.js";
import { PATHS } from "../store/layout.js";
import { withLock } from "../store/lock.js";
import { openRun, type RunChoice } from "../store/run-list.js";
import type { RunRecord } from "../store/run-record.js";
import { Snapshots } from "./snapshots.js";

/** A step's start, the end of a task, or the moment before the run's last rollback. */
export type RollbackTarget = { readonly to: string; readonly after?: boolean } | { readonly undo: true };

export interface Rollback {
  readonly run: string;
  /** The snapshot that the files are now those of, and the one that holds what they were. */
  readonly commit: string;
  readonly saved: string;
  readonly restored: readonly string[];
  readonly removed: readonly string[];
  /** The tasks that must be done again if the run goes on. */
  readonly undone: readonly string[];
}

/** Puts the work tree back to a snapshot. Files that git ignores stay, unless the snapshot has them. */
export function rollBack(
  root: string,
  choice: RunChoice,
  target: RollbackTarget,
  by: string,
): Promise<Rollback> {
  return withLock(root, () => {
    const run = openRun(root, choice);
    const { commit, undone } =
      "undo" in target ? lastReplaced(run) : snapshotFor(run, target.to, target.after === true);
    return driving(root, run.id, async () => {
      const snapshots = new Snapshots(root);
      const workTree = (): Promise<string[]> => new WorkTree(root, join(root, PATHS.spareGit)).allFiles();
      const wanted = await snapshots.paths(commit);
      const present = new Set([...(await workTree()), ...wanted.flatMap((path) => inTheWayOf(root, path))]);
      const saved = await snapshots.take([...present], run.id, "before a rollback");
      await run.writing(() => run.append({ type: "files.restored", commit, saved, undone, by }));
      const restored = await snapshots.differing(saved, commit);
      await snapshots.checkOut(commit, restored);
      // Only now are the `.gitignore` files those of the snapshot, which say what it never held.
      const kept = new Set(wanted);
      const removed = (await workTree()).filter((path) => !kept.has(path) && present.has(path));
      for (const path of removed) removeWithEmptyFolders(root, path);
      return { run: run.id, commit, saved, restored, removed, undone };
    });
  });
}

type Snapshot = Pick<Rollback, "commit" | "undone">;

function lastReplaced({ id, records }: RunRecord): Snapshot {
  const last = records.findLast((record) => record.type === "files.restored");
  if (!last)
    throw new TrellisError("invalid", `The run ${id} was never rolled back, so there is nothing to undo.`);
  return { commit: last.saved, undone: [] };
}

function snapshotFor({ id, records, state }: RunRecord, step: string, after: boolean): Snapshot {
  const saves = records.filter((record) => record.type === "files.saved");
  const ofStep = saves.filter((save) => save.id === step);
  const target = state.index.step(step);
  const before = new Set(target ? state.index.ancestry.ancestors(step).map((each) => each.id) : []);
  const found =
    target?.kind === "phase" && target.task
      ? after
        ? ofStep.findLast(({ moment }) => moment === "after")
        : ofStep.find(({ moment }) => moment === "before")
      : saves.findLast((save) => save.moment === "after" && before.has(save.id));
  if (found) return { commit: found.commit, undone: tasksAfter(records, found) };
  const tasks = [...new Set(saves.map((save) => save.id))];
  const problem = target
    ? `has no snapshot from ${after ? "after" : "before"} ${step}`
    : `has no step ${step}`;
  const help =
    tasks.length > 0
      ? `It has snapshots of: ${tasks.join(", ")}.`
      : "Snapshots are taken only at a phase with a `task`.";
  throw new TrellisError("invalid", `The run ${id} ${problem}. ${help}`);
}

/** A task's last snapshot stands just before the record of its end. */
function tasksAfter(
  records: readonly JournalRecord[],
  save: JournalRecord & { type: "files.saved" },
): string[] {
  const later = records.slice(records.indexOf(save) + (save.moment === "after" ? 2 : 1));
  return [...new Set(later.flatMap((record) => (record.type === "task.finished" ? record.id : [])))];
}

/** What restoring a path would replace, which must be saved even if git ignores it. */
function inTheWayOf(root: string, path: string): string[] {
  const parts = path.split("/");
  for (let length = 1; length <= parts.length; length++) {
    const reached = parts.slice(0, length).join("/");
    const stats = unlessMissing(() => lstatSync(join(root, reached)));
    if (!stats) return [];
    if (!stats.isDirectory()) return [reached];
  }
  return walk(root, path);
}

function removeWithEmptyFolders(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  for (
    let folder = dirname(path);
    folder !== "." && readdirSync(join(root, folder)).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(join(root, folder));
}
