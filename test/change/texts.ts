import { testMatcher, type Change } from "../../src/adapters/change/ts/change.js";

export type Files = Record<string, string | null>;

/** A change with no repository. `edits` go on top of `files`, and `null` deletes. */
export function changeOf(files: Files, edits: Files): Change {
  const snapshot = (all: Files) =>
    new Map(Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== null));
  const [before, after] = [snapshot(files), snapshot({ ...files, ...edits })];
  return {
    before,
    after,
    files: Object.keys(edits).map((path) => ({
      status: !before.has(path) ? "added" : after.has(path) ? "modified" : "deleted",
      path,
      oldPath: path,
      linesAdded: 1,
      linesRemoved: 1,
    })),
    isJudged: () => true,
    isTest: testMatcher([]),
  };
}

/** Each rule once; a warning's has a question mark. */
export function rulesOf(issues: readonly { rule?: string; severity: string }[]): string {
  return [...new Set(issues.map(({ rule, severity }) => `${rule}${severity === "warning" ? "?" : ""}`))]
    .sort()
    .join(" ");
}
