import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { installHooks } from "../../src/agent/install/install.js";
import { BIN, Project } from "../support/project.js";
import { SPEAKERS } from "./payloads.js";

const POLICY = 'policy house { deny wiping { exec = ["wipe"] } }\n';
const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

function link(project: Project, path: string): void {
  mkdirSync(dirname(project.path(path)), { recursive: true });
  symlinkSync(BIN, project.path(path));
}

/** Runs a hook from the settings as an agent does. */
function runHook(file: string, event: string, project: Project, input: string, cwd: string, env = {}) {
  const { command } = JSON.parse(project.read(file)).hooks[event][0].hooks[0];
  const options = { cwd, input, env: { PATH: SYSTEM_PATH, ...env }, extendEnv: false, reject: false };
  return execa("/bin/sh", ["-c", command], options);
}

const DENIED = { exitCode: 0, stdout: expect.stringMatching(/"deny".*house\.wiping/), stderr: "" };

test("a dependency is found from a subfolder and from elsewhere, and blocks only tool calls once it is gone", async () => {
  const project = new Project(POLICY, { "src/deep/a": "" });
  link(project, "../node_modules/.bin/trellis");
  expect(await project.json("hook install codex")).toMatchObject({ exitCode: 0, launcher: "dependency" });
  installHooks("claude", { cwd: project.root, script: BIN, env: {} });
  expect(project.read(".codex/hooks.json") + project.read(".claude/settings.json")).not.toContain(
    project.root,
  );

  const deep = project.path("src/deep");
  const codex = (event: string) =>
    runHook(".codex/hooks.json", event, project, JSON.stringify(SPEAKERS.codex.shell(deep, "wipe")), deep);
  expect(await codex("PreToolUse")).toMatchObject(DENIED);
  const large = `\uFEFF${JSON.stringify(SPEAKERS.claude.shell("/", `wipe # ${"é".repeat(50_000)}`))}\r\n`;
  const env = { CLAUDE_PROJECT_DIR: project.root };
  expect(await runHook(".claude/settings.json", "PreToolUse", project, large, "/", env)).toMatchObject(
    DENIED,
  );

  project.remove("../node_modules");
  expect(await codex("PreToolUse")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("trellis"),
  });
  expect([(await codex("Stop")).exitCode, (await codex("UserPromptSubmit")).exitCode]).toEqual([1, 1]);
  expect(installHooks("codex", { cwd: project.root, script: BIN, env: {} }).launcher).toBe("path");
  expect(JSON.parse(project.read(".codex/hooks.json")).hooks.PreToolUse).toHaveLength(1);
});

test.each(["PATH", "path", "dependency"])("by %s, a file's name stays text", async (launcher) => {
  const file = "it's $(a) `b`; c.trellis";
  const project = new Project("", { [file]: POLICY, "src/a": "" });
  if (launcher !== "path")
    link(project, launcher === "PATH" ? "../bin/trellis" : "node_modules/.bin/trellis");
  const env = { PATH: `${project.path("../bin")}:${SYSTEM_PATH}` };
  const install = () => installHooks("gemini", { cwd: project.root, file, script: BIN, env });
  expect([install(), install()]).toMatchObject([{ launcher }, { changed: false }]);
  const cwd = project.path("src");
  const input = JSON.stringify(SPEAKERS.gemini.shell(cwd, "wipe"));
  expect(await runHook(".gemini/settings.json", "BeforeTool", project, input, cwd, env)).toMatchObject(
    DENIED,
  );
});

test("once the rules are compiled, a tool call loads one piece from its bytecode, and none of Node's costly modules", async () => {
  const project = new Project(POLICY, {
    "../spy.cjs": `process.on("exit", () => require("fs").writeFileSync("../loaded.json",
      JSON.stringify([Object.keys(require.cache), [...process.mainModule.exports].map(([id, { script }]) => [id, script.cachedDataRejected]), process.moduleLoadList])));`,
  });
  const input = JSON.stringify(SPEAKERS.claude.shell(project.root, "ls | wc -l"));
  const hook = () =>
    execa(process.execPath, ["-r", "../spy.cjs", BIN, "hook", "claude"], { cwd: project.root, input });
  await hook();
  expect((await hook()).stdout).toBe("");
  const [files, pieces, modules]: [string[], [string, boolean][], string[]] = JSON.parse(
    project.read("../loaded.json"),
  );
  expect(files).toEqual([project.path("../spy.cjs"), BIN]);
  expect(pieces).toEqual([
    ["./main.cjs", false],
    [expect.stringMatching(/\/hook-\w+\.cjs$/), false],
  ]);
  expect(modules.filter((name) => /^NativeModule (?:crypto|stream|net|child_process)$/.test(name))).toEqual(
    [],
  );
});
