import type { RunEvent } from "../../plan/journal.js";
import { isIrreversible, type Action } from "../../plan/plan.js";
import { WorkProblem } from "../problem.js";
import { findProgram } from "../process/tools.js";
import { toolsOf } from "./binding.js";
import { resolveCall, type Call } from "./call.js";
import { execute, resultOfProblem } from "./execute.js";
import { requireFresh } from "./freshness.js";
import { actionQuestion, type Question } from "./requests.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

interface Clearance {
  readonly question: Question;
  readonly call: Call | undefined;
}

/**
 * Runs an action if all before it still holds and, for L2 and L3, a person approved exactly this.
 * Gives the event that ends it, or the question for that person.
 */
export async function runAction(
  action: Action,
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<Question | RunEvent> {
  const { id } = action;
  let clearance: Clearance;
  try {
    clearance = await clear(action, workspace);
  } catch (error) {
    const result = resultOfProblem(error);
    return {
      type: "action.finished",
      id,
      result: { ...result, summary: `it was not started: ${result.summary}` },
    };
  }
  const { question, call } = clearance;
  const { subject, text } = question.request;
  const earlier = workspace.state.actions.get(id);
  if (earlier?.subject === subject) return { type: "action.kept", id };
  if (earlier) {
    const problem = new WorkProblem(
      "fail",
      "it already ran for other files, and an L2 or L3 action is never repeated in one run",
    );
    return { type: "action.finished", id, result: resultOfProblem(problem) };
  }
  if (!call) return question;

  record({ type: "action.started", id, subject, command: text });
  const timeoutMs =
    action.timeoutMs ?? (call.kind === "adapter" ? call.adapter.signature.timeoutMs : undefined);
  const {
    read: _read,
    workDir: _workDir,
    ...result
  } = await execute(id, call, { timeoutMs, isAction: true }, workspace);
  workspace.toolbox.reset();
  return { type: "action.finished", id, result };
}

/** All that can go wrong without touching anything is tried first, so that it spends no approval. */
async function clear(action: Action, workspace: Workspace): Promise<Clearance> {
  const { state } = workspace;
  const { work } = action;
  await toolsOf(work, resolveCall(work, new Values(workspace, "masked"), workspace), workspace);
  await requireFresh(state.index.ancestry.ancestors(action.id), workspace);
  const question = actionQuestion(action, workspace);
  if (isIrreversible(action.risk) && state.approvals.get(action.id) !== question.request.subject)
    return { question, call: undefined };
  const call = resolveCall(work, new Values(workspace, "real"), workspace);
  if (
    call.kind === "command" &&
    !findProgram(call.invocation.program, call.invocation.cwd, call.invocation.env["PATH"])
  ) {
    throw new WorkProblem("error", `\`${call.invocation.program}\` was not found`);
  }
  return { question, call };
}
