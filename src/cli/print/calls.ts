import type { CallEntry, Usage } from "../../runtime/tasks/call-log.js";
import { counted } from "./output.js";

export function describeCall(call: CallEntry): string {
  switch (call.kind) {
    case "tool":
      return `${call.tool}: ${call.text}${call.decision === "allow" ? "" : ` (${call.rule} says ${call.decision})`}`;
    case "model":
      return `the agent reports ${describeUsage(call)}`;
    case "stop":
      return "the agent tried to stop while checks failed";
    case "done":
      return "`trellis done` was refused";
    case "revert":
      return `reverted: ${call.paths.join(", ")}`;
  }
}

export function describeUsage({ model, calls, inputTokens, outputTokens }: Usage): string {
  const parts = [
    calls === undefined ? [] : counted(calls, "model call"),
    inputTokens === undefined ? [] : `${counted(inputTokens, "token")} in`,
    outputTokens === undefined ? [] : `${counted(outputTokens, "token")} out`,
  ];
  return parts.flat().join(", ") + (model === undefined ? "" : ` (${model})`);
}
