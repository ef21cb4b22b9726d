import type { Disk, Judgement, Rails, Ruling, ToolCall } from "./rails.js";
import type { Repeats } from "./repeats.js";

/** The one decision for one tool call. */
export function judge(_call: ToolCall, _rails: Rails, _disk: Disk, _repeats: Repeats): Judgement {
  throw new Error("not written");
}

/** The decision for a change that was found afterwards. `path` is from the root, and already resolved. */
export function judgeChange(_operation: "write" | "delete", _path: string, _rails: Rails): Ruling {
  throw new Error("not written");
}
