import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { findStateRoot, startFolder } from "../../api/project.js";
import { renderReport, report } from "../../api/report.js";
import type { ReportFormat } from "../../report/formats.js";
import { isSystemError, TrellisError } from "../../runtime/problem.js";
import { PATHS } from "../../runtime/store/layout.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { out, printJson, shownPath } from "../print/output.js";

interface ReportFlags extends Omit<GlobalFlags, "format"> {
  readonly format: ReportFormat | "text";
  readonly run?: string;
  readonly workflow?: string;
  readonly output?: string;
  readonly base?: string;
}

/** An earlier report in the work tree is an input of every check that has no `inputs`. */
const REPORT_ENDING = /\.(?:html?|xml|sarif|md|json)$/i;

export async function reportCommand(flags: ReportFlags): Promise<number> {
  const { run, workflow, base, output } = flags;
  const project = projectOf({ ...flags, format: "text" });
  const format = flags.format === "text" ? "html" : flags.format;
  const model = await report({ ...project, run, workflow, base });
  const text = await renderReport(model, format);
  if (output === "-" || (output === undefined && format !== "html")) {
    out.write(text.trimEnd());
    return EXIT.passed;
  }
  // A new file in the work tree would void the results that belong to all of it.
  const file =
    output === undefined
      ? join(findStateRoot(project), PATHS.run(model.run.id), "report.html")
      : resolve(startFolder(project), output);
  const own = [model.run.source, ...model.inputs.map(({ path }) => path)];
  if (own.some((path) => resolve(findStateRoot(project), path) === file) && !REPORT_ENDING.test(file))
    throw new TrellisError("invalid", `${output} is one of the run's own files, so it is not overwritten.`);
  write(file, text);
  if (format === "json") printJson({ status: model.status, run: model.run.id, file });
  else out.write(shownPath("/", file));
  return EXIT.passed;
}

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const isCallers = ["EISDIR", "ENOTDIR", "EEXIST", "ENOENT", "ENAMETOOLONG"].includes(error.code ?? "");
    const why = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
    throw new TrellisError(isCallers ? "invalid" : "broken", `Cannot write ${file}: ${why}.`);
  }
}
