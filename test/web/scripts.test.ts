import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsOf, toolCalledBy } from "../../src/adapters/web/scripts.js";
import { reasonForAll } from "../../src/adapters/web/tests/related.js";
import { runnerOf } from "../../src/adapters/web/tests/runners.js";

const others = { unit: "jest src", nested: "npm run unit", loop: "npm test" };

test.each([
  ["vitest", [], []],
  ["tsc && vitest run 'a b'", ["run", "a b"], []],
  ["NODE_ENV=test npx vitest run", ["run"], []],
  ["cross-env A=1 c8 --reporter text mocha test", ["test"], []],
  ["node --experimental-vm-modules node_modules/jest/bin/jest.js -i", ["-i"], []],
  ["node --import tsx --test test/*.ts", ["--import", "tsx", "--test", "test/*.ts"], []],
  ["npm run -s nested", ["src"], ["--", "--"]],
  ["npm run unit -- -i", ["src", "-i"], []],
  ["pnpm unit -i", ["src", "-i"], []],
])("`%s` ends in a runner", (script, given, separators) => {
  const last = commandsOf("test", { ...others, test: script }).at(-1)!;
  expect([runnerOf(last)?.given, last.separators]).toEqual([given, separators]);
});

test.each([
  "echo vitest",
  "vitest || true",
  "vitest | tee log",
  "vitest &",
  "vitest && tsc",
  "node scripts/jest.js",
  "node test.js",
  "npm run unit --workspaces",
  "npm run loop",
  "vitest 'open",
])("`%s` does not", (script) => {
  expect(runnerOf(commandsOf("test", { ...others, test: script }).at(-1)!)).toBeUndefined();
});

test("a tool gets the variables that are set on the way to it", () => {
  const [command] = commandsOf("a", { a: "A=1 npm run b", b: "B='2 3' cross-env C=4 eslint src" });
  expect(toolCalledBy(command!, ["eslint"])).toEqual({
    program: "eslint",
    args: ["src"],
    variables: { A: "1", B: "2 3", C: "4" },
  });
});

test("quoted words come back as they were", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      const script = ["eslint", ...words.map((word) => `'${word.replaceAll("'", "'\\''")}'`)].join(" ");
      expect(commandsOf("lint", { lint: script }).map((command) => command.words)).toEqual([
        ["eslint", ...words],
      ]);
    }),
    { seed: 1 },
  );
});

test.each([
  ["modified", "api/src/a.ts", false],
  ["added", "api/test/a b.test.tsx", false],
  ["deleted", "api/src/a.ts", true],
  ["renamed", "api/src/a.ts", true],
  ["modified", "api-client/a.ts", true],
  ["modified", "api/package.json", true],
  ["modified", "api/src/schema.sql", true],
  ["modified", "api/vitest.config.ts", true],
  ["modified", "api/test/setupTests.ts", true],
  ["modified", "api/src/größe.ts", true],
] as const)("%s %s: all tests run is %s", (status, path, all) => {
  const reason = reasonForAll(
    [
      { status: "modified", path: "api/src/b.ts" },
      { status, path },
    ],
    "api",
  );
  expect(reason).toBe(all ? `${path} was ${status}` : undefined);
});
