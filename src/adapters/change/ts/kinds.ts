import type { Matcher } from "../arguments.js";

export const CODE_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

export const isCode: Matcher = (path) => CODE_EXTENSION.test(path);

export const isDeclaration: Matcher = (path) => /\.d\.[cm]?ts$/.test(path);

export const isTypeScript: Matcher = (path) => /\.[cm]?tsx?$/.test(path) && !isDeclaration(path);

/** Runners take up such a file wherever it lies. */
export const isNamedAsTest: Matcher = (path) =>
  /(?:[./_-]|^)(?:test|spec|test-d|cy)\.[cm]?[jt]sx?$|(?:^|\/)__tests__\//.test(path);

export const isInTestFolder: Matcher = (path) => /(?:^|\/)(?:tests?|specs?|e2e|__mocks__)\//.test(path);

/** Such files are often wrong on purpose. */
export const isFixture: Matcher = (path) => /(?:^|\/)(?:fixtures?|__fixtures__|testdata)\//.test(path);

export const isManifest: Matcher = (path) => /(?:^|\/)package\.json$/.test(path);

export const isTsconfig: Matcher = (path) => /(?:^|\/)[jt]sconfig[^/]*\.json$/.test(path);

export const isTestConfig: Matcher = (path) =>
  /(?:^|\/)(?:(?:vitest|vite|jest|playwright|ava)\.(?:[\w-]+\.)*(?:config|workspace)(?:\.[\w-]+)*\.(?:[cm]?[jt]s|json)|\.(?:mocha|nyc|c8)rc(?:\.\w+)?)$/.test(
    path,
  );

export const isLintConfig: Matcher = (path) =>
  /(?:^|\/)(?:(?:eslint|oxlint)\.config\.[cm]?[jt]s|\.(?:eslint|oxlint)rc(?:\.\w+)?|\.eslintignore|biome\.jsonc?)$/.test(
    path,
  );

/** The problems that a linter is told to pass over, counted by file and rule. */
export const isSuppressionList: Matcher = (path) => /(?:^|\/)\.?(?:es|ox)lint-suppressions\.json$/.test(path);

export const isSettings: Matcher = (path) =>
  [isManifest, isTsconfig, isTestConfig, isLintConfig, isSuppressionList].some((is) => is(path));

/** A tool reads it; no program imports it. */
export const isToolConfig: Matcher = (path) => /(?:\.config|(?:^|\/)\.\w+rc)\.[cm]?[jt]s$/.test(path);

export const isSnapshot: Matcher = (path) => /\.snap(?:shot)?$/.test(path);

export function withoutExtension(path: string): string {
  return path.replace(CODE_EXTENSION, "");
}
