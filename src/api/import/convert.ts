import { Problems, type Problem } from "../../compiler/rule-files/datum.js";
import { readRuleSets, rulesOf, warnOfWorktreeNorms } from "../../compiler/rule-files/read.js";
import type { SourceFile } from "../../compiler/source.js";
import { layOut } from "./layout.js";
import { policyBlocks } from "./policies.js";
import { readProjectFile } from "./project-file.js";
import { workflowBlock } from "./workflow.js";

export interface Settings {
  readonly project?: SourceFile | undefined;
  readonly ruleFiles: readonly SourceFile[];
  /** Names the workflow of a project that has no name. */
  readonly folderName: string;
}

export interface Conversion {
  /** Missing after a mistake. */
  readonly text?: string;
  /** By file and line. */
  readonly problems: readonly Problem[];
}

export function convert({ project: projectFile, ruleFiles, folderName }: Settings): Conversion {
  const problems = new Problems();
  const project = (projectFile && readProjectFile(projectFile, problems)) ?? {};
  const sets = readRuleSets(ruleFiles, problems);
  warnOfWorktreeNorms(sets, problems);
  const policies = policyBlocks(project, sets, problems);
  const workflow = workflowBlock(project, rulesOf(sets).norms, folderName, problems);
  const blocks = workflow ? [...policies, workflow] : policies;
  const files = projectFile ? [projectFile, ...ruleFiles] : ruleFiles;
  if (files[0] && blocks.length + problems.errors === 0)
    problems.error(
      files[0].span(0, 0),
      "These settings hold no rule and no step, so there is nothing to import",
    );
  // What would have become of settings that have a mistake is only a guess.
  const told = problems.all
    .filter(({ severity }) => problems.errors === 0 || severity === "error")
    .sort((a, b) => files.indexOf(a.span.file) - files.indexOf(b.span.file) || a.span.start - b.span.start);
  return problems.errors > 0 ? { problems: told } : { text: layOut(blocks), problems: told };
}
