/** What the guard is told. It reads nothing by itself. */
import type { Policy } from "../plan/plan.js";

export type Operation = "write" | "delete" | "read";

export interface ToolCall {
  /** `shell`, `write`, `delete` or `read`; or the name of any other tool, such as `mcp__github__merge`. */
  readonly tool: string;
  /** The agent's own name for it, such as `Bash`. A `tool` rule matches this too. */
  readonly name?: string;
  /** Where relative paths start. The default is the project's root. */
  readonly cwd?: string;
  readonly command?: string;
  /** The file of a `write`, a `delete` or a `read`. */
  readonly path?: string;
  /** For a call that touches several files, such as a patch. */
  readonly files?: readonly { readonly operation: Operation; readonly path: string }[];
  /** The arguments of any other tool. */
  readonly input?: unknown;
}

/** What an open run lets an agent write. It only narrows the policies. */
export interface TaskScope {
  /** The task's id; or, while the run waits for something else, that of what it waits for. */
  readonly id: string;
  readonly isTask: boolean;
  /** Globs. If left out, the policies alone decide. */
  readonly writes?: readonly string[];
  /** Globs of the files that say what is right. Only an entry of `writes` that is such a file's very path covers it. */
  readonly scenarios: readonly string[];
}

export interface Rails {
  /** Absolute, with no symbolic link in it, like the other folders here. */
  readonly root: string;
  readonly home: string;
  readonly policies: readonly Policy[];
  /** A write must be within one of them, if there are any. */
  readonly tasks: readonly TaskScope[];
  /** The workflows that only a person may start afresh: one of their runs has tasks, and has not passed. */
  readonly held: readonly string[];
  /** Globs of further files that rules come from, from the root. Like Trellis's own, no agent may write them. */
  readonly ruleFiles: readonly string[];
  /** Set in a work tree that Trellis made. Its `temp` folder may always be written. */
  readonly worktree?: { readonly name: string; readonly temp: string };
}

/** The questions that the guard has about the disk. Paths are absolute. */
export interface Disk {
  /** What the last part of a path is, without following it. */
  kindOf(path: string): "file" | "folder" | "link" | undefined;
  /** The text of a symbolic link. */
  targetOf(link: string): string;
  namesIn(folder: string): readonly string[];
}

export interface Ruling {
  readonly decision: "allow" | "warn" | "ask" | "deny";
  /** As `policy.rule`, or `trellis.rule` for one that is built in. `null` where no rule objects. */
  readonly rule: string | null;
  /** What is wrong, under which rule, and what to do instead. Empty where no rule objects. */
  readonly message: string;
}

export interface Judgement extends Ruling {
  /** What a `Repeats` must be told if the call goes ahead. */
  readonly marks: readonly string[];
  /** With `ask`: the files whose change the question is about, from the root. */
  readonly asked?: readonly string[];
}
