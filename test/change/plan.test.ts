import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readPlan } from "../../src/adapters/change/plan/read.js";
import type { ValueRecord } from "../../src/plan/value.js";
import { Project } from "../support/project.js";
import { runAdapter } from "./repository.js";

const granted = (text: string): string[] => readPlan(text).granted.map(({ name }) => name);

test.each([
  "- src/a.ts\n- test/b.ts",
  "src/a.ts\r\ntest/b.ts\r\n",
  "1. `src/a.ts`: call `parse()` as in `src/x.ts`\n2) **test/b.ts** (new)",
  "* [ ] Modify src/a.ts:12 - see src/x.ts\n* [x] **`test/b.ts`** — a test",
  "- [a.ts](src/a.ts#L3)\n- [`test/b.ts`](https://example.com/b)",
  "- `src/a.ts` and `test/b.ts`, like `src/x.ts`",
  "- Rename `src/a.ts` → `test/b.ts`",
  "# Plan\n\n- `src/x.ts` has the cause\n\n## Files to change\n\n- src/a.ts\n- test/b.ts\n\n## Steps\n\n1. Update src/y.ts",
  "Files\n-----\n### Changed\n- src/a.ts\n### New\n- test/b.ts\n### Not changed\n- src/x.ts",
  "## Files\n| # | File | Why |\n|---|:--|---|\n| 1 | `src/a.ts` | as src/x.ts |\n| 2 | test/b.ts | |\n| 3 | src/y.ts | No change |",
  "## Files\n```text\nsrc/a.ts   # the fix\ntest/b.ts\n```\n## Code\n```ts\nx.y\n```",
  "## Files\n```\n.\n├── src/\n│   └── a.ts\n└── test/\n    └── b.ts  (new)\n```",
  "```markdown\n## Files\n- src/a.ts\n- test/b.ts\n```",
  "## Files\n### `src/a.ts`\n- `cart.total` is wrong\n### 2. test/b.ts\nAdd a case.",
  "## Files\n- src/a.ts\n  - `options.size` becomes a number\n- test/\n  - b.ts",
  "## Files\n- The fix: `src/a.ts`\n- Its test: `test/b.ts`\n- Bump to v1.2, e.g. with Node.js",
  "**Files:** `src/a.ts`, `test/b.ts`\n\n- src/x.ts is why",
  "Files to change:\n- src/a.ts\n- test/b.ts\n\nDo not change:\n- src/x.ts",
  "## Files\n- src/a.ts\n- test/b.ts\n\nThese must not be touched.\n\n- src/x.ts",
  "## Files\n- src/a.ts\n- test/b.ts\n\n**Out of scope**\n\nThey are fine.\n\n- src/x.ts",
  "- src/a.ts\n- test/b.ts\n- Out of scope:\n  - src/x.ts\n- Don't touch `src/y.ts`\n- src/z.ts (do not modify)\n- ~~src/w.ts~~\n<!--\n- src/v.ts\n-->",
  "## Files\n- src/a.ts: fix rounding, do not change its signature\n- test/b.ts: the total stays unchanged\n- src/x.ts stays unchanged\n- src/y.ts — no changes needed\n## Files to read\n- src/z.ts",
  "# Do not change the total when files are empty\n- src/a.ts\n- test/b.ts",
  "# Fix reading of large files\n- `src/x.ts` has the cause\n## Files\n- src/a.ts\n- test/b.ts",
  "## 需要修改的文件\n1、修改src/a.ts：修复舍入\n2、`test/b.ts`（新增）\n## 不要修改的文件\n- src/x.ts",
  "## Related files\n- src/x.ts\n## Files to change\n- src/a.ts\n- test/b.ts\n## Files I looked at\n- src/y.ts",
  "## Relevant files\n- src/x.ts\n## Files to modify\n- src/a.ts\n## New files\n| File |\n|---|\n| test/b.ts |",
  "## Key files\n- src/x.ts\n## To change\n- src/a.ts\n### Test files\n- test/b.ts",
  "## Files I read\n- src/x.ts\n- src/a.ts\n## Steps\n- src/a.ts\n- test/b.ts\n## Background\n- src/y.ts",
  "## Files\n- src/a.ts\n- test/b.ts\n- Related: src/x.ts\n\n**Files related to this change:** src/y.ts",
  "## Context\n### Files to change, with related tests\n- src/a.ts\n- test/b.ts",
  "# Add support for large files\n## Files\n- src/a.ts\n- test/b.ts\n## New files\nNone.",
  "## Files\n- src/a.ts\n- New file: test/b.ts",
  "## 相关文件\n- src/x.ts\n## 需要修改的文件\n- src/a.ts\n- test/b.ts",
  "涉及文件：src/a.ts、test/b.ts。\n\n- src/x.ts（无需修改）",
])("%j grants two files", (text) => {
  expect(granted(text)).toEqual(["src/a.ts", "test/b.ts"]);
});

test("names of all kinds are read whole", () => {
  const names = [
    "Makefile",
    ".gitignore",
    "app/(shop)/[id]/page.tsx",
    "pkg/__init__.py",
    "文档/说明.md",
    "src/*.{ts,tsx}",
    "docs/",
    "bin/run",
    "src/read-only.ts",
  ];
  expect(granted(`## Files\n${names.map((name) => `- ${name}\n`).join("")}`)).toEqual(names);
  expect(granted("- `my docs/read me.md`\n- `npm test`\n- `node scripts/a.js`")).toEqual([
    "my docs/read me.md",
  ]);
});

test("any list is read back, whatever its marks", () => {
  const path = fc.stringMatching(/^[a-z]{1,6}\/[a-z][a-z0-9_-]{0,6}\.(ts|py|v)$/);
  const item = fc.tuple(
    path,
    fc.constantFrom("- ", "* [ ] ", "1. ", "+ "),
    fc.constantFrom("", "`", "**"),
    fc.constantFrom("", ": why", " (new)", " - as x/y.ts", "，说明"),
  );
  const property = fc.property(fc.array(item), (items) => {
    const text = items
      .map(([name, bullet, mark, rest]) => `${bullet}${mark}${name}${mark}${rest}\n`)
      .join("");
    expect(granted(`## Files\n${text}## Out of scope\n- no/no.ts`)).toEqual(items.map(([name]) => name));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

function check(text: string | Uint8Array, args: ValueRecord = {}) {
  const project = new Project("", { "src/a.ts": "" });
  symlinkSync("..", project.path("up"));
  project.write("PLAN.md", typeof text === "string" ? text.replace("ROOT", project.root) : text);
  return runAdapter("plan.files", { file: "PLAN.md", ...args }, project.root);
}

test("the check gives each path once, from the root, and shows them", async () => {
  const outcome = await check("\uFEFF- ./src/a.ts\n- `src\\b.ts`\n- ROOT/src/a.ts\n- src/new/", {
    within: ["src/**"],
  });
  expect(outcome).toMatchObject({
    verdict: "pass",
    summary: "3 paths: src/a.ts, src/b.ts, src/new",
    outputs: { paths: ["src/a.ts", "src/b.ts", "src/new"] },
  });
});

test.each<[string | Uint8Array, string, ValueRecord?]>([
  ["I will fix it.", "lists no file"],
  ["## Files\nNone yet.\n## Steps\n- src/a.ts", "lists no file"],
  ["## Files I looked at\n- src/a.ts", "lists no file"],
  ["## Files to change\nNone yet.\n## Relevant files\n- src/a.ts", "lists no file"],
  ["- src/../../a.ts", "outside the project"],
  ["- /elsewhere/a.ts", "outside the project"],
  ["- `C:\\a.ts`", "outside the project"],
  ["- up/a.ts", "through a link"],
  ["- `**`", "whole project"],
  ["- **/*", "whole project"],
  ["- `.`", "whole project"],
  ["- `**/*.ts`", "whole project"],
  ["- main.trellis", "belongs to Trellis"],
  ["- .trellis/memory/a.md", "belongs to Trellis"],
  ["- .claude/settings.json", "holds an agent's hooks"],
  ["- .git/config", "belongs to Trellis or git"],
  ["- src/\n## Do not change\n- src/a.ts", "line 3 says not to change"],
  ["- lib/a.ts", "not within src", { within: ["src"] }],
  ["- src/", "not within", { within: ["src/*.ts"] }],
  ["- src/", "not within", { within: ["src", "!src/secret.ts"] }],
  ["- a.ts\n- b.ts", "the most is 1", { max_files: 1 }],
  ["- src/*.ts", "any number of files", { max_files: 5 }],
  [Buffer.from("- a.ts", "utf16le"), "Save it as UTF-8"],
])("%j is refused: %s", async (text, why, args = {}) => {
  expect(await check(text, args)).toMatchObject({
    verdict: "fail",
    findings: [{ message: expect.stringContaining(why) }],
  });
});
