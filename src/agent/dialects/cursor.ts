import { mcpName, type Dialect, type ToolUse } from "../dialect.js";
import { hasAny, textAt } from "../payload.js";

/** Only these enforce `ask`. */
const ASKING_EVENTS = ["beforeShellExecution", "beforeMCPExecution"];

/** Leaves commands and MCP tools to the events that can ask. */
const OTHER_TOOLS = "^(?!Shell$|MCP:)";

export const cursor: Dialect = {
  title: "Cursor",
  projectVariable: "CURSOR_PROJECT_DIR",
  events: {
    preToolUse: "tool",
    beforeShellExecution: "tool",
    beforeMCPExecution: "tool",
    beforeReadFile: "tool",
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    stop: "stop",
  },
  tools: {
    Shell: "shell",
    Write: "write",
    StrReplace: "write",
    ApplyPatch: "write",
    EditNotebook: "write",
    Delete: "delete",
    Read: "read",
    ReadFile: "read",
    Grep: "search",
  },
  firesTwice: true,
  recognises: (payload) => hasAny(payload, "cursor_version", "conversation_id"),
  toolUse(payload, event): ToolUse {
    if (event === "beforeShellExecution")
      return { name: "Shell", input: { command: payload["command"] ?? null } };
    if (event === "beforeReadFile")
      return { name: "Read", input: { file_path: payload["file_path"] ?? null } };
    const given = textAt(payload, "tool_name");
    const name = given?.replace(/^MCP:/, "");
    const isMcp = event === "beforeMCPExecution" || name !== given;
    const mcp = isMcp ? mcpName(textAt(payload, "mcp_server_name"), name) : undefined;
    return { name, input: payload["tool_input"], mcp };
  },
  canAsk: (_payload, event) => ASKING_EVENTS.includes(event),
  // It takes silence for a broken hook.
  rule: ({ decision, message }) => ({
    permission: decision === "warn" ? "allow" : decision,
    ...(decision === "allow" ? {} : { user_message: message, agent_message: message }),
  }),
  inject: (text, event) => ({ ...goOn(event), additional_context: text }),
  keepWorking: (reason) => ({ followup_message: reason }),
  goOn,
  settings: {
    file: ".cursor/hooks.json",
    header: { version: 1 },
    entry: ({ command, seconds, event }) => ({
      command,
      ...(event === "preToolUse" ? { matcher: OTHER_TOOLS } : {}),
      timeout: seconds,
      ...(cursor.events[event] === "tool" ? { failClosed: true } : {}),
    }),
    steps: ["Open this folder in Cursor and trust the workspace. Settings > Hooks lists the hooks."],
  },
};

function goOn(event: string): object {
  return event === "beforeSubmitPrompt" ? { continue: true } : {};
}
