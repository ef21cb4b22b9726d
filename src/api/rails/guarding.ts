import { resolve } from "node:path";
import type { Rails } from "../../guard/rails.js";
import type { Limits } from "../../runtime/tasks/limits.js";
import type { Recollection } from "../../runtime/tasks/memory.js";
import { readUserFile } from "../project.js";

/** All that judging a call needs. */
export interface Guarding {
  readonly rails: Rails;
  /** Set while a run is open. `file` is its call log, from the root. */
  readonly turn?: {
    readonly file: string;
    readonly limits?: Limits;
    readonly memory?: Recollection & { readonly every: number };
  };
  /** The run whose webhook is told of a denial. */
  readonly reportsTo?: string;
  /** The text of each file that it was compiled from, or `null` for one that was looked for in vain. */
  readonly sources: Readonly<Record<string, string | null>>;
}

export function sourceText(root: string, path: string): string | null {
  const read = readUserFile(resolve(root, path));
  return "text" in read ? read.text : null;
}
