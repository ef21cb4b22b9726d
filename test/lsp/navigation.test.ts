import { expect, test } from "vitest";
import { PASSES, planOf, workflow as w } from "../support/compile.js";
import { Project } from "../support/project.js";
import { sharedServer } from "./editor.js";

const edit = sharedServer();

const MAIN = `import "lib.trellis"
profile nightly: strict { seeds = 100 }
profile weekly: nightly {}
adapter size { param limit: number, run = "size", outputs = { bytes = "number" } }

/// Ships it.
workflow ship {
  /// Which board.
  param board: string = "b1"
  param seeds: number = 1
  use rtl: std.fpga { sources = ["rtl/*.v"], top = board }
  use pkg: package for each in ["api", "web"] {
    name = each
    phase test { check extra { run = "x \${test.unit.log}" } }
  }
  /// Slow.
  phase soak {
    needs = [pkg["api"].test], from = strict, on_failure = tell
    check fuzz { run = "fuzz \${seeds} \${pkg["api"].test.unit.log}" }
    check big: size { limit = seeds }
    check many { when = seeds == 100, run = "x \${soak.big.bytes}" }
  }
  gate out { needs = [rtl.release, pkg], publish = { image = rtl.build.synth.netlist } }
  action copy { needs = [out], risk = L1, run = "cp \${out.image} \${board}" }
  action tell { risk = L0, run = "true" }
}
`;
const LIB = `/// One package.
workflow package {
  param name: string
  phase test { check unit { run = "test \${name}", outputs = { log = "unit.log" } } }
}
`;
const FILES = { "lib.trellis": LIB, "rtl/b1.v": "module b1; endmodule" };
const open = () => edit(MAIN, FILES);

test("the sample is sound", async () => {
  expect(await (await open()).marks()).toEqual([]);
});

test.each([
  ["top = board", "board", ['param board: string = "b1"', "Which board."]],
  ["top = board", "top", ["param top: string", "The top module or entity."]],
  ["std.fpga", "fpga", ["workflow fpga", "Takes RTL through", "Must be given: `sources`, `top`."]],
  ["phase soak", "soak", ["phase soak", "Slow.", "Runs in: `strict`, `nightly`, `weekly`."]],
  ["phase soak", "phase", ["A step: an optional task"]],
  ["[rtl.release", "release", ["gate release", "Runs in: `standard`, `strict`, `nightly`, `weekly`."]],
  ["[rtl.release", "rtl", ["use rtl: std.fpga", "Takes RTL through", "Runs in: `fast`, `standard`"]],
  ["check many", "many", ["Runs in: `nightly`, `weekly`, unless a param changes its `when`."]],
  ["action tell", "tell", ["Runs after a failure in: `fast`"]],
  ["synth.netlist", "netlist", ["netlist: file"]],
  ["synth.netlist", "synth", ["check synth: yosys.synth"]],
  ["name = each", "each", ["each: string"]],
  ["big: size", "size", ["adapter size", "Must be given: `limit`.", "Gives: `bytes: number`."]],
  ["from = strict", "from", ['from: "fast" | "standard" | "strict"', "The lowest profile"]],
  ["on_failure = tell", "on_failure", ["on_failure: step"]],
])("hover in `%s` on `%s`", async (context, word, parts) => {
  const editor = (await open()).point(context, word);
  const { contents, range } = await editor.ask("hover");
  for (const part of parts) expect(contents.value).toContain(part);
  expect(editor.slice(range)).toContain(word);
});

test("hover shows a comment as text, and no secret", async () => {
  const editor = await edit(
    w("/// ![x](https://example.com/x.png) <b> `a<b`", 'param token: secret = "hunter2"'),
  );
  expect((await editor.point("token").ask("hover")).contents.value).toBe(
    "```trellis\nparam token: secret\n```\n\n!\\[x\\](https://example.com/x.png) \\<b\\> `a<b`",
  );
});

test.each([
  ["${board}", "board", "main.trellis:9: board"],
  ["name = each", "each", "main.trellis:12: each"],
  ["name = each", "name", "lib.trellis:3: name"],
  ["pkg: package", "package", "lib.trellis:2: package"],
  ['"].test]', "test", "lib.trellis:4: test"],
  ["phase test", "test", "lib.trellis:4: test"],
  ["${test.unit.log}", "log", "lib.trellis:4: log"],
  ["out.image", "image", "main.trellis:23: image"],
  ["big.bytes", "bytes", "main.trellis:4: bytes"],
  ["limit = seeds", "limit", "main.trellis:4: limit"],
  ["seeds = 100", "seeds", "main.trellis:10: seeds"],
  ["weekly: nightly", "nightly", "main.trellis:2: nightly"],
  ["std.fpga", "fpga", "std/fpga.trellis:2: fpga"],
  ["top = board", "top", "std/fpga.trellis:6: top"],
  ['"lib.trellis"', "lib", "lib.trellis:1: "],
  ['"rtl/*.v"', "*", "rtl/b1.v:1: "],
])("the definition in `%s` of `%s`", async (context, word, expected) => {
  const editor = (await open()).point(context, word);
  expect((await editor.ask("definition")).map((each: any) => editor.show(each))).toEqual([expected]);
});

test("a file of the stdlib can be read like any other, but not renamed in", async () => {
  const editor = await open();
  const [{ uri }] = await editor.point("[rtl.release", "release").ask("definition");
  await editor.open(new URL(uri).pathname);
  expect(await editor.marks()).toEqual([]);
  const found = await editor
    .point("gate release", "release")
    .ask("references", { context: { includeDeclaration: false } });
  expect(found.map((each: any) => editor.show(each))).toEqual(["main.trellis:23: release"]);
  await expect(editor.ask("rename", { newName: "x" })).rejects.toThrow("standard library");
});

test("a name is found while a brace is missing", async () => {
  const editor = await edit(MAIN.replace("  }\n  gate out", "  gate out"), FILES);
  expect(await editor.marks()).toEqual(["unclosed-block: {"]);
  expect(
    (await editor.point("out.image", "image").ask("definition")).map((each: any) => editor.show(each)),
  ).toEqual(["main.trellis:22: image"]);
});

test("references cross files, and highlights stay in one", async () => {
  const editor = (await open()).point("phase test", "test");
  const lines = async (includeDeclaration: boolean) =>
    (await editor.ask("references", { context: { includeDeclaration } })).map((each: any) =>
      editor.show(each).replace(": test", ""),
    );
  const uses = ["main.trellis:14", "main.trellis:14", "main.trellis:18", "main.trellis:19"];
  expect(await lines(false)).toEqual(uses);
  expect(await lines(true)).toEqual([...uses, "lib.trellis:4"]);
  expect(await editor.ask("documentHighlight")).toHaveLength(4);
});

test.each([
  ["param board", "board"],
  ["seeds = 100", "seeds"],
  ["name = each", "each"],
  ["phase soak", "soak"],
  ["check big", "big"],
  ["pkg: package", "pkg"],
  ["pkg: package", "package"],
  ["out.image", "image"],
  ["big.bytes", "bytes"],
  ["limit = seeds", "limit"],
  ["weekly: nightly", "nightly"],
  ["on_failure = tell", "tell"],
])("renaming in `%s` changes each `%s` in code, and nothing else", async (context, word) => {
  const editor = (await open()).point(context, word);
  expect((await editor.ask("prepareRename")).placeholder).toBe(word);
  const texts = {
    "main.trellis": MAIN,
    "lib.trellis": LIB,
    ...editor.applied(await editor.ask("rename", { newName: "新-name" })),
  };
  const renamed = (text: string) =>
    text.replace(new RegExp(`///.*|\\b${word}\\b`, "g"), (found) => (found === word ? "新-name" : found));
  expect(texts).toEqual({ "main.trellis": renamed(MAIN), "lib.trellis": renamed(LIB) });
  expect(planOf(texts["main.trellis"], {}, texts).steps).toHaveLength(planOf(MAIN, {}, FILES).steps.length);
});

test("renaming tells apart what only shares a spelling", async () => {
  const text = `workflow v { param top: string, phase top2 { task = top } }\n${w('param top: string = "top"', "use u: v { top = top }")}`;
  const editor = (await edit(text)).point('top: string = "', "top");
  expect(editor.applied(await editor.ask("rename", { newName: "root" }))["main.trellis"]).toBe(
    text.replace('top: string = "', 'root: string = "').replace("top = top", "top = root"),
  );
});

test("renaming reaches a closed project that imports the same file", async () => {
  const user = `import "../lib.trellis"\n${w('use p: package { name = "a" }')}`;
  const editor = await edit(
    new Project("", { "lib.trellis": LIB, "a/main.trellis": user, "b/main.trellis": user }),
  );
  await editor.open("a/main.trellis");
  const texts = editor.applied(await editor.point("name =").ask("rename", { newName: "id" }));
  expect(Object.keys(texts).sort()).toEqual(["a/main.trellis", "b/main.trellis", "lib.trellis"]);
});

test("params that one profile sets are renamed together", async () => {
  const text =
    "profile p: fast { n = 2 }\nworkflow a { param n: number = 1 }\nworkflow b { param n: number = 1 }\n";
  const editor = (await edit(text)).point(" n: number", " n");
  expect(editor.applied(await editor.ask("rename", { newName: "m" }))["main.trellis"]).toBe(
    text.replaceAll(/\bn\b/g, "m"),
  );
});

test.each([
  ["phase soak", "soak", "copy", "occurs twice"],
  ["phase soak", "soak", "two words", "A name has letters"],
  ["phase soak", "soak", "", "A name has letters"],
  ["phase soak", "soak", "true", "would have a mistake"],
  ["param board", "board", "needs", "reserved"],
  ["weekly: nightly", "nightly", "strict", "is a profile already"],
  ["[rtl.release", "release", "x", "standard library"],
  ["top = board", "top", "x", "standard library"],
  ["from = strict", "from", "x", "Only a name that a workflow declares"],
  ['"b1"', "b1", "x", "nothing here"],
])("in `%s`, `%s` cannot become `%s`", async (context, word, newName, why) => {
  await expect((await open()).point(context, word).ask("rename", { newName })).rejects.toThrow(why);
});

test.each([
  ["a choice", w('param level: profile = "fast"', `phase a { from = strict, ${PASSES} }`), "level", "strict"],
  [
    "a profile's setting",
    `profile p: fast { n = 2 }\nworkflow a { param n: number = 1 }\n${w("param size: number = 1")}`,
    "size",
    "n",
  ],
])("a rename that compiles is refused if it would capture %s", async (_name, text, word, newName) => {
  await expect((await edit(text)).point(word).ask("rename", { newName })).rejects.toThrow(
    "already means something",
  );
});

test("nothing is renamed while a syntax error may hide a use", async () => {
  const editor = await edit(w("phase build {}", "gate g { needs = [build build] }"));
  await expect(editor.point("build").ask("rename", { newName: "b" })).rejects.toThrow("Mend the syntax");
});
