import type { Approval, JournalRecord } from "../../plan/journal.js";
import type { DecisionRow } from "../../report/model.js";

export function decisionsOf(records: readonly JournalRecord[]): DecisionRow[] {
  return records.flatMap((record, position): DecisionRow | [] => {
    const { at } = record;
    switch (record.type) {
      case "approval.given": {
        const { id, by, subject, signature } = record;
        const remark = whyVoid(record, records.slice(position + 1));
        return {
          at,
          id,
          by,
          subject,
          key: signature?.key,
          what: remark ? "approved, now void" : "approved",
          remark,
        };
      }
      case "approval.rejected":
        return {
          at,
          id: record.id,
          what: "rejected",
          by: record.by,
          remark: record.reason,
          subject: record.subject,
        };
      case "task.finished":
        return { at, id: record.id, what: "task done", by: record.by };
      case "action.finished":
        if (record.by === undefined) return [];
        return { at, id: record.id, what: `outcome recorded: ${record.result.verdict}`, by: record.by };
      case "run.cancelled":
        return { at, what: "run cancelled", by: record.by, remark: record.reason };
      case "files.restored":
        return { at, what: "files restored", by: record.by, remark: `to ${record.commit}` };
      case "policy.decided":
        return {
          at,
          id: record.id,
          what: `policy: ${record.decision}`,
          by: record.rule,
          remark: record.message,
        };
      default:
        return [];
    }
  });
}

function whyVoid({ id, subject, by }: Approval, later: readonly JournalRecord[]): string | undefined {
  let wasUsed = false;
  for (const record of later) {
    if (record.type === "action.started" && record.id === id) return undefined;
    if (
      record.type === "approval.requested" &&
      record.request.id === id &&
      record.request.subject !== subject
    )
      return "What it bound changed afterwards.";
    if (record.type === "approval.rejected" && record.id === id) return "It was rejected afterwards.";
    if (record.type === "run.cancelled") return "The run was cancelled.";
    if (record.type === "policy.decided" && record.id === id && record.approver === by)
      return `Later, ${record.message}.`;
    if (record.type === "run.stopped" && !record.open && !wasUsed) return "The run ended before it was used.";
    wasUsed ||= (record.type === "gate.finished" || record.type === "check.finished") && record.id === id;
  }
  return undefined;
}
