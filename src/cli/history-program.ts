import { InvalidArgumentError, Option, type Command } from "commander";
import { parseDuration } from "../plan/duration.js";
import { choosingRun, count, secretOption } from "./arguments.js";
import type { Define } from "./wave-program.js";

/** The commands that read or go back to what earlier runs left. */
export function addHistoryCommands(program: Command, define: Define): void {
  const trace = program.command("trace").description("list, read and check the journals of runs");
  define(
    trace
      .command("list")
      .description("list the runs, newest first")
      .option("--workflow <name>", "only this workflow's")
      .option("--limit <count>", "at most this many", count),
    async () => (await import("./commands/trace.js")).traceListCommand,
  );
  define(
    choosingRun(trace.command("view").description("print a run's journal, from its first failure")).option(
      "--all",
      "print it from its start",
    ),
    async () => (await import("./commands/trace.js")).traceViewCommand,
  );
  define(
    choosingRun(
      trace.command("verify").description("exit 0 only if no journal was changed or cut"),
      "every run",
    ),
    async () => (await import("./commands/trace.js")).traceVerifyCommand,
  );
  define(
    program
      .command("replay")
      .description("run a step's checks again, on copies of the files that they had in a run")
      .option("--from <run>", "the latest if left out")
      .requiredOption("--step <id>", "a phase, or one check")
      .addOption(secretOption()),
    async () => (await import("./commands/replay.js")).replayCommand,
  );
  define(
    choosingRun(
      program
        .command("rollback")
        .description("put the files back to how they were at a task, saving them first"),
    )
      .option("--to <step>", "to just before this step")
      .option("--after", "to the end of that step's task instead")
      .addOption(
        new Option("--undo", "bring back what the last rollback replaced").conflicts(["to", "after"]),
      ),
    async () => (await import("./commands/rollback.js")).rollbackCommand,
  );
  define(
    program
      .command("prune")
      .description("remove old runs, but no approval and no evidence of a release")
      .option("--keep <count>", "how many runs of each workflow stay", count)
      .option("--older-than <duration>", "remove what is older, as in 30d", duration)
      .option("--workflow <name>", "only this workflow's")
      .option("--dry-run", "say what would go, and remove nothing"),
    async () => (await import("./commands/prune.js")).pruneCommand,
  );
  define(
    program
      .command("evidence")
      .description("work with the statement that a release holds")
      .command("verify")
      .description("exit 0 only if a folder holds exactly the files that a gate released")
      .argument("<folder>", "a copy of .trellis/release/WORKFLOW/GATE")
      .option("--sources <dir>", "also require that this checkout is what was checked")
      .option("--signers <file>", "also require a signature by a key in this allowed signers file"),
    async () => (await import("./commands/evidence.js")).evidenceVerifyCommand,
  );
}

function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError("Write it with a unit, as in 12h or 30d.");
  return milliseconds;
}
