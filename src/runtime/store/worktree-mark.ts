import { join } from "node:path";
import { parseJson, PATHS, readText } from "./layout.js";

/** What a work tree that Trellis made says of itself. */
export interface WorktreeMark {
  readonly name: string;
  readonly branch: string;
  /** Absolute, like `origin`: the root of the project that it was made from. */
  readonly temp: string;
  readonly origin: string;
}

export function worktreeMarkOf(root: string): WorktreeMark | undefined {
  return parseJson(readText(join(root, PATHS.worktreeMark)));
}
