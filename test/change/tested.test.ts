import { expect, test } from "vitest";
import { findImpact } from "../../src/adapters/change/ts/impact.js";
import { findUntested } from "../../src/adapters/change/ts/tested.js";
import { changeOf, type Files } from "./texts.js";

const OLD = "export const old = () => 1;";
const FILES = {
  "package.json": '{ "name": "pkg", "main": "dist/index.js" }',
  "tsconfig.json": '{ "compilerOptions": { "paths": { "$lib/*": ["./src/*"] } } }',
  "src/a.ts": OLD,
  "src/index.ts":
    'export * from "./a.js"; export { fresh as renamed } from "./a.js"; export * as all from "./a.js";',
  "test/help.ts":
    'import { fresh } from "../src/a"; export const viaHelper = () => fresh(); export const other = () => 1;',
  "test/page.ts": "export default class { shows(n) { if (n !== 1) throw new Error(); } }",
};
const IMPORT = 'import { fresh } from "../src/a.js";';
const bareTest = (body: string): string => `test("t", async (t) => { ${body} });`;
const inTest = (body: string): string => bareTest(`${body} expect(state).toBe(1);`);
const untested = (edits: Files, files: Files = FILES): string[] =>
  findUntested(changeOf(files, edits)).issues.map(({ name }) => name);

test.each([
  [IMPORT + inTest("expect(fresh()).toBe(1);"), true],
  [IMPORT + inTest("expect([1].map(fresh)).toEqual([1]);"), true],
  [`${IMPORT} const run = () => fresh(); ${inTest("run();")}`, true],
  [`${IMPORT} const rows = [{ fresh }]; test.each(rows)("t", (row) => assert(row.fresh()));`, true],
  [`import { renamed as x } from "../src"; ${inTest("x();")}`, true],
  [`import * as lib from "pkg"; ${inTest("lib.all.fresh();")}`, true],
  [`import { fresh } from "$lib/a"; ${inTest("fresh();")}`, true],
  [`import { fresh } from "../dist/index.js"; ${inTest("fresh();")}`, true],
  [`import { viaHelper } from "./help"; ${inTest("viaHelper();")}`, true],
  [inTest('const { fresh: x } = await import("../src/a"); x();'), true],
  [`let lib; beforeEach(async () => { lib = await import("../src/a"); }); ${inTest("lib.fresh();")}`, true],
  [`const { fresh } = require("../src/a"); ${inTest("fresh();")}`, true],
  [`${IMPORT} assert.equal(fresh(), 1);`, true],
  [IMPORT + bareTest("expect.assertions(1); fresh();"), true],
  [IMPORT + bareTest("t.notThrowsAsync(fresh);"), true],
  [IMPORT + bareTest('await request(fresh()).get("/").expect(200).then(log);'), true],
  [IMPORT + bareTest("expectTypeOf(fresh()).toBeVoid();"), true],
  [IMPORT + bareTest("// @ts-expect-error\nfresh(1);"), true],
  [IMPORT + bareTest("fresh().should.be.true;"), true],
  [`${IMPORT} import { match as m } from "node:assert"; ${bareTest("m(fresh(), /a/);")}`, true],
  [`${IMPORT} const one = (n) => expect(n).toBe(1); ${bareTest("one(fresh());")}`, true],
  [`${IMPORT} import Page from "./page"; ${bareTest("new Page().shows(fresh());")}`, true],
  [`${IMPORT} afterEach(() => expect(errors).toEqual([])); ${bareTest("fresh();")}`, true],
  [`${IMPORT} test("t", (done) => fresh(done));`, true],
  [IMPORT + bareTest("fresh();") + inTest(""), false],
  [IMPORT + bareTest("t.log(fresh()); expect(fresh());"), false],
  [`${IMPORT} test.each([1])("t", (n) => { fresh(n); });`, false],
  [`import { viaHelper } from "./help"; ${bareTest("viaHelper();")}`, false],
  [IMPORT + inTest("/* fresh() */ log('fresh');"), false],
  [inTest('const { fresh } = await import("../src/a");'), false],
  [IMPORT + inTest("const fresh = () => 1; fresh();"), false],
  [
    IMPORT +
      inTest(
        "let a: typeof fresh; void fresh; expect(fresh).toBeDefined(); expect(typeof fresh).toBe('function');",
      ),
    false,
  ],
  [IMPORT + inTest("return; fresh();"), false],
  [IMPORT + inTest("t.skip(); fresh();"), false],
  [`${IMPORT} test.skip("t", () => fresh()); ${inTest("")}`, false],
  [`${IMPORT} describe.skip("s", () => { ${inTest("fresh();")} });`, false],
  [`${IMPORT} function unused() { fresh(); } ${inTest("")}`, false],
  [`${IMPORT} fresh();`, false],
  [`${IMPORT} vi.mock("../src/a.js"); ${inTest("fresh();")}`, false],
  [`import { other } from "./help"; ${inTest("other();")}`, false],
])("%j uses the new export: %j", (text, isUsed) => {
  expect(untested({ "src/a.ts": `${OLD} export function fresh() {}`, "test/a.test.ts": text })).toEqual(
    isUsed ? [] : ["fresh"],
  );
});

test.each<[string, Files, string[]]>([
  ["types", { "src/b.ts": "export type A = 1; export interface B {}" }, []],
  ["a move", { "src/a.ts": 'export * from "./b";', "src/b.ts": OLD }, []],
  ["a re-export", { "src/b.ts": 'export { old as again } from "./a";' }, []],
  ["a namesake", { "src/b.ts": OLD }, ["old"]],
  [
    "every kind of value",
    { "src/b.tsx": "export default class {} export enum E {} export const { a } = f();" },
    ["default", "E", "a"],
  ],
  [
    "CommonJS",
    {
      "src/b.cjs": "function a() {} function b() {} module.exports = { a, b };",
      "b.test.cjs": `const lib = require("./src/b.cjs"); ${inTest("lib.a();")}`,
    },
    ["b"],
  ],
  [
    "a component",
    {
      "src/b.jsx": "export default () => <b />;",
      "b.test.jsx": `import B from "./src/b"; ${inTest("render(<B />);")}`,
    },
    [],
  ],
])("what is new and untested after %s", (_name, edits, names) => {
  expect(untested(edits).sort()).toEqual(names.toSorted());
});

test("the impact follows imports, private helpers and deleted files", () => {
  const a = (factor: number): string =>
    `const k = ${factor}; export const scaled = (n) => n * k; export const same = 'a';`;
  const files = {
    "src/a.ts": a(1),
    "src/b.ts": 'import "./a.js"; import "./c.js";',
    "src/c.ts": 'import "./b.js";',
    "src/gone.ts": "export const gone = 1;",
    "src/user.ts": 'import "./gone";',
    "test/help.ts": 'export * from "../src/c";',
    "test/c.test.ts": 'import "./help";',
    "test/other.test.ts": "",
  };
  const edits = {
    "src/a.ts": `// Scales.\n${a(2).replace("'a'", '"a"')}`,
    "src/gone.ts": null,
    "src/new.ts": "export const fresh = 1;",
  };
  expect(findImpact(changeOf(files, edits))).toEqual({
    exports: [
      { file: "src/a.ts", name: "scaled", status: "changed" },
      { file: "src/gone.ts", name: "gone", status: "removed" },
      { file: "src/new.ts", name: "fresh", status: "added" },
    ],
    dependents: ["src/b.ts", "src/c.ts", "src/user.ts"],
    tests: ["test/c.test.ts"],
    untested: ["src/new.ts"],
  });
});
