import { REPORT_FORMAT, type Report } from "../../report/model.js";
import { requirementMatrix } from "../../report/requirements.js";
import { Secrets } from "../../runtime/process/secrets.js";
import { openRun } from "../../runtime/store/run-list.js";
import { RunRecord } from "../../runtime/store/run-record.js";
import { Workspace } from "../../runtime/work/workspace.js";
import { adaptersOf, findStateRoot } from "../project.js";
import type { ReportOptions } from "../report.js";
import { surroundingsOf } from "../workflow.js";
import { compareWithGit } from "./against-git.js";
import { compareWithPreviousPass } from "./against-run.js";
import { decisionsOf } from "./decisions.js";
import { Expectations } from "./expectations.js";
import { Repository } from "./repository.js";
import { RunFiles } from "./run-files.js";
import { findChangesSince, sourceOf } from "./since.js";
import { standingOf } from "./standing.js";
import { stepsOf, toolsOf, witnessesOf } from "./steps.js";

export async function buildReport(options: ReportOptions): Promise<Report> {
  const root = findStateRoot(options);
  const run = openRun(root, options);
  const { plan, start } = run;
  const adapters = adaptersOf(options);
  const workspace = new Workspace(run, surroundingsOf({ root, adapters, secrets: new Secrets() }));
  const files = new RunFiles(run, workspace);
  const expectations = new Expectations(adapters, files);
  const repository = Repository.around(root);
  const since = await findChangesSince(files, workspace, options);
  const standing = standingOf(run);
  const steps = stepsOf(standing, files);
  const latest = RunRecord.latestId(root, plan.workflow);
  const last = run.records.at(-1);
  return {
    format: REPORT_FORMAT,
    status: standing.status,
    run: {
      id: run.id,
      workflow: plan.workflow,
      profile: plan.profile.name,
      params: plan.params,
      started: start.at,
      updated: last?.at ?? start.at,
      trellis: start.trellis,
      plan: run.planDigest,
      journal: last?.hash,
      source: sourceOf(run, options.file),
      folder: repository?.folder ?? "",
    },
    changedSince: since.changes,
    caveats: [
      ...(latest === undefined || latest === run.id
        ? []
        : [`This is not the workflow's latest run, which is ${latest}.`]),
      ...(start.format < 2
        ? [
            "An older Trellis made this run. It kept no waveforms, no list of scenarios and no copies of files.",
          ]
        : []),
      ...since.caveats,
      ...run.records.flatMap((record) => (record.type === "run.warned" ? record.message : [])),
    ],
    steps,
    requirements: requirementMatrix(witnessesOf(run, steps, expectations)),
    comparisons: [
      compareWithPreviousPass(files, expectations, workspace),
      compareWithGit(repository, options.base, { files, expectations, since: since.changes }),
    ],
    decisions: decisionsOf(run.records),
    tools: toolsOf(run),
    inputs: files.hashed(),
  };
}
