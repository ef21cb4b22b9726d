import { describe, expect, test } from "vitest";
import { hookCallOf } from "../../src/cli/hook.js";
import { Project } from "../support/project.js";
import { cursorEvent, EVERY_SPEAKER, fire, SPEAKERS, windsurfEvent, type SpeakerName } from "./payloads.js";

const POLICY = `policy house {
  allow source { write = ["src/**"] }
  deny wiping { exec = ["wipe"] }
  ask shipping { exec = ["ship"] }
  warn slow { exec = ["crawl"] }
  deny secrets { read = [".env"] }
  deny merging { tool = ["mcp__github__merge"] }
}
workflow w { phase p { check c { run = "true" } } }
`;

const naming = (rule: string) => expect.stringContaining(rule);
const nested = (more: object) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...more } });
const flat = (decision: string, why: unknown) => ({
  permissionDecision: decision,
  permissionDecisionReason: why,
});
const told = (why: unknown) => ({ systemMessage: why, ...nested({ additionalContext: why }) });

interface Protocol {
  allow: unknown;
  warn: (why: unknown) => unknown;
  deny: (why: unknown) => unknown;
  ask?: (why: unknown) => unknown;
}

const CLAUDE: Protocol = {
  allow: "",
  warn: told,
  deny: (why) => nested(flat("deny", why)),
  ask: (why) => nested(flat("ask", why)),
};
const cursorSays = (permission: string) => (why: unknown) => ({
  permission,
  user_message: why,
  agent_message: why,
});

const PROTOCOLS: Record<SpeakerName, Protocol> = {
  claude: CLAUDE,
  trae: CLAUDE,
  codex: { ...CLAUDE, ask: undefined },
  gemini: {
    allow: "",
    warn: (why) => ({ systemMessage: why }),
    deny: (reason) => ({ decision: "deny", reason }),
  },
  cursor: {
    allow: { permission: "allow" },
    warn: cursorSays("allow"),
    deny: cursorSays("deny"),
    ask: cursorSays("ask"),
  },
  copilot: {
    allow: "",
    warn: (why) => ({ additionalContext: why }),
    deny: (why) => flat("deny", why),
    ask: (why) => flat("ask", why),
  },
  vscode: {
    allow: "",
    warn: (why) => ({ additionalContext: why, ...told(why) }),
    deny: (why) => ({ ...flat("deny", why), ...nested(flat("deny", why)) }),
    ask: (why) => ({ ...flat("ask", why), ...nested(flat("ask", why)) }),
  },
  windsurf: { allow: "", warn: (why) => why, deny: () => "" },
};

async function decisionOf(...args: Parameters<typeof fire>): Promise<string> {
  const { exitCode, said } = await fire(...args);
  if (exitCode === 2) return "blocked";
  return said.hookSpecificOutput?.permissionDecision ?? said.permissionDecision ?? said.permission ?? "allow";
}

describe.each(EVERY_SPEAKER)("%s", (name, speaker) => {
  const { allow, warn, deny, ask } = PROTOCOLS[name];
  const denial = (rule: string) =>
    name === "windsurf" ? [2, "", naming(rule)] : [0, deny(naming(rule)), ""];

  test.each([speaker.agent, "claude"])(
    "gets each decision in its own protocol from `hook %s`",
    async (agent) => {
      const { root } = new Project(POLICY);
      const answers = [];
      for (const payload of [
        speaker.shell(root, "ls"),
        speaker.write(root, `${root}/src/a.ts`),
        speaker.shell(root, "crawl"),
        speaker.shell(root, "ship"),
        speaker.shell(root, "ls && wipe"),
        speaker.write(root, `${root}/README.md`),
      ]) {
        const { exitCode, said, stderr } = await fire(agent, payload);
        answers.push([exitCode, said, stderr]);
      }
      expect(answers).toEqual([
        [0, allow, ""],
        [0, allow, ""],
        [0, warn(naming("house.slow")), ""],
        ask ? [0, ask(naming("house.shipping")), ""] : denial("house.shipping"),
        denial("house.wiping"),
        denial("house.source"),
      ]);
    },
  );

  test("is blocked where the hook cannot judge, and never held at a stop or a prompt", async () => {
    const project = new Project("policy {");
    const good = JSON.stringify(speaker.shell(project.root, "ls"));
    const cases = [
      [good, "main.trellis:1:"],
      [JSON.stringify(speaker.shell("/", "ls")), "There is no main.trellis"],
      [JSON.stringify(speaker.shell(project.root, "")), "has no command"],
      [good.slice(0, -9), "not one JSON object"],
      ["[]", "not one JSON object"],
      ["{}", "names no event"],
      ["", "no input"],
    ] as const;
    for (const [input, cause] of cases) {
      const { exitCode, said, stderr } = await fire(speaker.agent, input);
      expect([exitCode, stderr]).toEqual([2, naming(cause)]);
      expect(said).toMatchObject(
        name === "vscode" ? flat("deny", naming(cause)) : (deny(naming(cause)) as object),
      );
    }
    const others = [speaker.start, speaker.prompt, speaker.stop].flatMap((make) => make?.("/") ?? []);
    for (const payload of others) {
      for (const agent of [speaker.agent, "nobody"]) {
        const { exitCode, stdout, stderr } = await fire(agent, payload);
        expect([exitCode, stderr]).toEqual([0, naming("Trellis could not")]);
        expect(stdout).not.toMatch(/"decision"|followup_message|"continue":false/);
      }
    }
  });
});

test.each([
  ["a stop that was cut off", '{"hook_event_name":"Stop","cwd":"/', undefined, 0],
  ["a stop with no input, by its argument", "", "Stop", 0],
  ["a prompt with no input, by its argument", "", "UserPromptSubmit", 0],
  ["an argument that is no event", "", "Stopp", 2],
  ["a tool call under the argument of a stop", JSON.stringify(SPEAKERS.claude.shell("/", "ls")), "Stop", 2],
])("%s", async (_name, input, event, exitCode) => {
  expect((await fire("claude", input, { event })).exitCode).toBe(exitCode);
});

test("an unknown agent, a mistyped flag and any exception block a call that the policy allows", async () => {
  const payload = SPEAKERS.claude.shell(new Project(POLICY).root, "ls");
  const readInput = () => {
    throw new RangeError("out of room");
  };
  expect([
    await fire("cluade", payload),
    await fire("claude", payload, hookCallOf(["hook", "claude", "--fast"])),
    await fire("claude", payload, { readInput }),
  ]).toMatchObject([
    { exitCode: 2, stderr: naming("There is no agent `cluade`") },
    { exitCode: 2, stderr: naming("`--fast`") },
    { exitCode: 2, stderr: naming("out of room") },
  ]);
});

test.each([
  ["claude", { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "wipe" } }, ""],
  ["claude", { hook_event_name: "SubagentStop" }, ""],
  ["copilot", { toolName: "bash", toolArgs: { command: "wipe" }, toolResult: {} }, ""],
  ["copilot", { agentName: "explore", stopReason: "end_turn" }, ""],
  ["cursor", cursorEvent("/", "subagentStop", { status: "completed" }), {}],
  ["windsurf", windsurfEvent("pre_user_prompt", { user_prompt: "hi" }), ""],
])("%s lets %j go, with no project", async (agent, payload, said) => {
  expect(await fire(agent, payload)).toMatchObject({ exitCode: 0, said, stderr: "" });
});

test("what cannot reach a person is denied, and PowerShell is never let through", async () => {
  const { root } = new Project(POLICY);
  const claude = (more: object) => ({ ...SPEAKERS.claude.shell(root, "ship"), ...more });
  const powerShell = (command: string) => ({ tool_name: "PowerShell", tool_input: { command } });
  expect([
    await decisionOf("claude", claude({ permission_mode: "bypassPermissions" })),
    await decisionOf(
      "cursor",
      cursorEvent(root, "preToolUse", { tool_name: "Shell", tool_input: { command: "ship" } }),
    ),
    await decisionOf("claude", claude(powerShell("Remove-Item -Recurse src"))),
    await decisionOf("claude", claude(powerShell("wipe"))),
    await decisionOf("claude", claude({ ...powerShell("Get-Date"), permission_mode: "auto" })),
  ]).toEqual(["deny", "deny", "ask", "deny", "deny"]);
});

test.each<[string, object, string]>([
  ["Read", { file_path: ".env" }, "deny"],
  ["Read", { file_path: "README.md" }, "allow"],
  ["Grep", { pattern: "KEY", path: ".env" }, "deny"],
  [
    "Bash",
    { command: "cd src && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nE" },
    "allow",
  ],
  ["Bash", { command: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nE" }, "deny"],
  [
    "Bash",
    { command: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: src/a\n+x\n*** End Patch\nE\nwipe" },
    "deny",
  ],
  [
    "apply_patch",
    { command: "*** Begin Patch\n*** Update File: src/a\n*** Move to: a\n*** End Patch" },
    "deny",
  ],
  ["exec_command", { cmd: "touch a", workdir: "src" }, "allow"],
  ["exec_command", { cmd: "touch src/a", workdir: "docs" }, "deny"],
  ["mcp__github__merge", {}, "deny"],
  ["mcp__disk__write_file", { path: "a", content: "x" }, "deny"],
  ["mcp__disk__write_file", { path: "src/a", content: "x" }, "allow"],
  ["mcp__desktop__start_process", { command: "wipe" }, "deny"],
  ["Write", { file_path: ".claude/settings.json", content: "{}" }, "deny"],
  ["WebSearch", { query: "wipe" }, "allow"],
])("%s with %j: %s", async (tool_name, tool_input, decision) => {
  const payload = { ...SPEAKERS.claude.shell(new Project(POLICY).root, ""), tool_name, tool_input };
  expect(await decisionOf("claude", payload)).toBe(decision);
});

describe("the project", () => {
  const LAX = 'workflow w { phase p { check c { run = "true" } } }';
  const wipe = (cwd: string) => SPEAKERS.claude.shell(cwd, "wipe");

  test("is the one that the agent started in, wherever it has gone", async () => {
    const [{ root }, lax] = [new Project(POLICY), new Project(LAX).root];
    const env = { CLAUDE_PROJECT_DIR: root };
    expect([
      await decisionOf("claude", wipe(lax)),
      await decisionOf("claude", wipe(lax), { env }),
      await decisionOf("claude", wipe(lax), { directory: root, env: { CLAUDE_PROJECT_DIR: lax } }),
      await decisionOf("claude", wipe(lax), { file: `${root}/main.trellis` }),
      await decisionOf("claude", wipe(`${root}/gone/by/now`)),
      await decisionOf("claude", wipe("/"), { cwd: root }),
      await decisionOf("claude", SPEAKERS.claude.write(lax, "src/a.ts"), { env }),
      await decisionOf("cursor", { ...SPEAKERS.cursor.shell(root, "wipe"), cwd: lax }),
      await decisionOf("cursor", {
        ...SPEAKERS.cursor.write(root, `${root}/a`),
        workspace_roots: [lax, root],
      }),
      await decisionOf("windsurf", SPEAKERS.windsurf.shell(lax, "wipe"), { cwd: root }),
      await decisionOf("claude", wipe(lax), { directory: `${lax}/missing` }),
    ]).toEqual(["allow", ...Array(8).fill("deny"), "blocked", "blocked"]);
  });

  test("is a work tree that the agent has entered, but not a second one", async () => {
    const project = new Project(POLICY);
    const [one, two] = ["one", "two"].map((name) => {
      const mark = { name, branch: name, temp: project.path(`../${name}-temp`), origin: project.root };
      project.write(`../${name}/main.trellis`, POLICY);
      project.write(`../${name}/.trellis/worktree.json`, JSON.stringify(mark));
      return project.path(`../${name}`);
    }) as [string, string];
    const write = (started: string, cwd: string, path: string) =>
      decisionOf("claude", SPEAKERS.claude.write(cwd, path), { env: { CLAUDE_PROJECT_DIR: started } });
    expect([
      await write(project.root, `${one}/src`, "a.ts"),
      await write(project.root, one, project.path("src/a.ts")),
      await write(one, two, "src/a.ts"),
      await write(one, project.root, "src/a.ts"),
      await write(project.root, project.root, `${one}/src/a.ts`),
    ]).toEqual(["allow", "deny", "deny", "deny", "allow"]);
  });
});

test.each<[string, object | undefined]>([
  ["hook claude", { agent: "claude" }],
  [
    "-C a --file=b --format json hook codex Stop",
    { agent: "codex", event: "Stop", directory: "a", file: "b" },
  ],
  ["hook claude -Ca -f hook", { agent: "claude", directory: "a", file: "hook" }],
  ["hook claude Stop more", { agent: "claude", event: "Stop", mistake: naming("`more`") }],
  ["hook", undefined],
  ["hook install claude", undefined],
  ["hook claude --help", undefined],
  ["-C hook run w", undefined],
  ["run hook", undefined],
])("the command line %s", (line, call) => {
  expect(hookCallOf(line.split(" "))).toEqual(call);
});
