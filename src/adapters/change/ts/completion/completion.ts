import { governs, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { Modules } from "../modules.js";
import { settingsIssues } from "./loosened.js";
import { scriptIssues } from "./scripts.js";
import { stubIssues } from "./stubs.js";
import { suppressionIssues } from "./suppressions.js";
import { testIssues } from "./tests.js";

export function findFakes(change: Change): Issue[] {
  const [old, now] = [new Modules(change.before, change.root), new Modules(change.after, change.root)];
  const inFolder = [...testIssues(change, old, now), ...suppressionIssues(change), ...stubIssues(change)];
  return [
    ...inFolder.filter(({ file }) => change.isJudged(file)),
    ...[...scriptIssues(change), ...settingsIssues(change, old, now)].filter(({ file }) =>
      governs(file, change),
    ),
  ];
}
