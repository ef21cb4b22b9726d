import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ATTRIBUTES, BLOCKS } from "../../src/compiler/blocks.js";
import { KEYWORDS } from "../../src/compiler/syntax/tokens.js";
import { REPOSITORY } from "../support/project.js";
import { expectedScopes } from "./oracle.js";
import { scopesOf } from "./scopes.js";

function expectToAgreeWithTheCompiler(text: string): void {
  const { scopes, endsAtRoot } = scopesOf(text);
  const expected = expectedScopes(text);
  const disagreements = expected.flatMap(({ start, end, scope }) => {
    const wrong = scopes.slice(start, end).find((each) => each && !scope.test(each.at(-1)!));
    return wrong ? [`${text.slice(start, end)} at ${start} is ${wrong.at(-1)}, not ${scope.source}`] : [];
  });
  expect(expected).not.toEqual([]);
  expect({ disagreements, endsAtRoot }).toEqual({ disagreements: [], endsAtRoot: true });
}

/** The innermost scope where `part` first stands. */
function scopeAt(text: string, part: string): string | undefined {
  return scopesOf(text)
    .scopes[text.indexOf(part)]?.at(-1)
    ?.replace(/\.trellis$/, "");
}

describe.each(["examples", "stdlib", "test/acceptance"])("in %s", (folder) => {
  const files = readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" }).filter((path) =>
    /[^/]\.trellis$/.test(path),
  );
  test.each(files)("%s is coloured as the compiler reads it", (file) => {
    expectToAgreeWithTheCompiler(readFileSync(join(REPOSITORY, folder, file), "utf8"));
  });
});

test.each(
  Object.entries({
    "Chinese names":
      'workflow 发布 {\n\u3000phase\u3000检查-一 { needs = [构建.𠮷], task = "做 ${名字}" }\n}',
    "hyphens beside keywords": "phase for-each { gate-a = if-b, x = true-ish, y = [none-1, -1, a.then-b] }",
    "one-line blocks":
      "workflow w { param a: int, phase p { check c { x = 1 }, check d: a.b {} }, gate g {} }",
    "numbers and durations": "x = [3, -1.5, 0xFF, 0b101, 1_000, 20ms, 1h30min, 1.5s, a1, L2]",
    "strings in holes": 'x = "a ${pkg["b ${c["}"]}"].d} e", y = 1',
    "records in holes": 'x = "${{ a = { "b c" = "{" } }} z", y = "${if a then "b" else c}"',
    escapes: 'x = ["\\${a}", "\\"", "\\\\", "\\d $HOME {b}", "\\\\${c}"]',
    "triple quotes":
      'x = """\n  phase p { // "a"\n  ${b} \\""" \\\n"""\ny = """say "hi""""\nz = ["", """"""]',
    "comments and strings in each other": 'x = "http://a" // "b\n/// ${c\nphase p {} // phase q {',
    loops:
      'use u: a.b for x in ["a"] { phase p for y in { a = 1 } {}, check c for z in if a then b else c {} }',
    conditions: 'x = if !a && (b || c != "d") then [1] else { e = f == g }\ny = if a\n  then b\n  else c',
    types:
      'param a: list<map<glob>>? = none // b\nparam c: "x" | "y" = x, param d: { e: int, f: { g: bool? } }',
    "types of several lines": "param a: list<{\n  param: string // b\n  gate: int\n}> = []\nphase p {}",
    "lists of several lines": "x = [\n  then,\n  else.a\n  gate\n  b\n  for\n]",
    imports: 'import "a.trellis"\nimport = "b"',
    "Windows line ends": 'phase p {\r\n  param a: int\r\n  x = """\r\n  a\r\n  """ // b\r\n}\r\n',
  }),
)("%s are coloured as the compiler reads them", (_title, text) => expectToAgreeWithTheCompiler(text));

const WORDS = [...KEYWORDS.keys(), ...Object.keys(BLOCKS), "plan", "static"];

test.each(WORDS.filter((word) => !["true", "false", "none", "if"].includes(word)))(
  "%s can be a name",
  (word) => {
    expectToAgreeWithTheCompiler(
      `param NAME: string = NAME
    mandatory phase NAME: NAME for NAME in NAME {
      NAME = 1, needs = [NAME, NAME.NAME, a[NAME]], b = { NAME = NAME }
      when = if NAME then NAME else NAME == !NAME
      run = "\${NAME}"
    }`.replaceAll("NAME", word),
    );
  },
);

test("the block kinds are those of the compiler's table", () => {
  const words = new Set([...WORDS, ...Object.keys(ATTRIBUTES), "phases", "my-phase", "Phase"]);
  const kinds = [...words].filter((word) => scopeAt(`${word} a {}`, word) === "storage.type.block");
  expect(kinds.sort()).toEqual(Object.keys(BLOCKS).sort());
});

test.each([
  ["  /// a", "///", "comment.line.documentation"],
  ["//// a", "////", "comment.line.double-slash"],
  ["x = 1 /// a", "///", "comment.line.double-slash"],
  ['x = "\\${a}"', "${", "constant.character.escape"],
  ['x = "\\n"', "n", "constant.character.escape"],
  ['x = "\\d"', "\\", "string.quoted.double"],
])("in %s, %s is %s", (text, part, scope) => {
  expect(scopeAt(text, part)).toBe(scope);
});

test.each([
  'x = "a',
  'x = "a\\',
  'x = "',
  'x = "${',
  'x = "${a["b',
  'x = "${{ a = if',
  "param a:",
  "param a: list<{",
])("the unfinished %s does not spoil the next line", (line) => {
  const text = `${line}\ngate g {}`;
  expect([scopeAt(text, "gate"), scopesOf(text).endsAtRoot]).toEqual(["storage.type.block", true]);
});
