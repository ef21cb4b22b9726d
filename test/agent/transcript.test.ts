import { expect, test } from "vitest";
import { callsInTranscript } from "../../src/agent/usage/transcript.js";
import { Project } from "../support/project.js";

const claude = (id: string, output_tokens: number) => ({
  type: "assistant",
  message: {
    id,
    model: "m",
    usage: { input_tokens: 1, cache_creation_input_tokens: 2, cache_read_input_tokens: 7, output_tokens },
  },
});
const codex = (total: number, output_tokens: number) => ({
  type: "event_msg",
  payload: {
    type: "token_count",
    info: {
      total_token_usage: { input_tokens: total },
      last_token_usage: { input_tokens: 10, cached_input_tokens: 8, output_tokens },
    },
  },
});
const gemini = (id: string, output: number) => ({
  id,
  type: "gemini",
  model: "m",
  tokens: { input: 10, cached: 8, output: output - 1, thoughts: 1 },
});

test.each([
  [
    "Claude Code",
    [{ type: "user", usage: { input_tokens: 9 } }, claude("a", 1), claude("a", 3), claude("b", 4)],
  ],
  [
    "Codex",
    [
      { type: "turn_context", payload: { model: "m" } },
      { type: "event_msg", payload: { type: "token_count", info: null } },
      codex(10, 3),
      codex(10, 3),
      codex(20, 4),
    ],
  ],
  ["Gemini CLI", [{ id: "a", type: "gemini", tokens: null }, gemini("a", 3), gemini("a", 3), gemini("b", 4)]],
])("each call in a transcript of %s counts once", async (_name, records) => {
  const lines = [...records.map((record) => JSON.stringify(record)), '{"usage": cut off'];
  const project = new Project("", { log: lines.join("\r\n") });
  expect(await callsInTranscript(project.path("log"))).toEqual([
    { model: "m", inputTokens: 10, outputTokens: 3 },
    { model: "m", inputTokens: 10, outputTokens: 4 },
  ]);
  expect([await callsInTranscript(project.root), await callsInTranscript(project.path("none"))]).toEqual([
    [],
    [],
  ]);
});
