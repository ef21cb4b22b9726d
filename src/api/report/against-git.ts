import type { Comparison, FileChange } from "../../report/model.js";
import { digestOfText } from "../../runtime/files/digest.js";
import { TrellisError } from "../../runtime/problem.js";
import { isProjectFile } from "../../runtime/store/layout.js";
import { type Change, describeChanges } from "./changed-files.js";
import type { Expectations } from "./expectations.js";
import type { Repository } from "./repository.js";
import type { RunFiles } from "./run-files.js";
import { kindOf } from "./since.js";

interface Subject {
  readonly files: RunFiles;
  readonly expectations: Expectations;
  readonly since: readonly FileChange[];
}

/** Compares a revision with the files as the run saw them, and with today's where it saw none. */
export function compareWithGit(
  repository: Repository | undefined,
  base: string | undefined,
  subject: Subject,
): Comparison {
  const none = (why: string): Comparison => ({ against: "git", files: [], notes: [why] });
  const commit = repository?.commitOf(base ?? "HEAD");
  if (base !== undefined && commit === undefined) {
    const why = repository
      ? "git knows no such commit. In a shallow clone, fetch it first"
      : "git cannot read a repository here";
    throw new TrellisError("invalid", `Cannot compare with ${JSON.stringify(base)}: ${why}.`);
  }
  if (!repository) return none("Git cannot read a repository that holds this project.");
  if (commit === undefined) return none("The repository has no commit yet.");
  try {
    const files = describeChanges(changesFrom(commit, repository, subject));
    const isUnread = ({ path, kind }: FileChange): boolean =>
      kind !== "removed" && !subject.files.digests.has(path);
    const notes = files.some(isUnread) ? ["Files that no check read are compared as they are today."] : [];
    return { against: "git", base: `${base ?? "HEAD"} (${commit.slice(0, 12)})`, files, notes };
  } catch (error) {
    if (!(error instanceof TrellisError)) throw error;
    return none(`Nothing was compared: ${error.message}.`);
  }
}

function changesFrom(
  commit: string,
  repository: Repository,
  { files, expectations, since }: Subject,
): Change[] {
  const objects = repository.filesOf(commit);
  const moved = new Map(since.map(({ path, kind }) => [path, kind]));
  const paths = new Set([...repository.changedFrom(commit), ...moved.keys()]);
  return [...paths].filter(isProjectFile).flatMap((path): Change | [] => {
    const [object, seen] = [objects.get(path), files.digests.get(path)];
    const isExpectation = expectations.has(path);
    if (path.startsWith("../") && seen === undefined && !isExpectation) return [];
    const exists = seen !== undefined || (moved.get(path) !== "added" && files.existsToday(path));
    if (object === undefined && !exists) return [];
    const before = (): Buffer | undefined => (object === undefined ? undefined : repository.content(object));
    const after = (): Buffer | undefined =>
      seen === undefined ? files.today(path) : files.content(path, seen);
    if (moved.has(path) && exists) {
      const [old, current] = [before(), seen ?? files.digestToday(path)];
      if (old && digestOfText(old) === current) return [];
    }
    return {
      path,
      kind: kindOf(object !== undefined, exists),
      isExpectation,
      before: () => files.ifHarmless(before()),
      after,
    };
  });
}
