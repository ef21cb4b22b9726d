import { ActLog } from "./act-log.js";
import type { Act } from "./acts.js";
import { readCall } from "./calls.js";
import { PastLimit } from "./limits.js";
import { below, joined, tidied } from "./paths.js";
import type { Disk, Judgement, Rails, Ruling, ToolCall } from "./rails.js";
import { Repeats } from "./repeats.js";
import { judgeCommand, judgeCommandText } from "./rules/commands.js";
import { judgeFile } from "./rules/files.js";
import { Hearing } from "./rules/hearing.js";
import { judgeSql } from "./rules/sql.js";
import { judgeTool } from "./rules/tools.js";
import { ALLOWED, objection, stronger } from "./rulings.js";

/** The one decision for one tool call. It never throws. */
export function judge(call: ToolCall, rails: Rails, disk: Disk, repeats: Repeats): Judgement {
  const wantsReads = rails.policies.some(({ rules }) => rules.some(({ match }) => match.read));
  const log = new ActLog(rails, disk, wantsReads);
  const hearing = new Hearing(rails, repeats, log.disk);
  const asked: string[] = [];
  let ruling = ALLOWED;
  try {
    readCall(call, log);
  } catch (error) {
    log.rule(unjudged(error));
  }
  try {
    if (call.command) ruling = judgeCommandText(call.command, hearing);
    for (const act of log.acts) {
      const ofAct = judgeAct(act, log.acts, hearing);
      if (ofAct.decision === "ask" && act.kind === "file" && act.operation !== "read")
        asked.push(below(rails.root, act.path) ?? act.path);
      ruling = stronger(ruling, ofAct);
      if (ruling.decision === "deny") break;
    }
  } catch (error) {
    ruling = stronger(ruling, unjudged(error));
  }
  if (ruling.decision === "deny") return { ...ruling, marks: [] };
  return { ...ruling, marks: hearing.marks, ...(asked.length > 0 && { asked }) };
}

/** The decision for a change that was found afterwards. `path` is from the root, and already resolved. */
export function judgeChange(operation: "write" | "delete", path: string, rails: Rails): Ruling {
  const act = { kind: "file", operation, path: tidied(joined(rails.root, path)) } as const;
  return judgeFile(act, new Hearing(rails, new Repeats()));
}

function judgeAct(act: Act, all: readonly Act[], hearing: Hearing): Ruling {
  switch (act.kind) {
    case "file":
      return judgeFile(act, hearing);
    case "exec":
      return judgeCommand(act, all, hearing);
    case "sql":
      return judgeSql(act, hearing);
    case "tool":
      return judgeTool(act, hearing);
    case "ruled":
      return act.ruling;
  }
}

function unjudged(error: unknown): Ruling {
  if (error instanceof PastLimit)
    return objection("ask", "trellis.limit", `a call with ${error.message}`, "Split it into simpler calls.");
  const cause = error instanceof Error ? error.message : String(error);
  return objection("deny", "trellis.error", `a call that could not be judged (${cause})`, "Tell a person.");
}
