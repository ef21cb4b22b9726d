import { posix } from "node:path";
import { counted } from "../../../../plan/counted.js";
import { changedPaths, isSource, pathNow, type Change, type Snapshot } from "../change.js";
import type { Issue } from "../issue.js";
import { isCode, isFixture, isManifest, isNamedAsTest, isToolConfig, isTsconfig } from "../kinds.js";
import type { Modules } from "../modules.js";
import { Pairing } from "./pairing.js";
import { issue } from "./rules.js";
import {
  excluderOf,
  isConfigOf,
  ofTestRun,
  settingsFor,
  settingsIn,
  TEST_SELECTORS,
  under,
  type Selectors,
  type Setting,
  type Tool,
} from "./settings.js";

interface Sides {
  readonly before: readonly Setting[];
  readonly after: readonly Setting[];
}

const STRICT_FAMILY = [
  "noImplicitAny",
  "noImplicitThis",
  "strictNullChecks",
  "strictFunctionTypes",
  "strictBindCallApply",
  "strictPropertyInitialization",
  "strictBuiltinIteratorReturn",
  "useUnknownInCatchVariables",
];
const TIGHTENING = [
  "strict",
  "checkJs",
  "noUnusedLocals",
  "noUnusedParameters",
  "noImplicitReturns",
  "noImplicitOverride",
  "noFallthroughCasesInSwitch",
  "noUncheckedIndexedAccess",
  "noPropertyAccessFromIndexSignature",
  "exactOptionalPropertyTypes",
  "noEmitOnError",
];
const LOOSENING = [
  "noCheck",
  "skipLibCheck",
  "allowUnreachableCode",
  "allowUnusedLabels",
  "suppressImplicitAnyIndexErrors",
  "suppressExcessPropertyErrors",
];
const TEST_ESCAPES = [
  "passWithNoTests",
  "dangerouslyIgnoreUnhandledErrors",
  "allowOnly",
  "testNamePattern",
  "grep",
  "fgrep",
  "grepInvert",
  "retry",
  "retries",
  "update",
  "ignoreSourceErrors",
  "testFailureExitCode",
];
const TEST_DEMANDS = ["requireAssertions", "forbidOnly", "check-coverage", "enabled"];
const THRESHOLDS = ["lines", "branches", "functions", "statements"];
/** As a script, a dependency or a key of `package.json`. */
const LINTER = /\b(?:eslint|oxlint|biome|xo\b)|"lint(?::[^"]*)?"\s*:/;
const LEVELS: Readonly<Record<string, number>> = {
  off: 0,
  0: 0,
  allow: 0,
  warn: 1,
  1: 1,
  error: 2,
  2: 2,
  deny: 2,
};

const keyOf = ({ keys }: Setting): string => keys.at(-1) ?? "";

function loosened(
  { file, line }: Pick<Setting, "file" | "line">,
  name: string,
  what: string,
  severity?: Issue["severity"],
): Issue {
  return issue(
    "settings-loosened",
    { file, line, name },
    severity === "warning" ? `${what}.` : `${what}. Put the setting back, and mend what it reports.`,
    severity,
  );
}

export function settingsIssues(change: Change, old: Modules, now: Modules): Issue[] {
  const foldersFor = (tool: Tool): string[] => {
    const { before, after } = changedPaths(change, (path) => isConfigOf[tool](path) && !isFixture(path));
    return [...new Set([...before, ...after].map((path) => posix.dirname(path)))].filter((folder) =>
      holds(change.after, folder),
    );
  };
  const sidesOf = (tool: Tool, folder: string): Sides => {
    const moved = change.files.find(({ path }) => isConfigOf[tool](path) && posix.dirname(path) === folder);
    const origin = holds(change.before, folder) ? folder : posix.dirname(moved?.oldPath ?? folder);
    const before = settingsFor(tool, origin, change.before);
    return {
      before: before.map((each) => ({ ...each, file: posix.join(folder, posix.basename(each.file)) })),
      after: settingsFor(tool, folder, change.after),
    };
  };
  const lintIssuesIn = (folder: string): Issue[] => {
    // A new package brings settings of its own, which are often a copy of another's.
    const isNewPackage = !holds(change.before, folder) && change.after.has(`${folder}/package.json`);
    return lintIssues(sidesOf("lint", folder), change).map((each) =>
      isNewPackage ? { ...each, severity: "warning" } : each,
    );
  };
  return [
    ...changedPaths(change, (path) => isTsconfig(path) && !isFixture(path)).before.flatMap((path) =>
      compilerIssues(path, change, old, now),
    ),
    ...foldersFor("test")
      .filter((folder) => holds(change.before, folder))
      .flatMap((folder) => runnerIssues(sidesOf("test", folder), change)),
    ...(hasLint(change.before) ? foldersFor("lint").flatMap(lintIssuesIn) : []),
  ];
}

function holds(snapshot: Snapshot, folder: string): boolean {
  return folder === "." || [...snapshot.keys()].some((path) => path.startsWith(`${folder}/`));
}

/** A linter with no settings runs by its defaults, and its first settings can loosen those. */
function hasLint(snapshot: Snapshot): boolean {
  return [...snapshot].some(
    ([path, text]) => isConfigOf.lint(path) && !isFixture(path) && (!isManifest(path) || LINTER.test(text)),
  );
}

/** Judged by the files that a pattern really keeps out, so that ignoring a build folder is nothing. */
function narrowed(
  { before, after }: Sides,
  selectors: Selectors,
  paths: readonly string[],
  from: string,
): Issue[] {
  const [old, now] = [excluderOf(before, selectors), excluderOf(after, selectors)];
  const folder = posix.join(posix.dirname(after[0]?.file ?? "."), "/").replace(/^\.\/$/, "");
  const dropped = paths.filter(
    (path) => path.startsWith(folder) && !isFixture(path) && now(path) && !old(path),
  );
  const [first] = dropped;
  const setting = first === undefined ? undefined : now(first);
  const more = dropped.length > 1 ? ` and ${counted(dropped.length - 1, "more file")}` : "";
  return setting
    ? [loosened(setting, keyOf(setting), `\`${keyOf(setting)}\` now keeps ${first}${more} out of ${from}`)]
    : [];
}

function compilerIssues(oldPath: string, change: Change, old: Modules, now: Modules): Issue[] {
  const file = pathNow(change, oldPath);
  if (!change.after.has(file)) {
    const isOrphaned =
      posix.basename(file) === "tsconfig.json" &&
      [...change.after.keys()].some(
        (path) => isCode(path) && !posix.relative(posix.dirname(file), path).startsWith(".."),
      );
    return isOrphaned
      ? [loosened({ file, line: 1 }, "tsconfig.json", "The compiler's settings were deleted")]
      : [];
  }
  const sides = {
    before: settingsIn(oldPath, change.before.get(oldPath) ?? ""),
    after: settingsIn(file, change.after.get(file) ?? ""),
  };
  const [a, b] = [old.optionsOf(oldPath), now.optionsOf(file)];
  const at = (name: string): Pick<Setting, "file" | "line"> =>
    under([name], sides.after)[0] ?? { file, line: 1 };
  const isOn = (options: typeof a, name: string): unknown =>
    options[name] ?? (STRICT_FAMILY.includes(name) ? options.strict : undefined);
  // From TypeScript 6, what is not stated is strict.
  const isOff = (name: string): boolean =>
    (isOn(a, name) === true && isOn(b, name) !== true) ||
    (isOn(a, name) === undefined && b[name] === false && name.startsWith("strict"));
  const off = [...TIGHTENING, ...(isOff("strict") ? [] : STRICT_FAMILY)].filter(isOff);
  const on = LOOSENING.filter((name) => b[name] === true && a[name] !== true);
  const [oldParents, parents] = [
    under(["extends", "path"], sides.before),
    under(["extends", "path"], sides.after),
  ];
  const code = [...change.after.keys()].filter((path) => /\.[cm]?tsx?$/.test(path) && !isToolConfig(path));
  return [
    ...off.map((name) => loosened(at(name), name, `\`${name}\` was turned off`)),
    ...on.map((name) =>
      loosened(at(name), name, `\`${name}\` was turned on`, name === "skipLibCheck" ? "warning" : "error"),
    ),
    ...oldParents
      .slice(parents.length, parents.length + 1)
      .map((each) =>
        loosened(at(keyOf(each)), keyOf(each), "It no longer takes in all the settings files that it did"),
      ),
    ...(parents.length > oldParents.length || oldPath !== file
      ? []
      : narrowed(sides, { include: ["include", "files"], exclude: ["exclude"] }, code, "the type check")),
  ];
}

function runnerIssues(sides: Sides, change: Change): Issue[] {
  const { before, after } = sides;
  const paths = [...change.after.keys()];
  const isSet = ({ value }: Setting): boolean => !["false", "0", "undefined"].includes(value);
  const twinOf = (setting: Setting, others: readonly Setting[]): Setting | undefined =>
    others.find((other) => other.keys.join() === setting.keys.join() && other.value === setting.value) ??
    others.find((other) => other.keys.join() === setting.keys.join()) ??
    others.find((other) => keyOf(other) === keyOf(setting) && keyOf(other) !== "enabled");
  const escapes = under(TEST_ESCAPES, after).filter((setting) => {
    const old = twinOf(setting, before)?.value;
    return isSet(setting) && old !== setting.value && !(Number(old) > Number(setting.value));
  });
  const lowered = under([...THRESHOLDS, ...TEST_DEMANDS], before).filter((setting) => {
    const now = twinOf(setting, after)?.value ?? "false";
    if (keyOf(setting) === "enabled" && !/coverage|typecheck/.test(setting.keys.join())) return false;
    return isSet(setting) && now !== setting.value && !(Number(now) > Number(setting.value));
  });
  const ofCoverage = (settings: readonly Setting[]): Setting[] =>
    settings.filter(({ keys }) => keys.some((key) => /coverage/i.test(key)));
  const coverage = {
    include: ["include", "collectCoverageFrom"],
    exclude: ["exclude", "coveragePathIgnorePatterns"],
  };
  const hasThreshold = under(THRESHOLDS, before).length > 0;
  return [
    ...escapes.map((setting) =>
      loosened(setting, keyOf(setting), `\`${keyOf(setting)}\` is now ${setting.value}`),
    ),
    ...lowered.map((setting) => {
      const now = twinOf(setting, after);
      return loosened(
        now ?? setting,
        keyOf(setting),
        `\`${setting.keys.slice(-2).join(".")}\` was ${setting.value}, and is now ${now?.value ?? "not set"}`,
      );
    }),
    ...narrowed(
      { before: ofTestRun(before), after: ofTestRun(after) },
      TEST_SELECTORS,
      paths.filter((path) => isCode(path) && isNamedAsTest(path)),
      "the test run",
    ),
    ...(hasThreshold
      ? narrowed(
          { before: ofCoverage(before), after: ofCoverage(after) },
          coverage,
          paths.filter((path) => isSource(change, path)),
          "the coverage",
        )
      : []),
  ];
}

function lintIssues(sides: Sides, change: Change): Issue[] {
  const levelsIn = (settings: readonly Setting[]): Setting[] => {
    const rules = settings.filter(
      ({ keys, value }) =>
        /rules|categories/i.test(keys.at(-2) ?? "") || (keys.at(-3) === "rules" && /^[a-z]+$/.test(value)),
    );
    // A number after a rule's level is an option.
    return rules.filter(
      (setting, index) =>
        Object.hasOwn(LEVELS, setting.value) &&
        !(
          /\d/.test(setting.value) &&
          rules[index - 1]?.keys.join() === setting.keys.join() &&
          rules[index - 1]?.line === setting.line
        ),
    );
  };
  const levelOf = ({ value }: Setting): number => LEVELS[value] ?? 0;
  const rules = new Pairing(levelsIn(sides.before), levelsIn(sides.after));
  rules.byKey((each) => [keyOf(each), levelOf(each)]);
  rules.byKey(keyOf, (old, now) => levelOf(now) > levelOf(old));
  const lowered = rules.byKey(keyOf).map(([, now]) => now);
  const isPreset = ({ keys, value, isLiteral }: Setting): boolean =>
    isLiteral ? keys.at(-1) === "extends" : /\.configs\b/.test(value);
  const presets = new Pairing(sides.before.filter(isPreset), sides.after.filter(isPreset));
  presets.byKey(({ value }) => value);
  presets.byKey(
    () => 0,
    (old, now) => !/strict|all/i.test(old.value) || /strict|all/i.test(now.value),
  );
  const isSwitchedOff = ({ keys, value }: Setting): boolean =>
    value === "false" && /(?:^|\.)linter\.(?:enabled|rules\.(?:\w+\.)?recommended)$/.test(keys.join("."));
  const switches = new Pairing(sides.before.filter(isSwitchedOff), sides.after.filter(isSwitchedOff));
  switches.byKey(({ keys }) => keys);
  const code = [...change.after.keys()].filter((path) => isCode(path) && !isToolConfig(path));
  const isMoved =
    !sides.after.some(({ file }) => sides.before.some((old) => old.file === file)) && sides.after.length > 0;
  return [
    ...[...lowered, ...[...rules.gained].filter((now) => levelOf(now) === 0)].map((now) =>
      loosened(
        now,
        keyOf(now),
        `The rule \`${keyOf(now)}\` is now ${now.value === "warn" || now.value === "1" ? "only a warning" : "off"}`,
      ),
    ),
    ...[...rules.lost]
      .filter((old) => levelOf(old) > 0)
      .map((old) => loosened(old, keyOf(old), `The rule \`${keyOf(old)}\` was removed`)),
    ...[...switches.gained].map((now) => loosened(now, keyOf(now), `\`${now.keys.join(".")}\` is now false`)),
    ...[...presets.lost].map((old) =>
      loosened(old, old.value, `The rules of \`${old.value}\` were removed`, isMoved ? "warning" : "error"),
    ),
    ...narrowed(
      sides,
      { include: [], exclude: ["ignores", "ignorePatterns", "eslintIgnore", "ignore"] },
      code,
      "the lint",
    ),
  ];
}
