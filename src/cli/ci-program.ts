import type { Command } from "commander";
import type { Define } from "./wave-program.js";

/** `selecting` adds the arguments that choose a plan. */
export function addCiCommands(
  program: Command,
  define: Define,
  selecting: (command: Command) => Command,
): void {
  const ci = program.command("ci").description("the commands that a compiled pipeline's jobs run");
  define(
    selecting(
      ci.command("ready").description("say whether the pipeline still fits the workflow and the checkout"),
    ).requiredOption("--terms <digest>", "the pipeline's TRELLIS_TERMS"),
    async () => (await import("./commands/ci.js")).ciReadyCommand,
  );
  define(
    selecting(ci.command("report").description("write the report, JUnit and evidence to .trellis/ci/report")),
    async () => (await import("./commands/ci.js")).ciReportCommand,
  );
  define(
    selecting(
      ci.command("propose").description("show what the release job would do, and hand it the results"),
    ),
    async () => (await import("./commands/ci.js")).ciProposeCommand,
  );
  define(
    selecting(
      ci
        .command("release")
        .description("run the L2 and L3 actions, on the approval that the platform's job has"),
    ).requiredOption("--environment <name>", "the environment for which a person approved"),
    async () => (await import("./commands/ci.js")).ciReleaseCommand,
  );
}
