import { once } from "node:events";
import { resolve } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { version } from "../api/installation.js";
import { findEntry, type ProjectOptions } from "../api/project.js";
import { checkTool } from "../api/rails/check-tool.js";
import { status } from "../api/status.js";
import { note, NOTE_KINDS } from "../api/session.js";
import { done, next, revert } from "../api/tasks.js";
import { toToolCall } from "./tool-call.js";

const INSTRUCTIONS =
  "Call `next` for your task and the files that it may change. Call `done` when you think that it is finished, " +
  "and go on until nothing is left for you. Only a person can approve what waits for approval.";

const WORKFLOW = z.string().optional().describe("May be left out where the project has one");

/** Serves on standard input and output until the input ends. Calls that are under way are still answered. */
export async function serveMcp(project: ProjectOptions, stopped: AbortSignal): Promise<void> {
  const server = new McpServer({ name: "trellis", version }, { instructions: INSTRUCTIONS });
  addTools(server, project, inTurn(stopped));
  await server.connect(new StdioServerTransport());
  await once(process.stdin, "end", { signal: stopped }).catch(() => server.close());
}

type Work = (signal: AbortSignal) => Promise<CallToolResult>;
type Turns = (request: { readonly signal: AbortSignal }, work: Work) => Promise<CallToolResult>;

/** A client may send several calls at once, and all but the first would find the project locked. */
function inTurn(stopped: AbortSignal): Turns {
  let last: Promise<unknown> = Promise.resolve();
  return (request, work) => {
    const signal = AbortSignal.any([request.signal, stopped]);
    const turn = last.then(() => (signal.throwIfAborted(), work(signal)));
    last = turn.catch(() => {});
    return turn;
  };
}

/** The SDK turns what a tool throws into a tool error. */
function addTools(server: McpServer, project: ProjectOptions, turn: Turns): void {
  server.registerTool(
    "next",
    {
      description:
        "Starts or goes on with the run, and gives your task, its files, the rules, the memory and the last failure.",
      inputSchema: z.strictObject({
        workflow: WORKFLOW,
        profile: z.string().optional().describe("For a run that has yet to start"),
        params: z.record(z.string(), z.string()).optional().describe("For a run that has yet to start"),
      }),
    },
    (args, request) =>
      turn(request, async (signal) => {
        const brief = await next({ ...project, ...args, signal });
        return result(brief.text, brief);
      }),
  );
  server.registerTool(
    "done",
    {
      description:
        "Says that the task is finished. Trellis checks the changed files, runs the checks and says what is next.",
      inputSchema: z.strictObject({
        workflow: WORKFLOW,
        task: z.string().optional().describe("Needed only where several tasks are open"),
        trial: z.boolean().optional().describe("Only say what would come of it, and spend no attempt"),
      }),
    },
    (args, request) =>
      turn(request, async (signal) => {
        const { accepted, brief } = await done({ ...project, ...args, signal });
        return result(`${accepted ? "Accepted." : "Not accepted."}\n\n${brief.text}`, { accepted, ...brief });
      }),
  );
  server.registerTool(
    "note",
    {
      description: "Adds to the run's memory, which every later brief shows.",
      inputSchema: z.strictObject({
        workflow: WORKFLOW,
        text: z.string().min(1),
        kind: z.enum(NOTE_KINDS).optional(),
        why: z.string().optional().describe("The reason for a decision"),
      }),
    },
    ({ workflow, ...given }, request) =>
      turn(request, async (signal) => {
        await note(given, { ...project, workflow, signal });
        return result("Noted.");
      }),
  );
  server.registerTool(
    "revert",
    {
      description: "Puts back the files that the open task may not change.",
      inputSchema: z.strictObject({ workflow: WORKFLOW }),
    },
    (args, request) =>
      turn(request, async (signal) => {
        const outcome = await revert({ ...project, ...args, signal });
        return result(outcome.text, outcome);
      }),
  );
  server.registerTool(
    "check_tool",
    {
      description:
        "Says whether the rules allow a command or a change to a file. It runs and records nothing.",
      inputSchema: z.strictObject({
        tool: z.string().describe("shell, write, delete, read, or the name of another tool"),
        command: z.string().optional().describe("For shell"),
        path: z.string().optional().describe("For write, delete and read"),
        cwd: z.string().optional().describe("Where relative paths start; the project's root if left out"),
        input: z.record(z.string(), z.json()).optional().describe("The arguments of another tool"),
      }),
      annotations: { readOnlyHint: true },
    },
    async ({ tool, cwd = ".", input, ...rest }) => {
      const call = toToolCall({ name: tool, input: { ...input, ...rest } });
      const folder = resolve(findEntry(project).root, cwd, call.cwd ?? ".");
      const ruling = await checkTool({ ...call, cwd: folder }, { ...project, record: false });
      return result(`${ruling.decision}${ruling.message && `: ${ruling.message}`}`, ruling);
    },
  );
  server.registerTool(
    "status",
    {
      description: "Says where the latest runs stand for today's files, and what waits.",
      inputSchema: z.strictObject({ workflow: WORKFLOW }),
      annotations: { readOnlyHint: true },
    },
    async (args, { signal }) => {
      const runs = await status({ ...project, ...args, signal });
      return result(JSON.stringify({ runs }), { runs });
    },
  );
}

function result(text: string, data?: object): CallToolResult {
  return { content: [{ type: "text", text }], ...(data && { structuredContent: { ...data } }) };
}
