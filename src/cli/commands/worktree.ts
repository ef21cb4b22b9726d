import { listWorktrees, removeWorktree } from "../../api/worktree.js";
import { EXIT } from "../exit.js";
import { projectOf, wordingFor, type GlobalFlags } from "../flags.js";
import { out, printJson } from "../print/output.js";
import { formatRemoval, formatWorktrees } from "../print/worktrees.js";

export async function worktreeListCommand(flags: GlobalFlags): Promise<number> {
  const worktrees = await listWorktrees(projectOf(flags));
  if (flags.format === "json") printJson({ worktrees });
  else if (worktrees.length > 0) out.write(formatWorktrees(worktrees, out.style));
  else out.write(`There is no work tree. \`${wordingFor(flags)("run", "--worktree")}\` makes one.`);
  return EXIT.passed;
}

export async function worktreeRemoveCommand(flags: GlobalFlags & { readonly name: string }): Promise<number> {
  const removal = await removeWorktree(flags.name, projectOf(flags));
  if (flags.format === "json") printJson(removal);
  else out.write(formatRemoval(removal));
  return removal.removed ? EXIT.passed : EXIT.failed;
}
