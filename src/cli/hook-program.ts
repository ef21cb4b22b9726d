import type { Command } from "commander";
import type { Define } from "./wave-program.js";

const AGENTS = "claude, codex, copilot, cursor, gemini, trae or windsurf";

export function addHookCommands(program: Command, define: Define): void {
  // `hook AGENT` itself is answered before this program is made: see main.ts.
  const hook = program
    .command("hook")
    .summary("answer a coding agent's hook, or install it")
    .description(`answer one hook call of ${AGENTS}, read from standard input`)
    .usage("<agent> [event] | <command> <agent>");
  define(
    hook
      .command("install")
      .description("add Trellis to an agent's settings in this project")
      .argument("<agent>", AGENTS),
    async () => (await import("./commands/hook-install.js")).hookInstallCommand,
  );
  define(
    hook.command("uninstall").description("take Trellis out of those settings").argument("<agent>", AGENTS),
    async () => (await import("./commands/hook-install.js")).hookUninstallCommand,
  );
  define(
    program.command("mcp").description("offer the task loop to an MCP client, on standard input and output"),
    async () => (await import("./commands/mcp.js")).mcpCommand,
  );
}
