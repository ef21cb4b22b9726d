import { constants } from "node:os";
import { CommanderError } from "commander";
import { findEntry } from "../api/project.js";
import { CompileError } from "../api/workflow.js";
import { isDiskFull, isSystemError, TrellisError } from "../runtime/problem.js";
import { EXIT, Interrupted } from "./exit.js";
import { projectOf, type GlobalFlags } from "./flags.js";
import { formatDiagnostics } from "./print/diagnostics.js";
import { err, isUnderGithub, printable, printJson } from "./print/output.js";

const EXIT_OF_KIND = { invalid: EXIT.invalid, stale: EXIT.failed, broken: EXIT.broken } as const;

/** The fields that a command's JSON has even when it could not start. */
const EMPTY_RESULTS: Readonly<Record<string, object>> = {
  run: { run: null, steps: [] },
  verify: { run: null, steps: [] },
  resume: { run: null, steps: [] },
  "ci release": { run: null, steps: [] },
  done: { accepted: false },
  gate: { open: false },
  fmt: { files: [] },
  "trace verify": { intact: false },
  "evidence verify": { verified: false },
  "worktree remove": { removed: false },
  "wave diff": { match: false, mismatches: [] },
};

/** The commands that tell GitHub Actions of their findings. The output of others may be a file. */
const ANNOTATED = ["check", "lint", "run", "verify", "resume", "ci"];

/** Tells the user what ended a command, and gives the exit code. */
export async function reportFailure(
  error: unknown,
  flags: GlobalFlags,
  [first = "", second]: readonly string[] = [],
): Promise<number> {
  const command = ["ci", "wave", "trace", "evidence", "worktree"].includes(first)
    ? `${first} ${second}`
    : first;
  const [message, exitCode] = describe(error);
  const diagnostics = error instanceof CompileError ? error.diagnostics : [];
  if (flags.format === "json")
    printJson({ status: "error", ...EMPTY_RESULTS[command], error: message, diagnostics });
  else if (diagnostics.length > 0)
    err.write(formatDiagnostics(diagnostics, findEntry(projectOf(flags)).root, err.style));
  else err.write(`${err.style.red(err.style.bold("error:"))} ${printable(message)}`);
  if (process.env["TRELLIS_DEBUG"] && error instanceof Error) err.write(error.stack ?? "");
  if (isUnderGithub && ANNOTATED.includes(first)) {
    const { tellOfDiagnostics, tellOfError } = await import("./github.js");
    if (diagnostics.length === 0) await tellOfError(message, flags);
    else await tellOfDiagnostics(diagnostics, findEntry(projectOf(flags)).root, flags);
  }
  return exitCode;
}

function describe(error: unknown): [message: string, exitCode: number] {
  if (error instanceof TrellisError) return [error.message, EXIT_OF_KIND[error.kind]];
  if (error instanceof CommanderError) return [error.message.replace(/^error: /, ""), EXIT.invalid];
  if (error instanceof Interrupted) return [error.message, 128 + constants.signals[error.signal]];
  if (isDiskFull(error))
    return [
      "The disk is full, so Trellis stopped. Make room, then run the same command again: it goes on from what was recorded.",
      EXIT.broken,
    ];
  if (isSystemError(error)) return [error.message, EXIT.broken];
  return [`Trellis broke: ${String(error)}. This is a bug; set TRELLIS_DEBUG=1 to see where.`, EXIT.broken];
}
