import type { Type } from "../../plan/type.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Span } from "../source.js";
import type { CheckDraft, Drafted, StepDraft } from "./drafts.js";
import type { Program } from "./program.js";
import type { Scope } from "./scope.js";

export interface GlobUse {
  readonly pattern: string;
  readonly span: Span;
}

/** What the passes over one program share. */
export interface Session {
  readonly program: Program;
  readonly reporter: Reporter;
  /** The globs that must match at run time, and those that checks promise to write. */
  readonly globs: { readonly read: GlobUse[]; readonly written: string[] };
  /** Secrets whose values stand in the source. They travel beside the plan, never in it. */
  readonly secrets: Map<string, string>;
  /** Gets each workflow as it was checked, for an editor. */
  readonly onDrafted?: (drafted: Drafted) => void;
}

/** Gives the outputs of a check or a gate, or reports why they cannot be read. */
export type OutputReader = (
  source: CheckDraft | StepDraft,
  span: Span,
  live: boolean,
) => Readonly<Record<string, Type>> | undefined;

/** Where an expression stands. */
export interface Context {
  readonly session: Session;
  readonly scope: Scope;
  /** Missing where only constants are allowed. */
  readonly readOutputs?: OutputReader;
  readonly allowsSecrets?: boolean;
  /** In a hole of a shell command. */
  readonly inShell?: boolean;
}
