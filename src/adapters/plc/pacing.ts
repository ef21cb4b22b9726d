import { setImmediate } from "node:timers/promises";
import type { Stretch, Trace } from "../../softplc/index.js";

const BREATH_MS = 20;

/** Reads a trace until `visit` returns true. It lets other work run now and then, and heeds the signal. */
export async function follow(
  trace: Trace,
  signal: AbortSignal,
  visit: (stretch: Stretch) => boolean | void,
): Promise<void> {
  let breathed = performance.now();
  for (const stretch of trace) {
    if (visit(stretch) === true) return;
    if (performance.now() - breathed < BREATH_MS) continue;
    await setImmediate();
    signal.throwIfAborted();
    breathed = performance.now();
  }
}
