import { buffer } from "node:stream/consumers";
import { formatBytes, formatFiles, type FormatReport } from "../../api/format.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { counted, err, out, printJson, shownPath } from "../print/output.js";

interface FmtFlags extends GlobalFlags {
  readonly paths?: readonly string[];
  readonly check?: boolean;
}

export async function fmtCommand(flags: FmtFlags): Promise<number> {
  const { paths, check = false } = flags;
  const isFilter = paths?.length === 1 && paths[0] === "-";
  const report = isFilter
    ? formatBytes(await buffer(process.stdin))
    : formatFiles({ ...projectOf(flags), paths, check });
  const { root, files, diagnostics, text } = report;
  if (flags.format === "json") printJson({ files, diagnostics, text });
  else if (!isFilter || check) printFiles(report, check);
  else process.stdout.write(text ?? "");
  if (diagnostics.length > 0 && flags.format !== "json")
    err.write(formatDiagnostics(diagnostics, root, err.style));
  if (diagnostics.length > 0) return EXIT.invalid;
  return check && files.some(({ status }) => status === "changed") ? EXIT.failed : EXIT.passed;
}

function printFiles({ root, files }: FormatReport, check: boolean): void {
  const changed = files.filter(({ status }) => status === "changed");
  for (const { file } of changed)
    out.write(`${check ? "Not formatted:" : "Formatted"} ${shownPath(root, file)}`);
  if (check && changed.length > 0) out.write("`trellis fmt` mends this.");
  if (files.every(({ status }) => status === "unchanged"))
    out.write(`${counted(files.length, "file")} checked, and nothing to change.`);
}
