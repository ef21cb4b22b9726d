/** The files that no agent may change, whatever the policies say. */
import type { FileAct } from "../acts.js";
import { below } from "../paths.js";
import { HOOK_SETTINGS, USER_HOOK_SETTINGS } from "../../plan/hook-settings.js";
import type { Ruling } from "../rails.js";
import { objection } from "../rulings.js";
import { fits } from "../text.js";
import type { Hearing } from "./hearing.js";
import { globsOf, heldBy, matchOf } from "./places.js";

const REASONS = {
  files: ["which is one of Trellis's own files", "Say what should change, and a person will change it"],
  project: ["which holds the whole project", "Name the files that you mean"],
  rules: ["which rules come from", "Say what should change, and a person will change it"],
  hooks: ["where an agent's hooks are set", "Say what should change, and a person will change it"],
  git: ["which is git's own", "Use git's commands"],
} as const;

export function judgeProtected(act: FileAct, describe: () => string, hearing: Hearing): Ruling | undefined {
  const reason = reasonFor(act.path, act, hearing) ?? (act.alias && reasonFor(act.alias, act, hearing));
  if (!reason) return undefined;
  const [why, advice] = REASONS[reason];
  return objection(
    "deny",
    `trellis.${reason === "project" ? "files" : reason}`,
    `${describe()}, ${why}`,
    advice,
  );
}

function reasonFor(path: string, act: FileAct, hearing: Hearing): keyof typeof REASONS | undefined {
  const { root, home, ruleFiles } = hearing.rails;
  if (act.isWhole && below(path, root) !== undefined) return "project";
  const inside = below(root, path)?.toLowerCase();
  const text = `/${inside ?? path.toLowerCase()}`;
  if (text.endsWith(".trellis") || text.includes("/.trellis/")) return "files";
  // A clone in a temporary folder may be thrown away, but not changed from within.
  if (text.includes("/.git/") || (inside !== undefined && text.endsWith("/.git"))) return "git";
  const inHome = below(home, path)?.toLowerCase();
  // The files in a folder that is there are judged one by one.
  const mayHold = act.isWhole && !act.isFolder;
  const isHook = (globs: readonly string[], from: string): boolean =>
    globs.some((glob) => fits(glob, from) || (mayHold && glob.startsWith(`${from}/`)));
  if (inside?.startsWith(".") && isHook(HOOK_SETTINGS, inside)) return "hooks";
  if (inHome?.startsWith(".") && isHook(USER_HOOK_SETTINGS, `~/${inHome}`)) return "hooks";
  // Those of a work tree, or of any other project.
  if (inside === undefined && HOOK_SETTINGS.some((glob) => fits(`*/${glob}`, text))) return "hooks";
  const globs = globsOf(ruleFiles);
  if (matchOf(globs, path, hearing, false) ?? (act.isWhole && heldBy(globs, path, hearing))) return "rules";
  return undefined;
}
