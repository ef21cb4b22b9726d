/** Payloads in the shapes that the agents' docs and sources give. None was recorded from a running agent. */
import { answerHook, type HookRequest } from "../../src/agent/hook.js";

type Fields = Record<string, unknown>;

export interface Speaker {
  /** The name after `trellis hook`. */
  agent: string;
  shell(root: string, command: string): Fields;
  write(root: string, path: string): Fields;
  start?: (root: string) => Fields;
  prompt?: (root: string) => Fields;
  stop?: (root: string) => Fields;
}

let serial = 0;

function likeClaude(
  agent: string,
  common: (root: string) => Fields,
  [shell, write, pathKey]: [string, string, string],
  [before, prompt, stop] = ["PreToolUse", "UserPromptSubmit", "Stop"],
): Required<Speaker> {
  const event = (root: string, name: string, more: Fields) => ({
    session_id: "s1",
    cwd: root,
    hook_event_name: name,
    ...common(root),
    ...more,
  });
  const tool = (root: string, tool_name: string, tool_input: Fields) =>
    event(root, before, { tool_name, tool_input, tool_use_id: `call_${++serial}` });
  return {
    agent,
    shell: (root, command) => tool(root, shell, { command }),
    write: (root, path) =>
      tool(
        root,
        write,
        write === "apply_patch"
          ? { command: patchOf(`*** Add File: ${path}`, "+x") }
          : { [pathKey]: path, content: "x" },
      ),
    start: (root) => event(root, "SessionStart", { source: "startup" }),
    prompt: (root) => event(root, prompt, { prompt: "Go on" }),
    stop: (root) => event(root, stop, { stop_hook_active: false }),
  };
}

export function patchOf(...lines: string[]): string {
  return ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
}

const timestamp = "2026-05-01T10:00:00.000Z";

export function cursorEvent(root: string, name: string, more: Fields): Fields {
  const ids = { conversation_id: "c1", generation_id: "g1", cursor_version: "3.1.0" };
  return { ...ids, hook_event_name: name, workspace_roots: [root], ...more };
}

function copilotEvent(root: string, more: Fields): Fields {
  return { sessionId: "s1", timestamp: 1_777_629_600_000, cwd: root, ...more };
}

export function windsurfEvent(name: string, tool_info: Fields): Fields {
  return { agent_action_name: name, trajectory_id: "t1", execution_id: "e1", timestamp, tool_info };
}

export const SPEAKERS = {
  claude: likeClaude("claude", () => ({ permission_mode: "default" }), ["Bash", "Write", "file_path"]),
  codex: likeClaude("codex", () => ({ turn_id: "t1", model: "m" }), ["Bash", "apply_patch", ""]),
  trae: likeClaude("trae", (root) => ({ workspace_roots: [root] }), ["RunCommand", "Write", "file_path"]),
  vscode: likeClaude("copilot", () => ({ timestamp }), ["run_in_terminal", "create_file", "filePath"]),
  gemini: likeClaude(
    "gemini",
    () => ({ timestamp }),
    ["run_shell_command", "write_file", "file_path"],
    ["BeforeTool", "BeforeAgent", "AfterAgent"],
  ),
  cursor: {
    agent: "cursor",
    shell: (root, command) => cursorEvent(root, "beforeShellExecution", { command, cwd: "" }),
    write: (root, file_path) =>
      cursorEvent(root, "preToolUse", { tool_name: "Write", tool_input: { file_path, content: "x" } }),
    start: (root) => cursorEvent(root, "sessionStart", {}),
    prompt: (root) => cursorEvent(root, "beforeSubmitPrompt", { prompt: "Go on" }),
    stop: (root) => cursorEvent(root, "stop", { status: "completed", loop_count: 0 }),
  },
  copilot: {
    agent: "copilot",
    shell: (root, command) => copilotEvent(root, { toolName: "bash", toolArgs: JSON.stringify({ command }) }),
    write: (root, path) => copilotEvent(root, { toolName: "create", toolArgs: { path, file_text: "x" } }),
    start: (root) => copilotEvent(root, { source: "new" }),
    stop: (root) => copilotEvent(root, { stopReason: "end_turn", stop_hook_active: false }),
  },
  windsurf: {
    agent: "windsurf",
    shell: (root, command_line) => windsurfEvent("pre_run_command", { command_line, cwd: root }),
    write: (_root, file_path) => windsurfEvent("pre_write_code", { file_path, edits: [] }),
  },
} satisfies Record<string, Speaker>;

export type SpeakerName = keyof typeof SPEAKERS;
export const EVERY_SPEAKER = Object.entries(SPEAKERS) as [SpeakerName, Speaker][];

/** Calls the hook in this process. `said` is its JSON, or else its text. */
export async function fire(agent: string, payload: Fields | string, more: Partial<HookRequest> = {}) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  const reply = await answerHook({ agent, cwd: "/", env: {}, readInput: () => input, ...more });
  return { ...reply, said: reply.stdout.startsWith("{") ? JSON.parse(reply.stdout) : reply.stdout.trim() };
}
