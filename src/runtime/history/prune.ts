import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { JournalRecord } from "../../plan/journal.js";
import type { Plan, Retention } from "../../plan/plan.js";
import { digestOf } from "../files/digest.js";
import { walk } from "../files/walk.js";
import { isSystemError, TrellisError, unlessBroken } from "../problem.js";
import { appendAudit } from "../store/audit.js";
import { namesIn, PATHS } from "../store/layout.js";
import { listRuns } from "../store/run-list.js";
import { RunRecord } from "../store/run-record.js";
import { unknownOutcomes } from "../summary.js";
import { Snapshots } from "./snapshots.js";
import { sweep, sweepSessions } from "./sweep.js";

export interface PruneOptions {
  /** In place of each workflow's own settings. */
  readonly retention?: Retention;
  readonly workflow?: string;
  readonly dryRun?: boolean;
}

export interface Pruning {
  readonly removed: readonly string[];
  /** Runs that made a release. They lose their logs, and keep their journals and statements. */
  readonly trimmed: readonly string[];
  /** Runs that were due, and stay whole. */
  readonly spared: readonly { readonly run: string; readonly reason: string }[];
}

const DEFAULT_RETENTION: Retention = { runs: 20 };

/** What makes a run a record of a person's decision, or the only copy of something. */
const PRECIOUS: Partial<Record<JournalRecord["type"], string>> = {
  "approval.given": "it holds an approval",
  "approval.rejected": "it holds a rejection",
  "files.restored": "it holds the files that a rollback replaced",
};

/** A run's verdict does not depend on the tidying after it. */
export async function pruneAfterRun(root: string, { workflow }: Plan): Promise<void> {
  await prune(root, { workflow }).catch((error: unknown) => {
    if (!isSystemError(error) && !(error instanceof TrellisError)) throw error;
  });
}

/** Removes the runs that are due, and what only they refer to. The caller holds the lock. */
export async function prune(root: string, options: PruneOptions): Promise<Pruning> {
  const [removed, trimmed, spared]: [string[], string[], Pruning["spared"][number][]] = [[], [], []];
  const listed = listRuns(root);
  const runs = new Map(listed.map(({ id }) => [id, unlessBroken(() => RunRecord.open(root, id))]));
  for (const workflow of new Set(listed.flatMap((run) => run.workflow ?? []))) {
    if (options.workflow !== undefined && workflow !== options.workflow) continue;
    const latest = RunRecord.latestId(root, workflow) ?? "";
    const isDue = dueBy(
      options.retention ? { retention: options.retention } : runs.get(latest)?.plan.settings,
    );
    let kept = 1;
    for (const { id } of listed.filter((run) => run.workflow === workflow && run.id !== latest)) {
      const run = runs.get(id);
      if (run && !isDue(run, kept)) {
        kept++;
        continue;
      }
      const reason = run ? whySpared(root, run) : "its journal is damaged, so nobody can tell what it holds";
      if (reason !== undefined) spared.push({ run: id, reason });
      else if (!run || !madeRelease(root, run)) removed.push(id);
      else if (logsOf(root, id).length > 0) trimmed.push(id);
    }
  }
  if (options.dryRun) return { removed, trimmed, spared };
  for (const { id, workflow = "" } of listed.filter((run) => removed.includes(run.id)))
    appendAudit(root, {
      at: new Date().toISOString(),
      workflow,
      run: id,
      event: "run.pruned",
      decision: "removed",
      line: 0,
    });
  // The logs go first: a folder with no journal is no run, and nothing would remove it later.
  for (const path of [...removed, ...trimmed].flatMap((id) => logsOf(root, id)))
    rmSync(path, { recursive: true });
  for (const id of removed) rmSync(join(root, PATHS.run(id)), { recursive: true });
  await new Snapshots(root).drop(removed);
  for (const id of removed) runs.delete(id);
  const remaining = [...runs.values()];
  if (removed.length > 0 && remaining.every((run) => run !== undefined)) sweep(root, remaining);
  sweepSessions(root);
  return { removed, trimmed, spared };
}

/** `newer` is how many runs of its workflow are kept before it. */
function dueBy(settings: Plan["settings"]): (run: RunRecord, newer: number) => boolean {
  const { sampling = 1, retention = settings?.sampling === undefined ? DEFAULT_RETENTION : {} } =
    settings ?? {};
  const { runs = Infinity, ageMs = Infinity } = retention;
  return ({ id, records }, newer) => {
    const last = records.at(-1);
    const passed = last?.type === "run.stopped" && last.status === "passed";
    // By its id, so that every pruning makes the same choice.
    const isSampled = parseInt(digestOf(id).slice(0, 8), 16) / 2 ** 32 < sampling;
    return newer >= runs || Date.now() - Date.parse(last?.at ?? "") > ageMs || (passed && !isSampled);
  };
}

function whySpared(root: string, { id, records, state }: RunRecord): string | undefined {
  if (walk(root, PATHS.run(id)).some((path) => /\.previous(?:\.\w+)?$/.test(path)))
    return "it holds a golden waveform that `wave accept` replaced";
  if (walk(root, PATHS.reverted(id)).length > 0) return "it holds the files that `revert` replaced";
  if (unknownOutcomes(state).length > 0) return "an outcome in it is unknown";
  return records.map(({ type }) => PRECIOUS[type]).find((reason) => reason !== undefined);
}

/** A run of journal format 1 has no statement, so its journal is all the evidence that there is. */
function madeRelease(root: string, { id, records }: RunRecord): boolean {
  return (
    existsSync(join(root, PATHS.statements(id))) ||
    records.some(
      (record) =>
        record.type === "gate.finished" &&
        !record.result.statement &&
        Object.keys(record.result.published).length > 0,
    )
  );
}

function logsOf(root: string, id: string): string[] {
  const folder = join(root, PATHS.run(id));
  return namesIn(folder).flatMap((name) => (name === basename(PATHS.journal(id)) ? [] : join(folder, name)));
}
