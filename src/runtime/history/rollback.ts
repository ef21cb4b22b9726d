import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { JournalRecord } from "../../plan/journal.js";
import { walk } from "../files/walk.js";
import { WorkTree } from "../files/work-tree.js";
import { TrellisError, unlessBroken, unlessMissing } from "../problem.js";
import { driving } from "../store/activity.js";
import { PATHS } from "../store/layout.js";
import { withLock } from "../store/lock.js";
import { openRun, type RunChoice } from "../store/run-list.js";
import { RunRecord } from "../store/run-record.js";
import { keepingPrivacy, removeWithEmptyFolders } from "./restore.js";
import { Snapshots } from "./snapshots.js";

export interface RollbackTarget {
  /** A step, or at least seven digits of what an earlier rollback saved. */
  readonly to: string;
  /** The end of that step's task, and not its start. */
  readonly after?: boolean;
}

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
    const { commit, undone } = savedAs(run, target.to) ?? snapshotFor(run, target.to, target.after === true);
    return driving(root, run.id, async () => {
      const snapshots = new Snapshots(root);
      const workTree = (): Promise<string[]> => new WorkTree(root, join(root, PATHS.spareGit)).allFiles();
      const wanted = await snapshots.paths(commit);
      const present = new Set([...(await workTree()), ...wanted.flatMap((path) => inTheWayOf(root, path))]);
      const saved = await snapshots.take([...present], run.id, "before a rollback");
      const event = { type: "files.restored", commit, saved, undone, by } as const;
      await run.writing(() => run.append(event));
      // A newer run's tasks were done on files that are now gone.
      const latest = unlessBroken(() => RunRecord.latest(root, run.plan.workflow));
      if (latest && latest.id !== run.id)
        await latest.writing(() => latest.append({ ...event, undone: [...latest.state.tasksDone] }));
      const restored = await snapshots.differing(saved, commit);
      await keepingPrivacy(root, restored, () => snapshots.checkOut(commit, restored));
      // Only now are the `.gitignore` files those of the snapshot, which say what it never held.
      const [kept, recoverable] = [new Set(wanted), new Set(await snapshots.paths(saved))];
      const removed = (await workTree()).filter((path) => !kept.has(path) && recoverable.has(path));
      for (const path of removed) removeWithEmptyFolders(root, path);
      return { run: run.id, commit, saved, restored, removed, undone };
    });
  });
}

type Snapshot = Pick<Rollback, "commit" | "undone">;

/** With the files comes back what was undone when they were saved. */
function savedAs({ records, state }: RunRecord, name: string): Snapshot | undefined {
  const rollbacks = records.filter((record) => record.type === "files.restored");
  const found = rollbacks.findLast(({ saved }) => name.length >= 7 && saved.startsWith(name));
  if (!found || state.index.step(name)) return undefined;
  const previous = records
    .slice(0, records.indexOf(found))
    .findLast(({ type }) => type === "files.restored" || type === "run.resumed");
  const undoneThen = previous?.type === "files.restored" ? previous.undone : [];
  return {
    commit: found.saved,
    undone: [...new Set([...undoneThen, ...tasksAfter(records, records.indexOf(found))])],
  };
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
  // A task's last snapshot stands just before the record of its end.
  if (found)
    return {
      commit: found.commit,
      undone: tasksAfter(records, records.indexOf(found) + Number(found.moment === "after")),
    };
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

function tasksAfter(records: readonly JournalRecord[], position: number): string[] {
  const later = records.slice(position + 1);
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
