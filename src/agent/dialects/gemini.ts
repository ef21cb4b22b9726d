import { toRecord } from "../../plan/value.js";
import { mcpName, type Dialect } from "../dialect.js";
import { textAt } from "../payload.js";
import { claude } from "./claude.js";

export const gemini: Dialect = {
  title: "Gemini CLI",
  projectVariable: "GEMINI_PROJECT_DIR",
  events: { BeforeTool: "tool", SessionStart: "start", BeforeAgent: "prompt", AfterAgent: "stop" },
  tools: {
    run_shell_command: "shell",
    write_file: "write",
    replace: "write",
    read_file: "read",
    read_many_files: "read",
    grep_search: "search",
  },
  recognises: (payload) => /^(?:Before|After)[A-Z]/.test(textAt(payload, "hook_event_name") ?? ""),
  toolUse(payload) {
    const context = toRecord(payload["mcp_context"]);
    const mcp = mcpName(textAt(context, "server_name"), textAt(context, "tool_name"));
    return { ...claude.toolUse(payload), mcp };
  },
  // `ask` is undocumented, and a version that does not know it runs the tool.
  canAsk: () => false,
  rule({ decision, message }) {
    if (decision === "allow") return undefined;
    return decision === "warn" ? { systemMessage: message } : { decision: "deny", reason: message };
  },
  inject: claude.inject,
  keepWorking: (reason) => ({ decision: "deny", reason }),
  goOn: claude.goOn,
  settings: {
    file: ".gemini/settings.json",
    allowsComments: true,
    entry: ({ command, seconds }) => ({
      hooks: [{ name: "trellis", type: "command", command, timeout: seconds * 1000 }],
    }),
    steps: ["Start Gemini CLI in this folder, and trust the folder and its hooks. `/hooks` lists them."],
  },
};
