import { setImmediate } from "node:timers/promises";

const BREATH_MS = 20;

/** Of the whole process, since many short runs keep it as busy as one long one. */
let breathed = 0;

export function isBreathDue(): boolean {
  return performance.now() - breathed >= BREATH_MS;
}

/** Lets other work run now and then, and heeds the signal. */
export async function breathe(signal: AbortSignal): Promise<void> {
  if (isBreathDue()) {
    await setImmediate();
    breathed = performance.now();
  }
  signal.throwIfAborted();
}
