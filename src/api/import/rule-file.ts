import { resolve } from "node:path";
import { placeOf, Problems, type Problem } from "../../compiler/rule-files/datum.js";
import { readRuleSets, rulesOf, type Rules } from "../../compiler/rule-files/read.js";
import { SourceFile } from "../../compiler/source.js";
import { TrellisError } from "../../runtime/problem.js";
import { readUserFile } from "../project.js";

export { checkOf, type Norm } from "../../compiler/rule-files/norms.js";

export interface RuleFile extends Rules {
  /** Where a rule's meaning has changed, each with its file and line. */
  readonly warnings: readonly string[];
}

/** Reads one YAML or JSON rule file, whose `path` starts at `root`. Throws its first mistake. */
export function readRuleFile(root: string, path: string): RuleFile {
  const problems = new Problems();
  const sets = readRuleSets([openSettings(root, path)], problems);
  const worded = (wanted: Problem["severity"]): string[] =>
    problems.all
      .filter(({ severity }) => severity === wanted)
      .map(({ span, message, help }) => `${placeOf(span)}: ${message}. ${help ?? ""}`.trim());
  const [mistake] = worded("error");
  if (mistake !== undefined) throw new TrellisError("invalid", mistake);
  return { ...rulesOf(sets), warnings: worded("warning") };
}

export function openSettings(root: string, path: string): SourceFile {
  const read = readUserFile(resolve(root, path));
  if ("problem" in read) throw new TrellisError("invalid", `Cannot read ${path}: ${read.problem}.`);
  return new SourceFile(path, read.text);
}
