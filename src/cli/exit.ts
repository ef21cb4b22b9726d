import type { RunSummary } from "../runtime/summary.js";

export const EXIT = { passed: 0, failed: 1, invalid: 2, waiting: 3, broken: 4 } as const;

export function exitCodeOf({ status, verdict }: Pick<RunSummary, "status" | "verdict">): number {
  switch (status) {
    case "passed":
    case "waiting":
      return EXIT[status];
    case "failed":
    case "blocked":
      return EXIT.failed;
    case "error":
      return verdict === "invalid" ? EXIT.invalid : EXIT.broken;
  }
}

/** What ends a command when the user does. */
export class Interrupted extends Error {
  constructor(readonly signal: NodeJS.Signals) {
    super(`Stopped by ${signal}.`);
  }
}

/** Children live in process groups of their own, so Trellis must outlive a signal to end them. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => controller.abort(new Interrupted(signal)));
  }
  return controller.signal;
}
