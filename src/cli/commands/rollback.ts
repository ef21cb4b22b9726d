import { rollback } from "../../api/history.js";
import { EXIT } from "../exit.js";
import { lookupOf, wordingFor, type RunFlags } from "../flags.js";
import { counted, firstOf, oneLine, out, printJson } from "../print/output.js";

interface RollbackFlags extends RunFlags {
  readonly to: string;
  readonly after?: boolean;
}

const SHOWN_FILES = 50;

export async function rollbackCommand(flags: RollbackFlags): Promise<number> {
  const { to, after } = flags;
  const result = await rollback({ to, after }, lookupOf(flags));
  const { run, commit, saved, restored, removed, undone } = result;
  const files = [
    ...restored.map((path) => `restored  ${oneLine(path)}`),
    ...removed.map((path) => `removed   ${oneLine(path)}`),
  ];
  const moment = commit.startsWith(to)
    ? "before that rollback"
    : `${after ? "after" : "before"} ${oneLine(to)}`;
  const lines = [
    ...firstOf(files, SHOWN_FILES, "; `--format json` lists them"),
    `The files are as they were ${moment}: ${counted(restored.length, "file")} restored, ${removed.length} removed.`,
    ...(undone.length > 0
      ? [`If the run goes on, these tasks are set again: ${oneLine(undone.join(", "))}.`]
      : []),
    `What was there is saved. To bring it back: ${wordingFor(flags)("rollback", run, "--to", saved.slice(0, 12))}`,
  ];
  if (flags.format === "json") printJson(result);
  else out.write(lines.join("\n"));
  return EXIT.passed;
}
