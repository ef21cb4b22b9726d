import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findInstalled } from "../../src/adapters/web/installed.js";
import { Project, REPOSITORY } from "../support/project.js";
import { COMPILER_OPTIONS, git, oneCheck, packageJson, resultOf, WEB_FILES, webProject } from "./support.js";

const run = (check: string, files: Record<string, string> = {}) =>
  resultOf(webProject(oneCheck(check), files));
const tsconfig = (options: object, more: object = {}) =>
  JSON.stringify({ compilerOptions: { ...COMPILER_OPTIONS, ...options }, ...more });

test.each([
  ["tsc.check {}", "typescript"],
  ["eslint.lint {}", "eslint"],
  ["web.lint {}", "oxlint"],
  ["web.tests {}", "vitest"],
])("%s says how to install %s, though one is on PATH", async (check, name) => {
  const { verdict, said } = await resultOf(new Project(oneCheck(check), WEB_FILES));
  expect(verdict).toBe("error");
  expect(said).toContain(`npm install --save-dev ${name}`);
});

test.each([
  ["tsc.check {}", {}, "There is no tsconfig.json"],
  ["web.lint {}", { lint: "turbo run lint" }, "cannot tell what `turbo` lints"],
  ["web.lint {}", { lint: "oxlint && ./more.sh" }, "cannot tell what `./more.sh` lints"],
  ["web.lint {}", { lint: "prettier --check ." }, "Set `linter`"],
  ["web.lint {}", { lint: "eslint $FILES" }, "`lint_script`"],
  ["web.tests {}", { test: "npm run unit && tsc", unit: "vitest" }, 'can name "unit"'],
  ["web.tests {}", { test: "exit 0" }, "`test_command`"],
  ["web.tests {}", { test: "node --test --test-only" }, "has `--test-only`"],
  ["web.tests {}", { test: "vitest --outputFile.junit=own.xml" }, "has `--outputFile.junit`"],
  ['web.tests { script = "typo" }', {}, "has no `typo` script"],
])("%s with the scripts %j says what to set", async (check, scripts, words) => {
  const { verdict, said } = await resultOf(
    new Project(oneCheck(check), { "package.json": packageJson(scripts) }),
  );
  expect(verdict).toBe("invalid");
  expect(said).toContain(words);
});

describe("tsc", () => {
  test("is the one that `.bin` links to, whatever its package is called", async () => {
    const files = { ...WEB_FILES, "src/bad.ts": 'export const n: number = "x";\n' };
    const project = new Project(oneCheck("tsc.check {}"), {
      ...files,
      "tsconfig.json": tsconfig({}, { include: ["src"] }),
    });
    mkdirSync(project.path("node_modules/.bin"), { recursive: true });
    symlinkSync(join(REPOSITORY, "node_modules/@typescript/native"), project.path("node_modules/typescript"));
    symlinkSync(
      join(REPOSITORY, "node_modules/@typescript/old/bin/tsc"),
      project.path("node_modules/.bin/tsc"),
    );
    expect((await resultOf(project)).found).toEqual(["error src/bad.ts:1:14 TS2322"]);
    expect(findInstalled("tsc", project.root)?.version).toMatch(/^6\./);
  });

  test("finds an error in spite of `noCheck`, and writes nothing", async () => {
    const project = webProject(oneCheck("tsc.check {}"), {
      "tsconfig.json": tsconfig({ composite: true, noCheck: true }, { include: ["src"] }),
      "src/bad (1).ts": '\nexport const n: number = "x";\n',
    });
    expect((await resultOf(project)).found).toEqual(["error src/bad (1).ts:2:14 TS2322"]);
    expect(git(project, "status", "--short")).toBe("");
  });

  test("belongs to a source that git ignores", async () => {
    const project = webProject(
      "workflow w {\n  phase p { check c: tsc.check {} }\n  gate g { needs = [p] }\n}",
      {
        ".gitignore": "node_modules\n.trellis\nlocal.ts\n",
        "src/local.ts": "export const port: number = 1;\n",
      },
    );
    await project.run();
    expect(await project.gate("g")).toMatchObject({ open: true });
    project.edit("src/local.ts", "1", '"1"');
    expect(await project.gate("g")).toMatchObject({ open: false });
  });

  test("no file is no pass", async () => {
    const { verdict, found } = await run("tsc.check {}", {
      "base.json": tsconfig({}),
      "tsconfig.json": '{ "extends": "./base.json", "files": [] }',
    });
    expect([verdict, found]).toEqual(["fail", ["error no-files"]]);
  });

  test("follows references to today's sources, not to an old build", async () => {
    const options = { composite: true, rootDir: "src", outDir: "dist" };
    const project = webProject(oneCheck("tsc.check {}"), {
      "tsconfig.json": '// A solution\n{ "files": [], "references": [{ "path": "app" },] }',
      "lib/package.json": '{ "name": "@own/lib", "types": "dist/index.d.ts" }',
      "lib/tsconfig.json": tsconfig(options),
      "lib/src/index.ts": "export const value = 1;\n",
      "lib/dist/index.d.ts": "export declare const value: string;\n",
      "app/tsconfig.json": tsconfig(options, { references: [{ path: "../lib" }] }),
      "app/src/main.ts": 'import { value } from "@own/lib";\nexport const text: string = value;\n',
    });
    mkdirSync(project.path("app/node_modules/@own"), { recursive: true });
    symlinkSync("../../../lib", project.path("app/node_modules/@own/lib"));
    expect(await resultOf(project)).toMatchObject({
      summary: "2 files, 1 error",
      found: ["error app/src/main.ts:2:14 TS2322"],
    });
    expect(project.read("lib/dist/index.d.ts")).toContain("string");
    expect(git(project, "status", "--short")).toBe("");
  });
});

describe("lint", () => {
  const config = {
    "eslint.config.js": 'export default [{ rules: { "no-var": "error", eqeqeq: "warn" } }];\n',
  };
  const bad = "var a = 1;\nexport default a == 2;\n";

  test("ESLint gets the script's arguments, less those that write", async () => {
    const project = webProject(oneCheck("web.lint {}"), {
      ...config,
      "package.json": packageJson({
        lint: "eslint . --fix --cache -f stylish --ignore-pattern old && prettier -c .",
      }),
      "src/a.js": bad,
      "old/a.js": bad,
      ".trellis/release/a.js": bad,
    });
    expect((await resultOf(project)).found).toEqual([
      "error src/a.js:1:1 no-var",
      "warning src/a.js:2:18 eqeqeq",
    ]);
    expect(git(project, "status", "--short")).toBe("");
  });

  test("ESLint that reads only its own configuration is no pass", async () => {
    expect((await run("eslint.lint {}", config)).found).toEqual(["error no-files"]);
  });

  test("the scripts that `run-s` starts keep their arguments", async () => {
    const { verdict, summary } = await run("web.lint {}", {
      "package.json": packageJson({
        lint: "run-s lint:*",
        "lint:code": "oxlint --deny-warnings src",
        "lint:style": "prettier --check .",
      }),
      "src/a.ts": "debugger;\n",
    });
    expect([verdict, summary]).toEqual(["fail", expect.stringContaining("not run: `prettier`")]);
  });

  test("oxlint is found by its configuration file", async () => {
    const { verdict, found } = await run("web.lint {}", {
      "package.json": "{}",
      ".oxlintrc.json": '{ "rules": { "no-debugger": "error" } }',
      "src/a.ts": "export const a = 1;\ndebugger;\n",
    });
    expect([verdict, found]).toEqual(["fail", ["error src/a.ts:2:1 eslint(no-debugger)"]]);
  });
});

describe("Vitest", () => {
  const tests = (body: string) => `import { expect, test } from "vitest";\n${body}\n`;

  test("finds a failure, `.only`, a new snapshot and a broken import", async () => {
    const { found, said } = await run('vitest.tests { args = ["--no-isolate", "--maxWorkers=1"] }', {
      "vitest.config.js": "export default { test: { allowOnly: true } };\n",
      "test/a.test.ts": tests('test("differs", () => {\n  expect(1).toBe(2);\n});'),
      "test/b.test.ts": tests('test.only("alone", () => {});'),
      "test/c.test.ts": tests('test("snapshot", () => expect(1).toMatchSnapshot());'),
      "test/d.test.ts": 'import "./absent.js";\n',
    });
    expect(found.map((line) => /test\/(\w)/.exec(line)![1]!).sort()).toEqual(["a", "b", "c", "d"]);
    expect(found).toContain("error test/a.test.ts:3:13 AssertionError");
    expect(said).toContain("differs: expected 1 to be 2");
  });

  test("an unhandled error fails, whatever the configuration says", async () => {
    const { verdict, found } = await run("vitest.tests {}", {
      "vitest.config.js": "export default { test: { dangerouslyIgnoreUnhandledErrors: true } };\n",
      "test/sum.test.ts": tests(
        'test("leaks", async () => {\n  Promise.reject(new Error("lost"));\n  await new Promise(setImmediate);\n});',
      ),
    });
    expect([verdict, found]).toEqual(["fail", ["error test/sum.test.ts:3:18 unhandled"]]);
  });

  test("skipped tests, and those that an earlier run published, are no pass", async () => {
    const { verdict, said } = await run("web.tests {}", {
      "test/sum.test.ts": tests('test.skip("later", () => {});'),
      ".trellis/release/old.test.ts": tests('test("old", () => {});'),
    });
    expect([verdict, said]).toEqual(["fail", "`npm run test` ran no test: it skipped all 1"]);
  });

  test("runs the related tests, and all where none is", async () => {
    const project = webProject(oneCheck("vitest.tests { related = true }"), {
      "test/other.test.ts": tests('test("other", () => expect(1).toBe(2));'),
      "src/alone.ts": "export {};\n",
    });
    project.write("src/alone.ts", "export default 1;\n");
    expect(await resultOf(project)).toMatchObject({
      verdict: "fail",
      summary: "2 tests (all, as no test imports src/alone.ts), 1 error",
    });
    project.write("src/alone.ts", "export {};\n");
    project.edit("src/sum.ts", "a + b", "b + a");
    expect(await resultOf(project)).toMatchObject({
      verdict: "pass",
      summary: "1 test related to the change",
    });
  });

  test("runs all tests where one may reach the change unseen", async () => {
    const project = webProject(oneCheck("vitest.tests { related = true }"), {
      "test/read.test.ts": tests(
        'import { readFileSync } from "node:fs";\ntest("reads", () => expect(readFileSync("src/sum.ts", "utf8")).toContain("a + b"));',
      ),
    });
    project.edit("src/sum.ts", "a + b", "b + a");
    expect((await resultOf(project)).summary).toBe(
      "2 tests (all, as test/read.test.ts may use code that it does not import), 1 error",
    );
  });

  test("runs all tests where a command before them may write what they load", async () => {
    const project = webProject(oneCheck("web.tests { related = true }"), {
      "package.json": packageJson({ pretest: "true" }),
      "test/other.test.ts": tests('test("other", () => expect(1).toBe(2));'),
    });
    project.edit("src/sum.ts", "a + b", "b + a");
    expect((await resultOf(project)).summary).toBe(
      "2 tests (all, as the script runs other commands first), 1 error",
    );
  });

  test("a new test file that no script runs is a failure", async () => {
    const project = webProject(oneCheck('web.tests { run_elsewhere = ["manual/**"] }'), {
      "package.json": packageJson({ test: "vitest run test/", e2e: "vitest run e2e" }),
    });
    for (const path of [
      "test/a.tests.ts",
      "src/b.test.ts",
      "test/c.test.ts",
      "e2e/d.test.ts",
      "manual/e.test.ts",
    ])
      project.write(path, tests('test("new", () => expect(1).toBe(1));'));
    project.write("test/shared.ts", tests('export function suite() {\n  test("shared", () => {});\n}'));
    expect((await resultOf(project)).found).toEqual([
      "error src/b.test.ts test-not-run",
      "error test/a.tests.ts test-not-run",
    ]);
  });
});

describe("node --test", () => {
  const tests = (body: string) => `import { describe, test } from "node:test";\n${body}\n`;

  test("an empty file or suite is no test", async () => {
    const { found } = await run("web.tests {}", {
      "package.json": packageJson({ test: "node --test a.js b.js" }),
      "a.js": "",
      "b.js": tests('describe("empty", () => {});'),
    });
    expect(found).toEqual(["error no-tests"]);
  });

  test("a new file that the script does not name is a failure", async () => {
    const project = webProject(oneCheck("web.tests {}"), {
      "package.json": packageJson({ test: "node --test a.js" }),
    });
    project.write("a.js", tests('test("named", () => {});'));
    project.write("b.js", tests('test("forgotten", () => {});'));
    expect((await resultOf(project)).found).toEqual(["error b.js test-not-run"]);
  });

  test("a further script runs if it is there", async () => {
    const { summary, found, said } = await run('web.tests { optional_scripts = ["absent", "more"] }', {
      "package.json": packageJson({ test: "node --test a.js", more: "node --test --test-reporter=dot b.js" }),
      "a.js": tests('test("passes", () => {});'),
      "b.js": tests('test(\'says "no"\', () => {\n  throw new Error("no");\n});'),
    });
    expect(summary).toBe("2 tests, with `npm run more`, 1 error");
    expect([found, said]).toEqual([["error b.js:3:9 testCodeFailure"], 'says "no": no']);
  });
});
