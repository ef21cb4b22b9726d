import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { trace } from "../../src/api/history.js";
import { next } from "../../src/api/tasks.js";
import { Project } from "../support/project.js";
import { cursorEvent, EVERY_SPEAKER, fire, SPEAKERS, type SpeakerName } from "./payloads.js";

const WORKFLOW = `workflow w {
  phase build {
    task = "Make the widget", writes = ["widget"]
    check made { run = "test -f widget" }
  }
}`;

async function projectAtWork(): Promise<Project> {
  const project = new Project(WORKFLOW);
  await next({ cwd: project.root });
  return project;
}

const brief = expect.stringContaining("Make the widget");
const reason = expect.stringContaining("build.made");
const context = (hookEventName: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext: brief },
});
const block = { decision: "block", reason };
const LIKE_CLAUDE = [context("SessionStart"), context("UserPromptSubmit"), block];

/** To the start of a session, a prompt and a stop. */
const ANSWERS: Record<Exclude<SpeakerName, "windsurf">, unknown[]> = {
  claude: LIKE_CLAUDE,
  codex: LIKE_CLAUDE,
  trae: LIKE_CLAUDE,
  gemini: [context("SessionStart"), context("BeforeAgent"), { decision: "deny", reason }],
  cursor: [
    { additional_context: brief },
    { continue: true, additional_context: brief },
    { followup_message: reason },
  ],
  copilot: [{ additionalContext: brief }, block],
  vscode: [
    { additionalContext: brief, ...context("SessionStart") },
    { additionalContext: brief, ...context("UserPromptSubmit") },
    { ...block, hookSpecificOutput: { hookEventName: "Stop", ...block } },
  ],
};

test.each(EVERY_SPEAKER.filter(([, { stop }]) => stop))(
  "%s is briefed, and held until the check passes",
  async (name, { agent, ...speaker }) => {
    const project = await projectAtWork();
    const replies = [];
    for (const payload of [speaker.start, speaker.prompt, speaker.stop].flatMap(
      (make) => make?.(project.root) ?? [],
    ))
      replies.push(await fire(agent, payload));
    expect(replies.map(({ said }) => said)).toEqual(ANSWERS[name as keyof typeof ANSWERS]);
    expect(replies.filter(({ exitCode, stderr }) => exitCode !== 0 || stderr !== "")).toEqual([]);
    project.write("widget", "");
    const { exitCode, said } = await fire(agent, speaker.stop!(project.root));
    expect([exitCode, said]).toEqual([0, name === "cursor" ? {} : ""]);
  },
);

test("a turn that the user aborted, and a project with nothing to say, are left alone", async () => {
  const { root } = await projectAtWork();
  const idle = new Project('workflow w { phase p { check c { run = "true" } } }').root;
  expect([
    await fire("cursor", cursorEvent(root, "stop", { status: "aborted" })),
    await fire("claude", SPEAKERS.claude.prompt(idle)),
    await fire("claude", SPEAKERS.claude.stop(idle)),
  ]).toMatchObject([{ stdout: "{}\n" }, { stdout: "", stderr: "" }, { stdout: "", stderr: "" }]);
});

async function tracedCalls({ root }: Project): Promise<number> {
  return (await trace({ cwd: root })).calls.filter(({ kind }) => kind === "tool").length;
}

test("a call that reaches two hooks counts once, and the same call again counts again", async () => {
  const project = await projectAtWork();
  const { root } = project;
  const claude = SPEAKERS.claude.shell(root, "ls");
  await fire("claude", claude);
  await fire("claude", claude);
  expect(await tracedCalls(project)).toBe(1);
  for (const tool_use_id of ["a", "b"]) {
    const shell = { tool_name: "Shell", tool_input: { command: "ls" }, tool_use_id };
    await fire("claude", cursorEvent(root, "preToolUse", shell));
    await fire("cursor", SPEAKERS.cursor.shell(root, "ls"));
  }
  expect(await tracedCalls(project)).toBe(3);
  for (let round = 0; round < 2; round++) {
    await fire("copilot", SPEAKERS.copilot.shell(root, "pwd"));
    await fire("claude", {
      ...SPEAKERS.vscode.shell(root, "pwd"),
      tool_name: "Bash",
      tool_use_id: undefined,
    });
  }
  await fire("copilot", SPEAKERS.copilot.shell(root, "pwd"));
  expect(await tracedCalls(project)).toBe(6);
});

test("tokens go into the trace once, at a stop and before `trellis done`", async () => {
  const project = await projectAtWork();
  const usage = async () => (await trace({ cwd: project.root })).usage;
  const transcript_path = project.path("../transcript.jsonl");
  const callModel = (id: string) => {
    const message = { id, model: "m", usage: { input_tokens: 100, output_tokens: 10 } };
    appendFileSync(transcript_path, `${JSON.stringify({ type: "assistant", message })}\n`);
  };
  callModel("of the session that was resumed");
  await fire("claude", { ...SPEAKERS.claude.start(project.root), source: "resume", transcript_path });
  callModel("a");
  project.write("widget", "");
  const stop = { ...SPEAKERS.claude.stop(project.root), transcript_path };
  await Promise.all([fire("claude", stop), fire("claude", stop)]);
  expect(await usage()).toEqual({ model: "m", calls: 1, inputTokens: 100, outputTokens: 10 });
  callModel("b");
  await fire("claude", { ...SPEAKERS.claude.shell(project.root, "npx trellis done"), transcript_path });
  expect(await usage()).toMatchObject({ calls: 2, inputTokens: 200 });

  const turn = cursorEvent(project.root, "stop", { status: "aborted", input_tokens: 5, output_tokens: 1 });
  for (const agent of ["cursor", "claude"]) await fire(agent, turn);
  await fire("cursor", { ...turn, generation_id: "g2" });
  expect(await usage()).toMatchObject({ calls: 2, inputTokens: 210, outputTokens: 22 });
});
