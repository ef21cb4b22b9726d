import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diagnose, planOf } from "../support/compile.js";
import { checkOf, Project, statuses } from "../support/project.js";
import { oneCheck, packageJson, resultOf, WEB_FILES, webProject } from "./support.js";

const using = (params: string) => `workflow w {\n  use web: std.web { ${params} }\n}\n`;

function checksOf(params: string, profile: string): string {
  const phases = planOf(using(params), { profile }).steps.filter((step) => step.kind === "phase");
  return phases
    .filter(({ id, leftOut }) => !leftOut && (profile !== "fast" || id !== "web.build"))
    .flatMap(({ checks }) => checks.map(({ id }) => id.split(".").at(-1)))
    .join(" ");
}

test.each([
  ["", "fast", "types lint completion"],
  ["", "standard", "types lint completion prebuild unit script"],
  ["", "strict", "types lint completion signatures exports_tested prebuild unit impact script"],
  ['signatures_from = fast, compiler = "none", linter = "none"', "fast", "completion signatures"],
  [
    'exports_tested_from = never, integration_script = "e2e", build_script = none',
    "strict",
    "types lint completion signatures unit integration impact pack",
  ],
  [
    'lint_command = ["a"], test_command = ["b"], integration_command = ["c"]',
    "standard",
    "types lint_report completion prebuild unit_report script",
  ],
  [
    'max_lines = 9, documented = ["src"], commit_pattern = "^fix"',
    "fast",
    "types lint completion size docs commits",
  ],
])("std.web { %s } under %s", (params, profile, checks) => {
  expect(checksOf(params, profile)).toBe(checks);
});

test.each([
  ["standard", true, []],
  ["strict", false, ["test:integration"]],
])("which tests %s runs, also from std.bugfix", (profile, related, scripts) => {
  const { steps } = planOf('workflow w { use bug: std.bugfix { issue = "x" } }', { profile });
  const args = { related: { value: related }, optional_scripts: { value: scripts } };
  const phase = steps.filter((step) => step.kind === "phase").find(({ id }) => id === "bug.verify.test");
  expect(phase?.checks.find(({ id }) => id.endsWith(".unit"))?.work).toMatchObject({ args });
});

describe("`dir`", () => {
  test("sets `folder`", () => {
    expect(planOf(using('dir = "api"'))).toEqual(planOf(using('folder = "api"')));
  });

  test.each([
    [using('dir = "a", folder = "b"'), "duplicate"],
    ['workflow v { phase p {} }\nworkflow w { use v: v { dir = "a" } }', "conflict"],
    [oneCheck('plan.files { file = "PLAN.md", dir = "a" }'), "conflict"],
  ])("is refused in %s", (source, code) => {
    expect(diagnose(source).map((each) => each.code)).toEqual([code]);
  });
});

test("a package of a monorepo is released, until it changes", async () => {
  const files = Object.fromEntries(
    Object.entries(WEB_FILES).map(([path, text]) => [`packages/api/${path}`, text]),
  );
  const project = webProject(using('dir = "packages/api"'), { ...files, "src/sum.ts": "not TypeScript" });
  const summary = await project.run();
  expect(statuses(summary)).toMatchObject({ "web.release": "passed" });
  expect(checkOf(summary, "web.test.unit").summary).toBe("1 test (all, as nothing changed)");
  expect(project.read(".trellis/release/w/web.release/dist/sum.js")).toContain("a + b");
  project.edit("packages/api/src/sum.ts", "a + b", "a - b");
  expect(await project.gate("web.release")).toMatchObject({ open: false });
});

describe("the build", () => {
  const quick = 'compiler = "none", linter = "none", test_command = ["cat", "report.xml"]';
  const report = { "report.xml": "<testsuite><testcase/></testsuite>" };

  test("that writes nothing is no pass", async () => {
    const project = webProject(using(quick), {
      ...report,
      "package.json": packageJson({ build: "true" }),
      "dist/old.js": "",
    });
    expect(checkOf(await project.run(), "web.build.script")).toMatchObject({
      verdict: "fail",
      summary: expect.stringContaining("did not write `dist`"),
    });
  });

  test("comes before tests that load it, so they never pass on an old one", async () => {
    const project = webProject(using('compiler = "none", linter = "none"'), {
      "package.json": packageJson({ test: "node --test test/sum.test.js" }),
      "dist/sum.js": "export const sum = (a, b) => a + b;\n",
      "test/sum.test.js":
        'import assert from "node:assert";\nimport { test } from "node:test";\nimport { sum } from "../dist/sum.js";\ntest("adds", () => assert.equal(sum(2, 3), 5));\n',
    });
    project.edit("src/sum.ts", "a + b", "a - b");
    expect(checkOf(await project.run(), "web.test.unit").verdict).toBe("fail");
  });

  test("that fails before the tests is a failure", async () => {
    const check = oneCheck('web.prebuild { artifacts = ["dist"], always = true }');
    const { found } = await resultOf(webProject(check, { "package.json": packageJson({ build: "false" }) }));
    expect(found).toEqual(["error build"]);
  });

  test("of a project that has none is its package", async () => {
    const project = webProject(using(`${quick}, build_script = none`), report);
    expect(statuses(await project.run())).toMatchObject({ "web.release": "passed" });
    expect(project.has(".trellis/release/w/web.release/tiny-1.0.0.tgz")).toBe(true);
  });

  test("of a package with no version fails", async () => {
    expect((await resultOf(new Project(oneCheck("npm.pack {}"), { "package.json": "{}" }))).verdict).toBe(
      "fail",
    );
  });
});

test("a result belongs to the version of the project's tool", async () => {
  const source =
    'workflow w {\n  phase p { check c: junit.report { command = ["own"] } }\n  gate g { needs = [p] }\n}';
  const project = new Project(source, {
    ".gitignore": "node_modules\n",
    "node_modules/own/package.json": '{ "version": "1.0.0" }',
    "node_modules/own/cli": "#!/bin/sh\necho '<testsuite><testcase/></testsuite>'\n",
    "node_modules/.bin/other": "",
  });
  symlinkSync("../own/cli", project.path("node_modules/.bin/own"));
  await project.run();
  expect(await project.gate("g")).toMatchObject({ open: true });
  project.edit("node_modules/own/package.json", "1.0.0", "1.0.1");
  expect(await project.gate("g")).toMatchObject({ open: false });
});
