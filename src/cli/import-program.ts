import type { Command } from "commander";
import type { Define } from "./wave-program.js";

export function addImportCommand(_program: Command, _define: Define): void {}
