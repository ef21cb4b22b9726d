import type { Dialect } from "../dialect.js";
import { hasAny, textAt } from "../payload.js";

/** Some versions approve an `ask` by themselves in these modes. */
const UNATTENDED_MODES = ["auto", "bypassPermissions", "dontAsk"];

export const claude = {
  title: "Claude Code",
  projectVariable: "CLAUDE_PROJECT_DIR",
  events: { PreToolUse: "tool", SessionStart: "start", UserPromptSubmit: "prompt", Stop: "stop" },
  tools: {
    Bash: "shell",
    Monitor: "typing",
    PowerShell: "powershell",
    Write: "write",
    Edit: "write",
    MultiEdit: "write",
    NotebookEdit: "write",
    Read: "read",
    NotebookRead: "read",
    Grep: "search",
  },
  recognises: () => false,
  inferEvent: (payload) => (hasAny(payload, "tool_name") ? "PreToolUse" : undefined),
  toolUse: (payload) => ({ name: textAt(payload, "tool_name"), input: payload["tool_input"] }),
  canAsk: (payload) => !UNATTENDED_MODES.includes(textAt(payload, "permission_mode") ?? ""),
  rule({ decision, message }): object | undefined {
    // An answer of `allow` would skip the user's own permission prompt.
    if (decision === "allow") return undefined;
    const hookEventName = "PreToolUse";
    return decision === "warn"
      ? { systemMessage: message, hookSpecificOutput: { hookEventName, additionalContext: message } }
      : {
          hookSpecificOutput: {
            hookEventName,
            permissionDecision: decision,
            permissionDecisionReason: message,
          },
        };
  },
  inject: (text, event) => ({ hookSpecificOutput: { hookEventName: event, additionalContext: text } }),
  keepWorking: (reason) => ({ decision: "block", reason }),
  goOn: (_event, notice) => (notice === undefined ? undefined : { systemMessage: notice }),
  settings: {
    file: ".claude/settings.json",
    entry: ({ command, seconds }) => ({ hooks: [{ type: "command", command, timeout: seconds }] }),
    steps: ["Start Claude Code in this folder and trust it. `/hooks` lists the hooks that it has loaded."],
  },
} satisfies Dialect;
