import { expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { UsageReader } from "../../src/runtime/tasks/usage.js";
import { Project, statuses, stepOf } from "../support/project.js";
import { agentIn, resume, script, STAND_IN } from "./support.js";

function driven(moves: Record<string, object[]>, settings = STAND_IN) {
  const source = `workflow w {
    ${settings}
    phase before { check reads { run = "cat src/a >> ../seen", inputs = ["src/a"] } }
    phase fix { needs = [before], task = "Make it good", writes = ["src/**"], attempts = 2, on_failure = tell }
    phase verify { needs = [fix], retry_from = fix, check good { run = "grep -q good src/a" } }
    gate release { needs = [verify] }
    action tell { risk = L1, run = "echo told >> ../notes" }
  }`;
  return script(new Project(source, { "src/a": "bad" }), moves);
}

const MEND = { write: "src/a", text: "good", unseen: true };
const STRAY = { write: "stray", text: "", unseen: true };

test("the runner starts the agent for each attempt, with the brief and the last failure", async () => {
  const result = {
    type: "result",
    num_turns: 3,
    usage: { input_tokens: 10, cache_read_input_tokens: 5, output_tokens: 7 },
  };
  const project = driven({ "fix#1": [{ print: result }], "fix#2": [MEND, { print: result }] });
  expect(statuses(await project.run())["release"]).toBe("passed");
  expect(project.notes()).toEqual(["fix#1", "fix#2"]);
  expect(project.read("../brief-fix#1")).toMatch(/Make it good[^]*src\/\*\*[^]*Exit\./);
  expect(project.read("../brief-fix#2")).toContain("`verify.good` failed");
  expect(project.read("../seen")).toBe("badgood");
  expect((await trellis.trace({ cwd: project.root })).usage).toEqual({
    calls: 6,
    inputTokens: 30,
    outputTokens: 14,
  });
});

test("a stray is not forgiven by the next attempt, nor by the next run", async () => {
  const project = driven({ "fix#1": [MEND, STRAY] });
  const summary = await project.run();
  expect(stepOf(summary, "fix")).toMatchObject({ status: "failed", findings: [{ file: "stray" }] });
  expect(project.notes()).toEqual(["fix#1", "fix#2", "told"]);
  await expect(project.run()).rejects.toThrow("stray was added");
});

test("an agent that the runner started can revert, and cannot mark its task as done", async () => {
  const project = driven({
    "fix#1": [MEND, STRAY],
    "fix#2": [{ trellis: ["revert"] }, { trellis: ["done"] }],
  });
  expect((await project.run()).status).toBe("passed");
  expect([project.has("stray"), project.notes()]).toEqual([false, ["fix#1", "fix#2", "exit 0", "exit 4"]]);
});

test("an agent that exits with an error has not done its task", async () => {
  const project = driven({ "fix#1": [MEND, { exit: 2 }], "fix#2": [{ exit: 2 }] });
  expect(stepOf(await project.run(), "fix")).toMatchObject({
    status: "failed",
    reason: "the agent exited with code 2",
  });
});

test("an agent that is not installed is an error, and is not tried again", async () => {
  const summary = await driven({}, 'agent = ["no-such-agent"]').run();
  expect([summary.status, stepOf(summary, "fix").reason]).toEqual([
    "error",
    "`no-such-agent` was not found, or could not be started",
  ]);
});

test("an agent that goes on past max_steps is ended, and waits for a person", async () => {
  const calls = Array.from({ length: 5 }, () => ({ shell: "ls" }));
  const project = driven({ "fix#1": [MEND, ...calls, { hang: true }] }, `${STAND_IN}, max_steps = 1`);
  expect((await project.run()).status).toBe("waiting");
  expect((await project.run()).status).toBe("waiting");
  expect(project.notes().filter((line) => line.startsWith("fix#"))).toHaveLength(1);
  script(project, {});
  expect((await resume(project)).status).toBe("passed");
});

test("next leaves the task to the agent that asked", async () => {
  const project = driven({});
  expect((await agentIn(project).next()).task?.id).toBe("fix");
  expect(project.notes()).toEqual([]);
});

test.each([
  [
    '{"type":"turn.started"}\n{"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":4,"output_tokens":2}}\n',
    { inputTokens: 9, outputTokens: 2 },
  ],
  [
    JSON.stringify(
      {
        stats: {
          models: { m: { api: { totalRequests: 2 }, tokens: { prompt: 8, candidates: 3, thoughts: 1 } } },
        },
      },
      null,
      2,
    ),
    { model: "m", calls: 2, inputTokens: 8, outputTokens: 4 },
  ],
  ['{"type":"assistant","message":{"usage":{"input_tokens":1}}}\nI used 5 tokens {\n', undefined],
])("usage is read from %s", (output, usage) => {
  const reader = new UsageReader();
  reader.read(output);
  expect(reader.total()).toEqual(usage);
});
