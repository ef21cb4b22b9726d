import type { ActLog } from "./act-log.js";
import { readArguments } from "./mcp.js";
import { joined, withHome } from "./paths.js";
import type { Operation, ToolCall } from "./rails.js";
import { objection } from "./rulings.js";
import { readCommand } from "./shell/script.js";
import { UNKNOWN } from "./text.js";

/** Puts all that a call would do in the log. */
export function readCall(call: ToolCall, log: ActLog): void {
  const { tool, name, command, path, files = [], input } = call;
  const { root, home } = log.rails;
  const cwd = joined(root, withHome(call.cwd || root, home));
  const touch = (operation: Operation, file: string): void => {
    const extent = operation === "delete" ? "all" : file.endsWith("/") ? "folder" : undefined;
    log.touch(operation, joined(cwd, withHome(file, home)), { extent });
  };

  const names = name === undefined || name === tool ? [tool] : [tool, name];
  log.add({ kind: "tool", names, input: input ?? command ?? path ?? files });
  for (const file of files) touch(file.operation, file.path);
  if (tool === "shell") {
    if (command === undefined) lacks("command", log);
    else readCommand(command, cwd, log);
  } else if (tool === "write" || tool === "delete" || tool === "read") {
    if (path?.includes(UNKNOWN)) lacks("usable path", log);
    else if (path) touch(tool, path);
    else if (files.length === 0 && tool !== "read") lacks("path", log);
  } else readArguments(names, input, touch, log);
}

function lacks(what: string, log: ActLog): void {
  log.rule(objection("ask", "trellis.unknown", `a call with no ${what}`, "Give one."));
}
