import { toRecord } from "../../plan/value.js";
import { mcpName, type Dialect } from "../dialect.js";
import { hasAny, textAt } from "../payload.js";

export const windsurf: Dialect = {
  title: "Windsurf",
  events: {
    pre_run_command: "tool",
    pre_write_code: "tool",
    pre_read_code: "tool",
    pre_mcp_tool_use: "tool",
  },
  tools: { run_command: "shell", write_code: "write", read_code: "read" },
  recognises: (payload) => hasAny(payload, "agent_action_name"),
  toolUse(payload, event) {
    const info = toRecord(payload["tool_info"]);
    if (event !== "pre_mcp_tool_use") return { name: event.replace("pre_", ""), input: info };
    const name = textAt(info, "mcp_tool_name");
    return { name, input: info["mcp_tool_arguments"], mcp: mcpName(textAt(info, "mcp_server_name"), name) };
  },
  canAsk: () => false,
  rule: ({ decision, message }) => (decision === "warn" ? message : undefined),
  goOn: () => undefined,
  settings: {
    file: ".windsurf/hooks.json",
    preferredFile: ".devin/hooks.json",
    entry: ({ command }) => ({ command, show_output: true }),
    steps: [
      "Windsurf's hooks cannot give the brief or hold back a stop. Add an always-on rules file, such as " +
        ".windsurf/rules/trellis.md, that says: run `trellis next` before you start, and `trellis done` before you stop.",
    ],
  },
};
