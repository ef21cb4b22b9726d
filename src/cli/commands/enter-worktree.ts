import { basename } from "node:path";
import { openWorktree, type OpenedWorktree } from "../../api/worktree.js";
import { TrellisError } from "../../runtime/problem.js";
import { quoteWord } from "../../runtime/process/command.js";
import { EXIT } from "../exit.js";
import { projectOf, wordingFor, type WorkflowFlags } from "../flags.js";
import { oneLine, out } from "../print/output.js";
import { formatOpened } from "../print/worktrees.js";

export interface WorktreeFlags extends WorkflowFlags {
  readonly worktree?: boolean;
  readonly worktreeName?: string;
  readonly rules?: string;
  readonly dryRun?: boolean;
}

/** Opens the work tree that the flags ask for, and gives `work` the flags that lead into it. */
export async function enterWorktree<Flags extends WorktreeFlags>(
  flags: Flags,
  work: (tree: OpenedWorktree, inside: Flags) => Promise<number>,
): Promise<number> {
  const conflict = conflictIn(flags);
  if (conflict !== undefined) throw new TrellisError("invalid", conflict);
  const { workflow, profile, param: params, worktreeName: name, rules } = flags;
  const tree = await openWorktree({ ...projectOf(flags), workflow, profile, params, name, rules });
  const inside = { ...flags, directory: tree.root, file: flags.file && basename(tree.file) };
  if (flags.format === "json") return work(tree, inside);
  out.write(formatOpened(tree, out.style));
  const exitCode = await work(tree, inside);
  const next =
    exitCode === EXIT.passed
      ? [
          "When its work is committed there, merge it and remove the tree:",
          `git ${flags.directory === undefined ? "" : `-C ${quoteWord(flags.directory)} `}merge ${quoteWord(tree.branch)}`,
          wordingFor(flags)("worktree", "remove", tree.name),
        ]
      : [
          `Go on in this work tree by running it with --worktree-name ${tree.name}, or with:`,
          wordingFor(inside)("resume"),
        ];
  out.write(`\n${next.map(oneLine).join("\n  ")}`);
  return exitCode;
}

function conflictIn({ worktree, worktreeName, plan, dryRun }: WorktreeFlags): string | undefined {
  if (!worktree && worktreeName === undefined) return "--rules is for a work tree. Add --worktree.";
  if (plan !== undefined) return "A work tree needs the workflow's source, so it cannot take --plan.";
  return dryRun ? "A dry run makes no work tree. For one that exists, give its folder with -C." : undefined;
}
