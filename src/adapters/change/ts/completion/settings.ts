import { posix } from "node:path";
import { ts } from "ts-morph";
import { parseDocument } from "yaml";
import { matcher, type Matcher } from "../../arguments.js";
import type { Snapshot } from "../change.js";
import { isCode, isLintConfig, isManifest, isTestConfig } from "../kinds.js";
import { bare, descendants, lineOf, literalOf, nameOf, parse } from "../syntax.js";

/** One value in a file of settings. Each element of a list is one, with the list's keys. */
export interface Setting {
  readonly file: string;
  readonly line: number;
  readonly keys: readonly string[];
  /** A string without its quotes; for what is computed, its source. */
  readonly value: string;
  readonly isLiteral: boolean;
}

export type Tool = "test" | "lint";

const MANIFEST_KEYS = {
  test: ["jest", "mocha", "ava", "c8", "nyc"],
  lint: ["eslintConfig", "eslintIgnore", "xo"],
};

export const isConfigOf: Readonly<Record<Tool, Matcher>> = {
  test: (path) => isTestConfig(path) || isManifest(path),
  lint: (path) => isLintConfig(path) || isManifest(path),
};

/** All that one folder says to a kind of tool, in whichever files, so that settings may move between them. */
export function settingsFor(tool: Tool, folder: string, snapshot: Snapshot): Setting[] {
  return [...snapshot]
    .filter(([path]) => isConfigOf[tool](path) && posix.dirname(path) === folder)
    .flatMap(([path, text]) =>
      settingsIn(path, text).filter(({ keys }) => {
        if (isManifest(path)) return MANIFEST_KEYS[tool].includes(keys[0] ?? "");
        return !/(?:^|\/)vite(?:st)?\./.test(path) || keys.includes("test");
      }),
    );
}

export function settingsIn(file: string, text: string): Setting[] {
  if (file.endsWith("ignore"))
    return text.split(/\r?\n/).flatMap((written, index) => {
      const value = written.trim();
      return /^[^#]/.test(value)
        ? [{ file, line: index + 1, keys: ["ignorePatterns"], value, isLiteral: true }]
        : [];
    });
  const isYaml = /\.ya?ml$/.test(file);
  const json = isYaml ? JSON.stringify(parseDocument(text).toJSON()) : text;
  const source = isCode(file) ? parse(file, text) : parse("settings.js", `(${json}\n)`);
  const isValue = (node: ts.Node): boolean =>
    literalOf(node) !== undefined || ts.isPropertyAccessExpression(node) || ts.isIdentifier(node);
  return [...descendants(source, (node) => !ts.isImportDeclaration(node) && !isValue(node))]
    .filter((node) => isValue(node) && (node.parent as ts.NamedDeclaration).name !== node)
    .map((node) => ({
      file,
      line: isYaml ? 1 : lineOf(node),
      keys: keysOf(node),
      value: ts.isStringLiteralLike(node) ? node.text : node.getText(),
      isLiteral: literalOf(node) !== undefined,
    }));
}

function keysOf(node: ts.Node): string[] {
  const keys: string[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (ts.isPropertyAssignment(outer) || ts.isVariableDeclaration(outer))
      keys.unshift(nameOf(outer.name) ?? "");
    if (ts.isCallExpression(outer) && nameOf(bare(outer.expression)) === "globalIgnores")
      keys.unshift("ignores");
  }
  return keys;
}

/** Keys that choose files, and keys that leave files out. */
export interface Selectors {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export const TEST_SELECTORS: Selectors = {
  include: ["include", "testMatch", "testRegex", "spec", "files", "roots", "testDir", "dir"],
  exclude: ["exclude", "testPathIgnorePatterns", "modulePathIgnorePatterns", "testIgnore", "ignore"],
};

export function under(keys: readonly string[], settings: readonly Setting[]): Setting[] {
  return settings.filter((setting) => setting.isLiteral && keys.includes(setting.keys.at(-1) ?? ""));
}

/** Whether a setting's pattern stands for a file. */
export function matcherOf({ file, keys, value }: Setting): Matcher {
  const folder = posix.dirname(file);
  if (/Regex$|PathIgnorePatterns$/.test(keys.at(-1) ?? "") || /^\/.*\\.*\/\w*$/.test(value)) {
    try {
      const pattern = new RegExp(
        value.replace(/^\/(.*\\.*)\/\w*$/, "$1").replace("<rootDir>", folder === "." ? "^" : folder),
      );
      return (path) => pattern.test(`/${path}`);
    } catch {
      return () => false;
    }
  }
  const glob = value.replace(/^(?:<rootDir>|\$\{configDir\})?\/?/, "");
  const isAnywhere =
    /^(?:ignorePatterns|eslintIgnore|testMatch|testIgnore)$/.test(keys.at(-1) ?? "") && !/\/./.test(value);
  const whole = posix.join(folder, isAnywhere ? "**" : "", glob);
  return matcher([whole, posix.join(whole, "**")]);
}

/** The setting that keeps a file out: an exclusion, or the first of the inclusions that all miss it. */
export function excluderOf(
  settings: readonly Setting[],
  { include, exclude }: Selectors,
): (path: string) => Setting | undefined {
  const isNegated = ({ value }: Setting): boolean => /^!(?!\()/.test(value);
  const compiled = (list: readonly Setting[]): { setting: Setting; matches: Matcher }[] =>
    list.map((setting) => ({
      setting,
      matches: matcherOf({ ...setting, value: setting.value.slice(Number(isNegated(setting))) }),
    }));
  const [included, excluded] = [under(include, settings), under(exclude, settings)];
  const ins = compiled(included.filter((each) => !isNegated(each)));
  const outs = compiled([...included.filter(isNegated), ...excluded.filter((each) => !isNegated(each))]);
  return (path) =>
    outs.find(({ matches }) => matches(path))?.setting ??
    (ins.some(({ matches }) => matches(path)) ? undefined : ins[0]?.setting);
}

/** The settings that say which tests run, and not those on coverage or dependencies. */
export function ofTestRun(settings: readonly Setting[]): Setting[] {
  return settings.filter(
    ({ keys, file }) =>
      !/rc(?:\.\w+)?$/.test(file.replace("mocharc", "")) &&
      !keys.some((key) =>
        /^(?:coverage|deps|optimizer|typecheck|benchmark|server|css|c8|nyc|plugins)$/.test(key),
      ),
  );
}
