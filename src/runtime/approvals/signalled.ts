import type { Approval, RunEvent } from "../../plan/journal.js";
import type { RunRecord } from "../store/run-record.js";

/** The record of an approval that was sent to the run, and not given in its folder. Its subject is checked again at its use. */
export function admission(
  { id, subject, by }: Pick<Approval, "id" | "subject" | "by">,
  run: RunRecord,
): RunEvent {
  const request = run.lastRequest(id);
  const refusal = (why: string): RunEvent => ({
    type: "run.warned",
    message: `The signal by which ${by} approves ${id} does not count: ${why}.`,
  });
  const isUsed = run.state.actions.get(id)?.wasStarted === true;
  if (!request || request.kind === "task" || isUsed) return refusal("no such approval is asked for");
  if (request.subject !== subject) return refusal("its subject is not that of the last request");
  const { by: names, count = 1, expiresMs } = run.state.index.approversOf(id) ?? {};
  // A signal proves no name, and may have lain with the server for any time.
  if (names || count > 1 || expiresMs !== undefined) return refusal("it takes `trellis approve`");
  return { type: "approval.given", id, subject, by, files: request.files };
}
