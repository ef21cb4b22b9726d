/** Records what a person has decided. */
import type { Approval } from "../../plan/journal.js";
import { takesSignatures } from "../../plan/plan.js";
import { asCommandError, TrellisError } from "../problem.js";
import { withLock } from "../store/lock.js";
import type { RunRecord } from "../store/run-record.js";
import { unknownOutcomes } from "../summary.js";
import { diffOf } from "../tasks/diff.js";
import { finishing } from "../tasks/finish.js";
import { unrecordedDecisions } from "../tasks/turn.js";
import { notify } from "../webhook.js";
import { Workspace, type Surroundings } from "../work/workspace.js";
import type { Proposal } from "./proposal.js";
import { findSigner, findSigners, sign } from "./ssh.js";
import { signedText } from "./tally.js";
import { currentQuestion, findRun, waitingIds, type Target } from "./waiting.js";

export interface Person {
  readonly by: string;
  /** The SSH key for an approval that is signed. The key then says who approves, and `by` does not. */
  readonly key?: string;
}

/** Records that a person agreed to a proposal, unless anything in it has changed since it was shown. Gives the name. */
export async function accept(
  proposal: Proposal,
  person: Person,
  surroundings: Surroundings,
): Promise<string> {
  const { root } = surroundings;
  const { id, subject } = proposal;
  const find = (): RunRecord => findRun(proposal, root, waitingIds, "an approval");
  // A passphrase may take a while, so the project is not locked meanwhile.
  const approval = await approvalBy(person, proposal, find(), root).catch(
    asCommandError(`${id} cannot be approved`),
  );
  return deciding(root, find, async (run) => {
    const workspace = new Workspace(run, surroundings);
    const { request, files } = await currentQuestion(id, workspace);
    if (run.id !== proposal.run || request.subject !== subject)
      throw new TrellisError(
        "stale",
        `${id} changed while you were reading, so nothing was approved. Look at it again.`,
      );
    if (!approval) return refuseSigner(id, person, workspace);
    if (request.kind !== "task")
      run.append({ type: "approval.given", ...approval, files: workspace.archive.keepManifest(files) });
    else {
      const events = await finishing(id, approval.by, await diffOf(workspace), workspace);
      for (const event of [...unrecordedDecisions(root, run), ...events]) run.append(event);
    }
    return approval.by;
  });
}

/** Gives `undefined` for a key that may not approve. */
async function approvalBy(
  { by, key }: Person,
  { id, subject }: Proposal,
  run: RunRecord,
  root: string,
): Promise<Approval | undefined> {
  const approvers = run.state.index.approversOf(id);
  if (!takesSignatures(approvers)) return { id, subject, by };
  const signers = await findSigners(root, run.plan.settings?.signers);
  const at = new Date().toISOString();
  const message = signedText(run, { id, subject }, at);
  const text = await sign(root, "trellis", message, key);
  const signer = await findSigner({ namespace: "trellis", message, signature: text }, signers, approvers?.by);
  return signer && { id, subject, by: signer.name, signature: { at, key: signer.key, text } };
}

async function refuseSigner(id: string, { by }: Person, workspace: Workspace): Promise<never> {
  const { run, state } = workspace;
  const names = state.index.approversOf(id)?.by?.join(" or ") ?? "anyone";
  const message = `the key that ${by} signed with is not an allowed key of ${names}`;
  const decision = { type: "policy.decided", id, decision: "deny", rule: "approval.by", message } as const;
  run.append(decision);
  for (const warning of await notify([decision], workspace)) run.append(warning);
  const hint =
    "A key that is revoked, out of date or limited to other `namespaces` than `trellis` does not count.";
  throw new TrellisError("stale", `${id} is not approved: ${message}. ${hint}`);
}

/** Records that a person refuses what waits. It overrules every approval of the same files in this run. Gives that run. */
export function reject(
  target: Target,
  by: string,
  reason: string | undefined,
  surroundings: Surroundings,
): Promise<string> {
  const { root } = surroundings;
  const { id } = target;
  return deciding(
    root,
    () => findRun(target, root, waitingIds, "an approval"),
    async (run) => {
      const asked = run.lastRequest(id);
      if (!asked || asked.kind === "task")
        throw new TrellisError(
          "invalid",
          `${id} is a task, which cannot be rejected. \`trellis cancel\` ends the run.`,
        );
      // What can no longer be approved can still be refused.
      const today = await currentQuestion(id, new Workspace(run, surroundings)).catch((error: unknown) => {
        if (!(error instanceof TrellisError)) throw error;
      });
      run.append({ type: "approval.rejected", id, subject: (today?.request ?? asked).subject, by, reason });
      return run.id;
    },
  );
}

/** Records what a person found to have become of an action whose outcome was unknown. */
export function recordOutcome(
  target: Target,
  outcome: "done" | "failed",
  by: string,
  root: string,
): Promise<void> {
  const verdict = outcome === "done" ? "pass" : "fail";
  const result = {
    verdict,
    summary: `${by} recorded it as ${outcome}`,
    findings: [],
    outputs: {},
    durationMs: 0,
  } as const;
  return deciding(
    root,
    () => findRun(target, root, ({ state }) => unknownOutcomes(state), "its outcome"),
    (run) => run.append({ type: "action.finished", id: target.id, result, by }),
  );
}

function deciding<T>(
  root: string,
  find: () => RunRecord,
  decide: (run: RunRecord) => Promise<T> | T,
): Promise<T> {
  return withLock(root, () => find().writing(decide));
}
