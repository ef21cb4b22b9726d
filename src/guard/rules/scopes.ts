/** What narrows writing to some places: a policy's `allow` rules, and the open tasks. */
import { normalise } from "../../plan/globs.js";
import type { FileAct } from "../acts.js";
import { below } from "../paths.js";
import type { Ruling, TaskScope } from "../rails.js";
import { objection } from "../rulings.js";
import { isKnown } from "../text.js";
import type { Hearing, NamedRule } from "./hearing.js";
import { globsOf, hasRoom, matchOf, mayMatch } from "./places.js";

export function judgeAllowLists(act: FileAct, describe: () => string, hearing: Hearing): Ruling | undefined {
  const listsOf = ({ match }: NamedRule): (readonly string[])[] =>
    [match.write, act.operation === "delete" ? match.delete : undefined].filter((list) => list !== undefined);
  for (const rules of hearing.allowLists) {
    const first = rules.find((rule) => listsOf(rule).length > 0);
    const lists = rules.flatMap(listsOf);
    if (!first || lists.some((list) => isWithin(list, act, hearing))) continue;
    const advice = `${whereAllowed(lists.flat())} ${first.message ?? "If the task needs more, ask a person"}`;
    return outside(act, first.id, describe(), "the allowed files", advice);
  }
  return undefined;
}

export function judgeTasks(act: FileAct, describe: () => string, hearing: Hearing): Ruling | undefined {
  const [scope] = hearing.rails.tasks;
  if (!scope || isScratch(act, hearing)) return undefined;
  const tasks = hearing.rails.tasks.filter(({ isTask }) => isTask);
  if (tasks.length === 0) {
    const what = `${describe()} while the run waits for \`${scope.id}\`, which is no task`;
    return objection("deny", "trellis.waiting", what, "Nothing may be written now. See `trellis next`");
  }
  const fitting = tasks.filter(({ writes }) => !writes || isWithin(writes, act, hearing));
  if (fitting.some((task) => !isScenario(task, act, hearing))) return undefined;
  if (fitting.length > 0) {
    const isSure = isKnown(act.path) && !act.isUnsure;
    const what = `${describe()}, which ${isSure ? "is" : "may be"} a scenario: it says what is right`;
    const advice = "Change the code to fit it. If it is wrong, tell a person";
    return objection(isSure ? "deny" : "ask", "trellis.scenarios", what, advice);
  }
  const where = whereAllowed(tasks.flatMap(({ writes = [] }) => writes));
  const ids = tasks.map(({ id }) => `\`${id}\``).join(" and ");
  const advice = `${where} Finish the task with \`trellis done\`, or ask a person to widen it`;
  return outside(act, "trellis.writes", describe(), `the files of the task ${ids}`, advice);
}

/** A task's `writes` are about the project. A folder outside it is for a policy to name. */
function isScratch(act: FileAct, hearing: Hearing): boolean {
  if (!isKnown(act.path) || below(hearing.rails.root, act.path) !== undefined) return false;
  return hearing.allowLists.flat().some(({ match }) => match.write && isWithin(match.write, act, hearing));
}

function isWithin(list: readonly string[], { path, isFolder = false }: FileAct, hearing: Hearing): boolean {
  return hasRoom(globsOf(list), path, isFolder, hearing);
}

function isScenario({ scenarios, writes = [] }: TaskScope, act: FileAct, hearing: Hearing): boolean {
  const globs = globsOf(scenarios);
  if (act.isFolder) return false;
  if (!isKnown(act.path)) return globs.some((glob) => !glob.isExclusion && mayMatch(glob, act.path, hearing));
  return [act.path, act.alias ?? act.path].some((path) => {
    const isNamed = (entry: string): boolean => normalise(entry) === below(hearing.rails.root, path);
    return matchOf(globs, path, hearing, false) !== undefined && !writes.some(isNamed);
  });
}

function outside(act: FileAct, rule: string, what: string, scope: string, advice: string): Ruling {
  return isKnown(act.path) && !act.isUnsure
    ? objection("deny", rule, `${what}, which is outside ${scope}`, advice)
    : objection("ask", rule, `${what}, which may be outside ${scope}`, `Spell out the path. ${advice}`);
}

function whereAllowed(globs: readonly string[]): string {
  if (globs.length === 0) return "No file may be written.";
  const listed = globs.slice(0, 20).map((glob) => `\`${glob}\``);
  return `Write only to ${listed.join(", ")}${globs.length > 20 ? ` and ${globs.length - 20} more` : ""}.`;
}
