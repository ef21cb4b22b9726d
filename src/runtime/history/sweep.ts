import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Digest, JournalRecord } from "../../plan/journal.js";
import { statOf } from "../files/walk.js";
import { Archive } from "../store/archive.js";
import { namesIn, PATHS } from "../store/layout.js";
import type { RunRecord } from "../store/run-record.js";

const SESSION_LIFE_MS = 30 * 24 * 3_600_000;

/** Removes the plans, the archived files and the cached results that none of the runs refers to. */
export function sweep(root: string, runs: readonly RunRecord[]): void {
  const archive = new Archive(root);
  const records = runs.flatMap((run) => run.records);
  const results = records.flatMap((record) => (record.type === "check.finished" ? record.result : []));
  const manifests = new Set(records.flatMap(manifestsOf).filter((digest) => digest !== undefined));
  const used = new Set<string | null | undefined>([
    ...runs.map(({ planDigest }) => planDigest),
    ...manifests,
    ...[...manifests].flatMap((digest) => Object.values(archive.manifest(digest) ?? {})),
    ...results.flatMap(({ cases = [] }) => cases.map(({ waves }) => waves)),
    ...results.flatMap(({ evidence }) => Object.values(evidence?.written ?? {})),
  ]);
  const removeFrom = (folder: string, isUsed: (path: string) => boolean): void => {
    for (const path of namesIn(join(root, folder)).map((name) => join(root, folder, name)))
      if (!isUsed(path)) rmSync(path, { recursive: true, force: true });
  };
  // A result goes before its files, so that no later run reuses one that cannot be shown.
  const keys = new Set(results.map(({ evidence }) => evidence?.key));
  removeFrom(PATHS.results, (path) => keys.has(basename(path, ".jsonl")));
  for (const folder of [PATHS.archive, PATHS.outputs, PATHS.plans])
    removeFrom(folder, (path) => used.has(basename(path, ".json")));
}

/** Removes what agents' sessions kept outside any run, once they have long been silent. */
export function sweepSessions(root: string): void {
  for (const folder of [PATHS.looseCalls, PATHS.hookNotes])
    for (const path of namesIn(join(root, folder)).map((name) => join(root, folder, name)))
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > SESSION_LIFE_MS) rmSync(path, { force: true });
}

function manifestsOf(record: JournalRecord): (Digest | undefined)[] {
  switch (record.type) {
    case "check.finished":
      return [record.result.basis?.files, record.result.evidence?.inputs];
    case "approval.requested":
      return [record.request.files];
    case "approval.given":
    case "task.set":
    case "task.finished":
    case "run.stopped":
      return [record.files];
    case "action.started":
    case "action.finished":
      return [record.consumed?.inputs];
    default:
      return [];
  }
}
