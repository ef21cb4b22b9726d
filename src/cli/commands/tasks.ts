import { note } from "../../api/session.js";
import { done, next, revert, type TaskOptions } from "../../api/tasks.js";
import type { RunEvent } from "../../plan/journal.js";
import type { Brief } from "../../runtime/tasks/brief.js";
import type { Note } from "../../runtime/tasks/notes.js";
import { abortOnSignals, EXIT, exitCodeOf } from "../exit.js";
import { projectOf, type WorkflowFlags } from "../flags.js";
import { out, printable, printJson } from "../print/output.js";
import { LABELS, statusLine } from "../print/results.js";

const EXIT_OF_BRIEF = {
  task: EXIT.passed,
  passed: EXIT.passed,
  none: EXIT.passed,
  waiting: EXIT.waiting,
  stale: EXIT.failed,
  failed: EXIT.failed,
};

export async function nextCommand(flags: WorkflowFlags): Promise<number> {
  const brief = await next(optionsOf(flags));
  if (flags.format === "json") printJson(brief);
  else printBrief(brief);
  return EXIT_OF_BRIEF[brief.status];
}

export async function doneCommand(
  flags: WorkflowFlags & { readonly task?: string; readonly try?: boolean },
): Promise<number> {
  const { accepted, summary, brief } = await done({
    ...optionsOf(flags),
    task: flags.task,
    trial: flags.try,
  });
  if (flags.format === "json") printJson({ accepted, ...summary, brief });
  else if (flags.try && accepted) out.write("Nothing fails. `trellis done` moves on.");
  else {
    out.write(accepted ? "That is done.\n" : "That is not done.\n");
    printBrief(brief);
  }
  if (brief.handedOver !== undefined) return EXIT.waiting;
  if (summary.status === "error") return exitCodeOf(summary);
  return accepted ? EXIT_OF_BRIEF[brief.status] : EXIT.failed;
}

export async function noteCommand(
  flags: WorkflowFlags & Omit<Note, "text"> & { readonly text: readonly string[] },
): Promise<number> {
  const { text, why, kind, workflow } = flags;
  await note({ text: text.join(" "), why, kind }, { ...projectOf(flags), workflow });
  if (flags.format === "json") printJson({ noted: true });
  else out.write("Noted.");
  return EXIT.passed;
}

export async function revertCommand(flags: WorkflowFlags): Promise<number> {
  const { text, ...reversal } = await revert({ ...projectOf(flags), workflow: flags.workflow });
  if (flags.format === "json") printJson(reversal);
  else out.write(printable(text));
  return reversal.left.length > 0 ? EXIT.failed : EXIT.passed;
}

function optionsOf(flags: WorkflowFlags): TaskOptions {
  const { workflow, profile, param: params, format } = flags;
  return {
    ...projectOf(flags),
    workflow,
    profile,
    params,
    signal: abortOnSignals(),
    onEvent: format === "json" ? undefined : printEvent,
  };
}

/** A line each. What a failure says comes with the brief. */
function printEvent(event: RunEvent): void {
  const line = (...parts: [Parameters<typeof statusLine>[0], string, string?]): void =>
    out.write(statusLine(parts[0], parts[1], parts[2], out.style));
  if (event.type === "check.finished" || event.type === "action.finished")
    line(LABELS[event.result.verdict], event.id, event.result.summary);
  if (event.type === "gate.finished")
    line(event.result.open ? "open" : "closed", event.id, event.result.summary);
  if (event.type === "run.warned") line("warning", event.message);
}

function printBrief({ text }: Brief): void {
  out.write(printable(text) || "No task is open.");
}
