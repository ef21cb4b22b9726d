import { status, type WorkflowStatus } from "../../api/status.js";
import { abortOnSignals, EXIT, exitCodeOf } from "../exit.js";
import { lookupOf, wordingFor, type RunFlags } from "../flags.js";
import { out, printJson } from "../print/output.js";
import { formatStatus } from "../print/status.js";

/** What the user must mend first comes first. */
const GRAVITY = [EXIT.invalid, EXIT.failed, EXIT.broken, EXIT.waiting, EXIT.passed];

export async function statusCommand(flags: RunFlags): Promise<number> {
  const runs = await status({ ...lookupOf(flags), signal: abortOnSignals() });
  const commandFor = wordingFor(flags);
  if (flags.format === "json") printJson({ runs });
  else if (runs.length === 0) out.write(`Nothing has run yet. Start with \`${commandFor("run")}\`.`);
  else out.write(runs.map((run) => formatStatus(run, commandFor, out.style)).join("\n\n"));
  const codes = runs.map(exitCodeFor);
  return GRAVITY.find((code) => codes.includes(code)) ?? EXIT.failed;
}

/** It is 0 only for a pass that still holds, since a script may take it for one. */
function exitCodeFor(run: WorkflowStatus): number {
  if (run.standing === "running") return EXIT.waiting;
  if (
    !run.planHolds ||
    Object.keys(run.stale).length > 0 ||
    run.pending.some(({ state }) => state === "rejected")
  )
    return EXIT.failed;
  return run.standing === "interrupted" && run.status === "passed" ? EXIT.waiting : exitCodeOf(run);
}
