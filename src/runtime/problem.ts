import type { Verdict } from "../plan/adapter.js";

/** Ends one check, gate or action short of a pass. The runner records it as that work's result. */
export class WorkProblem extends Error {
  constructor(
    readonly verdict: Exclude<Verdict, "pass" | "warn">,
    message: string,
  ) {
    super(message);
  }
}

/** Ends a whole command, with a message for the user. */
export class TrellisError extends Error {
  constructor(
    /** `invalid`: the call is wrong. `stale`: files have changed. `broken`: the machine or the stored state is at fault. */
    readonly kind: "invalid" | "stale" | "broken",
    message: string,
  ) {
    super(message);
  }
}

/** An error of the operating system, such as a file that cannot be read. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** Gives `undefined` where a path does not exist. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error) && ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(error.code ?? ""))
      return undefined;
    throw error;
  }
}
