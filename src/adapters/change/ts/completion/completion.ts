import { governs, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { Modules } from "../modules.js";
import { settingsIssues } from "./loosened.js";
import { scriptIssues } from "./scripts.js";
import { stubIssues } from "./stubs.js";
import { suppressionListIssues } from "./suppression-lists.js";
import { suppressionIssues } from "./suppressions.js";
import { testIssues } from "./tests.js";
import { untypedIssues } from "./untyped.js";

export function findFakes(change: Change): Issue[] {
  const [old, now] = [new Modules(change.before, change.root), new Modules(change.after, change.root)];
  const inFolder = [
    ...testIssues(change, old, now),
    ...suppressionIssues(change),
    ...stubIssues(change),
    ...untypedIssues(change, now),
  ];
  return [
    ...inFolder.filter(({ file }) => change.isJudged(file)),
    ...[
      ...scriptIssues(change),
      ...settingsIssues(change, old, now),
      ...suppressionListIssues(change),
    ].filter(({ file }) => governs(file, change)),
  ];
}
