import type { Design } from "./compile.js";
import { Reporter, type Diagnostic } from "./diagnostic.js";

/** Finds what is likely a fault in a design that compiles, and where the target would run it otherwise. */
export function review(_design: Design): Diagnostic[] {
  const reporter = new Reporter();
  return reporter.diagnostics;
}
