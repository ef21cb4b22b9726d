import { setImmediate } from "node:timers/promises";
import type { Stretch, Trace } from "../../softplc/index.js";

const BREATH_MS = 20;

/** Of the whole process, since many short runs keep it as busy as one long one. */
let breathed = 0;

function isBreathDue(): boolean {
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

/** Reads a trace until `visit` returns true. */
export async function follow(
  trace: Trace,
  signal: AbortSignal,
  visit: (stretch: Stretch) => boolean | void,
): Promise<void> {
  for (const stretch of trace) {
    if (visit(stretch) === true) return;
    if (isBreathDue()) await breathe(signal);
  }
}
