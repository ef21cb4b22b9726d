import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN, Project } from "../support/project.js";

test("`guard` answers each line, denies one that is no call, and records nothing", async () => {
  const project = Project.copyOf("test/acceptance/rails");
  const calls = [
    { tool: "shell", command: "ls" },
    { tool: "write", path: "main.trellis" },
    { tool: "shell" },
  ].map((call) => JSON.stringify(call));
  const input = `\uFEFF${[...calls, "", "not JSON"].join("\r\n")}`;
  const { exitCode, stdout } = await execa(process.execPath, [BIN, "guard"], {
    cwd: project.root,
    input,
    reject: false,
  });
  expect(stdout.split("\n").map((line) => JSON.parse(line))).toMatchObject([
    { decision: "allow", rule: null },
    { decision: "deny", rule: "trellis.files" },
    { decision: "deny", message: "Line 3: a `shell` call needs a `command`." },
    { decision: "deny", message: "Line 5: a call is one JSON object." },
  ]);
  expect([exitCode, project.has(".trellis/calls")]).toEqual([2, false]);
});
