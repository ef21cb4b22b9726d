import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DIALECTS } from "../../src/agent/dialects/index.js";
import { installHooks, uninstallHooks } from "../../src/agent/install/install.js";
import { JsonText } from "../../src/agent/install/json-text.js";
import { mergeHooks } from "../../src/agent/install/merge.js";
import { HOOK_SETTINGS } from "../../src/plan/hook-settings.js";
import { Project } from "../support/project.js";

const CLAUDE = ".claude/settings.json";

/** A project on a machine that has Trellis on PATH. */
function projectWith(files: Record<string, string> = {}) {
  const project = new Project("", { "../bin/trellis": "#!/bin/sh\n", ...files });
  const options = { cwd: project.root, script: project.path("../bin/trellis") };
  const install = (agent: string, more = {}) =>
    installHooks(agent, { ...options, env: { PATH: project.path("../bin") }, ...more });
  return { project, install, uninstall: (agent: string) => uninstallHooks(agent, options) };
}

const group = (command: string, timeout: number, more = {}) => [
  { hooks: [{ ...more, type: "command", command: `trellis hook ${command}`, timeout }] },
];

test.each<[string, string, object]>([
  [
    "claude",
    CLAUDE,
    {
      hooks: {
        PreToolUse: group("claude PreToolUse || exit 2", 60),
        SessionStart: group("claude SessionStart || exit 1", 60),
        UserPromptSubmit: group("claude UserPromptSubmit || exit 1", 60),
        Stop: group("claude Stop || exit 1", 1800),
      },
    },
  ],
  ["codex", ".codex/hooks.json", { hooks: { PreToolUse: group("codex PreToolUse || exit 2", 60) } }],
  ["trae", ".trae/hooks.json", { version: 1, hooks: { Stop: group("trae Stop || exit 1", 1800) } }],
  [
    "gemini",
    ".gemini/settings.json",
    { hooks: { AfterAgent: group("gemini AfterAgent || exit 1", 1_800_000, { name: "trellis" }) } },
  ],
  [
    "cursor",
    ".cursor/hooks.json",
    {
      version: 1,
      hooks: {
        preToolUse: [{ failClosed: true }],
        beforeShellExecution: [
          { command: "trellis hook cursor beforeShellExecution || exit 2", failClosed: true },
        ],
        beforeMCPExecution: [{ failClosed: true }],
        stop: [{ timeout: 1800 }],
      },
    },
  ],
  [
    "copilot",
    ".github/hooks/trellis.json",
    {
      version: 1,
      hooks: { agentStop: [{ bash: "trellis hook copilot agentStop || exit 1", timeoutSec: 1800 }] },
    },
  ],
  [
    "windsurf",
    ".windsurf/hooks.json",
    { hooks: { pre_write_code: [{ command: "trellis hook windsurf pre_write_code || exit 2" }] } },
  ],
])("%s gets %s, once, and can be rid of it", (agent, file, settings) => {
  const { project, install, uninstall } = projectWith();
  expect(install(agent)).toMatchObject({ file: project.path(file), changed: true, launcher: "PATH" });
  const text = project.read(file);
  expect(JSON.parse(text)).toMatchObject(settings);
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  expect([install(agent).changed, project.read(file)]).toEqual([false, text]);
  expect([uninstall(agent).changed, JSON.parse(project.read(file)).hooks]).toEqual([true, {}]);
  expect(HOOK_SETTINGS).toContain(file.replace("trellis.json", "*.json"));
});

test("Cursor's matcher leaves out only the tools that have an event of their own", () => {
  const { matcher } = DIALECTS["cursor"]!.settings.entry({ command: "", seconds: 1, event: "preToolUse" });
  const tools = ["Shell", "MCP:merge", "Write", "Delete", "ShellTwo", "Task"];
  expect(tools.filter((tool) => !new RegExp(matcher as string).test(tool))).toEqual(["Shell", "MCP:merge"]);
});

const THEIRS = `{
\t"z": [1.50, 12345678901234567890, "\\u00e9 // /*"],
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "./mine.sh" }] }
\t\t]
\t},
\t"2": {}
}
`;

test.each([
  ["tabs", THEIRS],
  ["four spaces and CRLF", THEIRS.replaceAll("\t", "    ").replaceAll("\n", "\r\n")],
])("a file with %s keeps every byte", (_name, text) => {
  const { project, install, uninstall } = projectWith({ [CLAUDE]: text });
  install("claude");
  const merged = project.read(CLAUDE);
  expect(JSON.parse(merged).hooks.PreToolUse).toMatchObject([
    { matcher: "Bash" },
    { hooks: [{ timeout: 60 }] },
  ]);
  expect(merged).toMatch(text.includes("\t") ? /^(?:\t*\S.*\n)+$/ : /^(?:(?: {4})*\S.*\r\n)+$/);
  uninstall("claude");
  expect(project.read(CLAUDE)).toBe(text);
});

test.each([["\uFEFF{}"], [""], [" \n"], ['{"a":1}']])("%j takes hooks", (text) => {
  const { project, install } = projectWith({ [CLAUDE]: text });
  install("claude");
  expect(JSON.parse(project.read(CLAUDE)).hooks.Stop).toHaveLength(1);
});

test("Gemini CLI's comments stay", () => {
  const file = ".gemini/settings.json";
  const { project, install, uninstall } = projectWith({
    [file]: '// top\n{\n  /* a */ "hooks": {\n    "BeforeTool": [ // b\n    ] // c\n  } // d\n}\n',
  });
  const comments = () => project.read(file).match(/\/\/ \w+|\/\* a \*\//g);
  install("gemini");
  expect(comments()).toEqual(["// top", "/* a */", "// b", "// c", "// d"]);
  expect(new JsonText(project.read(file), file, true).value).toMatchObject({ hooks: { BeforeTool: [{}] } });
  uninstall("gemini");
  expect(comments()).toEqual(expect.arrayContaining(["// top", "/* a */", "// c", "// d"]));
});

test("older entries are brought up to date, and the user's own are left", () => {
  const handler = (command: string) => ({ type: "command", command });
  const theirs = [handler("./log.sh && trellis hook claude"), handler("my-trellis-report claude")];
  const hooks = {
    PreToolUse: [
      { matcher: "Bash", hooks: [handler("npx trellis hook claude")] },
      { hooks: [handler("'/a & b/node' '/a & b/trellis.cjs' hook claude PreToolUse || exit 2"), ...theirs] },
    ],
    PostToolUse: [{ hooks: [handler('"$CLAUDE_PROJECT_DIR"/node_modules/.bin/trellis hook claude')] }],
  };
  const { project, install } = projectWith({ [CLAUDE]: JSON.stringify({ hooks }, null, 2) });
  install("claude");
  const merged = JSON.parse(project.read(CLAUDE)).hooks;
  expect(merged.PreToolUse).toEqual([...group("claude PreToolUse || exit 2", 60), { hooks: theirs }]);
  expect(merged).not.toHaveProperty("PostToolUse");
});

test.each([
  ['{\n  "a": [1,]\n}', "2:11: this is not valid JSON"],
  ['{\n  "a": 1\n  "b": 2\n}', "3:3: this is not valid JSON"],
  ["{\n  'a': 1 }", "2:3: this is not valid JSON"],
  ['{ "a": tru }', "1:11: this is not valid JSON"],
  ['{\n  "a": 1', "2:9: this is not valid JSON"],
  ["{\n  // mine\n}", "2:3: its agent reads no comments"],
  ['{ "hooks": {},\n  "hooks": {} }', "2:3: this key comes twice"],
  ["\n[]", "2:1: the settings must be an object"],
  ['{ "hooks": [] }', "1:12: `hooks` must be an object"],
  ['{ "hooks": { "Stop": {} } }', "1:22: `Stop` must be a list"],
])("%j is refused at its place, and left alone", (text, problem) => {
  const { project, install } = projectWith({ [CLAUDE]: text });
  expect(() => install("claude")).toThrow(`${CLAUDE}:${problem}`);
  expect(project.read(CLAUDE)).toBe(text);
});

test.each([[true], [false]])("a link is written through (its target exists: %s)", (exists) => {
  const { project, install } = projectWith(exists ? { "../dotfiles/s.json": '{ "a": 1 }' } : {});
  if (exists) chmodSync(project.path("../dotfiles/s.json"), 0o600);
  mkdirSync(dirname(project.path(CLAUDE)));
  symlinkSync("../../dotfiles/s.json", project.path(CLAUDE));
  install("claude");
  expect(lstatSync(project.path(CLAUDE)).isSymbolicLink()).toBe(true);
  expect(project.read("../dotfiles/s.json")).toContain("trellis hook claude");
  expect((statSync(project.path(CLAUDE)).mode & 0o777) === 0o600).toBe(exists);
});

test("it says what would keep the hooks from running, and writes where the agent reads", () => {
  const { project, install } = projectWith({
    [CLAUDE]: '{ "disableAllHooks": true }',
    ".devin/hooks.json": "{}",
  });
  expect(install("claude").steps[0]).toContain("disableAllHooks");
  expect(install("windsurf")).toMatchObject({
    file: project.path(".devin/hooks.json"),
    steps: [expect.stringContaining("rules file")],
  });
});

test("another program named trellis, or one that only npx put on PATH, is not used", () => {
  const { project, install } = projectWith({
    "../other/trellis": "#!/bin/sh\n",
    "../x/node_modules/.bin/a": "",
  });
  symlinkSync(project.path("../bin/trellis"), project.path("../x/node_modules/.bin/trellis"));
  for (const PATH of [
    `${project.path("../other")}:${project.path("../bin")}`,
    project.path("../x/node_modules/.bin"),
  ])
    expect(install("claude", { env: { PATH } }).launcher).toBe("path");
});

test("an unknown agent, and a folder with no project, are refused", () => {
  const { project, install } = projectWith();
  expect(() => install("constructor")).toThrow(
    "Choose one of claude, codex, copilot, cursor, gemini, trae, windsurf",
  );
  expect(() => install("claude", { file: "other.trellis" })).toThrow("There is no file");
  project.remove("main.trellis");
  expect(() => install("claude")).toThrow("There is no main.trellis");
  expect(project.has(".claude")).toBe(false);
});

test("any settings come through a merge as they were", () => {
  const settings = fc.dictionary(
    fc.string({ unit: "binary", maxLength: 6 }),
    fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
    {
      maxKeys: 4,
    },
  );
  fc.assert(
    fc.property(settings, fc.constantFrom("", "\t", "   "), (others, indent) => {
      const text = JSON.stringify({ ...others, hooks: { Stop: [others] }, last: others }, null, indent);
      const wanted = { Stop: { command: "ours" }, Start: { command: "ours" } };
      const merged = mergeHooks(new JsonText(text, "", true), wanted, (command) => command === "ours");
      const expected = JSON.parse(text);
      expected.hooks = { Stop: [...expected.hooks.Stop, wanted.Stop], Start: [wanted.Start] };
      expect(JSON.parse(merged.text)).toEqual(expected);
      expect(mergeHooks(merged, {}, (command) => command === "ours").value).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 40 },
  );
});
