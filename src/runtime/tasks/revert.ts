/** Undoes the changes that no task may make. It takes no lock, so that an agent that the runner started can too. */
import { cpSync, mkdirSync, mkdtempSync } from "node:fs";
import { join, relative } from "node:path";
import { keepingPrivacy, removeWithEmptyFolders } from "../history/restore.js";
import { Snapshots } from "../history/snapshots.js";
import { PATHS } from "../store/layout.js";
import type { Workspace } from "../work/workspace.js";
import { diffOf } from "./diff.js";
import { currentTask, turnLog } from "./turn.js";

export interface Reversal {
  readonly reverted: readonly string[];
  /** No snapshot holds these as they were, so a person must put them back. */
  readonly left: readonly string[];
  /** The folder that holds what was replaced or removed. */
  readonly keptIn?: string;
}

export async function revertStrays(workspace: Workspace): Promise<Reversal> {
  const { root, run } = workspace;
  const { strays } = await diffOf(workspace);
  if (strays.length === 0) return { reverted: [], left: [] };
  const snapshots = new Snapshots(root);
  const commit = snapshotOfBaseline(workspace);
  const saved = new Set(commit === undefined ? [] : await snapshots.paths(commit));
  const undoable = strays.filter(({ path, change }) => change === "added" || saved.has(path));
  mkdirSync(join(root, PATHS.reverted(run.id)), { recursive: true });
  const copies = mkdtempSync(`${join(root, PATHS.reverted(run.id))}/`);
  for (const { path, change } of undoable) {
    if (change !== "deleted") cpSync(join(root, path), join(copies, path), { verbatimSymlinks: true });
    if (change === "added") removeWithEmptyFolders(root, path);
  }
  const restored = undoable.flatMap(({ path, change }) => (change === "added" ? [] : path));
  if (commit !== undefined) await keepingPrivacy(root, restored, () => snapshots.checkOut(commit, restored));
  const left = (await diffOf(workspace)).strays.map(({ path }) => path);
  const reverted = undoable.map(({ path }) => path).filter((path) => !left.includes(path));
  turnLog(root, run).append({ kind: "revert", paths: reverted }, currentTask(run)?.id);
  return { reverted, left, keptIn: relative(root, copies) };
}

/** A task's snapshot follows the record that sets it, and comes before the one that finishes it. */
function snapshotOfBaseline({ run: { records } }: Workspace): string | undefined {
  const position = records.findLastIndex(
    (record) => (record.type === "task.set" || record.type === "task.finished") && record.files !== undefined,
  );
  const saves = (part: typeof records): string[] =>
    part.flatMap((record) => (record.type === "files.saved" ? record.commit : []));
  return records[position]?.type === "task.set"
    ? saves(records.slice(position)).at(0)
    : saves(records.slice(0, position)).at(-1);
}
