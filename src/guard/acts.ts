/** What a call would do. A call is first read into acts, with no regard to rules, and then each act is judged. */
import type { Invocation } from "./programs/invocation.js";
import type { Operation, Ruling } from "./rails.js";

export interface FileAct {
  readonly kind: "file";
  readonly operation: Operation;
  /** Absolute and through every link; or starting with `UNKNOWN`, if it may be anywhere. */
  readonly path: string;
  /** As the call spelled it, if a link makes that another path. */
  readonly alias?: string;
  /** What a folder holds has acts of its own. */
  readonly isFolder?: boolean;
  /** All that may be inside goes with it. */
  readonly isWhole?: boolean;
  /** It is one of several files, of which the call touches some. */
  readonly isUnsure?: boolean;
}

export interface ExecAct {
  readonly kind: "exec";
  readonly command: Invocation;
  readonly cwd: string;
  readonly isPiped: boolean;
}

export interface SqlAct {
  readonly kind: "sql";
  readonly text: string;
  readonly isMysql: boolean;
}

export interface ToolAct {
  readonly kind: "tool";
  readonly names: readonly string[];
  readonly input: unknown;
}

/** Something that needs no policy to be decided. */
export interface RuledAct {
  readonly kind: "ruled";
  readonly ruling: Ruling;
}

export type Act = FileAct | ExecAct | SqlAct | ToolAct | RuledAct;
