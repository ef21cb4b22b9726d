import type { Manifest, Request, WorkResult } from "../../plan/journal.js";
import { LOCAL_LABEL, takesSignatures, type Action, type Approvers } from "../../plan/plan.js";
import { succeeded } from "../interpreter/verdicts.js";
import { asCommandError, TrellisError, unlessBroken, WorkProblem } from "../problem.js";
import { CappedText } from "../process/capped-text.js";
import { survivorsOfAction } from "../process/kill.js";
import { spawn } from "../process/spawn.js";
import { withTimeout } from "../process/timeout.js";
import { readAudit } from "../store/audit.js";
import { RunRecord } from "../store/run-record.js";
import { diffOf } from "../tasks/diff.js";
import { resolveCommand } from "../work/call.js";
import { resultOfProblem } from "../work/execute.js";
import { Values } from "../work/values.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import { tally } from "./tally.js";
import { currentQuestion, findRun, waitingIds, type Target } from "./waiting.js";

/** What a person sees before agreeing. */
export interface Proposal
  extends
    Pick<Request, "id" | "kind" | "subject" | "text" | "risk">,
    Partial<Pick<Action, "impact" | "irreversible" | "assessment" | "worker">> {
  readonly workflow: string;
  readonly run: string;
  readonly files: Manifest;
  /** The changes that no task may make, each with its rule. To agree is to accept them. */
  readonly strays?: readonly string[];
  readonly preview?: string;
  /** Where the workflow says whose approval it takes; `approvedBy` have given theirs. */
  readonly approvers?: Approvers & { readonly signed: boolean; readonly approvedBy: readonly string[] };
  /** Set if the action failed when it last ran. */
  readonly lastFailure?: Pick<WorkResult, "summary" | "findings" | "output"> & { readonly run: string };
}

const PREVIEW_TIMEOUT_MS = 60_000;

/** Describes what is waiting under an id, for today's files. It changes nothing. */
export async function propose(target: Target, surroundings: Surroundings): Promise<Proposal> {
  const run = findRun(target, surroundings.root, waitingIds, "an approval");
  const workspace = new Workspace(run, surroundings);
  const { request, files } = await currentQuestion(target.id, workspace);
  const { id, kind, subject, text, risk } = request;
  const rule = run.state.index.approversOf(id);
  const approvers = rule && {
    ...rule,
    signed: takesSignatures(rule),
    approvedBy: (await tally(request, workspace).catch(asCommandError(`${id} cannot be approved`)))
      .approvedBy,
  };
  const proposal = {
    workflow: run.plan.workflow,
    run: run.id,
    id,
    kind,
    subject,
    text,
    risk,
    files,
    approvers,
    strays: await straysIn(workspace),
  };
  const step = run.state.index.step(id);
  if (step?.kind !== "action") return proposal;
  const { impact, irreversible, assessment } = step;
  const last = lastRunOf(id, workspace);
  if (last) requireEnded(last, id, workspace.root);
  const preview = await previewOf(step, workspace);
  return {
    ...proposal,
    impact,
    irreversible,
    assessment,
    worker: run.start.cluster && (step.worker ?? LOCAL_LABEL),
    preview,
    lastFailure: last && failureIn(last, id),
  };
}

async function straysIn(workspace: Workspace): Promise<string[] | undefined> {
  const { strays = [] } = workspace.state.baseline === undefined ? {} : await diffOf(workspace);
  return strays.length > 0
    ? strays.map(({ path, change, rule }) => `${path} was ${change} (${rule})`)
    : undefined;
}

/** The last run in which the action was started. */
function lastRunOf(id: string, { root, plan }: Workspace): RunRecord | undefined {
  const start = readAudit(root, "id", id).findLast(
    ({ event, workflow }) => event === "action.started" && workflow === plan.workflow,
  );
  return start && unlessBroken(() => RunRecord.open(root, start.run));
}

function failureIn({ id: run, state }: RunRecord, id: string): Proposal["lastFailure"] {
  const { result, leftNothingToUndo } = state.actions.get(id) ?? {};
  if (!result || succeeded(result.verdict) || leftNothingToUndo) return undefined;
  return { run, summary: result.summary, findings: result.findings, output: result.output };
}

/** An action that ended by itself may have left a server. One whose outcome a person recorded may still be at work. */
function requireEnded({ id: run, records }: RunRecord, id: string, root: string): void {
  const wasCutOff = records.some(
    (record) => record.type === "action.finished" && record.id === id && record.by !== undefined,
  );
  const alive = wasCutOff ? survivorsOfAction(root, run, id) : [];
  if (alive.length > 0)
    throw new TrellisError(
      "stale",
      `${id} of the run ${run} is still running, as process ${alive.join(", ")}. Let that end first.`,
    );
}

async function previewOf({ preview, work }: Action, workspace: Workspace): Promise<string | undefined> {
  if (!preview) return undefined;
  const { secrets, signal } = workspace.surroundings;
  const output = new CappedText();
  try {
    const { invocation } = resolveCommand(
      preview,
      work.kind === "command" ? work : { env: {} },
      new Values(workspace, "real"),
      workspace,
    );
    const { exitCode } = await withTimeout(
      PREVIEW_TIMEOUT_MS,
      signal,
      new WorkProblem("fail", "it timed out"),
      (limited) =>
        spawn(invocation, { signal: limited, onOutput: (lines) => output.append(secrets.mask(lines)) }),
    );
    if (exitCode !== 0) throw new WorkProblem("fail", `it exited with code ${exitCode}`);
  } catch (error) {
    output.append(`\nThe preview failed: ${resultOfProblem(error).summary}.`);
  }
  return output.toString().trim();
}
