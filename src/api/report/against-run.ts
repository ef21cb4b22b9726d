import { counted } from "../../plan/counted.js";
import { own } from "../../plan/value.js";
import { type Comparison, PLAN_PATH } from "../../report/model.js";
import { succeeded } from "../../runtime/interpreter/verdicts.js";
import { unlessBroken } from "../../runtime/problem.js";
import { isProjectFile } from "../../runtime/store/layout.js";
import { listRuns } from "../../runtime/store/run-list.js";
import { RunRecord } from "../../runtime/store/run-record.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import { type Change, describeChanges } from "./changed-files.js";
import type { Expectations } from "./expectations.js";
import { RunFiles } from "./run-files.js";
import { kindOf } from "./since.js";
import { standingOf } from "./standing.js";

/** Compares what the checks of two runs read. */
export function compareWithPreviousPass(
  files: RunFiles,
  expectations: Expectations,
  workspace: Workspace,
): Comparison {
  const { run } = files;
  const previous = previousPass(run, workspace.root);
  if (!previous)
    return {
      against: "run",
      files: [],
      notes: ["No earlier run of this workflow that is still kept has passed in full."],
    };
  const earlier = new RunFiles(previous, workspace);
  const earlierExpectations = expectations.of(earlier);
  const isExpectation = (path: string): boolean => expectations.has(path) || earlierExpectations.has(path);
  const changes: Change[] = [];
  let uncompared = 0;
  for (const path of [...new Set([...earlier.digests.keys(), ...files.digests.keys()])].filter(
    isProjectFile,
  )) {
    const [then, now] = [earlier.digests.get(path), files.digests.get(path)];
    if (then === now) continue;
    const isKnown =
      now === undefined
        ? hasDropped(files, earlier, path, isExpectation(path))
        : then !== undefined || hasDropped(earlier, files, path, true);
    if (!isKnown) {
      uncompared++;
      continue;
    }
    changes.push({
      path,
      kind: kindOf(then !== undefined, now !== undefined),
      isExpectation: isExpectation(path),
      before: () => earlier.content(path, then ?? ""),
      after: () => files.content(path, now ?? ""),
    });
  }
  if (previous.planDigest !== run.planDigest) {
    const textOf = ({ plan }: RunRecord): Buffer => Buffer.from(`${JSON.stringify(plan, null, 1)}\n`);
    changes.push({
      path: PLAN_PATH,
      kind: "changed",
      isExpectation: true,
      before: () => textOf(previous),
      after: () => textOf(run),
    });
  }
  const notes =
    uncompared > 0
      ? [
          `${counted(uncompared, "file")} could not be compared, since only one of the two runs got as far as recording it.`,
        ]
      : [];
  return { against: "run", base: previous.id, files: describeChanges(changes), notes };
}

/** Whether `files` lacks a path because it is no input any more, and not because a check did not get to it. */
function hasDropped(files: RunFiles, other: RunFiles, path: string, isDeclared: boolean): boolean {
  const { state } = files.run;
  return [...other.manifests].some(([id, manifest]) => {
    if (!own(manifest, path)) return false;
    if (!state.index.checks.has(id))
      return !files.run.plan.steps.some(({ leftOut }) => leftOut !== undefined);
    return (
      files.manifests.has(id) &&
      (isDeclared || succeeded(state.checks.get(id)?.verdict) || !files.existsToday(path))
    );
  });
}

/** A run that its profile cut short is passed over: it would hide a change to what it did not read. */
function previousPass({ id, plan }: RunRecord, root: string): RunRecord | undefined {
  const runs = listRuns(root).filter(({ workflow }) => workflow === plan.workflow);
  for (const earlier of runs.slice(runs.findIndex((each) => each.id === id) + 1)) {
    // A damaged run proves no pass.
    const run = unlessBroken(() => RunRecord.open(root, earlier.id));
    if (run && ["passed", "verified"].includes(standingOf(run).status)) return run;
  }
  return undefined;
}
