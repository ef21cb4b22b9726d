import { Option, type Command } from "commander";
import { addParam, secretOption } from "./arguments.js";
import type { Define } from "./wave-program.js";

export function addTaskCommands(program: Command, define: Define): void {
  const ofRun = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--workflow <name>", "needed only where two workflows have an open task");
  define(
    program
      .command("next")
      .description("go on to the next task, and print all that an agent must know for it")
      .argument("[workflow]", "to start; may be left out where the file has one, or a run is open")
      .addOption(new Option("--workflow <name>").hideHelp())
      .option("--profile <profile>", "fast, standard (the default), strict, or one that the file declares")
      .option("--param <name=value>", "set a param; may be repeated", addParam),
    async () => (await import("./commands/tasks.js")).nextCommand,
  );
  define(
    ofRun("done", "compare the diff with the task's `writes`, run its checks and move on")
      .argument("[task]", "the first open one, if left out")
      .option("--try", "only say what would come of it; this spends no attempt")
      .addOption(secretOption()),
    async () => (await import("./commands/tasks.js")).doneCommand,
  );
  define(
    ofRun("note", "add to the memory that later tasks and sessions get")
      .argument("<text...>", "what to remember")
      .option("--why <reason>", "the reason, which makes it a decision")
      .option("--kind <kind>", "decision, fact, goal, next, or hint (for the next task)"),
    async () => (await import("./commands/tasks.js")).noteCommand,
  );
  define(
    ofRun("revert", "put back the files that the task may not change, and keep what they held"),
    async () => (await import("./commands/tasks.js")).revertCommand,
  );
  define(
    program.command("guard").description("judge tool calls, one JSON object a line, from standard input"),
    async () => (await import("./commands/guard.js")).guardCommand,
  );
}
