import { expect, test } from "vitest";
import { L2, PASSES, workflow as w } from "../support/compile.js";
import { sharedServer } from "./editor.js";

const edit = sharedServer();
const BUILD = 'phase build { check make { run = "make", outputs = { image = "a.bin" } } }';
const SIM = `mandatory phase sim { ${PASSES} }`;

/** The fixes of the text's first mistake, each with the text that it gives. */
async function fixesOf(text: string) {
  const editor = await edit(text, { "a.st": "PROGRAM main VAR x : BOOL; END_VAR x := TRUE; END_PROGRAM" });
  const diagnostic = (await editor.diagnostics()).find(({ severity }) => severity === 1);
  const actions = await editor.ask("codeAction", {
    range: diagnostic.range,
    context: { diagnostics: [diagnostic] },
  });
  const fixes = actions.map(({ title, edit: changes }: any) => ({
    title,
    text: editor.applied(changes)["main.trellis"],
  }));
  const leftBy = async (fixed: string) => (await editor.type(fixed), editor.marks());
  return { fixes, leftBy, actions, diagnostic };
}

test.each([
  ["a step", w(BUILD, "gate g { needs = [biuld] }"), "biuld", "build"],
  ["a kind of block", w(`phaze a { ${PASSES} }`), "phaze", "phase"],
  ["an attribute", w(BUILD, "phase b { nedes = [build] }"), "nedes", "needs"],
  ["a param", w('param board: string = "a"', 'phase a { task = "on ${baord}" }'), "baord", "board"],
  ["an output", w(BUILD, "gate g { needs = [build], publish = { i = build.make.imgae } }"), "imgae", "image"],
  [
    "an adapter",
    w('phase a { check c: plc.chekc { sources = ["a.st"], top = "main" } }'),
    "plc.chekc",
    "plc.check",
  ],
  [
    "an argument",
    w('phase a { check c: plc.check { soruces = ["a.st"], top = "main" } }'),
    "soruces",
    "sources",
  ],
  ["a workflow of the stdlib", "policy p: safe {}\n", "safe", "std.safe"],
  ["a type", w("param n: nubmer = 1"), "nubmer", "number"],
  ["a choice", w(`phase a { from = strcit, ${PASSES} }`), "strcit", "strict"],
  ["a choice in quotes", w(`phase a { from = "strcit", ${PASSES} }`), "strcit", "strict"],
  [
    "a field in brackets",
    w('param m: map<string> = { name = "a" }', 'phase a { task = m["nmae"] }'),
    "nmae",
    "name",
  ],
  [
    "a step without its `use`",
    `workflow v { phase inner { ${PASSES} } }\n${w("use u: v {}", "gate g { needs = [inner] }")}`,
    "[inner]",
    "[u.inner]",
  ],
])("the name of %s is mended", async (_name, text, written, meant) => {
  const { fixes, leftBy, actions, diagnostic } = await fixesOf(text);
  expect(fixes.map((fix: any) => fix.text)).toEqual([text.replace(written, meant)]);
  expect(actions).toMatchObject([{ kind: "quickfix", isPreferred: true, diagnostics: [diagnostic] }]);
  expect(await leftBy(fixes[0].text)).toEqual([]);
});

const READS = 'check c { run = "x ${build.make.image}" }';

test.each([
  ["with no `needs`", w(SIM, `action f { ${L2}, run = "x" }`), "f { risk", "f { needs = [sim], risk"],
  ["with others", w(SIM, BUILD, `action f { needs = [build], ${L2}, run = "x" }`), "[build]", "[build, sim]"],
  ["with an empty list", w(SIM, `action f { needs = [], ${L2}, run = "x" }`), "[]", "[sim]"],
  [
    "with a comment in its list",
    w(SIM, BUILD, `action f { needs = [\n (build), // why\n], ${L2}, run = "x" }`),
    "(build)",
    "(build), sim",
  ],
  [
    "on several lines",
    w(SIM, `action f { // why\n    ${L2}\n    run = "x"\n  }`),
    "why\n",
    "why\n    needs = [sim]\n",
  ],
  [
    "with CRLF",
    w(SIM, `action f {\n\t\t${L2}, run = "x"\n  }`).replaceAll("\n", "\r\n"),
    "f {\r\n",
    "f {\r\n\t\tneeds = [sim]\r\n",
  ],
  [
    "that a `use` brings",
    `workflow v { action f { ${L2}, run = "x" } }\n${w(SIM, "use u: v {}")}`,
    "v {}",
    "v { needs = [sim] }",
  ],
  ["that reads an output", w(BUILD, `phase t { ${READS} }`), "t { check", "t { needs = [build], check"],
  [
    "that is a gate with nothing before it",
    w(BUILD, `phase t { needs = [build], ${PASSES} }`, "gate g {}"),
    "g {}",
    "g { needs = [t] }",
  ],
  [
    "in a loop",
    w(
      BUILD.replace("build {", 'build for n in ["a", "b"] {'),
      `phase t for n in ["a", "b"] {\n    ${READS.replace("build", "build[n]")}\n  }`,
    ),
    '"b"] {\n',
    '"b"] {\n    needs = [build[n]]\n',
  ],
])("a step %s gets what it must need", async (_name, text, before, after) => {
  const { fixes, leftBy } = await fixesOf(text);
  expect(fixes.map((fix: any) => fix.text)).toEqual([text.replace(before, after)]);
  expect(await leftBy(fixes[0].text)).toEqual([]);
});

test.each([
  ["make a cycle", w(BUILD.replace("{ check", "{ needs = [t], check"), `phase t { ${READS} }`)],
  [
    "put a stage after itself",
    w(SIM.replace("{ check", "{ needs = [f], check"), `action f { ${L2}, run = "x" }`),
  ],
  ["be a guess", w("phase a { needs = [something_else] }")],
])("no fix is offered that would %s", async (_name, text) => {
  expect((await fixesOf(text)).fixes).toEqual([]);
});

test.each([
  ["an adapter's arguments", w("phase a { check c: plc.check {} }"), "{}", '{ sources = [""], top = "" }'],
  [
    "a workflow's params",
    w('use l: std.plc {\n    top = "main"\n  }'),
    "{\n    top",
    '{\n    sources = [""]\n    scenarios = [""]\n    top',
  ],
  ["a command", w("phase a { check c { timeout = 1s } }"), "{ timeout", '{ run = "", timeout'],
  [
    "what an approver reads",
    w('action a { risk = L3, impact = ["x"], run = "x" }'),
    "{ risk",
    '{ irreversible = "", assessment = "", risk',
  ],
  [
    "a record's fields",
    w("param p: list<{ n: number, on: bool, s: string? }> = [{}]"),
    "[{}]",
    "[{ n = 0, on = false }]",
  ],
])("%s can be added", async (_name, text, before, after) => {
  const { fixes, leftBy } = await fixesOf(text);
  expect(fixes.map((fix: any) => fix.text)).toEqual([text.replace(before, after)]);
  expect((await leftBy(fixes[0].text)).join()).not.toMatch(/missing-attribute|syntax/);
});

test("an empty `impact` does not satisfy the compiler", async () => {
  const { fixes, leftBy } = await fixesOf(w('action a { risk = L2, run = "x" }'));
  expect(await leftBy(fixes[0].text)).toEqual(['bad-value: [""]']);
});

test("no risk is preferred to another", async () => {
  const { actions } = await fixesOf(w('action a { run = "x" }'));
  expect(actions.map(({ title, isPreferred }: any) => [title, isPreferred])).toEqual(
    ["L0", "L1", "L2", "L3"].map((risk) => [`Add \`risk = ${risk}\``, false]),
  );
});

test("a cursor elsewhere on the line gets the fix, unless other kinds of action are asked for", async () => {
  const editor = await edit(w(BUILD, "‸gate g { needs = [biuld] }"));
  const ask = (context: object) =>
    editor.ask("codeAction", {
      range: { start: editor.cursor, end: editor.cursor },
      context: { diagnostics: [], ...context },
    });
  expect(await ask({})).toMatchObject([{ title: "Change to `build`" }]);
  expect(await ask({ only: ["source"] })).toEqual([]);
});
