import type { Command } from "commander";
import type { Define } from "./wave-program.js";

export function addHookCommands(_program: Command, _define: Define): void {}
