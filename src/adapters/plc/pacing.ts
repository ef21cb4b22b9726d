import type { Stretch, Trace } from "../../softplc/index.js";
import { breathe, isBreathDue } from "../breathe.js";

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
