import { doctor } from "../../api/doctor.js";
import { EXIT } from "../exit.js";
import { workflowOf, type WorkflowFlags } from "../flags.js";
import { out, printJson } from "../print/output.js";
import { statusLine } from "../print/results.js";

export async function doctorCommand(flags: WorkflowFlags): Promise<number> {
  const workflow = await workflowOf(flags);
  const needs = await doctor(workflow);
  const missing = needs.filter(({ present }) => !present).length;
  if (flags.format === "json") printJson({ ready: missing === 0, needs });
  else {
    for (const { present, name, detail } of needs)
      out.write(statusLine(present ? "found" : "missing", name, detail, out.style));
    const outcome = missing === 0 ? "has all that it needs" : `lacks ${missing} of ${needs.length}`;
    out.write(`${needs.length > 0 ? "\n" : ""}${workflow.plan.workflow} ${outcome}.`);
  }
  return missing === 0 ? EXIT.passed : EXIT.broken;
}
