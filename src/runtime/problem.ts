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

/** The problem behind an error that the user can mend. Any other error is a bug. */
export function asProblem(error: unknown): WorkProblem | undefined {
  if (error instanceof WorkProblem) return error;
  return isSystemError(error) && !isDiskFull(error) ? new WorkProblem("error", error.message) : undefined;
}

/** For a `catch`: where no step is at work, a problem ends the whole command. */
export function asCommandError(lead: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof WorkProblem)) throw error;
    const kind = ({ invalid: "invalid", fail: "stale", error: "broken" } as const)[error.verdict];
    throw new TrellisError(kind, `${lead}: ${error.message}.`);
  };
}

/** Gives `undefined` where stored state is damaged. */
export function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof TrellisError && error.kind === "broken") return undefined;
    throw error;
  }
}

/** No verdict of any work: the run stays open, to go on when there is room. */
export function isDiskFull(error: unknown): boolean {
  return isSystemError(error) && ["ENOSPC", "EDQUOT", "EFBIG"].includes(error.code ?? "");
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

/** Gives `undefined` whatever the operating system has against it. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}
