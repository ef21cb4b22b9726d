import { isList, isRecord, own, type Value, type ValueRecord } from "../plan/value.js";

/** What an agent sends to a hook: one JSON object. */
export type Payload = ValueRecord;

export function parsePayload(text: string): Payload {
  if (text.trim() === "") throw new Error("The hook got no input, where it expects one JSON object.");
  const payload = parseOrKeep(text);
  if (!isRecord(payload)) throw new Error("The hook's input is not one JSON object.");
  return payload;
}

/** Some agents send a tool's arguments as JSON inside a string, and a patch as plain text. */
export function parseOrKeep(value: Value | undefined): Value | undefined {
  try {
    return typeof value === "string" ? (JSON.parse(value) as Value) : value;
  } catch {
    return value;
  }
}

export function hasAny(record: ValueRecord, ...keys: readonly string[]): boolean {
  return keys.some((key) => own(record, key) !== undefined);
}

/** Every text that is not empty under these keys, alone or in a list. */
export function textsAt(record: ValueRecord, ...keys: readonly string[]): string[] {
  return keys
    .map((key) => own(record, key) ?? null)
    .flatMap((value) => (isList(value) ? value : [value]))
    .filter((value): value is string => typeof value === "string" && value !== "");
}

export function textAt(record: ValueRecord, ...keys: readonly string[]): string | undefined {
  return textsAt(record, ...keys)[0];
}

export function sumAt(record: ValueRecord, ...keys: readonly string[]): number {
  return keys
    .map((key) => own(record, key))
    .reduce<number>((sum, value) => sum + (typeof value === "number" && value > 0 ? value : 0), 0);
}

export function sessionOf(payload: Payload): string | undefined {
  return textAt(payload, "conversation_id", "session_id", "sessionId", "trajectory_id");
}
