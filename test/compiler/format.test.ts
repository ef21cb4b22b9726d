import fc from "fast-check";
import { expect, test } from "vitest";
import { Reporter } from "../../src/compiler/diagnostics/reporter.js";
import { format } from "../../src/compiler/format/format.js";
import { SourceFile } from "../../src/compiler/source.js";
import { parse, tokenize } from "../../src/compiler/syntax/parser.js";
import { compileText } from "../support/compile.js";
import { SAMPLES } from "../support/samples.js";
import { rounds } from "../support/slow.js";

const SEED = { seed: 20261229 };

function formatted(text: string): string | undefined {
  const result = format(new SourceFile("main.trellis", text));
  return "text" in result ? result.text : undefined;
}

test.each([
  ["spaces", 'a=[ 1,2 ,]\nb = ! ( x.y [ "k" ]==1)&&z', 'a = [1, 2]\nb = !(x.y["k"] == 1) && z\n'],
  [
    "a header",
    "mandatory   phase  a : b . c  for x in[1]\n{\nd=1}",
    "mandatory phase a: b.c for x in [1] {\n  d = 1\n}\n",
  ],
  [
    "types",
    'param p : list < { a : map<int> ? , b:"x"|"y" } >=[ ]',
    'param p: list<{ a: map<int>?, b: "x" | "y" }> = []\n',
  ],
  [
    "a block on one line",
    `phase a{check b{run="${"x".repeat(200)}",c=1,}}`,
    `phase a { check b { run = "${"x".repeat(200)}", c = 1 } }\n`,
  ],
  ["an empty block", "phase a {\n\n}\nphase b { }", "phase a {}\nphase b {}\n"],
  [
    "members that share a line",
    "phase a {\n\t\tb = 1,c = 2,\n d = 3 }",
    "phase a {\n  b = 1, c = 2\n  d = 3\n}\n",
  ],
  [
    "a tall member on a shared line",
    "a = 1, phase b {\nc = 1\n}, d = 2",
    "a = 1\nphase b {\n  c = 1\n}\nd = 2\n",
  ],
  ["a list on several lines", 'a = ["x", "y"\n"z"]', 'a = [\n  "x", "y",\n  "z",\n]\n'],
  ["a list that hugs a record", "a = [{\nb = 1,\n}]", "a = [{\n  b = 1\n}]\n"],
  ["empty lines", "\n\nphase a {\n\n\nb = 1\n\n\n\nc = 2\n\n}\n\n\n", "phase a {\n  b = 1\n\n  c = 2\n}\n"],
  ["a value that goes on", "a =\nif b then c\n\n      else d &&\ne", "a = if b then c\n  else d &&\n  e\n"],
  [
    "comments",
    "// top  \n\n\n/// doc\nphase a {   // open\n\n// own\nb = [ // list\n1, // one\n// last\n]//after\n\n  // end\n\n} // close\n// file",
    "// top\n\n/// doc\nphase a { // open\n  // own\n  b = [ // list\n    1, // one\n    // last\n  ] //after\n\n  // end\n} // close\n// file\n",
  ],
  ["a comment in a value", "a = // why\n1\nphase b { // only\n}", "a = // why\n  1\nphase b { // only\n}\n"],
  ["strings", 'a = "  // ${ b  }  ,"', 'a = "  // ${ b  }  ,"\n'],
  [
    "a long string",
    'check a { run = """\nx  \n\n\ty\n""" }',
    'check a {\n  run = """\n    x  \n\n    \ty\n    """\n}\n',
  ],
  ["CRLF", 'a=1\r\nb="""\n x\r\n"""', 'a = 1\r\nb = """\r\n  x\r\n  """\r\n'],
  [
    "names that are keywords",
    "in = in [ 1 ]\nphase for for in in[ in ]{then=else}",
    "in = in[1]\nphase for for in in [in] { then = else }\n",
  ],
  ["nothing", " \n\n", ""],
])("%s", (_name, text, expected) => {
  expect(formatted(text)).toBe(expected);
  expect(formatted(expected)).toBe(expected);
});

test.each(["phase a {", "a = ", 'a = "x', "a = 1 }", "# note", `a = ${"[".repeat(200)}`])(
  "%j is not formatted",
  (text) => {
    expect(format(new SourceFile("main.trellis", text))).toMatchObject({
      diagnostics: [{ severity: "error" }],
    });
  },
);

test("every workflow in the repository and its manual is formatted", () => {
  for (const text of SAMPLES) expect(formatted(text)).toBe(text);
});

function treeOf(text: string): unknown {
  const { body } = parse(new SourceFile("", text), new Reporter());
  const isPlace = (value?: { file?: unknown }) => value?.file instanceof SourceFile;
  return JSON.stringify(body, (_key, value) => (isPlace(value) ? true : value));
}

function commentsOf(text: string): string[] {
  return tokenize(new SourceFile("", text), new Reporter()).comments.map(({ image }) => image.trimEnd());
}

function expectKept(text: string): string {
  const once = formatted(text)!;
  expect(formatted(once), text).toBe(once);
  expect(treeOf(once), text).toBe(treeOf(text));
  expect(commentsOf(once), text).toEqual(commentsOf(text));
  return once;
}

test.each(["param n: // c\n number\n = 10", "check c: // c\n a\n for x in [1] {}"])(
  "no part of %j is made to look like the next member",
  (member) => expect(expectKept(`workflow w {\n${member}\n}`)).toContain("workflow w {\n"),
);

const TOKEN = /\/\/.*|"""[^]*?"""|"(?:\\.|\$\{[^}]*\}|[^"\\])*"|[\w-]+|==|!=|&&|\|\||\s+|[^]/g;
const NOISE = [" ", "\t  ", "\n", "\r\n", "\n\n\n", " // 注 😀, }\n", "\n// a\n\n/// b\n", ",\n"];

test("however a workflow is laid out, formatting is idempotent and keeps its comments and its plan", () => {
  let plans = 0;
  const noise = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...NOISE)), { minLength: 5, maxLength: 25 });
  const property = fc.property(
    fc.constantFrom(...SAMPLES.filter(({ length }) => length < 4000)),
    noise,
    (sample, additions) => {
      const tokens: string[] = sample.match(TOKEN)!;
      for (const [place, addition] of additions) {
        const tried = tokens.toSpliced(place % tokens.length, 0, addition);
        if (formatted(tried.join("")) !== undefined) tokens.splice(0, Infinity, ...tried);
      }
      const text = tokens.join("");
      const { plan } = compileText(text);
      plans += Number(plan !== undefined);
      expect(JSON.stringify(compileText(expectKept(text)).plan), text).toBe(JSON.stringify(plan));
    },
  );
  fc.assert(property, { ...SEED, numRuns: rounds(60) });
  expect(plans).toBeGreaterThan(rounds(24));
});

test("the same holds for any text that the grammar allows", () => {
  const gap = fc.constantFrom(" ", " ", " ", "  ", "\n", " // c\n", "\n\n");
  const separator = fc.constantFrom(", ", "\n", ",\n", " // c\n\n");
  const name = fc.constantFrom("a", "in", "then", "else", "for", "param", "名", "a-b");
  const spaced = (...parts: (string | fc.Arbitrary<string>)[]) =>
    fc
      .tuple(...parts.flatMap((part) => [typeof part === "string" ? fc.constant(part) : part, gap]))
      .map((all) => all.slice(0, -1).join(""));
  const many = (item: fc.Arbitrary<string>) =>
    fc.array(fc.tuple(item, separator), { maxLength: 3 }).map((all) => all.flat().join(""));
  const longString = fc
    .array(
      fc.constantFrom(
        "x",
        " ",
        "  ",
        "\t",
        "\n",
        "\n",
        "\r\n",
        "${a}",
        "\\",
        '" ',
        "\u00a0",
        '${"""\n y\n"""}',
      ),
    )
    .map((parts) => `"""${parts.join("")}"""`);
  const { member } = fc.letrec<{ value: string; member: string }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(name, longString, fc.constantFrom("-1", "2ms", '"s ${ a }"', "a.in[0]", "!a")),
      spaced("[", many(tie("value")), "]"),
      spaced("{", many(spaced(name, "=", tie("value"))), "}"),
      spaced("(", tie("value"), fc.constantFrom("&&", "||", "=="), tie("value"), ")"),
      spaced("if", tie("value"), "then", tie("value"), "else", tie("value")),
    ),
    member: fc.oneof(
      { maxDepth: 3 },
      spaced(name, "=", tie("value")),
      spaced("param p", ":", fc.constantFrom("list<{ a: int?\nb: int }>", '"a"\n| "b"'), "=", tie("value")),
      spaced("phase p", "{", many(tie("member")), "}"),
      spaced("use u", ":", "v", "for", name, "in", tie("value"), "{", many(tie("member")), "}"),
    ),
  }));
  const property = fc.property(many(member), (text) => {
    fc.pre(formatted(text) !== undefined);
    expectKept(text);
  });
  fc.assert(property, { ...SEED, numRuns: rounds(300) });
});
