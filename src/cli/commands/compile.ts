import { EXIT } from "../exit.js";
import { workflowOf, type WorkflowFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { err, printJson } from "../print/output.js";

export async function compileCommand(flags: WorkflowFlags): Promise<number> {
  const { plan, warnings, root } = await workflowOf(flags);
  if (warnings.length > 0) err.write(formatDiagnostics(warnings, root, err.style));
  printJson(plan);
  return EXIT.passed;
}
