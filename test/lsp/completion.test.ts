import { expect, test } from "vitest";
import { PASSES, workflow as w } from "../support/compile.js";
import { sharedServer } from "./editor.js";

const edit = sharedServer();
const FILES = {
  "rtl/a.v": "",
  "rtl/b.sv": "",
  "rtl/ip/c.v": "",
  "lib.trellis": "",
  ".hidden": "",
  'odd/a"${b}.v': "",
};
const BUILD = 'phase build { check make { run = "make", outputs = { image = "a.bin" } } }';
const LOOP = `phase pkg for n in ["api", "web"] { ${PASSES} }`;
const RTL = 'use rtl: std.fpga { sources = ["rtl/a.v"], top = "a" }';
const inRtl = (member: string) => w(`use rtl: std.fpga {\n    ${member}\n  }`);

async function itemsIn(text: string) {
  const editor = await edit(text, FILES);
  const items = await editor.ask("completion");
  return { editor, items: items.toSorted((a, b) => a.sortText.localeCompare(b.sortText)) };
}

test.each([
  ["the top of a file", "‸", "import workflow policy profile adapter"],
  ["after `mandatory`", w("mandatory ‸"), "phase checklist"],
  ["an extension's body", inRtl("phase build { ‸ }"), "check options"],
  ["a gate's extension", inRtl("gate release { ‸ }"), "publish"],
  ["the phases that a `use` can extend", inRtl("phase ‸"), "static simulate build"],
  ["a policy's target", "policy p: ‸", "std.safe"],
  ["a profile's base", "profile a: fast {}\nprofile b: ‸ {}", "a fast standard strict"],
  ["a profile's params", `profile a: fast { ‸ }\n${w("param n: number", "param m: string")}`, "n m"],
  ["an action's adapters", w("action a: ‸ {}"), "openfpgaloader.program openplc.download"],
  ["`needs`", w(BUILD, LOOP, "gate g { needs = [‸] }"), "build pkg"],
  ["`needs`, half typed", w(BUILD, LOOP, "gate g { needs = [pkg, bu‸] }"), "build pkg"],
  ["`needs`, with no bracket to close it", w(BUILD, "gate g {\n    needs = [‸\n  }"), "build"],
  [
    "`needs`, at the end of the text",
    `workflow w {\n  ${BUILD}\n  gate g {\n    needs = [\n      ‸`,
    "build",
  ],
  ["the steps of a `use`", w(RTL, "gate g { needs = [rtl.‸] }"), "static simulate build release"],
  ["no part of a step in `needs`", w(BUILD, "gate g { needs = [build.‸] }"), ""],
  ["a phase's checks", w(BUILD, "gate g { publish = { i = build.‸ } }"), "make"],
  ["a command's outputs", w(BUILD, "gate g { publish = { i = build.make.‸ } }"), "image stdout outputs"],
  ["what a gate publishes", w(RTL, 'action a { run = "cp ${rtl.release.‸} x" }'), "netlist bitstream"],
  [
    "outputs in an open hole",
    w(BUILD, 'action a {\n    run = "cp ${build.make.im‸\n  }'),
    "image stdout outputs",
  ],
  [
    "outputs in a long string",
    w(BUILD, 'action a {\n    run = """\n      a "b"\n      cp ${build.‸}\n      """\n  }'),
    "make",
  ],
  [
    "only the checks above",
    w('phase p {\n check a { run = "x" }\n check b { run = "${p.‸}" }\n check c { run = "x" }\n }'),
    "a",
  ],
  ["a loop's instances", w(LOOP, 'gate g { needs = [pkg["‸"]] }'), "api web"],
  ["an instance's checks", w(LOOP, 'action a { run = "x ${pkg["api"].‸}" }'), "c"],
  ["a record param's fields", w("param r: { a: string, b: number }", "phase p { task = r.‸ }"), "a b"],
  ["a loop variable's fields", w('phase p for v in [{ id = "a" }] { task = "${v.‸}" }'), "id"],
  ["a risk", w('param r: string = ""', "action a { risk = ‸ }"), "L0 L1 L2 L3"],
  ["a level, and no step", w(BUILD, "phase p { from = ‸ }"), "fast standard strict if"],
  [
    "a condition, with what fits first",
    w("param s: string", "param b: bool", "phase p for v in [true] { when = ‸ }"),
    "true false b v s if",
  ],
  ["what a choice is compared with", w('param m: "x" | "y"', "phase p { when = m == ‸ }"), "x y m if"],
  ["a choice in quotes", inRtl('simulator = "‸"'), "icarus verilator ghdl"],
  ["a record's keys", inRtl("budget = { cells = 1, ‸ }"), "luts flip_flops rams dsps"],
  ["an approval's keys", w("gate g { approval = { ‸ } }"), "by count expires"],
  ["a task's options", w("phase p { options = {\n ‸\n } }"), "must_change worker spread"],
  ["a folder", inRtl('sources = ["‸"]'), "*.trellis odd/ rtl/ lib.trellis main.trellis"],
  ["a folder inside it", inRtl('sources = ["x", "rtl/‸'), "*.v *.sv ip/ a.v b.sv"],
  ["a path in a record", inRtl('benches = [{ top = "t", golden = "rtl/ip/‸" }]'), "c.v"],
  ["an import", 'import "‸"', "odd/ rtl/ lib.trellis"],
  ["a folder that is not there", inRtl('sources = ["no/‸"]'), ""],
  ["other text", w('phase p { task = "rtl/‸" }'), ""],
  ["a comment", w("// pha‸"), ""],
  ["a new name", w("phase ‸"), ""],
  ["the end of a value", w('phase p { task = "x" ‸ }'), ""],
])("%s", async (_name, text, expected) => {
  expect((await itemsIn(text)).items.map(({ label }) => label).join(" ")).toBe(expected);
});

test.each([
  ["a workflow", w("‸"), "param use phase mandatory gate action agent", "check needs import"],
  ["a workflow, after a block on the line", w("phase a {}, ‸"), "gate", "check"],
  ["a phase", w("phase a {\n    needs = []\n    ta‸\n  }"), "check task from", "needs run phase"],
  ["a phase that is not closed", "workflow w {\n  phase a {\n    ‸\n  phase b {}\n}", "check task", "gate"],
  ["a check", w("phase a { check c { ‸ } }"), "run inputs timeout", "sources confirm"],
  [
    "a check with an adapter",
    w('phase a { check c: yosys.check { top = "t", ‸ } }'),
    "sources defines timeout",
    "run top inputs",
  ],
  ["a `use`", inRtl("‸"), "sources top needs phase", "mandatory run"],
  [
    "a check's adapters",
    `adapter mine { run = "x" }\n${w("phase a {\n check c: ‸\n check d {} }")}`,
    "mine yosys.check",
    "openplc.download std.fpga",
  ],
  [
    "a declared adapter's params",
    `adapter mine { param depth: number, run = "x" }\n${w("phase a { check c: mine { ‸ } }")}`,
    "depth",
    "run",
  ],
  ["workflows", `workflow v {}\n${w("use u: ‸")}`, "v std.fpga std.plc", "w"],
  ["types", w("param p: list<‸>"), "string glob map", "phase"],
  ["a command's hole", w("param board: string", BUILD, 'action a { run = "x ${‸}" }'), "board build", "a"],
  ["an adapter's outputs", w(RTL, "gate g { publish = { n = rtl.build.synth.‸ } }"), "netlist", "stdout"],
  [
    "a check that a `use` adds",
    inRtl('phase build { check mine { run = "${build.‸}" } }'),
    "synth place",
    "mine",
  ],
  ["hidden files, once a dot is typed", inRtl('sources = [".‸"]'), ".hidden", ".trellis"],
])("in %s", async (_name, text, offered, withheld) => {
  const labels = (await itemsIn(text)).items.map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(offered.split(" ")));
  expect(labels.filter((label) => withheld.split(" ").includes(label))).toEqual([]);
});

test.each([
  [w("phase a { check c: yosys.ch‸ {} }"), "yosys.check", "c: yosys.check {}"],
  [w("phase my-step {}", "gate g { needs = [my-‸] }"), "my-step", "[my-step]"],
  [w("phase 构建 {}", 'gate g { on_failure = "😀", needs = [构‸] }'), "构建", "[构建]"],
  [w("phase a {}", "gate g { needs = ‸ }"), "a", "needs = [a] }"],
  [inRtl("sou‸"), "sources", '    sources = ["$0"]\n'],
  [inRtl('sou‸ = ["a"]'), "sources", '    sources = ["a"]\n'],
  [inRtl("vhdl = ‸"), "2008", 'vhdl = "2008"'],
  [inRtl('sources = ["rtl/a‸"]'), "a.v", '["rtl/a.v"]'],
  [inRtl('sources = ["odd/‸"]'), 'a"${b}.v', '["odd/a\\"\\${b}.v"]'],
  [w("ga‸"), "gate", "gate ${1:name} {\n\t$0\n}"],
])("what is inserted in %j for %s", async (text, label, expected) => {
  const { editor, items } = await itemsIn(text);
  const { textEdit } = items.find((item) => item.label === label);
  expect(editor.applied({ changes: { [editor.uri("main.trellis")]: [textEdit] } })["main.trellis"]).toContain(
    expected,
  );
});

test("what must be given comes first, with its type and documentation", async () => {
  const { items } = await itemsIn(inRtl("‸"));
  expect(items.slice(0, 2)).toMatchObject([
    { label: "sources", detail: "param sources: list<glob>" },
    { label: "top", detail: "param top: string", documentation: { value: "The top module or entity." } },
  ]);
});
