import { userInfo } from "node:os";
import * as decisions from "../runtime/decisions.js";
import { Secrets } from "../runtime/process/secrets.js";
import type { Surroundings } from "../runtime/work/workspace.js";
import { adaptersOf, findStateRoot, type ProjectOptions } from "./project.js";
import { surroundingsOf } from "./workflow.js";

export interface DecisionOptions extends ProjectOptions {
  /** Needed only where two workflows wait on the same id. */
  readonly workflow?: string;
  /** Who decides. The default is the name of the user's account. */
  readonly by?: string;
  readonly signal?: AbortSignal;
}

/** Describes the action, gate, `confirm` item or task that waits under an id, for today's files. */
export async function propose(id: string, options: DecisionOptions = {}): Promise<decisions.Proposal> {
  return decisions.propose({ id, workflow: options.workflow }, surroundings(options));
}

/** Records that a person agreed to exactly this proposal, and gives that person's name. */
export async function approve(proposal: decisions.Proposal, options: DecisionOptions = {}): Promise<string> {
  const { by = accountName() } = options;
  await decisions.accept(proposal, by, surroundings(options));
  return by;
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

function surroundings(options: DecisionOptions): Surroundings {
  const project = { root: findStateRoot(options), adapters: adaptersOf(options), secrets: new Secrets() };
  return surroundingsOf(project, options.signal);
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return `user ${process.getuid?.()}`;
  }
}
