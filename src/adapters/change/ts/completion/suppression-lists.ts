import { posix } from "node:path";
import { counted } from "../../../../plan/counted.js";
import { changedPaths, pathNow, type Change, type Snapshot } from "../change.js";
import type { Issue } from "../issue.js";
import { isFixture, isSuppressionList } from "../kinds.js";
import { jsonOf, recordOf } from "../syntax.js";
import { issue } from "./rules.js";

interface Entry {
  readonly list: string;
  readonly path: string;
  readonly rule: string;
  readonly count: number;
}

/** A list such as `eslint-suppressions.json` may shrink, and follow a file that moves. */
export function suppressionListIssues(change: Change): Issue[] {
  const lists = changedPaths(change, (path) => isSuppressionList(path) && !isFixture(path));
  const allowed = new Map(
    entriesIn(lists.before, change.before).flatMap(({ path, rule, count }) =>
      [path, pathNow(change, path)].map((each) => [`${each}\0${rule}`, count] as const),
    ),
  );
  return entriesIn(lists.after, change.after).flatMap(({ list, path, rule, count }) => {
    const more = count - (allowed.get(`${path}\0${rule}`) ?? 0);
    const message = `It silences ${counted(more, "more problem")} of \`${rule}\` in ${path}. Undo that, and mend what the linter reports.`;
    return more > 0 ? [issue("check-silenced", { file: list, line: 1, name: rule }, message)] : [];
  });
}

function entriesIn(lists: readonly string[], snapshot: Snapshot): Entry[] {
  return lists.flatMap((list) =>
    Object.entries(jsonOf(snapshot.get(list))).flatMap(([file, rules]) =>
      Object.entries(recordOf(rules)).map(([rule, entry]) => ({
        list,
        path: posix.join(posix.dirname(list), file),
        rule,
        count: Number(recordOf(entry)["count"]) || 0,
      })),
    ),
  );
}
