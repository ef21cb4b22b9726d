import type { Dialect } from "../dialect.js";
import { hasAny } from "../payload.js";
import { claude } from "./claude.js";

export const trae: Dialect = {
  ...claude,
  title: "Trae",
  projectVariable: "TRAE_PROJECT_DIR",
  tools: {
    RunCommand: "shell",
    Write: "write",
    Edit: "write",
    SearchReplace: "write",
    DeleteFile: "delete",
    Read: "read",
  },
  recognises: (payload) => hasAny(payload, "llm_tool_name", "workspace_roots"),
  settings: {
    ...claude.settings,
    file: ".trae/hooks.json",
    header: { version: 1 },
    steps: ["Turn the project's hooks on in Trae, under Settings > Hooks."],
  },
};
