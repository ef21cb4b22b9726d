import { checkTool } from "../api/rails/check-tool.js";
import type { Ruling } from "../guard/rails.js";
import { own } from "../plan/value.js";
import type { Answer, Dialect } from "./dialect.js";
import { DIALECTS, kindOfEvent, noSuchAgent, speakerOf } from "./dialects/index.js";
import { sharedCallId } from "./echo.js";
import { parsePayload, sessionOf, textAt, type Payload } from "./payload.js";
import { placeOf, type Launch } from "./place.js";
import { isPowerShell, toToolCall } from "./tool-call.js";

export interface HookRequest extends Launch {
  readonly agent: string;
  /** For a payload that does not name its event, or cannot be read. */
  readonly event?: string;
  /** What is wrong with the command line, which is answered like any other error. */
  readonly mistake?: string;
  readonly readInput: () => string;
  /** Called only for an event that runs checks. */
  readonly signal?: () => AbortSignal;
}

export interface Reply {
  /** 2 blocks a tool call in every agent. At a stop it would mean "keep working", and at a prompt "drop it". */
  readonly exitCode: 0 | 2;
  readonly stdout: string;
  readonly stderr: string;
}

/** One firing of a hook, as far as it has been understood. */
export interface HookEvent {
  readonly request: HookRequest;
  readonly dialect: Dialect;
  readonly payload: Payload;
  readonly name: string | undefined;
}

const EVENT_KEYS = ["hook_event_name", "hookEventName", "agent_action_name"];
const ENDS_TASK = /trellis(?:\.cjs)?(?: |__)done\b/;
const POWERSHELL =
  "Trellis reads Bash, so it cannot tell what this PowerShell command does (trellis.powershell).";

/** Answers one hook call in its agent's protocol. It never rejects. */
export async function answerHook(request: HookRequest): Promise<Reply> {
  let input = "";
  let event: HookEvent | undefined;
  try {
    input = request.readInput();
    event = eventOf(request, parsePayload(input));
    if (request.mistake !== undefined) throw new Error(request.mistake);
    if (!own(DIALECTS, request.agent)) throw new Error(noSuchAgent(request.agent));
    return await answer(event);
  } catch (error) {
    return failure(event ?? eventOf(request, salvage(input)), error);
  }
}

function eventOf(request: HookRequest, payload: Payload): HookEvent {
  const dialect = speakerOf(payload, own(DIALECTS, request.agent));
  // An argument that is no event's name must not turn a tool call into something that is let through.
  const given = kindOfEvent(request.event ?? "") ? request.event : undefined;
  const name = textAt(payload, ...EVENT_KEYS) ?? given ?? dialect.inferEvent?.(payload);
  return { request, dialect, payload, name };
}

/** A payload that was cut off may still say which event it was. */
function salvage(input: string): Payload {
  const name = new RegExp(`"(?:${EVENT_KEYS.join("|")})"\\s*:\\s*"(\\w+)"`).exec(input)?.[1];
  return name === undefined ? {} : { hook_event_name: name };
}

async function answer(event: HookEvent): Promise<Reply> {
  const { dialect, name, payload } = event;
  if (name === undefined) throw new Error("The hook's input names no event.");
  const kind = kindOfEvent(name);
  if (kind === undefined) return reply(dialect.goOn(name));
  if (kind !== "tool") return reply(await (await import("./session.js")).answerSession(event, name, kind));
  const ruling = await judge(event, name);
  const said = dialect.rule(ruling, payload);
  const isBlocked = said === undefined && ruling.decision !== "allow";
  return isBlocked ? reply(said, ruling.message, 2) : reply(said);
}

async function judge({ request, dialect, payload }: HookEvent, event: string): Promise<Ruling> {
  const call = toToolCall(dialect.toolUse(payload, event));
  const { project, cwd } = placeOf(
    payload,
    [dialect, own(DIALECTS, request.agent) ?? dialect],
    request,
    call,
  );
  const [session, id] = [sessionOf(payload), textAt(payload, "tool_use_id")];
  const hook = `${request.agent} ${event}`;
  const callId = dialect.firesTwice ? sharedCallId(call, { root: project.cwd, session, hook, id }) : id;
  // The model calls so far belong to the task that is about to end, and the run may be over by the next stop.
  if (ENDS_TASK.test(call.command ?? call.tool))
    await (await import("./usage/report.js")).reportUsage(payload, project);
  const canAsk = dialect.canAsk(payload, event);
  const ruling = await checkTool({ ...call, cwd }, { ...project, session, callId, canAsk });
  // Reading PowerShell as Bash can find a reason to deny it, but never one to let it through.
  if (!isPowerShell(call) || ruling.decision === "deny" || ruling.decision === "ask") return ruling;
  return canAsk
    ? { decision: "ask", rule: "trellis.powershell", message: POWERSHELL }
    : {
        decision: "deny",
        rule: "trellis.powershell",
        message: `${POWERSHELL} Use Bash, or ask a person to run it.`,
      };
}

/** What may be a tool call is blocked. Any other event goes on, since the agent could not mend the cause. */
function failure({ dialect, name, payload }: HookEvent, error: unknown): Reply {
  const cause = error instanceof Error ? error.message : String(error);
  if (name === undefined || kindOfEvent(name) === "tool") {
    const message = `Trellis could not judge this call, so it is blocked. ${cause}`;
    return reply(dialect.rule({ decision: "deny", message }, payload), message, 2);
  }
  const missed = kindOfEvent(name) === "stop" ? "check the agent's work" : "brief the agent";
  const notice = `Trellis could not ${missed}. ${cause}`;
  return reply(dialect.goOn(name, notice), notice);
}

function reply(said: Answer, complaint?: string, exitCode: Reply["exitCode"] = 0): Reply {
  const line = (text: string | undefined): string => (text === undefined ? "" : `${text}\n`);
  return {
    exitCode,
    stdout: line(typeof said === "object" ? JSON.stringify(said) : said),
    stderr: line(complaint),
  };
}
