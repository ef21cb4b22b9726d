import fc from "fast-check";
import { expect, test } from "vitest";
import { DIALECTS } from "../../src/agent/dialects/index.js";
import { filesOfPatch } from "../../src/agent/patch.js";
import { toToolCall } from "../../src/agent/tool-call.js";
import type { Value } from "../../src/plan/value.js";
import { patchOf } from "./payloads.js";

/** The tool, then its command, folder and files. */
function effectOf(name: string, input: Value): string {
  const { tool, command, cwd, path, files = [] } = toToolCall({ name, input });
  const touched = files.map((file) => `${file.operation} ${file.path}`);
  return [tool, command?.split("\n")[0], cwd && `in ${cwd}`, path, ...touched].filter(Boolean).join(" | ");
}

const ADD = patchOf("*** Add File: a.ts", "+x");
const MIXED = patchOf(
  "*** Add File: new file.ts",
  "+*** Add File: only-text.ts",
  "*** Update File: old.ts",
  "*** Move to: moved.ts",
  "@@",
  "-a",
  "+b",
  "  *** Delete File: gone.ts  ",
  "*** Update File: kept.ts",
  "@@",
  "+c",
);
const OF_MIXED = "write new file.ts | delete old.ts | write moved.ts | delete gone.ts | write kept.ts";

test.each<[string, Value, string]>([
  ["Bash", { command: "ls" }, "shell | ls"],
  ["Monitor", { command: "tail -f log" }, "shell | tail -f log"],
  ["Shell", { command: "ls", working_directory: "/w" }, "shell | ls | in /w"],
  ["run_shell_command", { command: "ls", dir_path: "src" }, "shell | ls | in src"],
  ["exec_command", { cmd: "ls", workdir: "src" }, "shell | ls | in src"],
  ["shell", { command: ["bash", "-lc", "echo it's > a"] }, "shell | bash -lc 'echo it'\\''s > a'"],
  ["bash", '{"command":"ls"}', "shell | ls"],
  ["create_and_run_task", { task: { command: "npm", args: ["run", "a b"] } }, "shell | npm run 'a b'"],
  ["write_bash", { shellId: "1", input: "git push" }, "shell | git push"],
  ["write_stdin", { chars: "" }, "write_stdin"],
  ["Edit", { file_path: "/p/a.ts", old_string: "a", new_string: "b" }, "write | /p/a.ts"],
  ["MultiEdit", { file_path: "a.ts", edits: [{ old_string: "a" }] }, "write | a.ts"],
  ["NotebookEdit", { notebook_path: "a.ipynb" }, "write | a.ipynb"],
  ["Write", { file_path: "a.md", content: ADD }, "write | a.md"],
  ["create_file", { filePath: "file:///p/a%20b.ts" }, "write | /p/a b.ts"],
  ["create_directory", { dirPath: "/p/d" }, "write | /p/d"],
  ["editFiles", { files: ["a", "b"] }, "write | write a | write b"],
  [
    "multi_replace_string_in_file",
    { replacements: [{ filePath: "a" }, { filePath: "b" }, { filePath: "a" }] },
    "write | write a | write b",
  ],
  ["str_replace_editor", { command: "create", path: "a" }, "write | a"],
  ["str_replace_editor", { command: "view", path: "a" }, "read | a"],
  ["Delete", { path: "a" }, "delete | a"],
  ["DeleteFile", { file_paths: ["a", "b"] }, "delete | delete a | delete b"],
  ["Read", { file_path: "a" }, "read | a"],
  ["read_many_files", { include: ["a", "b"] }, "read | read a | read b"],
  ["Grep", { pattern: "KEY", path: ".env" }, "Grep | read .env"],
  ["Grep", { pattern: "KEY", path: "src" }, "Grep"],
  ["apply_patch", { command: MIXED }, `write | ${OF_MIXED}`],
  ["apply_patch", { input: MIXED.replaceAll("\n", "\r\n") }, `write | ${OF_MIXED}`],
  ["Edit", ADD, "write | a.ts"],
  ["Bash", { command: `apply_patch <<'E'\n${MIXED}E` }, `shell | apply_patch <<'E' | ${OF_MIXED}`],
  [
    "Bash",
    { command: `cd "s r" && cat <<E | apply_patch\n${ADD}E` },
    'shell | cd "s r" && cat <<E | apply_patch | write s r/a.ts',
  ],
  ["shell", { command: ["apply_patch", ADD] }, "shell | apply_patch '*** Begin Patch | write a.ts"],
  [
    "shell",
    { command: ["bash", "-lc", `cd src; applypatch <<E\n${ADD}E`] },
    "shell | bash -lc 'cd src; applypatch <<E | write src/a.ts",
  ],
  ["Bash", { command: "grep apply_patch src" }, "shell | grep apply_patch src"],
  ["Bash", { command: `cat > apply_patch.md <<E\n${ADD}E` }, "shell | cat > apply_patch.md <<E"],
  ["WebFetch", { url: "https://example.com" }, "WebFetch"],
  ["TodoWrite", { todos: [{ content: "x" }] }, "TodoWrite"],
  ["Glob", { path: "src", pattern: "*" }, "Glob"],
  ["constructor", {}, "constructor"],
  ["saveNote", { path: "a" }, "saveNote | write a"],
  ["scribble", { target_file: "a", contents: "x" }, "scribble | write a"],
  ["remove_file", { path: "a" }, "remove_file | delete a"],
  ["run_terminal_cmd", { command: "ls" }, "shell | ls"],
  ["mcp__desktop__start_process", { command: "ls" }, "shell | ls"],
  ["mcp__shell__describe", { command: "ls" }, "mcp__shell__describe"],
  ["mcp__github__create_or_update_file", { repo: "r", path: "a" }, "mcp__github__create_or_update_file"],
  ["mcp__trellis__check_tool", { tool: "write", path: "a", command: "rm a" }, "mcp__trellis__check_tool"],
])("%s with %j", (name, input, effect) => {
  expect(effectOf(name, input)).toBe(effect);
});

test.each<[string, Value, string]>([
  ["Bash", {}, "has no command"],
  ["Bash", { command: 7 }, "has no command"],
  ["bash", '{"command":"ls', "has no command"],
  ["Write", { content: "x" }, "has no path"],
  ["Write", { file_path: "" }, "has no path"],
  ["Delete", null, "has no path"],
  ["apply_patch", { command: patchOf() }, "has no path"],
  ["Bash", { command: "apply_patch < fix.patch" }, "not written out"],
  ["Bash", { command: `cd "$DIR" && apply_patch <<E\n${ADD}E` }, "not written out"],
])("%s with %j cannot be judged", (name, input, problem) => {
  expect(() => toToolCall({ name, input })).toThrow(problem);
});

test.each<[string, string, Record<string, Value>]>([
  ["claude", "PreToolUse", { tool_name: "mcp__git-hub__merge_pr", tool_input: { n: 1 } }],
  ["copilot", "preToolUse", { toolName: "git-hub-merge_pr", toolArgs: '{"n":1}' }],
  ["copilot", "PreToolUse", { tool_name: "mcp_git-hub_merge_pr", tool_input: { n: 1 } }],
  ["copilot", "PreToolUse", { tool_name: "mcp__git-hub__merge_pr", tool_input: { n: 1 } }],
  [
    "cursor",
    "beforeMCPExecution",
    { mcp_server_name: "git-hub", tool_name: "merge_pr", tool_input: '{"n":1}' },
  ],
  [
    "gemini",
    "BeforeTool",
    { tool_name: "x", tool_input: { n: 1 }, mcp_context: { server_name: "git-hub", tool_name: "merge_pr" } },
  ],
  [
    "windsurf",
    "pre_mcp_tool_use",
    { tool_info: { mcp_server_name: "git-hub", mcp_tool_name: "merge_pr", mcp_tool_arguments: { n: 1 } } },
  ],
])("an MCP tool has one name in %s's %s", (agent, event, payload) => {
  expect(toToolCall(DIALECTS[agent]!.toolUse(payload, event))).toMatchObject({
    tool: "mcp__git-hub__merge_pr",
    input: { n: 1 },
  });
});

test("no name of a tool or an event means two things", () => {
  const meanings = Object.values(DIALECTS).flatMap(({ tools, events }) =>
    Object.entries({ ...tools, ...events }),
  );
  const byName = Object.fromEntries(meanings);
  expect(meanings.filter(([name, kind]) => byName[name] !== kind)).toEqual([]);
});

test("a patch gives each of its files, whatever their content", () => {
  const file = fc.record({
    path: fc.stringMatching(/^[\w*][\w *:./-]{0,12}\w$/),
    lines: fc.array(fc.oneof(fc.string(), fc.constant("*** Delete File: quoted"))),
  });
  fc.assert(
    fc.property(fc.array(file), (files) => {
      const lines = files.flatMap((each) => [
        `*** Add File: ${each.path}`,
        ...each.lines.map((line) => `+${line}`),
      ]);
      expect(filesOfPatch(patchOf(...lines))).toEqual(
        files.map(({ path }) => ({ operation: "write", path })),
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});
