import { quoteWord } from "../api/agent-support.js";
import type { Operation, ToolCall } from "../guard/rails.js";
import { isList, isRecord, toRecord, toWords, type Value, type ValueRecord } from "../plan/value.js";
import type { ToolKind, ToolUse } from "./dialect.js";
import { kindOfTool } from "./dialects/index.js";
import { filesOfPatch, filesPatchedBy, type FileUse } from "./patch.js";
import { hasAny, parseOrKeep, textAt, textsAt } from "./payload.js";

const PATH_KEYS =
  `file_path filePath path notebook_path absolute_path target_file target_notebook relative_path
  dirPath filename file file_paths filePaths paths files`.split(/\s+/);
const FOLDER_KEYS = ["workdir", "working_directory", "dir_path", "directory", "cwd"];
const CONTENT_KEYS = ["content", "contents", "file_text", "new_string", "newString", "new_str", "edits"];

const RUNS = /\b(?:shell|bash|terminal|process|cmd|command)\b/;
const DELETES = /\b(?:delete|remove|rm|unlink)\b/;
const WRITES = /\b(?:write|edit|create|replace|insert|append|patch|save|update|modify)\b/;

/** A tool call in the guard's terms. Its `cwd` is the tool's own argument, and may be relative. */
export function toToolCall({ name, input: given, mcp }: ToolUse): ToolCall {
  if (name === undefined) throw new Error("The hook's input names no tool.");
  const input = parseOrKeep(given);
  const kind = mcp === undefined ? kindOfTool(name) : undefined;
  return kind ? knownCall(name, kind, input) : otherCall(mcp ?? name, name, input);
}

export function isPowerShell({ name = "" }: ToolCall): boolean {
  return kindOfTool(name) === "powershell";
}

function knownCall(name: string, kind: ToolKind, input: Value | undefined): ToolCall {
  const args = toRecord(input);
  const byName = { tool: name, name, input };
  const missing = (what: string): never => {
    throw new Error(`The input of the tool \`${name}\` has no ${what} that Trellis can find.`);
  };
  switch (kind) {
    case "shell":
      return {
        tool: "shell",
        name,
        ...(commandIn(isRecord(args["task"]) ? args["task"] : args) ?? missing("command")),
      };
    case "powershell":
    case "typing": {
      const typed = commandIn({ ...args, command: textAt(args, "command", "input", "chars") ?? null });
      return typed ? { tool: "shell", name, ...typed } : byName;
    }
    case "write":
    case "delete": {
      if (args["command"] === "view") return knownCall(name, "read", input);
      return fileCall(name, filesIn(input, kind), textAt(args, "workdir")) ?? missing("path");
    }
    case "read": {
      const call = fileCall(name, uses("read", [...pathsIn(args), ...textsAt(args, "include")]));
      return { ...(call ?? byName), input };
    }
    case "search": {
      const files = pathsIn(args).filter((path) => /\.\w+$/.test(path));
      return files.length > 0 ? { ...byName, files: uses("read", files) } : byName;
    }
  }
}

/** A tool that Trellis does not know is judged by its name, and by what that and its arguments plainly say. */
function otherCall(tool: string, name: string, input: Value | undefined): ToolCall {
  const [args, words] = [toRecord(input), wordsOf(tool)];
  const command = RUNS.test(words) && commandIn(args);
  if (command) return { tool: "shell", name: tool, input, ...command };
  // An MCP tool's path may be on another machine, which the guard weighs.
  if (tool.startsWith("mcp__")) return { tool, name, input };
  const writes = WRITES.test(words) || hasAny(args, ...CONTENT_KEYS);
  const files = DELETES.test(words) ? filesIn(input, "delete") : writes ? filesIn(input, "write") : [];
  return { tool, name, input, ...(files.length > 0 ? { files } : {}) };
}

/** `mcp__disk__writeFile` gives `write file`. */
function wordsOf(tool: string): string {
  return tool
    .replace(/^mcp__.*?__/, "")
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")
    .toLowerCase();
}

function commandIn(args: ValueRecord): Pick<ToolCall, "command" | "cwd" | "files"> | undefined {
  const given = args["command"] ?? args["cmd"] ?? args["command_line"];
  const head = isList(given) ? quoted(given) : given;
  if (typeof head !== "string" || head.trim() === "") return undefined;
  const command = isList(args["args"]) && args["args"].length > 0 ? `${head} ${quoted(args["args"])}` : head;
  const files = filesPatchedBy(command);
  return { command, cwd: textAt(args, ...FOLDER_KEYS), ...(files.length > 0 ? { files } : {}) };
}

function quoted(words: readonly Value[]): string {
  return toWords(words).map(quoteWord).join(" ");
}

function filesIn(input: Value | undefined, operation: Operation): FileUse[] {
  const args = toRecord(input);
  const patches = typeof input === "string" ? [input] : textsAt(args, "command", "input", "patch");
  return [...uses(operation, pathsIn(args)), ...patches.flatMap(filesOfPatch)];
}

/** The paths among a tool's arguments, and in its lists of edits. */
function pathsIn(args: ValueRecord): string[] {
  const edits = [args["replacements"], args["edits"], args["files"]].filter(isList).flat().map(toRecord);
  return [...new Set([args, ...edits].flatMap((each) => textsAt(each, ...PATH_KEYS)))];
}

function uses(operation: Operation, paths: readonly string[]): FileUse[] {
  return paths.map((path) => ({
    operation,
    path: path.startsWith("file://") ? decodeURIComponent(new URL(path).pathname) : path,
  }));
}

function fileCall(name: string, files: readonly FileUse[], cwd?: string): ToolCall | undefined {
  const [first, second] = files;
  if (!first) return undefined;
  if (!second) return { tool: first.operation, name, cwd, path: first.path };
  const isMixed = files.some(({ operation }) => operation !== first.operation);
  return { tool: isMixed ? "write" : first.operation, name, cwd, files };
}
