import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkOf, Project, REPOSITORY } from "../support/project.js";

export const WEB_WORKFLOW = "workflow w {\n  use web: std.web {}\n}\n";

export function packageJson(scripts: Record<string, string | undefined> = {}): string {
  const usual = {
    lint: "oxlint --deny-warnings src",
    test: "vitest run",
    build: "esbuild src/*.ts --outdir=dist",
  };
  return JSON.stringify(
    { name: "tiny", version: "1.0.0", type: "module", scripts: { ...usual, ...scripts } },
    null,
    2,
  );
}

/** The smallest library and no type packages make `tsc` quick. */
export const COMPILER_OPTIONS = {
  strict: true,
  lib: ["es5"],
  types: [],
  skipLibCheck: true,
  module: "preserve",
};

export const WEB_FILES = {
  ".gitignore": "node_modules\ndist\n.trellis\n",
  "package.json": packageJson(),
  "tsconfig.json": JSON.stringify({ compilerOptions: COMPILER_OPTIONS, include: ["src"] }, null, 2),
  "src/sum.ts": "export function sum(a: number, b: number): number {\n  return a + b;\n}\n",
  "test/sum.test.ts": [
    'import { expect, test } from "vitest";',
    'import { sum } from "../src/sum.js";',
    "",
    'test("adds", () => {',
    "  expect(sum(2, 3)).toBe(5);",
    "});",
    "",
  ].join("\n"),
};

export function git(project: Project, ...args: string[]): string {
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: project.root,
    encoding: "utf8",
  }).trim();
}

/** Gives a project this repository's packages, and commits it on `main`. */
export function installAndCommit(project: Project): Project {
  symlinkSync(join(REPOSITORY, "node_modules"), project.path("node_modules"));
  git(project, "init", "--quiet", "--initial-branch=main");
  git(project, "add", "--all");
  git(project, "commit", "--quiet", "--message=Start");
  return project;
}

/** A committed TypeScript project on which `std.web` passes. `files` add to its own, or replace them. */
export function webProject(source = WEB_WORKFLOW, files: Record<string, string> = {}): Project {
  return installAndCommit(new Project(source, { ...WEB_FILES, ...files }));
}

/** A workflow of one check, as in `oneCheck("tsc.check {}")`. */
export function oneCheck(check: string): string {
  return `workflow w {\n  phase p {\n    check c: ${check}\n  }\n}\n`;
}

/** The result of a project's one check, with each finding's place and rule as a line. */
export async function resultOf(project: Project) {
  const result = checkOf(await project.run(), "p.c");
  const found = result.findings.map(({ severity, file, line, column, rule }) =>
    [severity, [file, line, column].filter(Boolean).join(":"), rule].filter(Boolean).join(" "),
  );
  return { ...result, found, said: result.findings.map(({ message }) => message).join("\n") };
}
