import { CommanderError } from "commander";
import { EXIT } from "./exit.js";
import { createProgram } from "./program.js";

export function start(): void {
  // A reader that stops early, as `head` does, must not cut a run short.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  // Until a command has finished, nothing has passed.
  process.exitCode = EXIT.broken;
  const program = createProgram((exitCode) => (process.exitCode = exitCode));
  void program.parseAsync().catch(async (error: unknown) => {
    if (error instanceof CommanderError && /^commander\.(?:help|version)/.test(error.code)) {
      process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.invalid;
    } else {
      const { reportFailure } = await import("./failure.js");
      process.exitCode = await reportFailure(error, program.opts(), program.args);
    }
  });
}
