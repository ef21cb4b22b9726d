/** Asks the compiler again about a program whose mistakes have been told already. */
import type { Session } from "../../compiler/check/context.js";
import type { Outline } from "../../compiler/check/outline.js";
import { profilesFor, type Profile } from "../../compiler/check/profiles.js";
import type { Program } from "../../compiler/check/program.js";
import { Aborted, Reporter } from "../../compiler/diagnostics/reporter.js";

export function quietSession(program: Program): Session {
  return { program, reporter: new Reporter(Infinity), secrets: new Map(), globs: { read: [], written: [] } };
}

export function profilesOf(workflow: Outline, program: Program): ReadonlyMap<string, Profile> {
  return unlessAborted(() => profilesFor(workflow, quietSession(program))) ?? new Map();
}

export function unlessAborted<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Aborted) return undefined;
    throw error;
  }
}
