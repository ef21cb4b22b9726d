import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JournalRecord } from "../../plan/journal.js";
import { digestOfText } from "../files/digest.js";
import { auditEntryOf, readAudit, type AuditEntry } from "../store/audit.js";
import { readChain } from "../store/chain.js";
import { PATHS, readText } from "../store/layout.js";
import { listRuns } from "../store/run-list.js";

export interface JournalVerdict {
  readonly run: string;
  readonly intact: boolean;
  readonly records: number;
  /** The hash of its last record, which covers them all. */
  readonly head?: string;
  readonly problems: readonly string[];
  /** What is no fault, but limits what was shown. */
  readonly notes: readonly string[];
}

/** Checks journals against their own hash chains, their plans and the audit log: one run's, or all. */
export function verifyJournals(root: string, only?: string): JournalVerdict[] {
  const audited = new Map<string, AuditEntry[]>();
  for (const entry of readAudit(root)) audited.set(entry.run, [...(audited.get(entry.run) ?? []), entry]);
  if (only !== undefined) return [verifyJournal(root, only, audited.get(only) ?? [])];
  const present = new Set(listRuns(root).map(({ id }) => id));
  // Pruning never takes a run with an approval, so such a run was removed in another way.
  const lost = [...audited].filter(
    ([run, entries]) => !present.has(run) && entries.some(({ event }) => event === "approval.given"),
  );
  return [
    ...[...present].map((run) => verifyJournal(root, run, audited.get(run) ?? [])),
    ...lost.map(([run]) => ({
      run,
      intact: false,
      records: 0,
      problems: ["its journal is gone, and held an approval"],
      notes: [],
    })),
  ];
}

function verifyJournal(root: string, run: string, audited: readonly AuditEntry[]): JournalVerdict {
  const { records, damage, tornBytes } = readChain(readFileSync(join(root, PATHS.journal(run))));
  const [start] = records;
  const problems: string[] = [];
  const notes: string[] = [];
  if (damage !== undefined || start?.type !== "run.started")
    problems.push(`line ${records.length + 1} is damaged: ${damage ?? "it is cut short"}`);
  else {
    if (start.run !== run) problems.push(`it is the journal of another run, ${start.run}`);
    if (digestOfText(readText(join(root, PATHS.plan(start.plan))) ?? "") !== start.plan)
      problems.push("its plan is missing or was changed");
    problems.push(...disagreements(records, audited, start));
    if (records.some(({ hash }) => hash === undefined))
      notes.push("it began in journal format 1, which has no hash chain");
    if (tornBytes > 0 || records.some(({ type }) => type === "journal.mended"))
      notes.push("a record was cut short, and does not count");
  }
  return {
    run,
    intact: problems.length === 0,
    records: records.length,
    head: records.at(-1)?.hash,
    problems,
    notes,
  };
}

/** A chain cannot show that its own end is missing. The audit log can. */
function* disagreements(
  records: readonly JournalRecord[],
  audited: readonly AuditEntry[],
  start: Pick<AuditEntry, "workflow" | "run">,
): Generator<string> {
  const lines = new Set<number>();
  for (const entry of audited) {
    const { line, hash, event } = entry;
    const record = records[line - 1];
    if (!record || record.hash !== hash) {
      if (record?.type !== "journal.mended")
        yield `line ${line} is lost or was replaced: the audit log has ${event} there`;
      continue;
    }
    lines.add(line);
    if (JSON.stringify(auditEntryOf(record, line, start)) !== JSON.stringify(entry))
      yield `the audit log's copy of line ${line} was changed`;
  }
  // A log that was started afresh lacks the first lines, and a kill may keep the last from it.
  const [first, last] = [Math.min(...lines), Math.max(...lines)];
  for (const [index, record] of records.entries()) {
    const line = index + 1;
    if (line > first && line < last && !lines.has(line) && auditEntryOf(record, line, start))
      yield `line ${line}, ${record.type}, was taken out of the audit log`;
  }
}
