import { collectReport, proposeRelease, readyInCi, releaseInCi } from "../../api/ci.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { projectOf, workflowOf, type WorkflowFlags } from "../flags.js";
import { counted, oneLine, out, printJson, shownPath } from "../print/output.js";
import { formatProposal } from "../print/proposal.js";
import { execute } from "./run.js";

export async function ciReadyCommand(flags: WorkflowFlags & { readonly terms: string }): Promise<number> {
  const { workflow, profile, param: params, terms } = flags;
  await readyInCi({ ...projectOf(flags), workflow, profile, params, terms });
  if (flags.format === "json") printJson({ ready: true });
  else out.write("The pipeline fits the workflow.");
  return EXIT.passed;
}

export async function ciReportCommand(flags: WorkflowFlags): Promise<number> {
  const { workflow, profile, param: params } = flags;
  const collected = await collectReport({ ...projectOf(flags), workflow, profile, params });
  const { folder, files, reason } = collected;
  if (flags.format === "json") printJson(collected);
  else {
    if (reason !== undefined) out.write(`There is no run to report. ${oneLine(reason)}`);
    out.write(files.map((file) => shownPath(folder, file)).join("\n"));
  }
  return reason === undefined ? EXIT.passed : EXIT.failed;
}

export async function ciProposeCommand(flags: WorkflowFlags): Promise<number> {
  const offer = await proposeRelease(await workflowOf(flags), { signal: abortOnSignals() });
  const { workflow, run, commit, actions } = offer;
  if (flags.format === "json") printJson(offer);
  else {
    const proposals = actions.map((action) =>
      formatProposal({ ...action, kind: "action", workflow, run }, out.style),
    );
    const lead = `Approving the release job approves ${counted(actions.length, "action")}, for commit ${oneLine(commit)}.`;
    out.write([lead, ...proposals].join("\n\n"));
  }
  return EXIT.passed;
}

export async function ciReleaseCommand(
  flags: WorkflowFlags & { readonly environment: string },
): Promise<number> {
  const variables = { ...process.env };
  // No action has a use for it.
  delete process.env["TRELLIS_CI_TOKEN"];
  const workflow = await workflowOf(flags);
  const { environment } = flags;
  return execute(workflow, (options) => releaseInCi(workflow, { ...options, environment, variables }), flags);
}
