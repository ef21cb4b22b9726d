import { dryRun, resume, run, verify, type RunOptions } from "../../api/run.js";
import type { Workflow } from "../../api/workflow.js";
import type { OpenedWorktree } from "../../api/worktree.js";
import type { RunSummary } from "../../runtime/summary.js";
import { abortOnSignals, EXIT, exitCodeOf } from "../exit.js";
import { lookupOf, wordingFor, workflowOf, type RunFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { err, isUnderGithub, oneLine, out, printJson } from "../print/output.js";
import { openProgress } from "../print/progress.js";
import { RunPrinter } from "../print/run-printer.js";
import { temporalOf, type EngineFlags } from "./engine-flags.js";
import type { WorktreeFlags } from "./enter-worktree.js";

interface StartFlags extends WorktreeFlags, RunFlags, EngineFlags {
  readonly jobs?: number;
  readonly force?: boolean;
  readonly new?: boolean;
  readonly dryRun?: boolean;
}

export const runCommand = (flags: StartFlags): Promise<number> => start(run, flags);
export const verifyCommand = (flags: StartFlags): Promise<number> => start(verify, flags);

export async function resumeCommand(flags: StartFlags): Promise<number> {
  const { loadRun } = await import("../../api/load-run.js");
  const workflow = await loadRun({ ...lookupOf(flags), params: flags.param });
  return execute(workflow, (options) => resume(workflow, options), flags);
}

async function start(how: typeof run, flags: StartFlags): Promise<number> {
  if (!flags.worktree && (flags.worktreeName ?? flags.rules) === undefined)
    return startIn(undefined, how, flags);
  const { enterWorktree } = await import("./enter-worktree.js");
  return enterWorktree(flags, (tree, inside) => startIn(tree, how, inside));
}

async function startIn(
  worktree: OpenedWorktree | undefined,
  how: typeof run,
  flags: StartFlags,
): Promise<number> {
  const workflow = await workflowOf(flags, { cache: !flags.force && !flags.dryRun });
  if (!flags.dryRun) return execute(workflow, (options) => how(workflow, options), flags, worktree);
  const forecast = await dryRun(workflow, { ...optionsOf(flags), verifyOnly: how === verify });
  if (flags.format === "json") printJson({ ...forecast, diagnostics: workflow.warnings });
  else {
    warnOf(workflow);
    out.write((await import("../print/dry-run.js")).formatDryRun(forecast, out.style));
  }
  return forecast.steps.some(({ would }) => would === "fail") ? EXIT.failed : EXIT.passed;
}

export async function execute(
  workflow: Workflow,
  go: (options: RunOptions) => Promise<RunSummary>,
  flags: StartFlags,
  worktree?: OpenedWorktree,
): Promise<number> {
  if (flags.format === "json") {
    const warnings: string[] = [];
    const onEvent: RunOptions["onEvent"] = (event) =>
      event.type === "run.warned" && warnings.push(event.message);
    const onWait = ({ requests }: RunSummary): void =>
      err.write(oneLine(`Waiting for ${requests.map(({ id }) => id).join(", ")}.`));
    const summary = await go({ ...optionsOf(flags), onEvent, onWait: flags.wait ? onWait : undefined });
    printJson({ ...summary, worktree, warnings, diagnostics: workflow.warnings });
    return conclude(summary, workflow, flags);
  }
  warnOf(workflow);
  const progress = await openProgress();
  try {
    const printer = new RunPrinter(workflow, progress);
    const onWait = (summary: RunSummary): void => printer.wait(summary, wordingFor(flags));
    const summary = await go({
      ...optionsOf(flags),
      onEvent: (event) => printer.event(event),
      onWait: flags.wait ? onWait : undefined,
    });
    printer.finish(summary, wordingFor(flags));
    return await conclude(summary, workflow, flags);
  } finally {
    progress.close();
  }
}

async function conclude(summary: RunSummary, workflow: Workflow, flags: StartFlags): Promise<number> {
  if (isUnderGithub) await (await import("../github.js")).tellOfRun(workflow, summary.run, flags);
  return exitCodeOf(summary);
}

function optionsOf(flags: StartFlags): RunOptions {
  return {
    jobs: flags.jobs,
    force: flags.force,
    fresh: flags.new,
    temporal: temporalOf(flags),
    signal: abortOnSignals(),
  };
}

function warnOf({ warnings, root }: Workflow): void {
  if (warnings.length > 0) err.write(`${formatDiagnostics(warnings, root, err.style)}\n`);
}
