import type { WorkflowStatus } from "../../api/status.js";
import type { Pending } from "../../runtime/status.js";
import type { StepSummary } from "../../runtime/summary.js";
import type { CommandWording } from "../flags.js";
import { describeUnknown, questionAfterFailure } from "./advice.js";
import { localTime, oneLine, quoted, type Style } from "./output.js";
import { INDENT, LABELS, statusLine } from "./results.js";
import { WAITS_FOR } from "./run-printer.js";

/** A line for each step of a run, then what to do next. */
export function formatStatus(run: WorkflowStatus, commandFor: CommandWording, style: Style): string {
  const isStale = !run.planHolds || Object.keys(run.stale).length > 0;
  const standing = isStale ? `${run.standing}, but is out of date` : run.standing;
  const next = nextCommands(run, isStale, commandFor);
  return [
    `${style.bold(`${run.workflow} (${run.profile}): ${standing}`)}. Run ${run.run}, started ${localTime(run.started)}.`,
    ...(run.planHolds
      ? []
      : [statusLine("stale", run.workflow, "its source no longer compiles to the plan that ran", style)]),
    ...run.steps.flatMap((step) => stepLines(step, run, style)),
    ...run.failedActions.map((id) => questionAfterFailure(id, commandFor)),
    ...(next.length > 0 ? [["\nNext:", ...next.map(oneLine)].join("\n  ")] : []),
  ].join("\n");
}

function stepLines(
  { id, kind, status, verdict, reason, checks = [] }: StepSummary,
  run: WorkflowStatus,
  style: Style,
): string[] {
  const ids = [id, ...checks.map((check) => check.id)];
  const particular = [
    ...run.running
      .filter((each) => ids.includes(each))
      .map((each) => statusLine("running", each, undefined, style)),
    ...Object.entries(run.stale).flatMap(([each, why]) =>
      ids.includes(each) ? statusLine("stale", each, why, style) : [],
    ),
    ...Object.entries(run.survivors).flatMap(([each, pids]) =>
      each === id ? statusLine("unknown", id, describeUnknown(pids), style) : [],
    ),
    ...checks.flatMap((check) =>
      check.verdict && check.verdict !== "pass"
        ? statusLine(LABELS[check.verdict], check.id, check.summary, style)
        : [],
    ),
    ...run.pending
      .filter((pending) => ids.includes(pending.id))
      .flatMap((pending) => pendingLines(pending, style)),
  ];
  if (particular.length > 0) return particular;
  const own = {
    gate: { passed: "open", failed: "closed" },
    action: { passed: "done", failed: "failed" },
  } as const;
  const label =
    kind !== "phase" && (status === "passed" || status === "failed")
      ? own[kind][status]
      : verdict
        ? LABELS[verdict]
        : status;
  return [statusLine(label, id, reason, style)];
}

function pendingLines({ id, kind, text, state, approvedBy, needed, note }: Pending, style: Style): string[] {
  if (state === "rejected") return [statusLine("denied", id, note, style)];
  if (state === "stale") return [statusLine("stale", id, note, style)];
  const given = approvedBy.length > 0 ? `approved by ${approvedBy.join(", ")}` : WAITS_FOR[kind];
  const parts = [given, needed > 1 ? `${approvedBy.length} of ${needed}` : [], note ?? []].flat();
  return [
    statusLine("waiting", id, parts.join("; "), style),
    ...(kind === "gate" ? [] : [quoted(text, INDENT, style)]),
  ];
}

function nextCommands(run: WorkflowStatus, isStale: boolean, commandFor: CommandWording): string[] {
  if (run.standing === "running") return [];
  if (run.unknownOutcomes.length > 0)
    return run.unknownOutcomes.map((id) => `${commandFor("resolve", id, "--outcome")} done|failed`);
  const waiting = run.pending.filter(({ state }) => state === "waiting");
  const goesOn = run.planHolds && (run.standing === "waiting" || run.standing === "interrupted");
  if (goesOn)
    return [
      ...(isStale ? [] : waiting.map(({ id }) => commandFor("approve", id))),
      commandFor("resume", run.workflow),
    ];
  if (isStale)
    return [
      commandFor("run", run.workflow, ...(run.profile === "standard" ? [] : ["--profile", run.profile])),
    ];
  return run.status === "failed" || run.status === "error" ? [commandFor("trace", "view", run.run)] : [];
}
