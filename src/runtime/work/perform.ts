import type { CheckResult, RunEvent } from "../../plan/journal.js";
import type { Check, ConfirmWork, Phase } from "../../plan/plan.js";
import { consent } from "../approvals/tally.js";
import type { DriveOptions } from "../drive.js";
import type { Intent } from "../interpreter/assess.js";
import { runAction } from "./action.js";
import { runCheck } from "./check.js";
import { resultOfProblem } from "./execute.js";
import { findStale } from "./freshness.js";
import { runGate } from "./gate.js";
import { confirmQuestion, type Question } from "./requests.js";
import type { Workspace } from "./workspace.js";

/** Does what the interpreter asks, and records what came of it. */
export async function perform(
  intent: Intent,
  { force, byAgent }: Pick<DriveOptions, "force" | "byAgent">,
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<void> {
  const { id } = intent;
  const ask = ({ request, files, lapsed = [] }: Question): void => {
    for (const decision of lapsed) record({ type: "policy.decided", ...decision });
    workspace.archive.keepManifest(files, request.files);
    record({ type: "approval.requested", request });
  };
  switch (intent.do) {
    case "check": {
      const { phase, check } = intent;
      const { work } = check;
      const onStart = (command: string): void => record({ type: "check.started", id, command });
      const result =
        work.kind === "confirm"
          ? await confirm(phase, check, work, workspace)
          : await runCheck({ ...check, work }, { force, onStart }, workspace);
      return "request" in result ? ask(result) : record({ type: "check.finished", id, result });
    }
    case "task": {
      const { performTask } = await import("../tasks/set-task.js");
      const question = await performTask(intent.phase, !byAgent, record, workspace);
      return question && ask(question);
    }
    case "gate": {
      const result = await runGate(intent.gate, workspace);
      return "request" in result ? ask(result) : record({ type: "gate.finished", id, result });
    }
    case "action": {
      const outcome = await runAction(intent.action, record, workspace);
      return "type" in outcome ? record(outcome) : ask(outcome);
    }
    case "reopen":
      return record({ type: "task.reopened", id, cause: intent.cause });
    case "revalidate": {
      const { byAction } = intent;
      const stale = await findStale(workspace, force && !byAction);
      return record({ type: "run.revalidated", stale, byAction });
    }
  }
}

async function confirm(
  phase: Phase,
  check: Check,
  work: ConfirmWork,
  workspace: Workspace,
): Promise<CheckResult | Question> {
  try {
    const question = await confirmQuestion(phase, check, work, workspace);
    const { subject, files } = question.request;
    const { isApproved, lapsed } = await consent(question.request, workspace);
    if (!isApproved) return { ...question, lapsed };
    const evidence = { key: subject, inputs: files, tools: {}, discovered: {}, written: {} };
    return {
      verdict: "pass",
      summary: "ticked",
      findings: [],
      outputs: {},
      durationMs: 0,
      cached: false,
      evidence,
    };
  } catch (error) {
    return { ...resultOfProblem(error), cached: false };
  }
}
