import { setTimeout as sleep } from "node:timers/promises";
import type { ZodMiniType } from "zod/mini";
import { TrellisError } from "../../runtime/problem.js";

const TIMEOUT_MS = 20_000;
/** A release job cannot be run again, so a passing fault gets more tries. */
const PAUSES_MS = [250, 1000];

export interface Question<T> {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly shape: ZodMiniType<T>;
  /** As in "who approved this run". */
  readonly about: string;
}

/** With no clear answer, nothing is released. */
export async function askPlatform<T>(question: Question<T>, signal: AbortSignal): Promise<T> {
  let outcome = await askOnce(question, signal);
  for (const pause of PAUSES_MS) {
    if (!("problem" in outcome) || outcome.isFinal) break;
    await sleep(pause);
    outcome = await askOnce(question, signal);
  }
  if (!("problem" in outcome)) return outcome.answer;
  throw new TrellisError(
    "broken",
    `Nothing is released: cannot find out ${question.about}. ${question.url} ${outcome.problem}.`,
  );
}

async function askOnce<T>(
  { url, headers, shape }: Question<T>,
  signal: AbortSignal,
): Promise<{ answer: T } | { problem: string; isFinal: boolean }> {
  try {
    // A redirect could take the token to another host.
    const response = await fetch(url, {
      headers,
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const body = await response.text();
    if (response.status !== 200)
      return { problem: `answered with status ${response.status}`, isFinal: response.status < 500 };
    return { answer: shape.parse(JSON.parse(body)) };
  } catch (error) {
    signal.throwIfAborted();
    const isSilent = error instanceof TypeError || error instanceof DOMException;
    return { problem: isSilent ? "did not answer" : "gave an answer of another kind", isFinal: !isSilent };
  }
}
