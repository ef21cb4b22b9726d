import { listRuns, trace, verifyTraces } from "../../api/history.js";
import { findStateRoot } from "../../api/project.js";
import { EXIT } from "../exit.js";
import { lookupOf, type RunFlags } from "../flags.js";
import { counted, oneLine, out, printJson } from "../print/output.js";
import { INDENT, statusLine } from "../print/results.js";
import { formatRuns, formatTrace } from "../print/trace.js";

export async function traceListCommand(flags: RunFlags & { readonly limit?: number }): Promise<number> {
  const runs = await listRuns({ ...lookupOf(flags), limit: flags.limit });
  if (flags.format === "json") printJson({ runs });
  else out.write(runs.length > 0 ? formatRuns(runs, out.style) : "There is no run yet.");
  return EXIT.passed;
}

export async function traceViewCommand(flags: RunFlags & { readonly all?: boolean }): Promise<number> {
  const found = await trace(lookupOf(flags));
  if (flags.format === "json") printJson(found);
  else out.write(formatTrace(found, flags.all === true, findStateRoot(lookupOf(flags)), out.style));
  return EXIT.passed;
}

export async function traceVerifyCommand(flags: RunFlags): Promise<number> {
  const runs = verifyTraces(lookupOf(flags));
  const intact = runs.every((run) => run.intact);
  const lines = runs.flatMap(({ run, problems, notes, records, head }) => [
    problems.length > 0
      ? statusLine("broken", run, undefined, out.style)
      : statusLine(
          "intact",
          run,
          `${counted(records, "record")}${head ? `, ending in ${head.slice(0, 12)}` : ""}`,
          out.style,
        ),
    ...[...problems, ...notes].map((text) => INDENT + oneLine(text)),
  ]);
  if (flags.format === "json") printJson({ intact, runs });
  else out.write(lines.join("\n"));
  return intact ? EXIT.passed : EXIT.failed;
}
