import { shortDiff } from "../../report/diff.js";
import type { ChangedFile } from "../../report/model.js";

export interface Change extends Omit<ChangedFile, "diff" | "note"> {
  readonly before: () => Buffer | undefined;
  readonly after: () => Buffer | undefined;
}

const MAX_DIFFS = 60;

/** Expectations come first, and so are the last to go without a diff. */
export function describeChanges(changes: readonly Change[]): ChangedFile[] {
  let diffs = 0;
  return changes
    .toSorted((a, b) => Number(b.isExpectation) - Number(a.isExpectation) || (a.path < b.path ? -1 : 1))
    .map(({ before, after, ...file }) => {
      // A new file may be anything that lies about, such as a key.
      if (file.kind !== "changed" && !file.isExpectation) return file;
      if (++diffs > MAX_DIFFS) return { ...file, note: `Only the first ${MAX_DIFFS} diffs are shown.` };
      const old = file.kind === "added" ? "" : before()?.toString();
      const current = file.kind === "removed" ? "" : after()?.toString();
      if (old === undefined || current === undefined)
        return { ...file, note: "No diff: a version is not at hand." };
      return { ...file, ...shortDiff(old, current) };
    });
}
