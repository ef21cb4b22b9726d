import { serveMcp } from "../../agent/mcp.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";

export async function mcpCommand(flags: GlobalFlags): Promise<number> {
  await serveMcp(projectOf(flags), abortOnSignals());
  return EXIT.passed;
}
