import type { Workflow } from "../../api/workflow.js";
import type { CheckResult, GateResult, Request, RunEvent, WorkResult } from "../../plan/journal.js";
import { survivorsOfAction } from "../../runtime/process/kill.js";
import type { RunSummary, StepSummary } from "../../runtime/summary.js";
import type { CommandWording } from "../flags.js";
import { commandsFor, describeUnknown, questionAfterFailure } from "./advice.js";
import { counted, firstOf, oneLine, out, quoted, shownPath } from "./output.js";
import type { Progress } from "./progress.js";
import {
  formatSeconds,
  INDENT,
  LABELS,
  objectionLines,
  resultDetails,
  statusLine,
  type Label,
} from "./results.js";

export const WAITS_FOR: Readonly<Record<Request["kind"], string>> = {
  action: "it needs an approval",
  gate: "it needs an approval",
  confirm: "a person must tick it",
  task: "its task must be done",
};

const SHOWN_FILES = 10;
const { style } = out;

/** Prints a run as it happens, one line for each check, gate and action. */
export class RunPrinter {
  private readonly printed = new Set<string>();
  private readonly advisory: ReadonlySet<string>;

  constructor(
    private readonly workflow: Workflow,
    private readonly progress: Progress,
  ) {
    const checks = workflow.plan.steps.flatMap((step) => (step.kind === "phase" ? step.checks : []));
    this.advisory = new Set(checks.filter(({ blocking }) => !blocking).map(({ id }) => id));
  }

  event(event: RunEvent): void {
    switch (event.type) {
      case "run.resumed":
        return this.progress.print(
          style.dim(
            event.retriesActions
              ? "Going on from the last good steps."
              : "Going on with the run that was left open.",
          ),
        );
      case "run.revalidated":
        for (const [id, reason] of Object.entries(event.stale)) this.line("stale", id, reason);
        return;
      case "check.started":
        return this.progress.started(event.id);
      case "check.finished":
        return this.check(event.id, event.result);
      case "gate.finished":
        return this.gate(event.id, event.result);
      case "policy.decided":
        return this.line(
          event.decision === "deny" ? "denied" : event.call ? "note" : "stale",
          event.id,
          event.message,
        );
      case "run.warned":
        return this.progress.print(statusLine("warning", event.message, undefined, style));
      case "agent.started":
        this.progress.started(event.id);
        return this.line("started", event.id, undefined, [quoted(event.command, INDENT, style)]);
      case "task.finished":
        this.progress.ended(event.id);
        return this.line("done", event.id, `${counted(event.changed?.length ?? 0, "file")} changed`);
      case "task.refused":
        this.progress.ended(event.id);
        return this.line(
          event.final ? "failed" : "retry",
          event.id,
          undefined,
          objectionLines(event.objections, this.workflow.root, style),
        );
      case "approval.given":
        return this.line("note", event.id, `approved by ${event.by}`);
      case "approval.requested":
        return this.progress.ended(event.request.id);
      case "task.reopened":
        return this.line("retry", event.id, `${event.cause} failed`);
      case "action.started":
        this.progress.started(event.id);
        return this.line("started", event.id, undefined, [quoted(event.command, INDENT, style)]);
      case "action.finished":
        return this.result(
          event.result.verdict === "pass" ? "done" : LABELS[event.result.verdict],
          event.id,
          event.result,
        );
      default:
    }
  }

  /** Prints what no event told of, then the outcome. */
  finish(summary: RunSummary, commandFor: CommandWording): void {
    for (const step of summary.steps) this.remainder(step, summary);
    this.requests(summary);
    const colour = {
      passed: style.green,
      waiting: style.yellow,
      blocked: style.dim,
      failed: style.red,
      error: style.red,
    };
    const outcome = {
      passed: "passed",
      waiting: "is waiting",
      blocked: "is blocked",
      failed: "failed",
      error: "could not run",
    };
    const title = colour[summary.status](
      style.bold(
        `${summary.workflow} ${summary.cancelled ? `was cancelled by ${oneLine(summary.cancelled.by)}` : outcome[summary.status]}`,
      ),
    );
    const next = [
      ...summary.unknownOutcomes.map((id) => commandFor("resolve", id, "--outcome") + " done|failed"),
      ...new Set(summary.requests.flatMap((request) => commandsFor(request, commandFor))),
    ];
    this.progress.print(`\n${title} (${summary.profile}): ${tally(summary)}.`);
    for (const id of summary.failedActions) this.progress.print(questionAfterFailure(id, commandFor));
    if (next.length === 0) return;
    const canLeave = summary.status !== "waiting" && summary.unknownOutcomes.length === 0;
    const then = canLeave ? "then run it again. Or start afresh with --new." : "then run it again.";
    this.progress.print(["Next:", ...next.map(oneLine), then].join("\n  "));
  }

  /** For a command that stays while a person decides. */
  wait(summary: RunSummary, commandFor: CommandWording): void {
    this.requests(summary);
    const next = new Set(summary.requests.flatMap((request) => commandsFor(request, commandFor)));
    this.progress.print(
      ["\nIt goes on by itself after this, in another terminal:", ...[...next].map(oneLine)].join("\n  "),
    );
  }

  private requests({ requests }: RunSummary): void {
    for (const { id, kind, text } of requests)
      this.line("waiting", id, WAITS_FOR[kind], kind === "gate" ? [] : [quoted(text, INDENT, style)]);
  }

  private remainder(
    { id, status, reason, verdict, checks = [], kind }: StepSummary,
    summary: RunSummary,
  ): void {
    for (const check of checks) {
      if (check.verdict !== "warn" || this.printed.has(check.id)) continue;
      this.line("warning", check.id, check.summary, resultDetails(check, this.workflow.root, style));
    }
    if (summary.unknownOutcomes.includes(id)) {
      this.line("unknown", id, describeUnknown(survivorsOfAction(this.workflow.root, summary.run, id)));
    } else if (status === "blocked") this.line("blocked", id, reason);
    else if (verdict && !this.printed.has(id) && (kind === "action" || (kind === "phase" && reason))) {
      this.line(verdict === "pass" ? "done" : LABELS[verdict], id, reason ?? "earlier in this run");
    }
  }

  private check(id: string, result: CheckResult): void {
    const label = result.verdict === "fail" && this.advisory.has(id) ? "warning" : LABELS[result.verdict];
    if (!result.cached) return this.result(label, id, result);
    this.progress.ended(id);
    const [cachedLabel, note] =
      label === "passed" ? (["cached", ""] as const) : ([label, " (cached)"] as const);
    this.line(cachedLabel, id, result.summary + note, resultDetails(result, this.workflow.root, style));
  }

  private result(label: Label, id: string, result: WorkResult): void {
    this.progress.ended(id);
    const notes = [
      ...(result.durationMs >= 100 ? [formatSeconds(result.durationMs)] : []),
      ...(result.workers?.length ? [oneLine(`on ${result.workers.join(", ")}`)] : []),
    ];
    const time = notes.length > 0 ? `(${notes.join(" ")})` : "";
    const details = resultDetails(result, this.workflow.root, style);
    this.line(label, id, result.summary, details, time && ` ${style.dim(time)}`);
  }

  private gate(id: string, { open, summary, published }: GateResult): void {
    const paths = Object.keys(published).map((path) => shownPath(this.workflow.root, path));
    const files = firstOf(paths, SHOWN_FILES).map((line) => INDENT + line);
    this.line(open ? "open" : "closed", id, summary, files);
  }

  private line(label: Label, id: string, note?: string, details: readonly string[] = [], suffix = ""): void {
    if (label !== "stale") this.printed.add(id);
    this.progress.print([statusLine(label, id, note, style) + suffix, ...details].join("\n"));
  }
}

function tally({ steps }: RunSummary): string {
  const checks = steps.flatMap((step) => step.checks ?? []);
  const passed = checks.filter(({ verdict }) => verdict === "pass");
  const cached = passed.filter((check) => check.cached).length;
  const others = {
    warned: checks.filter(({ verdict }) => verdict === "warn"),
    failed: checks.filter(({ status }) => status === "failed"),
    "could not run": checks.filter(({ status }) => status === "error"),
  };
  const blocked = steps.filter(({ status }) => status === "blocked").length;
  return [
    `${counted(passed.length, "check")} passed${cached > 0 ? ` (${cached} cached)` : ""}`,
    ...Object.entries(others).flatMap(([what, { length }]) => (length > 0 ? `${length} ${what}` : [])),
    ...(blocked > 0 ? [`${counted(blocked, "step")} blocked`] : []),
  ].join(", ");
}
