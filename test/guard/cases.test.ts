// The rows of cases.jsonl are original and model-labelled: a language model wrote and labelled them, and no person
// has reviewed them. They are strings to judge. Never run them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { ToolCall } from "../../src/guard/rails.js";
import { BARE, HOUSE, railsOf, ruling, SHOP } from "./support.js";

const rows = readFileSync(new URL("cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line) as ToolCall & { expect: string });

test.each([
  ["an empty project", BARE],
  ["a project with files", SHOP],
])("every sample call is judged as labelled in %s", (_, disk) => {
  const wrong = rows
    .map((row) => ({ ...row, ...ruling(row, railsOf(HOUSE), disk) }))
    .filter((row) => row.decision !== row.expect || row.rule === "trellis.error");
  expect(rows).toHaveLength(159);
  expect(wrong).toEqual([]);
});
