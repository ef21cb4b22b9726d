/** Under GitHub Actions, a command's findings also become annotations and the step's summary. */
import { join } from "node:path";
import { checkoutOf } from "../api/ci/checkout.js";
import { addToSummary } from "../api/ci/step-summary.js";
import { renderReport, report } from "../api/report.js";
import type { Workflow } from "../api/workflow.js";
import type { DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { annotationsOf, renderAnnotations, type Annotation } from "../report/ci/annotations.js";
import { fenced } from "../report/markdown.js";
import { placeOf } from "../report/words.js";
import type { GlobalFlags } from "./flags.js";
import { err, oneLine, out } from "./print/output.js";

export function tellOfRun(
  { root, origin, warnings }: Workflow,
  run: string,
  flags: GlobalFlags,
): Promise<void> {
  return whateverHappens(async () => {
    const model = await report({ cwd: root, file: origin?.file && join(root, origin.file), run });
    annotate([...annotationsOf(model), ...warnings.map(annotationOf)], model.run.folder, flags);
    addToSummary(await renderReport(model, "markdown"));
  });
}

export function tellOfDiagnostics(
  diagnostics: readonly DiagnosticData[],
  root: string,
  flags: GlobalFlags,
): Promise<void> {
  return whateverHappens(() => {
    if (diagnostics.length === 0) return;
    annotate(diagnostics.map(annotationOf), checkoutOf(root).folder, flags);
    const lines = diagnostics.map(
      (each) => `${placeOf(each)}: ${each.severity}[${each.code}]: ${each.message}`,
    );
    const fails = diagnostics.some(({ severity }) => severity === "error");
    addToSummary(
      `# ${fails ? "✗ The workflow does not compile" : "! The workflow has warnings"}\n\n${fenced(lines.join("\n"), "text")}\n`,
    );
  });
}

export function tellOfError(message: string, flags: GlobalFlags): Promise<void> {
  return whateverHappens(() => {
    annotate([{ level: "error", title: "Trellis", message }], "", flags);
    addToSummary(`# ✗ Trellis stopped\n\n${fenced(message, "text")}\n`);
  });
}

function annotationOf({ severity, code, message, help, file, line, column }: DiagnosticData): Annotation {
  return {
    level: severity,
    title: code,
    message: [message, help].filter(Boolean).join("\n"),
    file,
    line,
    column,
  };
}

/** The runner reads both streams, and JSON must have standard output to itself. */
function annotate(annotations: readonly Annotation[], folder: string, { format }: GlobalFlags): void {
  for (const line of renderAnnotations(annotations, folder)) (format === "json" ? err : out).write(line);
}

/** No verdict depends on it. */
async function whateverHappens(tell: () => Promise<void> | void): Promise<void> {
  try {
    await tell();
  } catch (error) {
    err.write(
      `warning: GitHub was not told all: ${oneLine(error instanceof Error ? error.message : String(error))}`,
    );
  }
}
