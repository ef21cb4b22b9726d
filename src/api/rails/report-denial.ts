import type { Ruling } from "../../guard/rails.js";
import { openKnownRun } from "../../runtime/store/run-list.js";
import { notify } from "../../runtime/webhook.js";
import { Workspace } from "../../runtime/work/workspace.js";
import { asRecorded } from "../load-run.js";
import { surroundingsOf } from "../workflow.js";

/** The webhook hears of it at once. The denial stands whatever becomes of that. */
export async function reportDenial(
  root: string,
  runId: string,
  task: string | undefined,
  { rule, message }: Ruling,
): Promise<void> {
  const run = openKnownRun(root, runId);
  const workspace = new Workspace(run, surroundingsOf(asRecorded(root, run, {})));
  const id = task ?? run.plan.workflow;
  await notify([{ type: "policy.decided", id, decision: "deny", rule: rule ?? "", message }], workspace);
}
