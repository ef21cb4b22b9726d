import { InvalidArgumentError, Option, type Command } from "commander";
import { parseDuration } from "../plan/duration.js";
import { count } from "./arguments.js";
import type { Define } from "./wave-program.js";

export function addWorkerCommand(program: Command, define: Define): void {
  define(
    locating(program.command("worker").description("take checks and actions from runs on Temporal"))
      .option(
        "--label <label>",
        "take the work with this label, and not that with none; may be repeated",
        (label, labels: string[] | undefined) => [...(labels ?? []), label],
      )
      .option("-j, --jobs <count>", "how many checks may run at once", count),
    async () => (await import("./commands/worker.js")).workerCommand,
  );
}

export function choosingEngine(command: Command, { hidden = false } = {}): Command {
  const earlier = command.options.length;
  command.addOption(
    new Option("--engine <engine>", "what runs it").choices(["local", "temporal"]).default("local"),
  );
  locating(command)
    .option("--patience <duration>", "how long a worker may stay silent; 30s if left out", duration)
    .option("--wait", "stay while a run on Temporal waits for an approval, and go on at its signal");
  for (const option of command.options.slice(earlier)) option.hideHelp(hidden);
  return command;
}

function locating(command: Command): Command {
  return command
    .option("--store <store>", "a shared folder or s3://BUCKET/PREFIX; TRELLIS_STORE if left out")
    .option("--address <host:port>", "Temporal's server; TEMPORAL_ADDRESS or 127.0.0.1:7233 if left out")
    .option("--namespace <name>", "Temporal's namespace; TEMPORAL_NAMESPACE or default if left out");
}

function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError("Write it with a unit, as in 90s or 5min.");
  return milliseconds;
}
