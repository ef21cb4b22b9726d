/** What passes between the command that drives a run and other commands. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "../../plan/journal.js";
import { endSurvivors, labelOfChecks } from "../process/kill.js";
import { parseJson, PATHS, readText } from "./layout.js";
import { isLocked } from "./lock.js";

export type Cancellation = Extract<RunEvent, { type: "run.cancelled" }>;

export const CANCEL_POLL_MS = 100;

/** What a person has asked of the command that drives a run. */
export function requestedCancellation(root: string, run: string): Cancellation | undefined {
  const request = parseJson<{ run: string; event: Cancellation }>(readText(join(root, PATHS.cancelRequest)));
  return request?.run === run ? request.event : undefined;
}

/** The caller holds the lock. What a killed command left behind could still write outputs, so it is ended first. */
export async function driving<T>(root: string, run: string, work: () => Promise<T>): Promise<T> {
  const file = join(root, PATHS.running);
  if (readText(file) !== undefined) {
    await endSurvivors(labelOfChecks(root));
    rmSync(join(root, PATHS.scratch), { recursive: true, force: true });
  }
  writeFileSync(file, run);
  try {
    return await work();
  } finally {
    rmSync(file, { force: true });
  }
}

export async function runUnderWay(root: string): Promise<string | undefined> {
  const run = readText(join(root, PATHS.running));
  return run !== undefined && (await isLocked(root)) ? run : undefined;
}
