import { open } from "node:fs/promises";
import { parseJson, statOf } from "../../api/agent-support.js";
import { toRecord, type Value, type ValueRecord } from "../../plan/value.js";
import { sumAt, textAt } from "../payload.js";

/** Input tokens include those that came from a cache. */
export interface ModelCall {
  readonly model: string;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

const MAY_TELL_USAGE = /"(?:usage|tokens|token_count|turn_context)"/;

/** The model calls in a transcript of Claude Code, Codex or Gemini CLI. Each may write one call several times. */
export async function callsInTranscript(path: string): Promise<ModelCall[]> {
  if (!statOf(path)?.isFile()) return [];
  const calls = new Map<string, ModelCall>();
  let turnModel = "";
  for await (const line of (await open(path)).readLines()) {
    if (!MAY_TELL_USAGE.test(line)) continue;
    const record = toRecord(parseJson<Value>(line));
    if (record["type"] === "turn_context") turnModel = textAt(toRecord(record["payload"]), "model") ?? "";
    const found = claudeCall(record) ?? geminiCall(record) ?? codexCall(record, turnModel);
    if (found && found.call.inputTokens + found.call.outputTokens > 0)
      calls.set(found.id ?? `line ${calls.size}`, found.call);
  }
  return [...calls.values()];
}

type Found = { readonly id: string | undefined; readonly call: ModelCall } | undefined;

function claudeCall(record: ValueRecord): Found {
  if (record["type"] !== "assistant") return undefined;
  const message = toRecord(record["message"]);
  const usage = toRecord(message["usage"]);
  const call = {
    model: textAt(message, "model") ?? "",
    inputTokens: sumAt(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
    outputTokens: sumAt(usage, "output_tokens"),
  };
  return { id: textAt(message, "id"), call };
}

function geminiCall(record: ValueRecord): Found {
  if (record["type"] !== "gemini") return undefined;
  const tokens = toRecord(record["tokens"]);
  const call = {
    model: textAt(record, "model") ?? "",
    inputTokens: sumAt(tokens, "input", "tool"),
    outputTokens: sumAt(tokens, "output", "thoughts"),
  };
  return { id: textAt(record, "id"), call };
}

/** A count whose running total has not moved is the last one again. */
function codexCall(record: ValueRecord, model: string): Found {
  const event = toRecord(record["payload"]);
  if (event["type"] !== "token_count") return undefined;
  const info = toRecord(event["info"]);
  const last = toRecord(info["last_token_usage"]);
  const call = {
    model,
    inputTokens: sumAt(last, "input_tokens"),
    outputTokens: sumAt(last, "output_tokens"),
  };
  return { id: JSON.stringify(info["total_token_usage"]), call };
}
