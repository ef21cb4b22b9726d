import type { Rule } from "../../plan/plan.js";
import type { FileAct } from "../acts.js";
import { below, knownFolder } from "../paths.js";
import type { Operation, Ruling } from "../rails.js";
import { RESET } from "../repeats.js";
import { ALLOWED, stronger } from "../rulings.js";
import { isKnown, shown } from "../text.js";
import { judgeProtected } from "./built-in.js";
import type { Hearing, Match } from "./hearing.js";
import { globsOf, heldBy, matchOf, mayMatch, type Glob } from "./places.js";
import { judgeAllowLists, judgeTasks } from "./scopes.js";

const DOING = { write: "writing", delete: "deleting", read: "reading" } as const;

export function judgeFile(act: FileAct, hearing: Hearing): Ruling {
  const { operation, path } = act;
  const { root, worktree } = hearing.rails;
  const name = (of: string): string => (below(root, of) ?? of) || ".";
  const describe = (): string =>
    `${DOING[operation]} ${shown(name(path))}${act.alias ? ` through ${shown(name(act.alias))}` : ""}`;
  if (operation !== "read" && worktree && below(worktree.temp, path) !== undefined) return ALLOWED;

  const byRules = hearing.rule({
    describe,
    mark: () => `${operation} ${name(path)}`,
    match: (rule) => matchRule(rule, act, hearing),
  });
  if (operation === "read") return byRules;
  const isCounted = ({ repeats, match }: Rule): boolean =>
    repeats !== undefined && matchOf(globsOf(match.read), path, hearing, true) !== undefined;
  if (hearing.objectors.some(isCounted)) hearing.mark(`${RESET}read ${name(path)}`);
  const builtIn = act.isUnsure ? undefined : judgeProtected(act, describe, hearing);
  return [
    byRules,
    judgeAllowLists(act, describe, hearing),
    judgeTasks(act, describe, hearing),
  ].reduce<Ruling>(stronger, builtIn ?? ALLOWED);
}

function listsFor({ match }: Rule, operation: Operation): (readonly string[] | undefined)[] {
  return operation === "delete" ? [match.delete, match.write] : [match[operation]];
}

function matchRule(rule: Rule, act: FileAct, hearing: Hearing): Match | undefined {
  let unsure: Match | undefined;
  for (const list of listsFor(rule, act.operation)) {
    const match = list && matchList(globsOf(list), act, hearing);
    if (match && !match.isUnsure) return match;
    unsure ??= match;
  }
  return unsure;
}

function matchList(globs: readonly Glob[], act: FileAct, hearing: Hearing): Match | undefined {
  const { path, alias, isUnsure } = act;
  const excludes = globs.some((glob) => glob.isExclusion);
  // Whether an exclusion spares a folder shows only in the files that it holds.
  if (act.isFolder && excludes) return undefined;
  const found =
    matchOf(globs, path, hearing, true) ??
    (alias === undefined ? undefined : matchOf(globs, alias, hearing, true)) ??
    (act.isWhole ? heldBy(globs, path, hearing) : undefined);
  if (isKnown(path)) return found && { pattern: found.text, isUnsure };
  if (found)
    return { pattern: found.text, isUnsure: isUnsure || excludes || (!knownFolder(path) && !found.needle) };
  // Nearly every `cat "$file"` would ask.
  if (act.operation === "read") return undefined;
  const possible = globs.find((glob) => !glob.isExclusion && mayMatch(glob, path, hearing));
  return possible && { pattern: possible.text, isUnsure: true };
}
