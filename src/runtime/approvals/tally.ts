import { formatDuration } from "../../plan/duration.js";
import type { Approval, Decision, Request } from "../../plan/journal.js";
import { takesSignatures, type Approvers } from "../../plan/plan.js";
import type { GivenApproval, Rejection } from "../interpreter/state.js";
import { WorkProblem } from "../problem.js";
import type { RunRecord } from "../store/run-record.js";
import type { Workspace } from "../work/workspace.js";

/** Who stands behind a request at this moment. */
export interface Tally {
  readonly isApproved: boolean;
  readonly approvedBy: readonly string[];
  readonly needed: number;
  /** Why other approvals no longer count. */
  readonly lapsed: readonly Decision[];
  readonly rejection?: Rejection;
}

type Asked = Pick<Request, "id" | "subject">;

/** How far a clock may be ahead of this one. */
const CLOCK_SLACK_MS = 60_000;

/** What a signature covers. It names the run, so it cannot be carried to another. */
export function signedText(run: RunRecord, { id, subject }: Asked, at: string): string {
  return `${JSON.stringify({ approves: id, workflow: run.plan.workflow, run: run.id, plan: run.planDigest, subject, at })}\n`;
}

/** Judges each approval anew: its files, its age, and its signature against today's allowed signers. */
export async function tally({ id, subject }: Asked, workspace: Workspace): Promise<Tally> {
  const { state } = workspace;
  const approvers = state.index.approversOf(id);
  const counted = new Map<string, string>();
  const lapsed: Decision[] = [];
  for (const approval of state.approvals.get(id) ?? []) {
    const lapse = (rule: string, why: string): number =>
      lapsed.push({
        id,
        decision: "ask",
        rule,
        approver: approval.by,
        message: `the approval by ${approval.by} ${why}`,
      });
    const identity = takesSignatures(approvers) ? await signingKey(approval, workspace) : approval.by;
    if (approval.subject !== subject) lapse("approval", "was for other files");
    else if (hasExpired(approval, approvers))
      lapse("approval.expires", `expired after ${formatDuration(approvers?.expiresMs ?? 0)}`);
    else if (identity === undefined) lapse("approval.by", "has no signature that the allowed signers accept");
    else counted.set(identity, approval.by);
  }
  const rejection = state.rejections.get(id)?.subject === subject ? state.rejections.get(id) : undefined;
  const needed = approvers?.count ?? 1;
  return {
    isApproved: counted.size >= needed && !rejection,
    approvedBy: [...counted.values()],
    needed,
    lapsed,
    rejection,
  };
}

/** Whether the work may go ahead. A rejection fails it; otherwise it waits. */
export async function consent(request: Asked, workspace: Workspace): Promise<Tally> {
  const found = await tally(request, workspace);
  if (found.rejection) throw new WorkProblem("fail", describeRejection(found.rejection));
  return found;
}

/** For what has passed on an approval: why that no longer holds. */
export async function approvalLapsed(request: Asked, workspace: Workspace): Promise<string | undefined> {
  if (!workspace.state.index.approversOf(request.id)) return undefined;
  const { isApproved, lapsed } = await tally(request, workspace);
  return isApproved ? undefined : (lapsed[0]?.message ?? "it is not approved");
}

export function describeRejection({ by, reason }: Rejection): string {
  return `${by} rejected it${reason ? ` (${reason})` : ""}`;
}

function hasExpired({ signature, at = "" }: GivenApproval, approvers: Approvers | undefined): boolean {
  if (approvers?.expiresMs === undefined) return false;
  const age = Date.now() - Date.parse(signature?.at ?? at);
  return !(age >= -CLOCK_SLACK_MS && age <= approvers.expiresMs);
}

/** People are told apart by their keys, so one key under two names is one person. */
async function signingKey(
  approval: Approval,
  { root, plan, run, state }: Workspace,
): Promise<string | undefined> {
  const { id, by, signature } = approval;
  if (!signature || state.index.approversOf(id)?.by?.includes(by) === false) return undefined;
  const { findSigner, findSigners } = await import("./ssh.js");
  const signed = {
    namespace: "trellis",
    message: signedText(run, approval, signature.at),
    signature: signature.text,
  } as const;
  return (await findSigner(signed, await findSigners(root, plan.settings?.signers), [by]))?.key;
}
