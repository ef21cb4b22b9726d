import { run, verify } from "../../api/run.js";
import { quoteWord } from "../../runtime/process/command.js";
import type { RunSummary } from "../../runtime/summary.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { projectArguments, workflowOf, type WorkflowFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { err, printJson } from "../print/output.js";
import { openProgress } from "../print/progress.js";
import { RunPrinter } from "../print/run-printer.js";

interface RunFlags extends WorkflowFlags {
  readonly jobs?: number;
  readonly force?: boolean;
  readonly new?: boolean;
}

export const runCommand = (flags: RunFlags): Promise<number> => execute(run, flags);
export const verifyCommand = (flags: RunFlags): Promise<number> => execute(verify, flags);

async function execute(start: typeof run, flags: RunFlags): Promise<number> {
  const workflow = await workflowOf(flags, { cache: !flags.force });
  const options = { jobs: flags.jobs, force: flags.force, fresh: flags.new, signal: abortOnSignals() };
  if (flags.format === "json") {
    const summary = await start(workflow, options);
    printJson({ ...summary, diagnostics: workflow.warnings });
    return exitCodeOf(summary);
  }
  if (workflow.warnings.length > 0)
    err.write(`${formatDiagnostics(workflow.warnings, workflow.root, err.style)}\n`);
  const progress = await openProgress();
  try {
    const printer = new RunPrinter(workflow, progress);
    const summary = await start(workflow, { ...options, onEvent: (event) => printer.event(event) });
    printer.finish(summary, (...words) =>
      ["trellis", ...projectArguments(flags), ...words].map(quoteWord).join(" "),
    );
    return exitCodeOf(summary);
  } finally {
    progress.close();
  }
}

function exitCodeOf({ status, verdict }: RunSummary): number {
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
