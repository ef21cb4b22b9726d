import type { Risk } from "./plan.js";
import type { Requirement } from "./requirement.js";
import type { Type } from "./type.js";
import type { ValueRecord } from "./value.js";

export interface Field {
  readonly type: Type;
  readonly doc: string;
}

export interface Argument extends Field {
  /** An argument with no default is required. */
  readonly default?: ValueRecord[string];
  /** For a `secret`: it takes only a `secret` param. Other text stands in the source, the plan or the journal. */
  readonly secretParamOnly?: boolean;
  /** For a list whose default is `[]`: a plan leaves it out while it is empty, so that adding it changes no plan. */
  readonly omittedIfEmpty?: boolean;
}

/** The one source for type checking, completion and an adapter's reference page. */
export interface AdapterSignature {
  readonly name: string;
  readonly kind: "check" | "action";
  readonly doc: string;
  readonly args: Readonly<Record<string, Argument>>;
  readonly outputs: Readonly<Record<string, Field>>;
  /** The lowest `risk` that an action with this adapter may state. */
  readonly riskFloor?: Risk;
  /** Used where the check states no `timeout`. */
  readonly timeoutMs?: number;
  /** Its `args` also get `covers`: a `Cover` for each requirement that a check of the plan names. */
  readonly takesCovers?: boolean;
  /** Its `args` also get `start`: the commit that a run with tasks began at, or `null`. */
  readonly takesStart?: boolean;
  /** Like a command with no `inputs`, its result belongs to the whole work tree, and no later run reuses it. */
  readonly wholeTree?: boolean;
  /** Workers can share its `scenarios`. Each then gets a `Share` as `share` in its `args`, and `merge` joins their outcomes. */
  readonly spreads?: boolean;
}

/** One of `count` parts, from 0. */
export type Share = { readonly index: number; readonly count: number };

export interface Packages {
  readonly apt: string;
  readonly dnf: string;
  readonly brew: string;
}

export interface Tool {
  readonly program: string;
  /** Arguments that make it print its version on the first line. */
  readonly versionArgs: readonly string[];
  /** For a program that cannot print one: the size and date of its file stand in. */
  readonly statesNoVersion?: boolean;
  /** The package that holds it, for each package manager; or, where none does, how to get it. */
  readonly packages: Packages | string;
}

export interface Finding {
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The tool's own name for the rule, such as `LATCH`. */
  readonly rule?: string;
  /** Relative to the project's root. */
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** Lines to print as they are under the message, such as a text waveform. */
  readonly detail?: string;
  readonly requirement?: string;
  readonly mismatch?: Mismatch;
  /** Files kept for a person to open, such as a VCD. */
  readonly attachments?: readonly string[];
  /** A result that a person may make the expectation, with `trellis wave accept`. */
  readonly candidate?: Candidate;
}

/** Both files are relative to the project's root. */
export interface Candidate {
  readonly expected: string;
  readonly actual: string;
  /** The SHA-256 of `actual` as the check left it. */
  readonly digest: string;
}

/** Otherwise in the given order, so that a cap never hides the cause of a failure. */
export function errorsFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(a.severity !== "error") - Number(b.severity !== "error"));
}

export interface Mismatch {
  readonly signal: string;
  /** The first wrong step, as a decimal string. */
  readonly time: string;
  readonly expected: string;
  readonly actual: string;
}

/** `invalid` blames the user's call or scenario (exit 2); `error` blames a tool (exit 4). */
export type Verdict = "pass" | "warn" | "fail" | "invalid" | "error";

/** One scenario or bench of a check. One that did not run is left out. */
export interface Case {
  /** A scenario's file, or a bench's top with its place in the list if another has the same. */
  readonly name: string;
  readonly passed: boolean;
  readonly title?: string;
  /** The ids of the requirements that it names. */
  readonly requirements: readonly string[];
  /** A file in `workDir` with its waveforms, for the report. In a journal, the digest under which that is kept. */
  readonly waves?: string;
}

export interface AdapterOutcome {
  readonly verdict: Verdict;
  /** One short line, such as "2 scenarios, 64 values compared". */
  readonly summary: string;
  readonly findings: readonly Finding[];
  /** How many things were examined. The runtime turns a pass of zero into a failure. */
  readonly compared: number;
  /**
   * Files that the result depends on besides those of `glob` arguments: includes, memory images,
   * and places that were searched in vain, since a file that appears there changes the result.
   */
  readonly read: readonly string[];
  /** On a pass, every output of the signature. A `file` is a path inside `workDir`. */
  readonly outputs: ValueRecord;
  readonly cases?: readonly Case[];
  /** The rows of a requirements table. */
  readonly requirements?: readonly Requirement[];
  /** For `merge`: how many scenarios there are in all, and the outputs that none of them checks. */
  readonly suite?: { readonly size: number; readonly unchecked: readonly string[] };
}

export interface ExecOptions {
  /** The project's root if left out. */
  readonly cwd?: string;
  /** Added to the environment; `undefined` removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Sees every line of both streams, also those that the cap drops from `output`. */
  readonly onLine?: (line: string) => void;
  /** Takes standard output, whole lines at a time, in place of `output`, `onLine` and the log. */
  readonly onStdout?: (lines: string) => void;
  /** Ends the program and all that it started. The result then has no exit code. */
  readonly stop?: AbortSignal;
}

export interface ExecResult {
  /** `null` when a signal ended it. */
  readonly exitCode: number | null;
  /** Both streams as they came; the middle of a very long one is left out. */
  readonly output: string;
}

export interface AdapterHost {
  /** The project's root, absolute. Paths in arguments and findings are relative to it. */
  readonly root: string;
  /** An empty folder of this check's own, absolute. It is kept with the run. */
  readonly workDir: string;
  /**
   * Fires when the time is up or the run is cancelled. Work that is not `exec` must heed it, and throw its reason.
   * An action may instead return findings that say what it left behind: a timeout keeps those.
   */
  readonly signal: AbortSignal;
  /**
   * Runs a program with no shell and standard input closed, and logs it. It rejects when the
   * program is missing, the time is up or the run is cancelled; an adapter lets that through.
   */
  exec(program: string, args: readonly string[], options?: ExecOptions): Promise<ExecResult>;
}

export interface Adapter {
  readonly signature: AdapterSignature;
  /** The runtime finds these and records their versions before it calls `run`. */
  readonly tools: readonly Tool[];
  /** Further tools that these arguments call for. Files in them are relative to `root`. */
  toolsFor?(args: ValueRecord, root: string): Promise<readonly Tool[]>;
  /**
   * What else a result belongs to, by name, such as a base commit or the version of a project's own compiler.
   * It is asked wherever inputs are hashed. It must not throw: `run` reports what is missing.
   */
  factsOf?(args: ValueRecord, root: string): Promise<Readonly<Record<string, string>>>;
  /** Of these arguments' files and those that a run `read`, the ones that say what is right. */
  expectationsOf?(args: ValueRecord, read: readonly string[]): readonly string[];
  /** The outcome of the whole, from those of its shares in order. */
  merge?(shares: readonly AdapterOutcome[]): Promise<AdapterOutcome>;
  /**
   * `args` has every argument of the signature, defaults filled in. A `list<glob>` arrives as the
   * files it matched, relative to the root, with no glob that matched nothing.
   */
  run(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome>;
}
