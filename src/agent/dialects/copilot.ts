import { mcpName, type Dialect } from "../dialect.js";
import { hasAny, textAt, type Payload } from "../payload.js";
import { claude } from "./claude.js";

/** The CLI names no event. The first field that a payload has tells which it is. */
const EVENT_OF_FIELD = Object.entries({
  toolResult: "postToolUse",
  error: "errorOccurred",
  toolName: "preToolUse",
  tool_name: "preToolUse",
  agentName: "subagentStop",
  stopReason: "agentStop",
  stop_hook_active: "agentStop",
  source: "sessionStart",
  prompt: "userPromptSubmitted",
  reason: "sessionEnd",
  trigger: "preCompact",
});

/** VS Code spells an MCP tool `mcp_server_tool`, and the CLI `server-tool`. */
const MCP_TOOL = /^mcp_([^_]+)_(.+)$|^(?!mcp__)(.+)-([^-]+)$/;

export const copilot: Dialect = {
  title: "GitHub Copilot",
  events: { preToolUse: "tool", sessionStart: "start", agentStop: "stop" },
  tools: {
    bash: "shell",
    write_bash: "typing",
    powershell: "powershell",
    write_powershell: "powershell",
    create: "write",
    edit: "write",
    str_replace: "write",
    str_replace_editor: "write",
    apply_patch: "write",
    view: "read",
    grep: "search",
    rg: "search",

    run_in_terminal: "shell",
    create_and_run_task: "shell",
    send_to_terminal: "typing",
    create_file: "write",
    create_directory: "write",
    replace_string_in_file: "write",
    multi_replace_string_in_file: "write",
    insert_edit_into_file: "write",
    edit_notebook_file: "write",
    editFiles: "write",
    edit_files: "write",
    read_file: "read",
  },
  firesTwice: true,
  recognises: (payload) => hasAny(payload, "timestamp", "sessionId", "toolName", "hookEventName"),
  inferEvent: (payload) => EVENT_OF_FIELD.find(([field]) => hasAny(payload, field))?.[1],
  toolUse(payload) {
    const name = textAt(payload, "toolName", "tool_name");
    const [server, tool] = (MCP_TOOL.exec(name ?? "") ?? []).slice(1).filter(Boolean);
    return { name, input: payload["toolArgs"] ?? payload["tool_input"], mcp: mcpName(server, tool) };
  },
  canAsk: () => true,
  rule({ decision, message }, payload) {
    if (decision === "allow") return undefined;
    const forCli =
      decision === "warn"
        ? { additionalContext: message }
        : { permissionDecision: decision, permissionDecisionReason: message };
    return forBoth(payload, forCli, claude.rule({ decision, message }));
  },
  inject: (text, event, payload) => forBoth(payload, { additionalContext: text }, claude.inject(text, event)),
  keepWorking(reason, payload) {
    const block = claude.keepWorking(reason);
    return forBoth(payload, block, { hookSpecificOutput: { hookEventName: "Stop", ...block } });
  },
  goOn: claude.goOn,
  settings: {
    file: ".github/hooks/trellis.json",
    header: { version: 1 },
    entry: ({ command, seconds }) => ({ type: "command", bash: command, cwd: ".", timeoutSec: seconds }),
    steps: [
      "Start Copilot CLI in this folder and trust it, or open it in VS Code. The cloud agent needs the file committed, and Trellis installed.",
    ],
  },
};

/** A payload that names its event may come from VS Code or from the CLI, and each reads only its own fields. */
function forBoth(payload: Payload, forCli: object, forVsCode: object | undefined): object {
  return hasAny(payload, "hook_event_name", "hookEventName") ? { ...forCli, ...forVsCode } : forCli;
}
