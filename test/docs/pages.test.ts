import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { diagnose } from "../support/compile.js";
import { Project } from "../support/project.js";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];

describe.each(PAGES)("%s", (page) => {
  const text = readFileSync(page, "utf8");

  test("every snippet compiles with no warning", () => {
    const snippets = Array.from(text.matchAll(/```trellis\n([^]*?)```/g), ([, snippet]) => snippet!);
    expect(snippets.flatMap((snippet) => diagnose(snippet))).toEqual([]);
  });

  test("every link leads somewhere", () => {
    const broken = [...text.matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(target) || !anchor) return !existsSync(target);
      return !new RegExp(`^#+ ${anchor.replaceAll("-", "[ -]")}$`, "im").test(readFileSync(target, "utf8"));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  test("nothing would download another's package called trellis", () => {
    expect(text).not.toMatch(/(?:npx|npm (?:exec|i|install|add))(?: -\S+)* trellis(?![\w-])/);
  });
});

// `bugfix` waits for an agent, and test/web/bugfix.test.ts plays one.
const UNATTENDED = readdirSync("examples").filter((name) => name !== "bugfix");

test.each(UNATTENDED)("the example %s runs to an open gate", async (name) => {
  const summary = await Project.copyOf(`examples/${name}`).verify();
  expect(summary.verdict).toBe("pass");
  expect(summary.steps.findLast(({ kind }) => kind === "gate")).toMatchObject({ status: "passed" });
});
