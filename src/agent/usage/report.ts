import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { parseJson, readText } from "../../api/agent-support.js";
import { recordUsage } from "../../api/session.js";
import { sessionOf, sumAt, textAt, type Payload } from "../payload.js";
import type { Place } from "../place.js";
import { sessionFile } from "../session-file.js";
import { callsInTranscript, type ModelCall } from "./transcript.js";

type Project = Place["project"];

/** The calls so far of a transcript, or of one turn. */
interface Source {
  readonly name: string;
  readonly calls: readonly ModelCall[];
  /** Cursor gives a turn's tokens, and not how many calls they took. */
  readonly countsCalls: boolean;
}

/** How many of a source's calls one hook has taken on. */
interface Claim {
  readonly id: string;
  readonly source: string;
  readonly upTo: number;
}

/** Records the model calls that no earlier stop of the session has. */
export function reportUsage(payload: Payload, project: Project): Promise<void> {
  return withoutFailing(async () => {
    const source = await sourceOf(payload);
    const fresh = source.calls.slice(claim(source, payload, project));
    for (const model of new Set(fresh.map((call) => call.model))) {
      const calls = fresh.filter((call) => call.model === model);
      const usage = {
        model: model || undefined,
        calls: source.countsCalls ? calls.length : undefined,
        inputTokens: calls.reduce((sum, call) => sum + call.inputTokens, 0),
        outputTokens: calls.reduce((sum, call) => sum + call.outputTokens, 0),
      };
      await recordUsage(usage, project);
    }
  });
}

/** A session that is resumed may start with a copy of another's transcript. */
export function skipEarlierUsage(payload: Payload, project: Project): Promise<void> {
  return withoutFailing(async () => void claim(await sourceOf(payload), payload, project));
}

/** Figures that cannot be had must not keep a stop from being checked. */
function withoutFailing(work: () => Promise<void>): Promise<void> {
  return work().catch(() => {});
}

async function sourceOf(payload: Payload): Promise<Source> {
  const [inputTokens, outputTokens] = [sumAt(payload, "input_tokens"), sumAt(payload, "output_tokens")];
  if (inputTokens + outputTokens > 0) {
    const name = `${textAt(payload, "generation_id")} ${sumAt(payload, "loop_count")}`;
    return {
      name,
      calls: [{ model: textAt(payload, "model") ?? "", inputTokens, outputTokens }],
      countsCalls: false,
    };
  }
  const name = textAt(payload, "transcript_path", "transcriptPath") ?? "";
  return { name, calls: await callsInTranscript(name), countsCalls: true };
}

/** Gives how many calls were claimed before. Appending first decides between two hooks that fire at once. */
function claim({ name, calls }: Source, payload: Payload, project: Project): number {
  if (calls.length === 0) return 0;
  const file = sessionFile(project.cwd, sessionOf(payload), "usage.jsonl");
  const mine: Claim = { id: randomUUID(), source: name, upTo: calls.length };
  appendFileSync(file, `${JSON.stringify(mine)}\n`);
  const claims = (readText(file) ?? "").split("\n").flatMap((line) => parseJson<Claim>(line) ?? []);
  const earlier = claims.slice(
    0,
    claims.findIndex(({ id }) => id === mine.id),
  );
  return earlier.reduce((most, { source, upTo }) => (source === name ? Math.max(most, upTo) : most), 0);
}
