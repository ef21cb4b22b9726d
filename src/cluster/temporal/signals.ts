import { WorkflowNotFoundError } from "@temporalio/client";
import type { RunEvent } from "../../plan/journal.js";
import { openClient, unreachable, type Server } from "./connect.js";
import { MESSAGES, workflowIdOf, type SignalledApproval } from "./protocol.js";

/** Tells a run's workflow of the decision at a line of its journal. The server keeps a signal until a command takes a turn. */
export async function signalDecision(
  server: Server,
  run: string,
  event: RunEvent,
  line: number,
): Promise<void> {
  const client = await openClient(server);
  const workflow = client.workflow.getHandle(workflowIdOf(run));
  try {
    if (event.type === "run.cancelled") await workflow.terminate("cancelled");
    else if (event.type !== "approval.given") await workflow.signal(MESSAGES.decided, line);
    else
      await workflow.signal(MESSAGES.approve, {
        id: event.id,
        subject: event.subject,
        by: event.by,
        line,
      } satisfies SignalledApproval);
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw unreachable(server, error);
  } finally {
    await client.connection.close();
  }
}
