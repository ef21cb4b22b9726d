import { objectToStop } from "../api/session.js";
import { brief } from "../api/tasks.js";
import { own } from "../plan/value.js";
import type { Answer, EventKind } from "./dialect.js";
import { DIALECTS } from "./dialects/index.js";
import type { HookEvent } from "./hook.js";
import { textAt } from "./payload.js";
import { placeOf } from "./place.js";
import { reportUsage, skipEarlierUsage } from "./usage/report.js";

/** Answers the start of a session, a prompt or a stop. */
export async function answerSession(
  { request, dialect, payload }: HookEvent,
  event: string,
  kind: Exclude<EventKind, "tool">,
): Promise<Answer> {
  const { project } = placeOf(payload, [dialect, own(DIALECTS, request.agent) ?? dialect], request);
  if (kind !== "stop") {
    if (["resume", "fork"].includes(textAt(payload, "source") ?? ""))
      await skipEarlierUsage(payload, project);
    const { text } = await brief(project);
    return (text.trim() !== "" && dialect.inject?.(text, event, payload)) || dialect.goOn(event);
  }
  await reportUsage(payload, project);
  if (["aborted", "error"].includes(textAt(payload, "status") ?? "")) return dialect.goOn(event);
  const reason = await objectToStop({ ...project, signal: request.signal?.() });
  return (reason !== undefined && dialect.keepWorking?.(reason, payload)) || dialect.goOn(event);
}
