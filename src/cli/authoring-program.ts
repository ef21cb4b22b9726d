import { Option, type Command } from "commander";
import type { Define } from "./wave-program.js";

export function addAuthoringCommands(program: Command, define: Define): void {
  define(
    program
      .command("fmt")
      .description("format .trellis files")
      .argument("[paths...]", "files or folders, or - for standard input; the whole project, if left out")
      .option("--check", "change nothing, and exit 1 if a file is not formatted"),
    async () => (await import("./commands/fmt.js")).fmtCommand,
  );
  define(
    program
      .command("lsp")
      .description("serve an editor, by the Language Server Protocol")
      .option("--stdio", "speak on standard input and output, which is the default")
      // VS Code's client adds it, and the protocol's library reads it.
      .addOption(new Option("--clientProcessId <pid>").hideHelp()),
    async () => (await import("./commands/lsp.js")).lspCommand,
  );
}
