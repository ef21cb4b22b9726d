import { rollback } from "../../api/history.js";
import { TrellisError } from "../../runtime/problem.js";
import { EXIT } from "../exit.js";
import { lookupOf, wordingFor, type RunFlags } from "../flags.js";
import { counted, firstOf, oneLine, out, printJson } from "../print/output.js";

interface RollbackFlags extends RunFlags {
  readonly to?: string;
  readonly after?: boolean;
  readonly undo?: boolean;
}

const SHOWN_FILES = 50;

export async function rollbackCommand(flags: RollbackFlags): Promise<number> {
  const { to, after, undo } = flags;
  if (to === undefined && !undo)
    throw new TrellisError("invalid", "Say where to go back to: --to STEP, or --undo.");
  const result = await rollback(to === undefined ? { undo: true } : { to, after }, lookupOf(flags));
  const { run, restored, removed, undone } = result;
  const files = [
    ...restored.map((path) => `restored  ${oneLine(path)}`),
    ...removed.map((path) => `removed   ${oneLine(path)}`),
  ];
  const moment =
    to === undefined ? "before the last rollback" : `${after ? "after" : "before"} ${oneLine(to)}`;
  const lines = [
    ...firstOf(files, SHOWN_FILES, "; `--format json` lists them"),
    `The files are as they were ${moment}: ${counted(restored.length, "file")} restored, ${removed.length} removed.`,
    ...(undone.length > 0
      ? [`If the run goes on, these tasks are set again: ${oneLine(undone.join(", "))}.`]
      : []),
    `What was there is saved. To bring it back: ${wordingFor(flags)("rollback", run, "--undo")}`,
  ];
  if (flags.format === "json") printJson(result);
  else out.write(lines.join("\n"));
  return EXIT.passed;
}
