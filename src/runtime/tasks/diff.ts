/** Holds the real diff against what the tasks may write, whatever made it. */
import { judgeChange } from "../../guard/judge.js";
import type { Ruling } from "../../guard/rails.js";
import type { Finding } from "../../plan/adapter.js";
import type { Manifest, WorkResult } from "../../plan/journal.js";
import { own } from "../../plan/value.js";
import { changedPaths } from "../files/digest.js";
import { normalise } from "../files/globs.js";
import { TrellisError } from "../problem.js";
import type { Workspace } from "../work/workspace.js";
import { railsOfTask } from "./rails.js";
import { takeStock } from "./stock.js";
import { callsOf } from "./turn.js";

export const WRITES_RULE = "trellis.writes";

export interface Stray extends Ruling {
  readonly path: string;
  readonly change: "added" | "changed" | "deleted";
}

export interface Diff {
  readonly files: Manifest;
  readonly changed: readonly string[];
  /** The changes that no task may make. */
  readonly strays: readonly Stray[];
}

/** While no task is open, the files of the finished ones may still change: their checks are then run again. */
export async function diffOf(workspace: Workspace): Promise<Diff> {
  const { root, run, state, archive, surroundings } = workspace;
  if (state.baseline === undefined) return { files: await takeStock(workspace), changed: [], strays: [] };
  const before = archive.manifest(state.baseline);
  if (!before)
    throw new TrellisError(
      "broken",
      "The list of files from before the task is missing or damaged. Start afresh with `trellis run --new`.",
    );
  const named = state.openTasks.flatMap(({ writes = [] }) => writes.map(normalise));
  const files = await takeStock(workspace, [...Object.keys(before), ...named]);
  const changed = changedPaths(before, files).sort();
  const tasks = state.openTasks.length > 0 ? state.openTasks : [...state.tasksSet.values()].reverse();
  const { policies } = await surroundings.treeRules();
  const rails = tasks.map((task) => railsOfTask(root, run, task, policies));
  // A person who is asked by a hook answers the agent, and Trellis never hears of it.
  const asked = new Set(
    callsOf(root, run).flatMap(
      (call) => (call.kind === "tool" && call.decision === "ask" && call.asked) || [],
    ),
  );
  const strays = changed.flatMap((path): Stray | [] => {
    const objects = ({ decision }: Ruling): boolean =>
      decision === "deny" || (decision === "ask" && !asked.has(path));
    const change = !own(files, path) ? "deleted" : own(before, path) ? "changed" : "added";
    const rulings = rails.map((each) => judgeChange(change === "deleted" ? "delete" : "write", path, each));
    return rulings[0] && rulings.every(objects) ? { ...rulings[0], path, change } : [];
  });
  return { files, changed, strays };
}

export function describeStrays(strays: readonly Stray[]): string {
  const shown = strays.slice(0, 5).map(({ path, change }) => `${path} was ${change}`);
  return (
    shown.join(", ") + (strays.length > shown.length ? `, and ${strays.length - shown.length} more` : "")
  );
}

export function resultOfStrays(strays: readonly Stray[]): WorkResult {
  const findings = strays.map(({ path, rule, message }): Finding => ({
    severity: "error",
    file: path,
    rule: rule ?? WRITES_RULE,
    message,
  }));
  return {
    verdict: "fail",
    summary: `${describeStrays(strays)}, which the task may not do. \`trellis revert\` undoes that`,
    findings,
    outputs: {},
    durationMs: 0,
  };
}
