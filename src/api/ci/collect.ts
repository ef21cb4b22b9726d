/** Gathers what a job uploads, whatever became of its run. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { renderNoRun } from "../../report/ci/no-run.js";
import { REPORT_FOLDER } from "../../report/ci/pipeline.js";
import type { RunStatus } from "../../report/model.js";
import { digestOf } from "../../runtime/files/digest.js";
import { TrellisError } from "../../runtime/problem.js";
import { runUtility } from "../../runtime/process/utility.js";
import { createStateFolder, namesIn, PATHS, writeAtomically } from "../../runtime/store/layout.js";
import { RunRecord } from "../../runtime/store/run-record.js";
import { load, type LoadOptions } from "../load.js";
import { findEntry } from "../project.js";
import { renderReport, report } from "../report.js";
import { whyStateIsForeign } from "./checkout.js";

export interface Collected {
  readonly status: RunStatus;
  /** `null`, with a `reason`, where no run began. */
  readonly run: string | null;
  readonly reason?: string;
  /** Absolute. */
  readonly folder: string;
  readonly files: readonly string[];
}

const FILES = {
  html: "report.html",
  junit: "junit.xml",
  markdown: "report.md",
  sarif: "report.sarif",
} as const;

/** Writes the report of the latest run of exactly this plan, and the evidence of its gates. */
export async function collectReport(options: LoadOptions = {}): Promise<Collected> {
  const { root, name } = findEntry(options);
  const folder = join(root, REPORT_FOLDER);
  rmSync(folder, { recursive: true, force: true });
  createStateFolder(root);
  const run = await ownRun(root, options);
  if (typeof run === "string") {
    const texts = renderNoRun(options.workflow ?? name, run);
    for (const format of ["html", "junit", "markdown"] as const)
      writeAtomically(join(folder, FILES[format]), texts[format]);
    return { status: "error", run: null, reason: run, folder, files: namesIn(folder).sort() };
  }
  const model = await report({ ...options, run: run.id });
  for (const format of ["html", "junit", "markdown", "sarif"] as const)
    writeAtomically(join(folder, FILES[format]), await renderReport(model, format));
  const releases = join(root, PATHS.releases(run.plan.workflow));
  // An artifact would lose the files' modes, and refuses some of their names.
  if (namesIn(releases).length > 0) await pack(releases, ["."], join(folder, "evidence.tar.gz"));
  await pack(join(root, PATHS.runs), [run.id], join(folder, "run.tar.gz"));
  return { status: model.status, run: run.id, folder, files: namesIn(folder).sort() };
}

/** Or why there is none. */
async function ownRun(root: string, options: LoadOptions): Promise<RunRecord | string> {
  const foreign = await whyStateIsForeign(root);
  if (foreign !== undefined) return `${foreign}.`;
  try {
    const { plan } = await load(options);
    const run = RunRecord.latest(root, plan.workflow);
    return run?.planDigest === digestOf(plan) ? run : "No run of this plan began. The job's log says why.";
  } catch (error) {
    if (error instanceof TrellisError) return error.message;
    throw error;
  }
}

async function pack(cwd: string, names: readonly string[], archive: string): Promise<void> {
  const { problem } = await runUtility("tar", ["-czf", archive, ...names], { cwd });
  if (problem !== undefined) throw new TrellisError("broken", `Cannot write ${archive}: ${problem}.`);
}
