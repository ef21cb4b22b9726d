import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Digest, JournalRecord } from "../../plan/journal.js";
import { parseJson, PATHS, readText } from "./layout.js";

/** One line of `audit.log`: a decision in any run, and the journal record that holds it. */
export interface AuditEntry extends Gist {
  readonly at: string;
  readonly workflow: string;
  readonly run: string;
  readonly event: JournalRecord["type"] | "run.pruned";
  /** Its line in the run's journal; 0 for a pruning. */
  readonly line: number;
  readonly hash?: Digest;
}

interface Gist {
  readonly id?: string;
  readonly decision: string;
  readonly by?: string;
  readonly detail?: string;
}

/** Gives `undefined` for a record that is no decision. */
export function auditEntryOf(
  record: JournalRecord,
  line: number,
  { workflow, run }: Pick<AuditEntry, "workflow" | "run">,
): AuditEntry | undefined {
  const gist = gistOf(record);
  return gist && { at: record.at, workflow, run, event: record.type, ...gist, line, hash: record.hash };
}

function gistOf(record: JournalRecord): Gist | undefined {
  switch (record.type) {
    case "approval.requested":
      return { id: record.request.id, decision: "asked", detail: record.request.text };
    case "approval.given":
      return { id: record.id, decision: "approved", by: record.by, detail: record.signature?.key };
    case "approval.rejected":
      return { id: record.id, decision: "rejected", by: record.by, detail: record.reason };
    case "task.finished":
      return { id: record.id, decision: "done", by: record.by };
    case "task.refused":
      return {
        id: record.id,
        decision: "not done",
        detail: Object.entries(record.objections)
          .map(([id, { summary }]) => `${id}: ${summary}`)
          .join("; "),
      };
    case "policy.decided":
      return { id: record.id, decision: record.decision, detail: `${record.rule}: ${record.message}` };
    case "gate.finished":
      return {
        id: record.id,
        decision: record.result.open ? "open" : "closed",
        detail: record.result.summary,
      };
    case "action.started":
      return { id: record.id, decision: "started", detail: record.command };
    case "action.recovered":
      return { id: record.id, decision: "outcome unknown" };
    case "action.finished":
      return { id: record.id, decision: record.result.verdict, by: record.by, detail: record.result.summary };
    case "files.restored":
      return { decision: "rolled back", by: record.by, detail: record.commit };
    case "run.cancelled":
      return { decision: "cancelled", by: record.by, detail: record.reason };
    case "run.stopped":
      return { decision: record.status };
    default:
      return undefined;
  }
}

export function appendAudit(root: string, entry: AuditEntry): void {
  const descriptor = openSync(join(root, PATHS.audit), "a+");
  try {
    // A line that a kill cut short must not swallow this one.
    const last = Buffer.from("\n");
    readSync(descriptor, last, 0, 1, Math.max(fstatSync(descriptor).size - 1, 0));
    appendFileSync(descriptor, `${last.toString() === "\n" ? "" : "\n"}${JSON.stringify(entry)}\n`);
  } finally {
    closeSync(descriptor);
  }
}

/** Oldest first: all entries, or those of one run or one step. */
export function readAudit(root: string, ...only: [] | [field: "run" | "id", value: string]): AuditEntry[] {
  const mark = only.length === 0 ? "" : `"${only[0]}":${JSON.stringify(only[1])}`;
  return (readText(join(root, PATHS.audit)) ?? "")
    .split("\n")
    .flatMap((line) => (line.includes(mark) && parseJson<AuditEntry>(line)) || []);
}
