import { gate } from "../../api/run.js";
import { EXIT } from "../exit.js";
import { workflowOf, type WorkflowFlags } from "../flags.js";
import { out, printJson, shownPath } from "../print/output.js";
import { INDENT, statusLine } from "../print/results.js";

export async function gateCommand(flags: WorkflowFlags & { readonly id: string }): Promise<number> {
  const workflow = await workflowOf(flags);
  const status = await gate(workflow, flags.id);
  if (flags.format === "json") printJson(status);
  else {
    const files = Object.keys(status.published).map((path) => INDENT + shownPath(workflow.root, path));
    out.write(
      [statusLine(status.open ? "open" : "closed", status.id, status.reason, out.style), ...files].join("\n"),
    );
  }
  return status.open ? EXIT.passed : EXIT.failed;
}
