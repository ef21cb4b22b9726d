import type { Dialect } from "../dialect.js";
import { hasAny } from "../payload.js";
import { claude } from "./claude.js";

export const codex: Dialect = {
  ...claude,
  title: "Codex",
  projectVariable: undefined,
  tools: {
    Bash: "shell",
    shell: "shell",
    local_shell: "shell",
    shell_command: "shell",
    exec_command: "shell",
    write_stdin: "typing",
    apply_patch: "write",
    view_image: "read",
  },
  recognises: (payload) => hasAny(payload, "turn_id"),
  // It takes `ask` for a failed hook, and runs the tool.
  canAsk: () => false,
  settings: {
    ...claude.settings,
    file: ".codex/hooks.json",
    steps: ["Trust this project in Codex, then trust each hook with `/hooks`. Until then Codex skips them."],
  },
};
