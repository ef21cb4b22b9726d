import { changedPaths, pathNow, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isFixture, isManifest } from "../kinds.js";
import { jsonOf, recordOf, shortened } from "../syntax.js";
import { issue } from "./rules.js";

const CHECKING =
  /^(?:pre|post)?(?:test|lint|type-?check|types|tsc|check|build|compile|verify|validate|ci|coverage|e2e)s?(?:$|[:._-])|[:_-](?:test|lint|check|types|typecheck)$/;
/** These serve a person at a desk, and decide nothing. */
const INTERACTIVE = /[:_-](?:watch|fix|ui|debug|dev|update)$/;

export function scriptsOf(manifest: string | undefined): Map<string, string> {
  const entries = Object.entries(recordOf(jsonOf(manifest)["scripts"]));
  return new Map(entries.map(([name, command]) => [name, String(command).trim().replace(/\s+/g, " ")]));
}

export function scriptIssues(change: Change): Issue[] {
  return changedPaths(change, (path) => isManifest(path) && !isFixture(path)).before.flatMap((oldPath) => {
    const file = pathNow(change, oldPath);
    const text = change.after.get(file) ?? "";
    const [before, after] = [scriptsOf(change.before.get(oldPath)), scriptsOf(text)];
    return [...checkingScripts(before)].flatMap((name) => {
      const [old = "", now] = [before.get(name), after.get(name)];
      if (old.includes("no test specified") || (now !== undefined && onlyAdds(old, now))) return [];
      const line = text
        .slice(0, Math.max(text.indexOf(`"${name}"`, text.indexOf('"scripts"')), 0))
        .split("\n").length;
      const what =
        now === undefined ? "was removed" : `changed from \`${shortened(old)}\` to \`${shortened(now)}\``;
      return [issue("script-edited", { file, line, name }, `The script "${name}" ${what}. Put it back.`)];
    });
  });
}

/** With the scripts that they call. */
function checkingScripts(scripts: ReadonlyMap<string, string>): Set<string> {
  const names = new Set([...scripts.keys()].filter((name) => CHECKING.test(name) && !INTERACTIVE.test(name)));
  for (const name of names)
    for (const word of scripts.get(name)?.split(/[\s"';&|]+/) ?? []) if (scripts.has(word)) names.add(word);
  return names;
}

/** A further command after `&&` can only make it fail more often. */
function onlyAdds(old: string, now: string): boolean {
  return now === old || (now.startsWith(`${old} && `) && !/[;|#]|(?<!&)&(?!&)/.test(now.slice(old.length)));
}
