import { describe, expect, test } from "vitest";
import { compareSignatures } from "../../src/adapters/change/ts/surface/signatures.js";
import { changeOf, rulesOf, type Files } from "./texts.js";

const [CHANGED, REMOVED, EXTENDED] = ["signature-changed", "export-removed", "signature-extended?"];
const F = "export function f(a: number, b = 1) { return a + b; }";
const C =
  "export class C { constructor(a: string) {} static make(): C { return new C(''); } size = 1; private own = 1; run(a: number): void {} }";
const I = "export interface I<T> { a: T; b?: string }";
const O =
  "export function f(a: string): string; export function f(a: number): number; export function f(a: any) { return a; }";
const HIDDEN = "interface Options { deep: { size: number } } export function f(options: Options) {}";

const CASES: [string, string, string, string?][] = [
  [F, "", REMOVED],
  [F, F.replace(" f(", " g("), REMOVED],
  [F, F.replace("number", "string"), CHANGED],
  [F, F.replace("b = 1", "b: number"), CHANGED],
  [F, F.replace(", b = 1", "").replace("+ b", ""), CHANGED],
  [F, F.replace("b = 1", "b = 1, c: number"), CHANGED],
  [F, F.replace("a + b", "`${a}`"), CHANGED],
  [F, F.replace("function", "async function"), CHANGED],
  [F, `${F.replace("export ", "")} export type { f };`, CHANGED],
  [F, F.replace("b = 1", "b = 1, c?: number"), EXTENDED],
  [F, "/** Sums. */\r\nexport const f = (x: number, y?: number): number => x; export const more = 1;", ""],
  [C, C.replace("run(a: number): void {}", ""), CHANGED],
  [C, C.replace("run(", "private run("), CHANGED],
  [C, C.replace("size", "readonly size"), CHANGED],
  [C, C.replace("a: string", "a: string, b: number"), CHANGED],
  [C, C.replace("static ", ""), CHANGED],
  [C, C.replace("class", "abstract class"), CHANGED],
  [C, C.replace("private own = 1;", "#other = ''; more() {}").replace("size = 1", "size = 2"), ""],
  [I, I.replace("b?", "b"), CHANGED],
  [I, I.replace("a: T;", "a: T; c: number;"), CHANGED],
  [I, I.replace("<T>", "<T extends string>"), CHANGED],
  [I, "export type I<U> = { b?: string; a: U; c?: number }", ""],
  [O, O.replace("export function f(a: number): number;", ""), CHANGED],
  [O, `export function f(a: boolean): boolean; ${O}`, ""],
  [HIDDEN, HIDDEN.replace("number", "string"), CHANGED],
  [HIDDEN, HIDDEN.replaceAll("Options", "Settings"), ""],
  [HIDDEN, "export function f(options: { deep: { size: number } }) {}", ""],
  ["export type U = 'a' | 'b'", "export type U = 'a'", CHANGED],
  ["export type U = 'a' | 'b'", 'export type U = | "b" | "a"', ""],
  ["export type U<T> = T extends string ? 1 : 2", "export type U<T> = T extends string ? 1 : 3", CHANGED],
  [
    "export type U<T> = T extends (infer A)[] ? A : 2",
    "export type U<S> = S extends Array<infer B> ? B : 2",
    "",
  ],
  ["export type U<T> = { [K in keyof T]: 1 }", "export type U<T> = { [K in keyof T]?: 1 }", CHANGED],
  ["export type U = Record<string, number>", "export type U = Record<string, Date>", CHANGED],
  ["export type U = [a: 1, b?: 2]", "export type U = [a: 1, b: 2]", CHANGED],
  ["export const f = <A, B>(a: A, b: B) => a", "export const f = <A, B>(a: A, b: B) => b", CHANGED],
  [
    "export const f = (a: unknown): a is string => true",
    "export const f = (a: unknown): boolean => true",
    CHANGED,
  ],
  ["export const f = () => new Map([[1, 2]])", "export const f = () => new Map([[1, '']])", CHANGED],
  ["export const f = () => ({ a: 1 })", "export const f = () => ({ a: 2, b: 1 })", ""],
  ["export enum E { A, B }", "export enum E { B, A }", CHANGED],
  ["export enum E { A, B }", "export enum E { A, B, C }", ""],
  ["export namespace N { export type T = 1 }", "export namespace N { export type T = 2 }", CHANGED],
  ['export const VERSION = "1"', 'export const VERSION = "2"', ""],
  ["export default (a: number) => a", "export default (a: string) => a", CHANGED],
  ['export * from "absent"', "", REMOVED],
  [
    'import type { A, B } from "absent"; export let a: A;',
    'import type { A, B } from "absent"; export let a: B;',
    CHANGED,
  ],
  [
    "type N<T> = { next: N<T[]>; a: T }; export let n: N<1>;",
    "type N<T> = { a: T; next: N<T[]> }; export let n: N<1>;",
    "",
  ],
  ["export function f(a, b) {}", "export function f(a) {}", CHANGED, "mjs"],
  [
    "function f(a) {} function g() {} module.exports = { f, g };",
    "function f(a) {} module.exports = { f };",
    REMOVED,
    "cjs",
  ],
  ["exports.f = (a) => 1;", "exports.f = (a, b) => 1;", CHANGED, "js"],
  ["export const B = (p: { a: 1 }) => <b />", "export const B = (p: { a: 2 }) => <b />", CHANGED, "tsx"],
];

describe("an export", () => {
  const filesOf = (side: 0 | 1): Files =>
    Object.fromEntries(CASES.map((each, index) => [`m${index}.${each[3] ?? "ts"}`, each[side]]));
  let issues: ReturnType<typeof compareSignatures>["issues"] | undefined;
  test.each(CASES.map(([before, after, rules], index) => [before, after, rules, index] as const))(
    "from %j to %j gives %j",
    (_before, _after, rules, index) => {
      issues ??= compareSignatures(changeOf(filesOf(0), filesOf(1))).issues;
      expect(rulesOf(issues.filter(({ file }) => file.startsWith(`m${index}.`)))).toBe(rules);
    },
  );
});

describe("what is public", () => {
  const manifest = (fields: object): Files => ({ "package.json": JSON.stringify(fields) });
  const files = {
    "src/index.ts": 'export * from "./f.js";',
    "src/f.ts": F,
    "src/inner.ts": I,
    "src/f.test.ts": C,
  };
  const MAIN = manifest({ main: "dist/cjs/index.js" });
  const BOTH = manifest({
    exports: { ".": { import: "./dist/index.mjs" }, "./*": "./dist/*.js", "./a.css": "./a.css" },
  });
  test.each<[string, Files, Files, string[], string[]?]>([
    ["an inner file, behind an entry", MAIN, { "src/inner.ts": "" }, []],
    [
      "a private package beside a library",
      { ...MAIN, "demo/package.json": '{ "private": true }', "demo/a.ts": F },
      { "demo/a.ts": "" },
      [],
    ],
    [
      "a move behind the entry",
      MAIN,
      { "src/f.ts": null, "src/g.ts": F, "src/index.ts": 'export { f } from "./g";' },
      [],
    ],
    ["a dropped re-export", MAIN, { "src/index.ts": "" }, ["src/index.ts f"]],
    ["a change behind the entry", MAIN, { "src/f.ts": "export const f = 1;" }, ["src/f.ts f"]],
    ["a subpath by wildcard", BOTH, { "src/inner.ts": "" }, ["src/inner.ts I"]],
    ["a dropped subpath", BOTH, MAIN, ["src/f.ts f", "src/index.ts f", "src/inner.ts I"]],
    [
      "every file but tests, with no entry",
      {},
      { "src/inner.ts": "", "src/f.test.ts": "" },
      ["src/inner.ts I"],
    ],
    [
      "every file, with an entry that has no source",
      manifest({ main: "dist/x.js" }),
      { "src/inner.ts": "" },
      ["src/inner.ts I"],
    ],
    ["the entries given", MAIN, { "src/inner.ts": "", "src/f.ts": "" }, ["src/inner.ts I"], ["src/inner.ts"]],
  ])("%s", (_name, settings, edits, expected, entries = []) => {
    const { issues } = compareSignatures(changeOf({ ...files, ...settings }, edits), entries);
    expect(issues.map(({ file, name }) => `${file} ${name}`).sort()).toEqual(expected);
  });
});
