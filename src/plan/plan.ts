import type { Expr } from "./expr.js";
import type { Type } from "./type.js";
import type { ValueRecord } from "./value.js";

export const PLAN_FORMAT = 1;

export const LEVELS = ["fast", "standard", "strict"] as const;
export type Level = (typeof LEVELS)[number];

export const RISKS = ["L0", "L1", "L2", "L3"] as const;
export type Risk = (typeof RISKS)[number];

export function isIrreversible(risk: Risk): boolean {
  return risk === "L2" || risk === "L3";
}

/** One workflow under one profile and one set of params. It holds no source position and no secret. */
export interface Plan {
  readonly format: typeof PLAN_FORMAT;
  /** @pattern ^[\p{ID_Start}_][\p{ID_Continue}-]*$ */
  readonly workflow: string;
  readonly profile: { readonly name: string; readonly level: Level };
  readonly params: ValueRecord;
  /** The names of the secrets that a run must be given. */
  readonly secrets: readonly string[];
  readonly policies: readonly Policy[];
  /** Every step comes after the steps that it needs. */
  readonly steps: readonly Step[];
  readonly settings?: Settings;
}

export const WEBHOOK_EVENTS = ["rule_violation", "task_failure"] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** The workflow's `options`. */
export interface Settings {
  /** The allowed signers file. */
  readonly signers?: string;
  readonly retention?: Retention;
  /**
   * The share of passed runs that are kept.
   * @minimum 0
   * @maximum 1
   */
  readonly sampling?: number;
  readonly webhook?: { readonly url: Expr; readonly events: readonly WebhookEvent[] };
  /** `every` is the number of tool calls between two saves. */
  readonly memory?: { readonly enabled?: boolean; readonly every?: number };
  /** How many denials in one task hand it over to a person. */
  readonly maxDenials?: number;
  /** `copy` names what git ignores and a new work tree needs all the same. */
  readonly worktree?: { readonly copy?: readonly string[] };
  readonly ci?: CiSettings;
}

/** What a generated pipeline cannot tell from the steps. No run reads it. */
export interface CiSettings {
  /** Trellis itself, as a git URL or a tarball. */
  readonly install?: string;
  /** A script that both jobs run first. */
  readonly setup?: string;
  /** Debian packages. */
  readonly packages?: readonly string[];
  readonly node?: string;
  readonly image?: string;
  readonly runner?: readonly string[];
  readonly releaseRunner?: readonly string[];
  readonly environment?: string;
}

export interface Retention {
  /** @minimum 1 */
  readonly runs?: number;
  /** @minimum 0 */
  readonly ageMs?: number;
}

/** Whose approval a step takes. With none, any one person's will do. */
export interface Approvers {
  /** @minItems 1 */
  readonly by?: readonly string[];
  /** @minimum 1 */
  readonly count: number;
  /** @minimum 1 */
  readonly expiresMs?: number;
}

/** An account's name proves nothing about who a person is, or that two are not one. */
export function takesSignatures(approvers: Approvers | undefined): boolean {
  return approvers !== undefined && (approvers.by !== undefined || approvers.count > 1);
}

export type Step = Phase | Gate | Action;

export interface StepLinks {
  /** @pattern ^[\p{ID_Start}_] */
  readonly id: string;
  readonly needs: readonly string[];
  /** The handlers to run if this step fails for good. */
  readonly onFailure: readonly string[];
  readonly handler: boolean;
  /** Why this step cannot run in this plan. It and all behind it are `blocked`. */
  readonly leftOut?: string;
}

export interface Phase extends StepLinks {
  readonly kind: "phase";
  readonly mandatory: boolean;
  readonly task?: Task;
  readonly retryFrom?: string;
  readonly checks: readonly Check[];
  readonly policies: readonly Policy[];
}

export interface Task {
  readonly text: Expr;
  readonly writes?: Expr;
  /** @minimum 1 */
  readonly attempts: number;
  readonly agent?: readonly string[];
  readonly maxSteps?: number;
  /** It is not done while the files are as it first found them. */
  readonly mustChange?: true;
}

export function hasTasks({ steps }: Plan): boolean {
  return steps.some((step) => step.kind === "phase" && step.task !== undefined);
}

export interface Gate extends StepLinks {
  readonly kind: "gate";
  readonly approval: boolean;
  readonly approvers?: Approvers;
  readonly publish: Readonly<Record<string, Expr>>;
}

export interface Action extends StepLinks {
  readonly kind: "action";
  readonly risk: Risk;
  readonly impact: readonly string[];
  readonly irreversible?: string;
  readonly assessment?: string;
  readonly preview?: Command;
  /** An L0 or L1 action takes an approval only if it has these. */
  readonly approvers?: Approvers;
  readonly timeoutMs?: Timeout;
  readonly work: CommandWork | AdapterWork;
  readonly worker?: Label;
}

export function takesApproval({ risk, approvers }: Action): boolean {
  return isIrreversible(risk) || approvers !== undefined;
}

/**
 * In milliseconds.
 * @minimum 1
 * @maximum 2073600000
 */
type Timeout = number;

/**
 * The kind of worker that takes a piece of work, where a run has workers.
 * @pattern ^[A-Za-z0-9][\w.-]{0,63}$
 */
type Label = string;

export const LABEL = /^[A-Za-z0-9][\w.-]{0,63}$/;
/** The label of a check that states none, and of a worker that is given none. */
export const DEFAULT_LABEL = "default";
/** Keeps work on the machine that has the project. */
export const LOCAL_LABEL = "local";
export const MAX_SPREAD = 256;

export interface Check {
  /** The id of its phase, a dot, and its name. */
  readonly id: string;
  readonly blocking: boolean;
  readonly covers: readonly string[];
  readonly timeoutMs?: Timeout;
  readonly work: Work;
  readonly worker?: Label;
  /**
   * How many workers may share its scenarios.
   * @minimum 2
   * @maximum 256
   */
  readonly spread?: number;
}

export type Work = CommandWork | AdapterWork | ConfirmWork;

export interface CommandWork {
  readonly kind: "command";
  readonly command: Command;
  /** Globs. A check without them belongs to the whole work tree. */
  readonly inputs?: Expr;
  /** A name stands for one file, or for the files that a list of globs matches. */
  readonly outputs: Readonly<Record<string, string | readonly string[]>>;
  readonly version?: Command;
  readonly expect?: Expr;
  readonly dir?: string;
  readonly env: Readonly<Record<string, Expr>>;
}

export interface AdapterWork {
  readonly kind: "adapter";
  readonly adapter: string;
  readonly args: Readonly<Record<string, Expr>>;
  /** Globs that an action's approval or a declared adapter's result binds, besides the files among its arguments. */
  readonly inputs?: Expr;
  /** As its adapter's signature says. */
  readonly wholeTree?: boolean;
  /** Set where the workflow itself declares the adapter. */
  readonly declared?: Declaration;
}

/** A command that reads its arguments as JSON, and prints its verdict as JSON. */
export interface Declaration {
  readonly command: Command;
  readonly version?: Command;
  readonly params: Readonly<Record<string, Type>>;
  readonly outputs: Readonly<Record<string, Type>>;
  readonly timeoutMs?: Timeout;
}

export function belongsToWholeTree(work: Work): boolean {
  return work.kind === "command" ? !work.inputs : work.kind === "adapter" && work.wholeTree === true;
}

export interface ConfirmWork {
  readonly kind: "confirm";
  readonly text: string;
  readonly approvers?: Approvers;
}

export type Command = (
  | { readonly kind: "shell"; readonly parts: readonly (string | Hole)[] }
  | { readonly kind: "argv"; readonly program: string; readonly args: readonly Expr[] }
) & {
  /** The programs that it starts by name. A result belongs to them. */
  readonly programs: readonly string[];
  /** Where the files may be that it runs, as in `./test.sh`, `sh test.sh` and `make`. */
  readonly scripts: readonly string[];
  /** The same for those that it runs after another program, which may have made them. */
  readonly laterScripts: readonly string[];
};

/** `double` also covers a here-document: there too a variable expands and is not split. */
export type Quoting = "bare" | "double" | "single";

export interface Hole {
  readonly value: Expr;
  readonly quoting: Quoting;
}

export const EFFECTS = ["allow", "warn", "ask", "deny", "guide"] as const;
export const MATCHERS = ["write", "delete", "read", "exec", "sql", "tool"] as const;

export interface Policy {
  readonly name: string;
  readonly rules: readonly Rule[];
  /** Globs of the rule files that it loads, from the project's root. No agent may write them. */
  readonly files?: readonly string[];
}

export interface Rule {
  readonly name: string;
  readonly effect: (typeof EFFECTS)[number];
  readonly match: { readonly [matcher in (typeof MATCHERS)[number]]?: readonly string[] };
  readonly message?: string;
  /** A higher one comes earlier in a brief. It has no part in a decision. */
  readonly priority?: number;
  readonly tags?: readonly string[];
  /** The rule holds only once the same thing has been done this often. */
  readonly repeats?: number;
  /** The rule holds only in the work trees whose name this glob matches. */
  readonly worktree?: string;
}

/** In the project's root. It says whose keys count where the workflow names no file. */
export const DEFAULT_SIGNERS = "allowed_signers";
