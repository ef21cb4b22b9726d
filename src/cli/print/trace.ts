import type { JournalRecord } from "../../plan/journal.js";
import type { RunEntry, Trace } from "../../runtime/history/trace.js";
import type { CallEntry } from "../../runtime/tasks/call-log.js";
import { describeCall, describeUsage } from "./calls.js";
import { counted, localTime, oneLine, quoted, type Style } from "./output.js";
import { formatSeconds, INDENT, LABELS, objectionLines, resultDetails } from "./results.js";

export function formatRuns(runs: readonly RunEntry[], style: Style): string {
  const header = ["RUN", "STARTED", "STATUS", "WORKFLOW", "PROFILE", "FIRST FAILURE"];
  const rows = runs.map(({ run, started = "", status, workflow = "", profile = "", firstFailure = "" }) =>
    [run, localTime(started), status, workflow, profile, firstFailure].map(oneLine),
  );
  const widths = header.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return [style.dim(line(header)), ...rows.map(line)].join("\n");
}

/** A failure is shown from where its work began, with the command. */
export function formatTrace(trace: Trace, fromStart: boolean, root: string, style: Style): string {
  const { run, workflow, profile, status, started = "", records, failureLine = 0, firstFailure } = trace;
  const beginning = records
    .slice(0, failureLine)
    .findLastIndex(
      (record) =>
        record.type === "run.resumed" ||
        (record.type.endsWith(".started") && "id" in record && record.id === firstFailure),
    );
  const isOwn = records[beginning]?.type !== "run.resumed" && beginning >= 0;
  const skipped = fromStart || failureLine === 0 ? 0 : isOwn ? beginning : failureLine - 1;
  return [
    `${style.bold(`${workflow} (${profile}): ${status}`)}. Run ${run}, started ${localTime(started)}.`,
    ...(skipped > 0
      ? [
          style.dim(
            `From the first failure, ${oneLine(firstFailure ?? "")}. --all adds ${counted(skipped, "earlier record")}.`,
          ),
        ]
      : []),
    "",
    ...timeline(trace, skipped).flatMap((entry) => {
      const [headline, ...details] = "type" in entry ? describe(entry, root, style) : [describeCall(entry)];
      const mark = entry === records[failureLine - 1] ? style.red : String;
      return [`${style.dim(localTime(entry.at).slice(11))} ${mark(oneLine(headline))}`, ...details];
    }),
    ...(trace.usage ? ["", `In all: ${describeUsage(trace.usage)}.`] : []),
  ].join("\n");
}

/** A denial stands where the call was made, and not again where the journal took it up. */
function timeline({ records, calls }: Trace, skipped: number): (JournalRecord | CallEntry)[] {
  const shown = records
    .slice(skipped)
    .filter((record) => record.type !== "policy.decided" || record.call === undefined);
  const waiting = calls.filter(({ at }) => at >= (shown[0]?.at ?? ""));
  const before = (time: string): CallEntry[] => {
    const count = waiting.findIndex(({ at }) => at >= time);
    return waiting.splice(0, count < 0 ? waiting.length : count);
  };
  return [...shown.flatMap((record) => [...before(record.at), record]), ...waiting];
}

function describe(
  record: JournalRecord,
  root: string,
  style: Style,
): [headline: string, ...details: string[]] {
  const quote = (text: string | undefined): string[] => (text ? [quoted(text, INDENT, style)] : []);
  const because = (reason: string | undefined): string => (reason ? `: ${reason}` : "");
  switch (record.type) {
    case "run.started":
      return [
        `${record.verifyOnly ? "verify" : "run"} started, with Trellis ${record.trellis} and plan ${record.plan.slice(0, 12)}`,
      ];
    case "run.resumed":
      return [`${record.verifyOnly ? "verify" : "run"} went on`];
    case "run.revalidated": {
      const stale = Object.entries(record.stale).map(([id, why]) => `${id}: ${why}`);
      return [`results compared with the files: ${stale.length} stale`, ...quote(stale.join("\n"))];
    }
    case "run.stopped":
      return [`run ${record.open ? "paused" : "ended"}: ${record.status}`];
    case "run.cancelled":
      return [`run cancelled by ${record.by}${because(record.reason)}`];
    case "run.warned":
      return [`warning: ${record.message}`];
    case "journal.mended":
      return [`a record that was cut short was dropped (${counted(record.bytes, "byte")})`];
    case "check.started":
    case "action.started":
      return [`${record.id} started`, ...quote(record.command)];
    case "check.finished":
    case "action.finished": {
      const { result } = record;
      const how = "cached" in result && result.cached ? "cached" : formatSeconds(result.durationMs);
      const outputs = Object.entries(result.outputs).map(
        ([name, value]) => `${name} = ${JSON.stringify(value)}`,
      );
      const shown = outputs.filter((line) => line !== "outputs = []").join("\n");
      return [
        `${record.id} ${LABELS[result.verdict]} (${how})${because(result.summary)}`,
        ...quote(shown),
        ...resultDetails(result, root, style),
      ];
    }
    case "action.kept":
      return [`${record.id} stands, since it would do the same again`];
    case "action.recovered":
      return [`${record.id} was started, says the audit log; the journal had lost that`];
    case "gate.finished": {
      const files = Object.entries(record.result.published).map(
        ([path, digest]) => `${digest?.slice(0, 12)}  ${path}`,
      );
      return [
        `${record.id} ${record.result.open ? "opened" : "closed"}${because(record.result.summary)}`,
        ...quote(files.join("\n")),
      ];
    }
    case "approval.requested":
      return [`${record.request.id} waits for a person`, ...quote(record.request.text)];
    case "approval.given":
      return [
        `${record.id} approved by ${record.by}${record.signature ? `, signed with ${record.signature.key}` : ""}`,
      ];
    case "approval.rejected":
      return [`${record.id} rejected by ${record.by}${because(record.reason)}`];
    case "policy.decided":
      return [`${record.id}: ${record.rule} says ${record.decision}: ${record.message}`];
    case "task.set":
      return [
        `${record.id} is set${record.writes ? `, and may write: ${record.writes.join(", ") || "nothing"}` : ""}`,
      ];
    case "agent.started":
      return [`the agent for ${record.id} started`, ...quote(record.command)];
    case "task.tried":
      return [`the checks of ${record.id} were run on trial`];
    case "task.refused":
      return [`${record.id} is not done`, ...objectionLines(record.objections, root, style)];
    case "task.finished":
      return [`${record.id} marked as done by ${record.by}`];
    case "task.reopened":
      return [`${record.id} is to be done again, since ${record.cause} failed`];
    case "files.saved":
      return [`snapshot ${record.commit.slice(0, 12)} taken ${record.moment} ${record.id}`];
    case "files.restored":
      return [
        `files rolled back to ${record.commit.slice(0, 12)} by ${record.by}; those replaced are in ${record.saved.slice(0, 12)}`,
      ];
  }
}
