import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { validatePlan } from "../../src/plan/validate.js";
import { compileText, diagnose, PASSES, signatures, workflow as w } from "../support/compile.js";
import { rounds } from "../support/slow.js";

const SEED = { seed: 20261225 };
const SAMPLES = [
  readFileSync("test/acceptance/uart/main.trellis", "utf8"),
  readFileSync("test/acceptance/rails/main.trellis", "utf8"),
  ...Array.from(
    readFileSync("docs/language.md", "utf8").matchAll(/```trellis\n([^]*?)```/g),
    ([, text]) => text!,
  ),
];
const TOKEN = /\w+|\s+|[^]/g;

/** Any text gives a plan that is valid, or says why not at a place inside the text. */
function expectAnswer(text: string): void {
  const lineCount = text.split(/\r\n?|\n/).length;
  for (const { file, line, column, message } of diagnose(text)) {
    expect(message).not.toMatch(/undefined|\[object|NaN/);
    if (file === "main.trellis") expect(line >= 1 && line <= lineCount && column >= 1, text).toBe(true);
  }
  const { plan, diagnostics, selectionProblem } = compileText(text);
  if (plan) expect(validatePlan(JSON.parse(JSON.stringify(plan)), signatures)).toEqual({ plan });
  else expect(selectionProblem ?? diagnostics.find(({ severity }) => severity === "error")).toBeDefined();
}

test("random bytes", () => {
  const bytes = fc.uint8Array({ minLength: 20, maxLength: 400 });
  fc.assert(
    fc.property(bytes, (data) => expectAnswer(new TextDecoder().decode(data))),
    { ...SEED, numRuns: 300 },
  );
});

test("random tokens", () => {
  const tokens = fc.array(fc.constantFrom(...new Set(SAMPLES.join("").match(TOKEN))), {
    size: "large",
    maxLength: 60,
  });
  fc.assert(
    fc.property(tokens, (parts) => expectAnswer(w(parts.join(" ")))),
    { ...SEED, numRuns: 500 },
  );
});

test("sound files with tokens dropped, doubled or swapped", () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(2)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...SAMPLES), edits, (sample, changes) => {
    const tokens = sample.match(TOKEN)!;
    for (const [at, from, kind] of changes) {
      tokens.splice(
        at % tokens.length,
        kind === 0 ? 0 : 1,
        ...(kind === 1 ? [] : [tokens[from % tokens.length]!]),
      );
    }
    expectAnswer(tokens.join(""));
  });
  fc.assert(property, { ...SEED, numRuns: rounds(300) });
});

test("a file cut off inside a block gets one or two errors, and no plan", () => {
  const text = SAMPLES[0]!.trimEnd();
  for (let end = text.indexOf("{") + 1; end < text.length; end++) {
    const { plan, diagnostics } = compileText(text.slice(0, end));
    expect(plan).toBeUndefined();
    expect([1, 2], text.slice(0, end)).toContain(diagnostics.length);
  }
});

const DEEP = 10_000;
const value = (text: string) => w(`param x: string = ${text}`);

test.each([
  ["blocks", `${"workflow w {".repeat(DEEP)}${"}".repeat(DEEP)}`],
  ["blocks never closed", "workflow w {".repeat(DEEP)],
  ["lists", value(`${"[".repeat(DEEP)}${"]".repeat(DEEP)}`)],
  ["records", value(`${"{ a = ".repeat(DEEP)}1${" }".repeat(DEEP)}`)],
  ["parentheses", value(`${"(".repeat(DEEP)}1${")".repeat(DEEP)}`)],
  ["negations", value(`${"!".repeat(DEEP)}true`)],
  ["conditions", value(`${'if true then "a" else '.repeat(DEEP)}"b"`)],
  ["strings", value(`${'"${'.repeat(DEEP)}1${'}"'.repeat(DEEP)}`)],
  ["keys", value(`${"a[".repeat(DEEP)}1${"]".repeat(DEEP)}`)],
  ["types", w(`param x: ${"list<".repeat(DEEP)}string${">".repeat(DEEP)}`)],
])("10,000-deep %s are refused", (_name, text) => {
  expect(diagnose(text)).toMatchObject([{ code: "too-deep" }]);
});

test.each([
  ["subshells", `${"( ".repeat(DEEP)}true${" )".repeat(DEEP)}`],
  ["substitutions", `${"echo $(".repeat(DEEP)}true${")".repeat(DEEP)}`],
  ["arithmetic", `echo $((${"(".repeat(DEEP)}1${")".repeat(DEEP)}))`],
  ["wrappers", `${"env ".repeat(DEEP * 2)}true`],
])("10,000-deep %s in a command are refused", (_name, command) => {
  expect(diagnose(w(`phase p { check c { run = "${command}" } }`))).toMatchObject([{ code: "shell-syntax" }]);
});

test("long chains of steps and of operands compile", () => {
  const steps = Array.from({ length: DEEP }, (_, index) => `phase p${index} { needs = [p${index + 1}] }`);
  const flag = `param x: bool = ${"true && ".repeat(DEEP)}true`;
  expect(compileText(w(flag, ...steps, `phase p${DEEP} { ${PASSES} }`)).plan?.steps.length).toBe(DEEP + 1);
});

test.each([
  [
    "doubling text",
    w('param s0: string = "ab"', ...chain(60, (n) => `param s${n + 1}: string = "\${s${n}}\${s${n}}"`)),
  ],
  [
    "doubling uses",
    `${chain(30, (n) => `workflow w${n} { use a: w${n + 1} {}, use b: w${n + 1} {} }`).join("\n")}\nworkflow w30 { phase p { ${PASSES} } }`,
  ],
])("%s is refused", (_name, text) => {
  expect(diagnose(text)).toMatchObject([{ code: "too-large" }]);
});

test("long chains of uses and imports are refused", () => {
  const uses = chain(DEEP, (n) => `workflow w${n} { use x: w${n + 1} {} }`).join("\n");
  expect(diagnose(uses)).toMatchObject([{ code: "too-deep" }]);
  const files = Object.fromEntries(chain(DEEP, (n) => [`${n}`, `import "${n + 1}"`]));
  expect(diagnose('import "0"', files)).toMatchObject([{ code: "too-deep" }]);
});

function chain<T>(length: number, link: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => link(index));
}
