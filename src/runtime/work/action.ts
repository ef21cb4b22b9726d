import type { Consumed, RunEvent } from "../../plan/journal.js";
import { takesApproval, type Action } from "../../plan/plan.js";
import { consent } from "../approvals/tally.js";
import type { Errand } from "../engine.js";
import { changedPaths } from "../files/digest.js";
import type { ActionState } from "../interpreter/state.js";
import { WorkProblem } from "../problem.js";
import { findProgram } from "../process/tools.js";
import { toolsOf } from "./binding.js";
import { resolveCall, type Call } from "./call.js";
import { execute, resultOfProblem } from "./execute.js";
import { consumedChanged, firstStaleGate, requireFresh } from "./freshness.js";
import { actionQuestion, consumedBy, isBounded, type Given, type Question } from "./requests.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

/**
 * Runs an action if all before it still holds and, for L2 and L3, a person approved exactly this.
 * Gives the event that ends it, or the question for that person.
 */
export async function runAction(
  action: Action,
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<Question | RunEvent> {
  const { id, work } = action;
  const { state } = workspace;
  const earlier = state.actions.get(id);
  let call: Call;
  let given: Given;
  let errand: Errand | undefined;
  // All that can go wrong without touching anything is tried first, so that it spends no approval.
  try {
    const workers = workspace.workersFor(id);
    call = resolveCall(work, new Values(workspace, "masked"), workspace);
    if (!workers) await toolsOf(work, call, workspace);
    // The machine with the board need not be up while a person is only being asked.
    else if (!earlier && (!takesApproval(action) || state.approvals.has(id)))
      await workers.reserve(id, workspace);
    const verified = await requireFresh(state.index.ancestry.ancestors(id), workspace);
    const question = await actionQuestion(action, workspace);
    if (earlier) return reviewEarlier(action, earlier, question, workspace);
    const { subject, text } = question.request;
    const approval = takesApproval(action) ? await consent(question.request, workspace) : undefined;
    if (approval && !approval.isApproved) return { ...question, lapsed: approval.lapsed };
    errand = await workers?.prepare(
      { id, files: { ...Object.fromEntries(verified), ...question.files } },
      workspace,
    );
    // Checking signatures or filling the store takes a moment, in which a file may have changed.
    if ((action.approvers || errand) && (await actionQuestion(action, workspace)).request.subject !== subject)
      throw new WorkProblem("fail", "its files changed while its approval was being checked");
    if (!errand) call = realCall(action, workspace);
    given = consumedBy(action, workspace);
    workspace.surroundings.signal.throwIfAborted();
    record({ type: "action.started", id, subject, command: text, consumed: stored(given, workspace) });
  } catch (error) {
    const result = resultOfProblem(error);
    const summary = `${earlier ? "it cannot be kept" : "it was not started"}: ${result.summary}`;
    return (
      (await firstStaleGate(id, workspace)) ?? { type: "action.finished", id, result: { ...result, summary } }
    );
  }
  const { result } = await execute(
    id,
    call,
    { timeoutMs: action.timeoutMs, isAction: true, errand },
    workspace,
  );
  workspace.toolbox.reset();
  return { type: "action.finished", id, result, consumed: withOwnScripts(action, given, workspace) };
}

function stored({ key, files }: Given, { archive }: Workspace): Consumed {
  return { key, inputs: archive.keepManifest(files) };
}

/** What it is given now, if that differs only in scripts that it may have made, as in `cmake . && make install`. */
function withOwnScripts(action: Action, before: Given, workspace: Workspace): Consumed | undefined {
  if (action.work.kind !== "command" || action.work.command.laterScripts.length === 0) return undefined;
  try {
    const after = consumedBy(action, workspace);
    const changed = changedPaths(before.files, after.files);
    const isOwn = changed.length > 0 && changed.every((path) => after.laterScripts.includes(path));
    return isOwn ? stored(after, workspace) : undefined;
  } catch {
    // Its end must be recorded whatever it left; the next step that needs the files will tell.
    return undefined;
  }
}

/** The action has run, and what came before it was redone. The run goes on only if it would do the same again. */
function reviewEarlier(
  action: Action,
  earlier: ActionState,
  { request }: Question,
  workspace: Workspace,
): RunEvent {
  const { id } = action;
  const changes = consumedChanged(action, workspace);
  const checkedTheSame =
    isBounded(action, workspace) || earlier.checked === workspace.state.checkedBefore(id);
  const holds =
    earlier.outdatedBy === "an edit"
      ? earlier.subject === request.subject
      : changes === undefined && (earlier.outdatedBy === "itself" || checkedTheSame);
  if (holds) return { type: "action.kept", id };
  const summary = `it ran for other files${changes ? ` (${changes})` : ""}, and is not repeated in this run`;
  return { type: "action.finished", id, result: resultOfProblem(new WorkProblem("fail", summary)) };
}

/** The call with its secrets, if this machine can start it. */
export function realCall(action: Action, workspace: Workspace): Call {
  const call = resolveCall(action.work, new Values(workspace, "real"), workspace);
  requireFirstProgram(action, call);
  return call;
}

/** Only the program that a command starts with is certain to be needed. */
function requireFirstProgram({ work }: Action, call: Call): void {
  if (work.kind !== "command" || call.kind !== "command") return;
  const { command } = work;
  const [start] = command.kind === "shell" ? command.parts : [];
  const word = typeof start === "string" ? /^\s*(\S+)(?:\s|$)/.exec(start)?.[1] : undefined;
  const program = command.kind === "argv" ? command.program : command.programs.find((name) => name === word);
  if (program !== undefined && !findProgram(program, call.invocation.cwd, call.invocation.env["PATH"])) {
    throw new WorkProblem("error", `\`${program}\` was not found. Install it, or put it on PATH`);
  }
}
