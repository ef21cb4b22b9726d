/** Which run a command is driving, as other commands can see it. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { endSurvivors, labelOfChecks } from "../process/kill.js";
import { PATHS, readText } from "./layout.js";
import { isLocked } from "./lock.js";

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
