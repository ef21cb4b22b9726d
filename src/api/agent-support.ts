/** What `agent/` shares with the runtime. A hook loads this for every tool call, so it stays small. */
export { searchUpward, statOf } from "../runtime/files/walk.js";
export { isSystemError, TrellisError, unlessMissing } from "../runtime/problem.js";
export { quoteWord } from "../runtime/process/command.js";
export {
  createStateFolder,
  fileName,
  parseJson,
  readText,
  PATHS,
  writeAtomically,
} from "../runtime/store/layout.js";
export { worktreeMarkOf } from "../runtime/store/worktree-mark.js";
