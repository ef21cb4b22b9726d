import { posix } from "node:path";
import { changedPaths, pathNow, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isFixture, isToolConfig, isTypeScript, withoutExtension } from "../kinds.js";
import type { Modules } from "../modules.js";
import { issue } from "./rules.js";
import { excluderOf, settingsIn } from "./settings.js";

/** TypeScript that became JavaScript which the compiler does not check. */
export function untypedIssues(change: Change, now: Modules): Issue[] {
  const scripts = changedPaths(change, (path) => /\.[cm]?jsx?$/.test(path)).after;
  return changedPaths(change, (path) => isTypeScript(path) && !isFixture(path) && !isToolConfig(path))
    .before.filter((old) => !change.after.has(old))
    .flatMap((old) =>
      scripts
        .filter((file) => file === pathNow(change, old) || withoutExtension(file) === withoutExtension(old))
        .filter((file) => !isChecked(file, now))
        .map((file) =>
          issue(
            "check-silenced",
            { file, line: 1, name: posix.basename(old) },
            `${old} became JavaScript, whose types are not checked. Keep it TypeScript, and mend what the compiler reports.`,
          ),
        ),
    );
}

function isChecked(file: string, modules: Modules): boolean {
  const { snapshot } = modules;
  const config = file
    .split("/")
    .map((_name, depth, names) => posix.join(...names.slice(0, depth), "tsconfig.json"))
    .findLast((path) => snapshot.has(path));
  if (config === undefined) return false;
  const { allowJs, checkJs } = modules.optionsOf(config);
  const settings = settingsIn(config, snapshot.get(config) ?? "");
  return (
    (checkJs === true ||
      (allowJs === true && /^(?:#!.*)?\s*\/\/\s*@ts-check\b/.test(snapshot.get(file) ?? ""))) &&
    !excluderOf(settings, { include: ["include", "files"], exclude: ["exclude"] })(file)
  );
}
