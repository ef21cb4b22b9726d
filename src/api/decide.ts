import { resolve as resolvePath } from "node:path";
import * as decisions from "../runtime/approvals/decisions.js";
import * as proposals from "../runtime/approvals/proposal.js";
import { cancelRun, type CancelOptions } from "../runtime/cancel.js";
import { digestOf } from "../runtime/files/digest.js";
import { TrellisError } from "../runtime/problem.js";
import { Secrets } from "../runtime/process/secrets.js";
import { openKnownRun } from "../runtime/store/run-list.js";
import type { Surroundings } from "../runtime/work/workspace.js";
import { accountName } from "./account.js";
import { compileIfAble } from "./load-run.js";
import { adaptersOf, findStateRoot, startFolder, type ProjectOptions } from "./project.js";
import { surroundingsOf } from "./workflow.js";

export interface DecisionOptions extends ProjectOptions {
  /** Needed only where two workflows wait on the same id. */
  readonly workflow?: string;
  /** Who decides. The default is the name of the user's account. */
  readonly by?: string;
  /** The SSH key for an approval that is signed; git's `user.signingKey` if left out. The key then says who decides. */
  readonly key?: string;
  /** For a rejection or a cancellation. */
  readonly reason?: string;
  readonly signal?: AbortSignal;
  /** Told if a run on Temporal could not be signalled. The decision is on record all the same. */
  readonly onUnsignalled?: (why: string) => void;
}

/** Describes the action, gate, `confirm` item or task that waits under an id, for today's files. */
export async function propose(id: string, options: DecisionOptions = {}): Promise<proposals.Proposal> {
  const around = surroundings(options);
  const proposal = await proposals.propose({ id, workflow: options.workflow }, around);
  const run = openKnownRun(around.root, proposal.run);
  const today = run.start.origin && (await compileIfAble(around.root, run, options));
  if (today && digestOf(today.plan) !== run.planDigest)
    throw new TrellisError(
      "stale",
      `${id} cannot be approved: the workflow has changed since the run. Run it again first.`,
    );
  return proposal;
}

/** Records that a person agreed to exactly this proposal, and gives that person's name. */
export async function approve(proposal: proposals.Proposal, options: DecisionOptions = {}): Promise<string> {
  const { by = accountName() } = options;
  const key = options.key === undefined ? undefined : resolvePath(startFolder(options), options.key);
  const name = await decisions.accept(proposal, { by, key }, surroundings(options));
  await signalRun(proposal.run, options);
  return name;
}

/** Records that a person refuses what waits under an id, and gives that person's name. */
export async function reject(id: string, options: DecisionOptions = {}): Promise<string> {
  const { workflow, by = accountName(), reason } = options;
  await signalRun(
    await decisions.reject({ id, workflow }, by, masked(reason), surroundings(options)),
    options,
  );
  return by;
}

/** Ends the run that waits or is under way, with its approvals, and gives its id. */
export async function cancel(options: DecisionOptions & CancelOptions = {}): Promise<string> {
  const { by = accountName(), reason } = options;
  const run = await cancelRun(
    findStateRoot(options),
    { type: "run.cancelled", by, reason: masked(reason) },
    options,
  );
  await signalRun(run, options);
  return run;
}

/** Records what became of an action whose outcome is unknown. */
export async function resolve(
  id: string,
  outcome: "done" | "failed",
  options: DecisionOptions = {},
): Promise<void> {
  const { workflow, by = accountName() } = options;
  return decisions.recordOutcome({ id, workflow }, outcome, by, findStateRoot(options));
}

async function signalRun(id: string, options: DecisionOptions): Promise<void> {
  const run = openKnownRun(findStateRoot(options), id);
  const failure = run.start.cluster && (await (await import("./cluster.js")).signalLastRecord(run));
  if (failure !== undefined) options.onUnsignalled?.(failure);
}

function masked(reason: string | undefined): string | undefined {
  return reason && new Secrets().mask(reason);
}

function surroundings(options: DecisionOptions): Surroundings {
  const project = { root: findStateRoot(options), adapters: adaptersOf(options), secrets: new Secrets() };
  return surroundingsOf(project, options.signal);
}
