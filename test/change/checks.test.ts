import { expect, test } from "vitest";
import { checkOf } from "../support/project.js";
import { Repository, runAdapter } from "./repository.js";
import { rulesOf } from "./texts.js";

const ADD = "export const add = (a: number, b: number) => a + b;\n";
const TEST = 'import { add } from "./add";\ntest("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
const FILES = { "app/add.ts": ADD, "app/add.test.ts": TEST, "other/b.ts": "", "README.md": "# Sums\n" };

test("an unchanged project passes, and each check fails on its fault", async () => {
  const source = `workflow w {
    checklist done {
      item tested: ts.exports_tested {}
      item signatures: ts.signatures {}
      item completion: ts.completion { folder = "app" }
      item impact: ts.impact {}
      item size: diff.size { max_files = 2, max_lines = 100 }
      item docs: diff.docs { sources = ["app"] }
    }
  }`;
  const repository = new Repository(FILES, { source });
  const first = await repository.run();
  expect(first.status).toBe("passed");
  expect(checkOf(first, "done.completion").summary).toMatch(
    /^0 of 2 code files changed since \w{7} \(merge base with main\)$/,
  );

  repository.git("checkout", "-q", "-b", "work");
  repository.write("app/add.ts", "export const add = (a: number) => a;\nexport const one = 1;\n");
  repository.write(
    "app/add.test.ts",
    `\uFEFF${TEST.replace("toBe(3)", "toBeDefined()").replaceAll("\n", "\r\n")}`,
  );
  repository.write("other/b.ts", "// @ts-nocheck\n");
  repository.commit("Work");
  const findings = async (name: string, args = {}) =>
    (await repository.check(name, args)).findings.map(
      ({ rule, file = "", line = "" }) => `${rule} ${file}:${line}`,
    );
  expect(await findings("ts.exports_tested")).toEqual(["export-untested app/add.ts:2"]);
  expect(await findings("ts.signatures")).toEqual(["signature-changed app/add.ts:1"]);
  expect(await findings("ts.signatures", { except: ["app/*.ts:a*"] })).toEqual([]);
  expect(await findings("ts.completion", { folder: "./app/" })).toEqual([
    "assertion-weakened app/add.test.ts:3",
  ]);
  expect(await findings("ts.completion", { except: ["assertion-*:app:adds", "check-silenced:app"] })).toEqual(
    ["check-silenced other/b.ts:1"],
  );
  expect(await findings("diff.size", { max_files: 2, max_lines: 1 })).toEqual([
    "too-many-files :",
    "too-many-lines :",
  ]);
  expect(await findings("diff.size", { max_files: 2, exclude: ["**/*.test.ts"] })).toEqual([]);
  expect((await repository.check("ts.impact")).outputs).toMatchObject({
    tests: ["app/add.test.ts"],
    untested: ["other/b.ts"],
  });
  repository.remove("README.md");
  expect(await findings("diff.docs", { sources: ["app"] })).toEqual(["docs-not-updated app/add.test.ts:"]);
  repository.write("docs/add.md", "It takes one number.\n");
  expect(await findings("diff.docs", { sources: ["app"] })).toEqual([]);
});

test("a test file that is renamed away is found", async () => {
  const repository = new Repository(FILES);
  repository.git("mv", "app/add.test.ts", "app/add.test.ts.off");
  expect(rulesOf((await repository.check("ts.completion")).findings)).toBe("test-not-run");
});

test.each(["", "app/"])(
  "a new ignore pattern may hide output, and no code of the project in %j",
  async (inner) => {
    const repository = new Repository({ ...FILES, ".gitignore": "local*\n" });
    const hidden = async () =>
      (await runAdapter("ts.completion", {}, repository.path(inner))).findings
        .map(({ file, severity }) => `${severity} ${inner}${file}`)
        .sort();
    const output = ["dist/a.js", "lib/a.js", "app/add.js", "app/node_modules/a/a.ts", "app/local.ts"];
    for (const path of output) repository.write(path, "");
    repository.write(
      ".gitignore",
      "**/local*\ndist\nlib/\n*.js\nnode_modules\ncache*\n*.test.ts\n*.gen.ts\n.oxlintrc.json\n",
    );
    for (const path of ["cache.ts", "api.gen.ts", ".oxlintrc.json"]) repository.write(`app/${path}`, "");
    expect(await hidden()).toEqual([
      "error app/.oxlintrc.json",
      "error app/add.test.ts",
      "error app/cache.ts",
      "warning app/api.gen.ts",
    ]);
  },
);

test("a folder that ignores itself is found", async () => {
  const repository = new Repository(FILES);
  repository.write("app/more/.gitignore", "*\n");
  repository.write("app/more/deep/a.ts", "// @ts-nocheck\n");
  expect((await repository.check("ts.completion")).findings).toMatchObject([{ file: "app/more/deep/a.ts" }]);
});

test("text is counted whatever its attributes, and what is binary is not", async () => {
  const moved = "a line that stays\n".repeat(9);
  const repository = new Repository({
    ...FILES,
    ".gitattributes": "* -diff\n",
    "a.txt": moved,
    "old.bin": "\0\n",
  });
  repository.write("app/add.ts", "++ a\n".repeat(500));
  repository.write("new.bin", "\0\0new\n");
  repository.write("b.txt", `${moved}one more`);
  for (const path of ["README.md", "old.bin", "a.txt"]) repository.remove(path);
  expect((await repository.check("diff.size", { max_lines: 100 })).outputs).toEqual({ files: 5, lines: 503 });
});

test("commit messages are judged, and a reworded one closes the gate", async () => {
  const source = `workflow w {
    phase log { check words: diff.commits { pattern = "^fix: .+$" } }
    gate done { needs = [log] }
  }`;
  const repository = new Repository({}, { source });
  const rules = async (args = {}) =>
    rulesOf((await repository.check("diff.commits", { pattern: "^fix: .+$", ...args })).findings);
  repository.git("checkout", "-q", "-b", "work");
  expect(await rules()).toBe("no-commit");
  repository.commit("fix: round down\n\nRefs 7");
  expect(await rules({ pattern: "Refs \\d", part: "whole" })).toBe("");
  expect((await repository.run()).status).toBe("passed");
  expect(await repository.gate("done")).toMatchObject({ open: true });
  repository.git("commit", "-q", "--amend", "--allow-empty", "-m", "stuff");
  expect(await repository.gate("done")).toMatchObject({ open: false });
  expect(await rules()).toBe("commit-message");
});

test("arguments that would judge nothing are refused", async () => {
  const repository = new Repository(FILES);
  const cases = [
    ["ts.completion", { folder: "ap" }, "holds no JavaScript"],
    ["ts.completion", { except: ["skipped"] }, "The rules are"],
    ["ts.signatures", { entries: ["index.ts"] }, "matches no code file"],
    ["diff.size", {}, "State `max_files`"],
    ["diff.size", { max_lines: -1 }, "whole number"],
    ["diff.docs", { sources: ["src"] }, "matches no file"],
    ["diff.commits", { pattern: "(" }, "no regular expression"],
  ] as const;
  for (const [name, args, why] of cases)
    expect(await repository.check(name, args)).toMatchObject({
      verdict: "invalid",
      findings: [{ message: expect.stringContaining(why) }],
    });
});
