import { importSettings } from "../../api/import/import.js";
import { EXIT } from "../exit.js";
import { wordingFor, type GlobalFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { counted, err, oneLine, out, printJson, shownPath } from "../print/output.js";

interface Flags extends GlobalFlags {
  readonly paths?: readonly string[];
  readonly output?: string;
  readonly force?: boolean;
}

export function importCommand(flags: Flags): Promise<number> {
  const { directory: cwd, paths, output = flags.file, force } = flags;
  const { root, ...imported } = importSettings({ cwd, paths, output, force });
  const { sources, file, text, diagnostics, notes } = imported;
  if (flags.format === "json") printJson({ status: text === null ? "error" : "passed", ...imported });
  else {
    for (const note of notes)
      err.write(
        `${err.style.cyan("note:")} ${shownPath(root, note.file)}:${note.line}: ${oneLine(note.message)}`,
      );
    if (diagnostics.length > 0)
      err.write(`${notes.length > 0 ? "\n" : ""}${formatDiagnostics(diagnostics, root, err.style)}`);
    const command = wordingFor({ ...flags, file: output });
    if (text === null) err.write("Nothing was written.");
    else if (file === null) out.write(text.trimEnd());
    else
      out.write(
        `Wrote ${shownPath(root, file)} from ${counted(sources.length, "file")}. Read it, then put an agent on it: ${oneLine(command("hook", "install", "AGENT"))}`,
      );
  }
  return Promise.resolve(text === null ? EXIT.invalid : EXIT.passed);
}
