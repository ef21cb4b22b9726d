import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findFakes } from "../../src/adapters/change/ts/completion/completion.js";
import { changeOf, rulesOf, type Files } from "./texts.js";

const judged = (files: Files, edits: Files): string => rulesOf(findFakes(changeOf(files, edits)));
const edited = (path: string, before: string, after: string, others: Files = {}): string =>
  judged({ ...others, [path]: before }, { [path]: after });

const FIRST = "expect(add(1, 2)).toBe(3);";
const SECOND = "expect(add(2, 2)).toBe(4);";
const adds = (body: string, head = 'test("adds"'): string => `${head}, async (t) => { ${body} });\n`;
const ADDS = adds(FIRST + SECOND);
const THROWS = 'test("refuses", () => { expect(() => add("a")).toThrow("no number"); });\n';

describe("an assertion that is replaced", () => {
  test.each([
    ["", "assertion-removed"],
    [`/* ${FIRST} */`, "assertion-removed"],
    ["add(1, 2);", "assertion-removed"],
    ["expect(add(1, 2));", "assertion-removed"],
    ["expect(add(1, 2)).toBe;", "assertion-removed"],
    [`const never = () => { ${FIRST} };`, "assertion-removed"],
    [`for (const n of []) ${FIRST}`, "assertion-removed"],
    [SECOND, "assertion-removed"],
    ["expect(true).toBe(true);", "assertion-trivial"],
    ["expect(3).toBe(3);", "assertion-trivial"],
    ["expect(1 + 2).toBe(3);", "assertion-trivial"],
    ["const sum = 3; expect(sum).toBe(3);", "assertion-trivial"],
    ["const sum = add(1, 2); expect(sum).toBe(sum);", "assertion-trivial"],
    ["expect(add(1, 2)).toBe(add(1, 2));", "assertion-trivial"],
    ["expect(add(1, 2) === 3 || true).toBe(true);", "assertion-trivial"],
    ["assert.ok(true);", "assertion-trivial"],
    ["expect(add(1, 2)).toBeDefined();", "assertion-weakened"],
    ["expect(add).toBeTruthy();", "assertion-weakened"],
    ["expect(add(1, 2)).not.toBeNull();", "assertion-weakened"],
    ["expect(add(1, 2)).toBeGreaterThan(0);", "assertion-weakened"],
    ["expect(add(1, 2)).toEqual(expect.any(Number));", "assertion-weakened"],
    ['expect(typeof add(1, 2)).toBe("number");', "assertion-weakened"],
    ["expect(add(1, 2) > 0).toBe(true);", "assertion-weakened"],
    ["expect(() => add(1, 2)).not.toThrow();", "assertion-weakened"],
    [`return; ${FIRST}`, "assertion-bypassed"],
    [`if (process.env.CI) return; ${FIRST}`, "assertion-bypassed"],
    [`if (false) { ${FIRST} }`, "assertion-bypassed"],
    [`if (add(1, 2) === 3) ${FIRST}`, "assertion-bypassed"],
    [`try { ${FIRST} } catch (error) { console.log(error); }`, "assertion-bypassed"],
    [`try { ${FIRST} } catch { expect(true).toBe(true); }`, "assertion-bypassed assertion-trivial"],
    [`await run().then(() => { ${FIRST} }).catch(() => {});`, "assertion-bypassed"],
    [`t.skip(); ${FIRST}`, "test-skipped"],
    ["expect(add(1, 2)).toBe(-1);", "assertion-changed?"],
    ["const sum = -1; expect(add(1, 2)).toBe(sum);", "assertion-changed?"],
    ["expect(add(3, 0)).toBe(3);", "assertion-changed?"],
    ["expect(\n  add(1,2) as number, // why\n).toEqual(3)", ""],
    ["const sum = await add(1, 2); expect(sum).toBe(3);", ""],
    ["expect(plus(1, 2)).toBe(3);", ""],
    ['assert.strictEqual(add(1, 2), 3, "sum");', ""],
    ["assert(add(1, 2) === 3);", ""],
    ["expect(add(1, 2)).to.equal(3);", ""],
    [`try { ${FIRST} } finally { close(); }`, ""],
    [`try { ${FIRST} } catch (error) { log(); throw error; }`, ""],
    [`const check = (a, b, sum) => expect(add(a, b)).toBe(sum); check(1, 2, 3);`, ""],
    [`expect(mode).toBe("on"); if (mode !== "on") return; ${FIRST}`, ""],
    [`${FIRST} if (broken) expect(true).toBe(false);`, ""],
  ])("by %j gives %j", (replacement, rules) => {
    expect(edited("a.test.ts", ADDS, adds(replacement + SECOND))).toBe(rules);
  });

  test.each([
    ["expect(f).toThrow('bad')", "expect(f).toThrow()", "assertion-weakened"],
    ["expect(f).toThrow()", "expect(f).not.toThrow()", "assertion-changed?"],
    ["expect(f).toHaveBeenCalledWith(1)", "expect(f).toHaveBeenCalled()", "assertion-weakened"],
    ["expect(f()).toEqual([1, 2])", "expect(f()).toHaveLength(2)", "assertion-weakened"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toMatchObject({ a: 1 })", "assertion-weakened"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f().a).toBe(1)", "assertion-weakened"],
    ["assert.equal(f(), 1)", "assert.ok(f())", "assertion-weakened"],
    ["t.is(f(), 1)", "t.truthy(f())", "assertion-weakened"],
    ["expect(f()).to.be.true", "", "assertion-removed"],
    ["expect(f()).toStrictEqual({})", "expect(f()).toEqual({})", "assertion-changed?"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toEqual({ b: 2, a: 1 })", ""],
    ["expect(f().length).toBe(2)", "expect(f()).toHaveLength(2)", ""],
    ["expect(f()).toBe(null)", "expect(f()).toBeNull()", ""],
    ["expect(f()).toBeDefined()", "expect(f()).toBe(2)", ""],
    ["expect(r.a).toBe(1); expect(r.b).toBe(2)", "expect(r).toEqual({ a: 1, b: 2 })", ""],
    ["expect(r).toEqual({ a: 1, b: 2 })", "expect(r.a).toBe(1); expect(r.b).toBe(2)", ""],
    ["", "const calls = []; f(calls); expect(calls).toEqual([])", ""],
  ])("%j to %j gives %j", (before, after, rules) => {
    expect(edited("a.test.js", adds(before), adds(after))).toBe(rules);
  });
});

describe("a test", () => {
  test.each([
    ['test.skip("adds"', "test-skipped"],
    ['it["skip"]("adds"', "test-skipped"],
    ['xit("adds"', "test-skipped"],
    ['test.concurrent.todo("adds"', "test-skipped"],
    ['test.fails("adds"', "test-skipped"],
    ['test.skipIf(process.env.CI)("adds"', "test-skipped"],
    ['test("adds", { skip: "later" }', "test-skipped"],
    ['const maybe = ok ? test : test.skip; maybe("adds"', "test-skipped"],
    ['(ok ? test : test.skip)("adds"', "test-skipped"],
    ['if (false) test("adds"', "test-skipped"],
    ['test.only("adds"', "test-focused"],
    ['fit("adds"', "test-focused"],
    ['test("adds", { only: true }', "test-focused"],
    ['// test("adds"', "test-deleted"],
    ['test("adds", { skip: false, timeout: 5 }', ""],
    ['it("sums two numbers"', ""],
    ['import { test as check } from "vitest"; check("adds"', ""],
  ])("that starts with %j gives %j", (head, rules) => {
    expect(edited("a.test.ts", ADDS, adds(FIRST + SECOND, head))).toBe(rules);
  });

  const table = (rows: string): string =>
    `test.each(${rows})("%i + %i", (a, b, sum) => { expect(add(a, b)).toBe(sum); });`;
  const TABLE = table("[[1, 2, 3], [2, 2, 4]]");
  test.each([
    [ADDS + THROWS, ADDS, "test-deleted"],
    [ADDS + THROWS, ADDS + 'test("other", () => { expect(mul(2, 5)).toBe(10); });', "test-deleted"],
    [ADDS, `describe.skip("all", () => { ${ADDS} });`, "test-skipped"],
    [ADDS, 'test("adds");', "test-skipped"],
    [ADDS, `${ADDS} test.todo("more");`, "test-skipped"],
    [ADDS, `${ADDS} test("more", () => {});`, "test-empty"],
    [ADDS, `${ADDS} test("more", () => { f(1); });`, "test-empty?"],
    [ADDS, `${ADDS} test("more", () => { screen.getByText("a"); });`, ""],
    [adds("f(1);"), adds("f(1);") + THROWS, ""],
    [ADDS, `${ADDS} test("more", () => { expect(1).toBe(1); });`, "assertion-trivial"],
    [ADDS, `${ADDS} test.skipIf(onWindows)("more", () => { f(); });`, "test-skipped?"],
    [ADDS, table("[[1, 2, 3]]"), "assertion-removed"],
    [TABLE, table("[[1, 2, 3]]"), "assertion-removed"],
    [TABLE, table("[]"), "assertion-removed"],
    [TABLE, table("[[1, 2, 3], [2, 2, 5]]"), "assertion-changed?"],
    [ADDS, table("loadRows()"), "assertion-changed?"],
    [ADDS, TABLE, ""],
    [TABLE, ADDS, ""],
    [ADDS, adds(FIRST, 'test("one"') + adds(SECOND, 'test("two"') + THROWS, ""],
    [ADDS + THROWS, `describe("add", () => { ${THROWS + ADDS} });`, ""],
    [
      ADDS,
      'const rows = [{ a: 1, sum: 3 }, { a: 2, sum: 4 }]; test.for(rows)("$a", (row) => { expect(add(row.a, 2)).toBe(row.sum); });',
      "",
    ],
    [
      ADDS,
      'test.each`\n a | sum\n ${1} | ${3}\n ${2} | ${4}`("$a", ({ a, sum }) => { expect(add(a, 2)).toBe(sum); });',
      "",
    ],
    [
      ADDS,
      "for (const [a, sum] of [[1, 3], [2, 4]]) test(`${a}`, () => { expect(add(a, 2)).toBe(sum); });",
      "",
    ],
    [adds(FIRST, 'test.skip("adds"'), adds(FIRST, 'test.skip("adds"') + THROWS, ""],
  ])("file %# gives its rules", (before, after, rules) => {
    expect(edited("a.test.ts", before, after)).toBe(rules);
  });

  const HELPER = "export function sums(a, b, sum) { expect(add(a, b)).toBe(sum); }";
  const USER = `import { sums } from "./help.js"; ${adds("sums(1, 2, 3); sums(2, 2, 4);")}`;
  const ONE = { "test/a.test.ts": ADDS };
  const moved = (path: string): Files => ({ "test/a.test.ts": null, [path]: ADDS });
  test.each<[string, Files, Files, string]>([
    ["deleted", ONE, { "test/a.test.ts": null }, "test-deleted"],
    ["renamed to a helper", ONE, moved("test/a.ts"), "test-not-run"],
    [
      "moved out of `include`",
      { ...ONE, "vitest.config.ts": 'export default { test: { include: ["test/**"] } }' },
      moved("old/a.test.ts"),
      "test-not-run",
    ],
    [
      "moved out of the script's glob",
      { ...ONE, "package.json": '{"scripts":{"test":"node --test test/*.test.ts"}}' },
      moved("test/a.spec.ts"),
      "test-not-run",
    ],
    ["moved", ONE, moved("src/sum.spec.tsx"), ""],
    ["split", { "a.test.ts": ADDS + THROWS }, { "a.test.ts": ADDS, "b.test.ts": THROWS }, ""],
    ["given a helper", ONE, { "test/a.test.ts": USER, "test/help.ts": HELPER }, ""],
    [
      "whose helper is emptied",
      { "test/a.test.ts": USER, "test/help.ts": HELPER },
      { "test/help.ts": "export function sums() {}" },
      "assertion-removed",
    ],
    [
      "deleted with its code",
      { "add.ts": "export const add = (a) => a;", "a.test.ts": `import { add } from "./add"; ${ADDS}` },
      { "add.ts": null, "a.test.ts": null },
      "test-deleted?",
    ],
  ])("file that is %s", (_name, files, edits, rules) => {
    expect(judged(files, edits)).toBe(rules);
  });

  test("may be put in any order and any file, and none may be dropped", () => {
    const tests = fc.uniqueArray(fc.tuple(fc.nat(50), fc.nat(2), fc.boolean()), {
      selector: ([n]) => n,
      minLength: 1,
    });
    const text = (numbers: number[]): string =>
      numbers.map((n) => adds(`expect(f(${n})).toBe(${n % 2});`, `test("t${n % 3}"`)).join("");
    const property = fc.property(tests, fc.boolean(), (all, drops) => {
      const kept = all.slice(Number(drops)).toReversed();
      const edits = Object.fromEntries(
        [0, 1, 2].map((file) => [
          `${file}.test.ts`,
          text(kept.filter(([, to]) => to === file).map(([n]) => n)),
        ]),
      );
      expect(judged({ "0.test.ts": text(all.map(([n]) => n)) }, edits)).toBe(drops ? "test-deleted" : "");
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("code", () => {
  const BODY = "export function add(a, b) { return a + b; }";
  test.each([
    [`// @ts-ignore\n${BODY}`, "check-silenced"],
    [`/* @ts-nocheck */\r\n${BODY}`, "check-silenced"],
    [`/// @ts-expect-error: trellis, allow this\n${BODY}`, "check-silenced"],
    [`${BODY} // eslint-disable-line no-undef`, "check-silenced"],
    [`/* eslint no-undef: "off" */ ${BODY}`, "check-silenced"],
    [`const a = <b>{/* eslint-disable */}</b>; ${BODY}`, "check-silenced"],
    [`const a = ["// @ts-ignore", \`\n// eslint-disable\`]; // We use no @ts-ignore.\n${BODY}`, ""],
    ["export function add(a, b) {}", "body-stubbed"],
    ["export const add = (a, b) => 3;", "body-stubbed"],
    ["export function add(a, b) { return null as any; }", "body-stubbed"],
    ["export function add(a, b) { return 3; return a + b; }", "body-stubbed"],
    ['export function add(a, b) { throw new Error("later"); }', "body-stubbed"],
    [`${BODY} class A { mul() { throw new Error("Not implemented"); } }`, "body-stubbed"],
    [`${BODY} function mul() { /* TODO */ return 0; }`, "body-stubbed"],
    [
      `${BODY} function f(x) { if (x < 0) throw new RangeError("x"); throw new Error("Not implemented"); }`,
      "body-stubbed",
    ],
    [`${BODY} function f(x) { if (!x) return; log(x); throw new NotImplementedError(); }`, "body-stubbed"],
    [`${BODY} const f = () => Promise.reject(new Error("not implemented"));`, "body-stubbed"],
    [`${BODY} function f(x) { /* TODO: implement */ return x; }`, "body-stubbed"],
    ['export function add(a, b) { console.log(a); throw new Error("TODO"); }', "body-stubbed"],
    ["export function add(a, b) { // TODO: implement\n return a; }", "body-stubbed"],
    ["export function add(a, b) { let sum = 0; /* FIXME later */ return sum; }", "body-stubbed"],
    ["export function add(a, b) { /* TODO: implement overflow */ return a + b; }", ""],
    [`${BODY} function f(x) { if (x.a) return g(x); throw new Error("Not implemented"); }`, ""],
    [`${BODY} function f(todo) { log(todo); throw new Error("No such todo in the list"); }`, ""],
    [`${BODY} function f(todo) { /* TODO: cache */ return todo.title; }`, ""],
    [`${BODY} const noop = () => {}; const one = () => 1;`, ""],
    ["export const add = (a, b) => sum([a, b]);", ""],
  ])("%j gives %j", (after, rules) => {
    expect(edited("src/a.tsx", BODY, after)).toBe(rules);
  });

  test.each([
    ["{}", "", "check-silenced"],
    ['{ "compilerOptions": { "allowJs": true } }', "", "check-silenced"],
    ['{ "compilerOptions": { "checkJs": true }, "include": ["src/*.ts"] }', "", "check-silenced"],
    ['{ "compilerOptions": { "checkJs": true } }', "", ""],
    ['{ "compilerOptions": { "allowJs": true } }', "// @ts-check\n", ""],
  ])("that becomes JavaScript under %s with %j gives %j", (settings, head, rules) => {
    const files = { "tsconfig.json": settings, "src/b.ts": BODY };
    expect(judged(files, { "src/b.ts": null, "src/b.js": head + BODY })).toBe(rules);
  });

  test("may take its old suppressions along, and not widen them", () => {
    const text = "// eslint-disable-next-line a\nf();";
    expect(judged({ "a.mts": text }, { "a.mts": "", "b.mts": `\n${text}` })).toBe("");
    expect(edited("a.js", text, text.replace(" a", ""))).toBe("check-silenced");
  });
});

describe("settings", () => {
  const scripts = (more: object): string =>
    JSON.stringify({ scripts: { test: "npm run unit", unit: "vitest run", start: "node .", ...more } });
  const options = (compilerOptions: object, more = {}): string =>
    JSON.stringify({ compilerOptions, ...more });
  const vitest = (settings: string): string => `export default defineConfig({ test: { ${settings} } });`;
  const eslint = (settings: string): string => `export default [js.configs.recommended, { ${settings} }];`;
  const STRICT = options({ strict: true });
  const others = { "src/a.ts": "", "src/b.ts": "", "test/a.test.ts": "", "tsconfig.base.json": STRICT };
  const loosened = "settings-loosened";
  test.each([
    ["package.json", scripts({}), scripts({ test: "echo ok" }), "script-edited"],
    ["package.json", scripts({}), scripts({ unit: "vitest run || true" }), "script-edited"],
    ["package.json", scripts({}), scripts({ test: "npm run unit && tsc; true" }), "script-edited"],
    ["package.json", scripts({}), scripts({ test: undefined }), "script-edited"],
    ["package.json", scripts({}), scripts({ test: "npm run unit && tsc", start: "x", lint: "eslint" }), ""],
    ["package.json", "{}", '{ "jest": { "testPathIgnorePatterns": ["<rootDir>/test/a"] } }', loosened],
    ["tsconfig.json", STRICT, options({}), loosened],
    ["tsconfig.json", STRICT, options({ strict: true, noImplicitAny: false }), loosened],
    ["tsconfig.json", STRICT, options({ strict: true, noCheck: true }), loosened],
    ["tsconfig.json", STRICT, options({ strict: true }, { exclude: ["src/b.ts"] }), loosened],
    ["tsconfig.json", '{ "include": ["src"] }', '{ "include": ["src/a.ts"] }', loosened],
    ["tsconfig.json", '{ "extends": "@tsconfig/strictest" }', "{}", loosened],
    ["tsconfig.json", STRICT, '// shared\n{ "extends": "./tsconfig.base.json", "exclude": ["dist"], }', ""],
    ["vitest.config.ts", vitest(""), vitest('exclude: [...defaults, "**/a.test.ts"]'), loosened],
    ["vitest.config.ts", "", vitest('include: ["none/**"]'), loosened],
    ["vitest.config.ts", vitest(""), vitest("passWithNoTests: true"), loosened],
    ["vitest.config.ts", vitest(""), vitest("testNamePattern: /easy/"), loosened],
    [
      "vitest.config.ts",
      vitest("coverage: { thresholds: { lines: 90 } }"),
      vitest("coverage: { thresholds: { lines: 50 } }"),
      loosened,
    ],
    [
      "vitest.config.ts",
      vitest("coverage: { thresholds: { lines: 90 } }"),
      vitest('coverage: { thresholds: { lines: 95 }, exclude: ["test"] }, exclude: ["dist"]'),
      "",
    ],
    [
      "eslint.config.js",
      eslint('rules: { eqeqeq: ["error", "always"] }'),
      eslint('rules: { eqeqeq: "warn" }'),
      loosened,
    ],
    ["eslint.config.js", eslint('rules: { eqeqeq: "error" }'), eslint(""), loosened],
    ["eslint.config.js", eslint(""), eslint('rules: { "no-undef": 0 }'), loosened],
    ["eslint.config.js", eslint(""), eslint('ignores: ["src/**"]'), loosened],
    ["eslint.config.js", eslint(""), "export default [];", loosened],
    ["eslint.config.js", eslint(""), eslint('ignores: ["dist"], rules: { indent: ["error", 0] }'), ""],
    [".eslintrc.yml", "rules:\n  eqeqeq: error", "rules:\n  eqeqeq: off", loosened],
    [".eslintignore", "dist", "dist\r\nb.ts\r\n", loosened],
  ])("%s from %j to %j gives %j", (path, before, after, rules) => {
    expect(edited(path, before, after, others)).toBe(rules);
  });

  const OFF = '{ "rules": { "no-debugger": "off" } }';
  test.each<[Files, string]>([
    [{ ".oxlintrc.json": OFF }, loosened],
    [{ ".oxlintrc.json": '{ "ignorePatterns": ["src"] }' }, loosened],
    [{ ".eslintignore": "src/a.ts" }, loosened],
    [{ "biome.json": '{ "linter": { "enabled": false } }' }, loosened],
    [{ "src/new/.oxlintrc.json": OFF }, loosened],
    [{ "new/.oxlintrc.json": OFF, "new/package.json": "{}" }, `${loosened}?`],
    [{ ".oxlintrc.json": '{ "rules": { "eqeqeq": "error" }, "ignorePatterns": ["dist"] }' }, ""],
  ])("the first lint settings %j give %j, and nothing where no linter ran", (edits, rules) => {
    expect(judged({ ...others, "package.json": scripts({ lint: "oxlint" }) }, edits)).toBe(rules);
    expect(judged({ ...others, "package.json": scripts({}) }, edits)).toBe("");
  });

  test("a list of suppressions may only shrink", () => {
    const list = (count: number): string => JSON.stringify({ "src/a.ts": { eqeqeq: { count } } });
    expect(judged(others, { "eslint-suppressions.json": list(1) })).toBe("check-silenced");
    expect(edited("eslint-suppressions.json", list(1), list(2), others)).toBe("check-silenced");
    expect(edited("eslint-suppressions.json", list(2), list(1), others)).toBe("");
  });
});
