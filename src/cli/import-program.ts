import type { Command } from "commander";
import type { Define } from "./wave-program.js";

export function addImportCommand(program: Command, define: Define): void {
  define(
    program
      .command("init")
      .description("write a first main.trellis for the RTL, PLC, npm or Python project here"),
    async () => (await import("./commands/init.js")).initCommand,
  );
  define(
    program
      .command("import")
      .description("turn trellis.toml, trellis.yaml and rule files into a main.trellis")
      .argument("[paths...]", "files or folders; this folder, if left out")
      .option("-o, --output <file>", "write this file; - is standard output")
      .option("--force", "replace the file if it exists"),
    async () => (await import("./commands/import.js")).importCommand,
  );
}
