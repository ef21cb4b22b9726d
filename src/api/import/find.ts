import { basename, join, relative, resolve } from "node:path";
import { listed } from "../../compiler/diagnostics/suggest.js";
import { LIMITS } from "../../compiler/limits.js";
import { isRuleFile } from "../../compiler/rule-files/read.js";
import { statOf, walk } from "../../runtime/files/walk.js";
import { TrellisError } from "../../runtime/problem.js";
import type { Settings } from "./convert.js";
import { isProjectFile } from "./project-file.js";
import { openSettings } from "./rule-file.js";

export interface Found extends Settings {
  /** Files among the rules that are neither YAML nor JSON. */
  readonly skipped: readonly string[];
  /** Rule files that were passed over, since they or their folders are hidden. */
  readonly hidden: readonly string[];
}

/** Each path is a file of settings, a project's folder or a folder of rule files. */
export function findSettings(root: string, given: readonly string[]): Found {
  const hidden = new Set<string>();
  const paths = [
    ...new Set((given.length > 0 ? given : ["."]).flatMap((path) => filesAt(root, path, hidden))),
  ];
  if (paths.length > LIMITS.files)
    throw new TrellisError("invalid", `There are more than ${LIMITS.files} files to import.`);
  const files = paths.filter(isSettingsFile).map((path) => openSettings(root, path));
  const projects = files.filter(isProjectFile);
  const [project, second] = projects;
  if (second)
    throw new TrellisError(
      "invalid",
      `${listed(projects.map(({ path }) => path))} each describe a project. Name the one to import, and the rules folder.`,
    );
  const ruleFiles = files.filter((file) => file !== project);
  return {
    project,
    ruleFiles,
    folderName: basename(root),
    skipped: paths.filter((path) => !isSettingsFile(path)),
    hidden: [...hidden].filter((path) => !paths.includes(path)),
  };
}

function isSettingsFile(path: string): boolean {
  return isRuleFile(path) || /\.toml$/i.test(path);
}

function filesAt(root: string, given: string, hidden: Set<string>): string[] {
  const folder = resolve(root, given);
  const path = relative(root, folder);
  const stats = statOf(folder);
  if (!stats) throw new TrellisError("invalid", `There is no file or folder ${given}.`);
  if (!stats.isDirectory()) {
    if (isSettingsFile(path)) return [path];
    throw new TrellisError(
      "invalid",
      `Cannot import ${given}: its name must end in .toml, .yaml, .yml or .json.`,
    );
  }
  const under = (start: string): string[] =>
    walk(root, start, { followLinks: true, skips: (each) => basename(each) === "node_modules" }).filter(
      (file) => {
        const isHidden = /(?:^|\/)\./.test(relative(start, file));
        if (isHidden && isRuleFile(file)) hidden.add(file);
        return !isHidden;
      },
    );
  const projects = walk(root, path, { depth: 0, followLinks: true }).filter((file) =>
    /^trellis\.(?:toml|ya?ml)$/i.test(basename(file)),
  );
  const ofProject = [...projects, ...under(join(path, "rules"))];
  const files = ofProject.length === 0 && path !== "" ? under(path) : ofProject;
  if (files.some(isSettingsFile)) return files;
  throw new TrellisError(
    "invalid",
    `There is no trellis.toml, trellis.yaml or rules folder with YAML or JSON in ${folder}. Name the files, or start afresh with \`trellis init\`.`,
  );
}
