import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { trace } from "../../src/api/history.js";
import { BIN, Project } from "../support/project.js";

const WORKFLOW = `workflow w {
  phase build {
    task = "Make the widget", writes = ["widget"], attempts = 3
    check made { run = "echo noise; test -f widget" }
  }
  gate agreed { needs = [build], approval = true }
}`;

test("a client goes through the loop, as far as the approval", async () => {
  const project = new Project(WORKFLOW, { other: "as it was" });
  const client = new Client({ name: "test", version: "1" });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "-C", project.root, "mcp"] }),
  );
  onTestFinished(() => client.close());
  const call = (name: string, args = {}) => client.callTool({ name, arguments: args });
  const saying = (words: string) => ({ content: [{ text: expect.stringContaining(words) }] });
  const giving = (structuredContent: object) => ({ structuredContent });

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["next", "done", "note", "revert", "check_tool", "status"]);
  expect(await call("revert")).toMatchObject({ isError: true, ...saying("nothing to revert") });
  expect(await call("done", { trail: true })).toMatchObject({ isError: true, ...saying("trail") });
  expect(await call("check_tool", { tool: "write" })).toMatchObject({ isError: true, ...saying("no path") });

  const [, , again] = await Promise.all([
    call("next"),
    call("note", { text: "Use oak", why: "It lasts" }),
    call("next"),
  ]);
  expect(again).toMatchObject({ ...saying("Use oak"), ...giving({ status: "task" }) });
  expect([
    await call("check_tool", { tool: "write", path: "widget" }),
    await call("check_tool", { tool: "write", path: "widget", cwd: "src" }),
    await call("check_tool", { tool: "shell", command: "trellis approve agreed" }),
  ]).toMatchObject(["allow", "deny", "deny"].map((decision) => giving({ decision })));
  expect((await trace({ cwd: project.root })).calls).toEqual([]);

  expect(await call("done", { trial: true })).toMatchObject({
    ...saying("build.made"),
    ...giving({ accepted: false }),
  });
  project.write("widget", "");
  project.write("other", "changed");
  expect(await call("done")).toMatchObject({ ...saying("other"), ...giving({ accepted: false }) });
  expect(await call("revert")).toMatchObject(giving({ reverted: ["other"] }));
  expect(await call("done")).toMatchObject(giving({ accepted: true, status: "waiting" }));
  expect(await call("status")).toMatchObject(giving({ runs: [{ status: "waiting" }] }));
  expect([project.read("other"), errors]).toEqual(["as it was", []]);
});

test("it answers what it was asked, and ends when its input does", async () => {
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "next", arguments: {} } };
  const input = `not JSON\n${JSON.stringify(request)}\n`;
  const { exitCode, stdout } = await execa(process.execPath, [BIN, "mcp"], {
    cwd: new Project(WORKFLOW).root,
    input,
  });
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    0,
    { id: 1, result: { structuredContent: { status: "task" } } },
  ]);
});
