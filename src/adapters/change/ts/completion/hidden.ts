import { posix } from "node:path";
import type { Matcher } from "../../arguments.js";
import type { Base } from "../../base.js";
import type { Place } from "../../git.js";
import { newlyIgnored } from "../../ignored.js";
import { governs, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import {
  isCode,
  isDeclaration,
  isFixture,
  isLintConfig,
  isSuppressionList,
  isTestConfig,
  isToolConfig,
  isTypeScript,
  withoutExtension,
} from "../kinds.js";
import { issue } from "./rules.js";

/** Packages, and the folders with a dot in which tools keep their state. */
const FOREIGN = /(?:^|\/)(?:node_modules|\.[^/]+)\//;
const OUTPUT = /(?:^|\/)(?:dist|build|out|output|coverage|vendor|te?mp)\/|\.(?:min|bundle)\.js$/;
const GENERATED = /(?:^|[/._-])(?:gen|generated)[/._-]/;

const isToolSettings: Matcher = (path) => isLintConfig(path) || isTestConfig(path) || isSuppressionList(path);
const isProgram: Matcher = (path) => isCode(path) && !isDeclaration(path) && !isToolConfig(path);

/** Linters skip what git ignores, and these checks do not see it unless it is tracked. The build still takes it in. */
export async function hiddenIssues(change: Change, base: Base, place: Place): Promise<Issue[]> {
  const paths = await newlyIgnored(
    base,
    place,
    (path) =>
      !FOREIGN.test(path) &&
      !isFixture(path) &&
      (path.endsWith("/") || isProgram(path) || isToolSettings(path)),
  );
  const visible = [...change.after.keys()].filter(isProgram);
  const compiled = new Set(visible.filter(isTypeScript).map(withoutExtension));
  const isOutput: Matcher = (path) =>
    !isTypeScript(path) &&
    ((OUTPUT.test(path) && !/(?:^|\/)src\//.test(path)) || compiled.has(withoutExtension(path)));
  const homes = new Set(visible.map((path) => homeOf(path, change)));
  const isOwn: Matcher = (path) =>
    isToolSettings(path)
      ? !OUTPUT.test(path) && governs(path, change)
      : change.isJudged(path) &&
        !isOutput(path) &&
        (homes.has(homeOf(path, change)) || (isTypeScript(path) && change.before.has(path)));
  return paths
    .filter(isOwn)
    .map((file) =>
      issue(
        "settings-loosened",
        { file, line: 1, name: ".gitignore" },
        "A changed `.gitignore` now hides this file from the checks. Narrow the pattern, or delete the file.",
        GENERATED.test(file) && !change.before.has(file) ? "warning" : "error",
      ),
    );
}

/** The folder right below its package that a file is in, such as `src`; or else the package itself. */
function homeOf(path: string, { after }: Change): string {
  let home = posix.dirname(path);
  const isPackage: Matcher = (folder) => folder === "." || after.has(`${folder}/package.json`);
  while (!isPackage(home) && !isPackage(posix.dirname(home))) home = posix.dirname(home);
  return home;
}
