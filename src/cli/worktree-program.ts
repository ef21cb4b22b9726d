import type { Command } from "commander";
import type { Define } from "./wave-program.js";

/** `--worktree` takes no value, so the word after it is always the workflow. */
export function inWorktree(command: Command): Command {
  return command
    .option("--worktree", "run in a new git work tree, with its own branch and temp folder")
    .option("--worktree-name <name>", "run in the work tree of this name, which is made if there is none")
    .option("--rules <file>", "extra rules for the work tree, in YAML or JSON");
}

export function addWorktreeCommands(program: Command, define: Define): void {
  const worktree = program
    .command("worktree")
    .description("list and remove the work trees of `run --worktree`");
  define(
    worktree.command("list").description("list the work trees, with their runs and unmerged work"),
    async () => (await import("./commands/worktree.js")).worktreeListCommand,
  );
  define(
    worktree
      .command("remove")
      .description("remove a work tree, unless it holds unmerged work")
      .argument("<name>", "as `trellis worktree list` prints it"),
    async () => (await import("./commands/worktree.js")).worktreeRemoveCommand,
  );
}
