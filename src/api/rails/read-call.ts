import type { ToolCall } from "../../guard/rails.js";

const OPERATIONS: readonly unknown[] = ["write", "delete", "read"];

/** Other names under which a caller means one of the guard's own kinds of tool. */
const KINDS: Readonly<Record<string, string>> = {
  shell: "shell",
  bash: "shell",
  exec: "shell",
  write: "write",
  edit: "write",
  delete: "delete",
  read: "read",
};

/** Gives the call, or what is wrong with it. One that lacks what the guard judges must not pass as harmless. */
export function readToolCall(data: unknown): ToolCall | string {
  if (typeof data !== "object" || data === null || Array.isArray(data)) return "a call is one JSON object";
  const call = data as Partial<Record<keyof ToolCall, unknown>>;
  if (typeof call.tool !== "string" || call.tool.trim() === "")
    return "`tool` must name the tool, such as `shell` or `write`";
  const wrong = (["name", "cwd", "command", "path"] as const).find(
    (key) => typeof (call[key] ?? "") !== "string",
  );
  if (wrong !== undefined) return `\`${wrong}\` must be text`;
  if (call.files !== undefined && !(Array.isArray(call.files) && call.files.every(isFile)))
    return "`files` must list objects with an `operation` and a `path`";
  const name = call.tool.trim().toLowerCase();
  const tool = Object.hasOwn(KINDS, name) ? (KINDS[name] ?? name) : call.tool;
  if (tool === "shell" && typeof call.command !== "string") return "a `shell` call needs a `command`";
  if (OPERATIONS.includes(tool) && !call.path && !call.files) return `a \`${tool}\` call needs a \`path\``;
  return { ...(call as ToolCall), tool };
}

function isFile(file: unknown): boolean {
  const { operation, path } = (file ?? {}) as Record<string, unknown>;
  return OPERATIONS.includes(operation) && typeof path === "string";
}
