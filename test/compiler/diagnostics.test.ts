import { expect, test } from "vitest";
import { CATALOGUE, type Code } from "../../src/compiler/diagnostics/catalogue.js";
import { compileText, diagnose, L2, PASSES, workflow as w } from "../support/compile.js";

const phase = (body: string) => w(`phase p { ${body} }`);
const check = (body: string) => phase(`check c { ${body} }`);
const FPGA = 'sources = ["a.v"], top = "a", scenarios = ["a.csv"]';
const BUILD = 'phase build { check make { run = "make", outputs = { image = "a.bin" } } }';

/** Each source has one mistake. `§` stands where it is reported, and the text is part of what is said. */
const MISTAKES: [Code, source: string, says: string][] = [
  ["bad-value", w("gate g { approval = §{ by = [] } }"), "names nobody"],
  ["bad-value", w('gate g { approval = §{ by = ["a", "a"], count = 2 } }'), "names only 1"],
  ["bad-value", w("gate g { approval = §{ count = 0 } }"), "whole number from 1"],
  ["bad-value", w("gate g { approval = §{ expires = 0s } }"), "leaves no time"],
  ["unknown-attribute", w("gate g { approval = { §expire = 1h } }"), "`expires`"],
  ["type-mismatch", w('gate g { approval = { by = §"a" } }'), "Put it in `[ ]`"],
  ["type-mismatch", w('gate g { approval = §"a" }'), "`true` or `false`"],
  ["bad-value", w(`action a { ${L2}, run = "true", approval = §false }`), "always takes an approval"],
  ["bad-value", w('checklist c { item i { run = "true", approval = §true } }'), "Only a `confirm` item"],
  ["bad-value", w("options = §{ sampling = 10 }", `phase p { ${PASSES} }`), "from 0 to 1"],
  ["bad-value", w("options = §{ retention = { runs = 0 } }", `phase p { ${PASSES} }`), "whole number"],
  [
    "bad-value",
    w('options = §{ webhook = { url = "example.com" } }', `phase p { ${PASSES} }`),
    "no web address",
  ],
  [
    "bad-value",
    w('options = §{ webhook = { events = ["task_failure"] } }', `phase p { ${PASSES} }`),
    "has no `url`",
  ],
  [
    "type-mismatch",
    w('options = { webhook = { url = none, events = [§"failure"] } }', `phase p { ${PASSES} }`),
    "task_failure",
  ],
  ["no-rule-files", 'policy p { rules = §["rules/*.yaml"] }', "matches no YAML or JSON file"],
  ["not-text", "workflow w§\0 {}", "Save the file as UTF-8"],
  ["syntax", check('run§: "true"'), "Set a value with `=`"],
  ["syntax", check("run = §'true'"), "double quotes"],
  ["syntax", w("§# a comment", `phase p { ${PASSES} }`), "starts with `//`"],
  ["syntax", check('run = "true"§; timeout = 1s'), "a new line or a comma"],
  ["syntax", check('run = "true" §timeout = 1s'), "`,` or a new line"],
  ["syntax", w("phase p {", "  needs §=", `  ${PASSES}`, "}"), "Expected a value"],
  ["syntax", w(`phase §{ ${PASSES} }`, "gate g { approval = true }"), "a kind and a name"],
  ["syntax", check('run = "echo ${HOME§:-x}"'), "\\${"],
  ["syntax", "§workflow", "the end of the file"],
  ["syntax", `${w()}§}`, "found `}`"],
  ["syntax", w(`phase a { ${PASSES} }`, "§}", "gate g { needs = [a] }"), "one `}` too many"],
  ["syntax", w("param n: number = 1", `phase p { when = n §> 1, ${PASSES} }`), "The operators are"],
  ["unknown-name", check('run = "echo ${§HOME}"'), "write `$HOME`"],
  ["unknown-name", w("param a: string = §b", 'param b: string = "x"'), "Move that one up"],
  ["unknown-name", w(`use r: std.fpga { ${FPGA} }`, "gate g { needs = [§release] }"), "`r.release`?"],
  ["unknown-name", phase('check a { run = "date" }, check b { run = "echo ${§a.stdout}" }'), "`p.a`?"],
  ["unknown-name", w(`use r: std.fpga { ${FPGA} }`, 'profile big: fast { §top = "b" }'), "Its `use` sets it"],
  ["unknown-attribute", phase('§run = "true"'), "It belongs in a `check`"],
  ["unknown-attribute", w(`gate g { options = { §a = 1 } }`), "nothing to set"],
  [
    "duplicate",
    w("param lint: bool = true", `phase §lint { ${PASSES} }`, "gate g { needs = [lint] }"),
    "`lint` occurs",
  ],
  ["value-as-code", check('run = "cc -I${§["a", "b"]} x.c"'), "joined to other text"],
  ["unclosed-string", w("phase p {", "  check c {", '    run = §"true', "  }", "}"), "never closed"],
  ["unclosed-hole", w("phase p {", "  check c {", '    run = "echo §${x"', "  }", "}"), "never closed"],
  ["unclosed-block", w("phase a §{", `  ${PASSES}`, `phase b { needs = [a], ${PASSES} }`), "Add a `}`"],
  ["too-deep", w(`param x: string = ${"[".repeat(98)}§[${"[".repeat(10)}${"]".repeat(109)}`), "100 deep"],
  ["too-large", check(`run = §"echo ${"x".repeat(100_000)}"`), "100,000 characters"],
  ["import-failed", 'import §"lost.trellis"\nworkflow w { use x: lost {} }', "no such file"],
  ["import-cycle", 'import §"main.trellis"', "main.trellis → main.trellis"],
  ["unknown-block", w(`§phaze a { ${PASSES} }`, "gate g { needs = [a] }"), "Did you mean `phase`?"],
  ["misplaced", w(`§${PASSES}`), "It belongs in a `phase`"],
  ["misplaced", w("§mandatory gate g { approval = true }"), "Only a phase or a checklist"],
  [
    "misplaced",
    w(`use r: std.fpga { ${FPGA}, phase simulate { §from = strict } }`),
    "cannot change anything else",
  ],
  [
    "misplaced",
    w(`use r: std.fpga { ${FPGA}, gate release { §needs = [] } }`),
    "cannot change anything else",
  ],
  ["duplicate", w(`phase a { ${PASSES} }`, `phase §a { ${PASSES} }`), "`a` occurs twice"],
  ["duplicate", check('run = "true", §run = "false"'), "`run` occurs twice"],
  [
    "duplicate",
    w(`use r: std.fpga { ${FPGA}, phase simulate { check §match { run = "true" } } }`),
    "`match`",
  ],
  ["duplicate", w(`phase p for x in §["a", "a"] { ${PASSES} }`), 'loop value "a"'],
  ["shadowing", w('param x: string = "a"', `phase p for §x in ["a"] { ${PASSES} }`), "already a name"],
  ["reserved-name", w("param §timeout: duration = 1s"), "it is an attribute"],
  ["unknown-attribute", check('run = "true", §input = ["a"]'), "Did you mean `inputs`?"],
  ["unknown-attribute", check('§rnu = "true"'), "Did you mean `run`?"],
  [
    "unknown-attribute",
    w('use r: std.fpga { §source = ["a.v"], top = "a", scenarios = ["a.csv"] }'),
    "`sources`?",
  ],
  ["missing-attribute", w('use §r: std.fpga { sources = ["a.v"] }'), "needs `top`"],
  ["missing-attribute", w('action §a { run = "true" }'), "needs `risk`"],
  ["missing-attribute", w('action §a { risk = L2, run = "true" }'), "needs `impact`"],
  [
    "missing-attribute",
    w('action §a { risk = L3, impact = ["x"], run = "true" }'),
    "`irreversible` and `assessment`",
  ],
  ["missing-attribute", w("gate §g {}"), "no evidence"],
  ["missing-attribute", phase("check §c {}"), "needs `run`"],
  ["conflict", phase('check c: yosys.check { sources = ["a.v"], top = "a", §run = "true" }'), "an adapter"],
  ["conflict", w('checklist l { item i { confirm = "Yes", §run = "true" } }'), "`confirm`"],
  ["unknown-name", w(BUILD, "gate g { needs = [§biuld] }"), "Did you mean `build`?"],
  ["unknown-name", phase('check c: §yosys.chek { top = "a" }'), "Did you mean `yosys.check`?"],
  [
    "unknown-name",
    w(`use r: §fpga { ${FPGA} }`, "gate g { needs = [r.release] }"),
    "Did you mean `std.fpga`?",
  ],
  ["unknown-name", phase(`from = §standrad, ${PASSES}`), "Did you mean `standard`?"],
  ["unknown-name", w("param x: §strng"), "Did you mean `string`?"],
  ["unknown-name", w('use r: std.fpga { sources = ["a.v"], top = §uart, scenarios = ["a.csv"] }'), "quotes"],
  [
    "unknown-member",
    w(`use r: std.fpga { ${FPGA} }`, `action a { needs = [r.§relase], ${L2}, run = "x" }`),
    "`release`?",
  ],
  ["unknown-member", w(BUILD, "gate g { needs = [build], publish = { a = build.make.§imag } }"), "`image`?"],
  [
    "unknown-member",
    w(`phase p for x in ["api"] { ${PASSES} }`, 'gate g { needs = [p[§"apy"]] }'),
    '`"api"`?',
  ],
  ["type-mismatch", check('run = "true", inputs = §"src"'), "Put it in `[ ]`"],
  ["type-mismatch", check('run = "true", when = §"yes"'), "nothing else counts as true"],
  ["type-mismatch", check('run = "true", timeout = §30'), "with a unit"],
  ["type-mismatch", w(BUILD, "gate g { needs = §build }"), "`needs = [a, b]`"],
  ["type-mismatch", check('run = "true", when = 1 == §"1"'), "a number"],
  ["bad-value", check('run = "true", timeout = §20sec'), "The units are"],
  ["bad-value", check('run = §"  # nothing"'), "would pass without checking"],
  ["bad-value", check('run = "true", expect = §""'), "is empty"],
  ["bad-value", w('action a { risk = L2, impact = §[], run = "true" }'), "is empty"],
  [
    "not-constant",
    w(BUILD, `phase p { needs = [build], when = §build.make.stdout == "", ${PASSES} }`),
    "run time",
  ],
  [
    "not-constant",
    w("param key: secret", 'action a { risk = L2, impact = ["${§key}"], run = "x" }'),
    "secret",
  ],
  ["empty-loop", w(`mandatory phase p for x in §[] { ${PASSES} }`), "would vanish"],
  ["cycle", w(`phase a { needs = [§b], ${PASSES} }`, `phase b { needs = [a], ${PASSES} }`), "a → b → a"],
  ["cycle", phase(`needs = [§p], ${PASSES}`), "p → p"],
  ["cycle", "workflow §a { use x: b {} }\nworkflow b { use x: a {} }", "a → b → a"],
  ["cycle", "profile §a: b {}\nprofile b: a {}", "a → b → a"],
  [
    "way-round",
    w(`use r: std.fpga { ${FPGA} }`, `action §a { needs = [r.static], ${L2}, run = "x" }`),
    "start → r.static → a",
  ],
  ["not-earlier", w(BUILD, 'phase p { check c { run = "cat ${§build.make.image}" } }'), "Add `build`"],
  [
    "not-earlier",
    phase('check a { run = "echo ${§p.b.stdout}" }, check b { run = "date" }'),
    "written above",
  ],
  [
    "left-out",
    phase('check a { from = strict, run = "date" }, check b { run = "echo ${§p.a.stdout}" }'),
    "from = strict",
  ],
  [
    "bad-handler",
    w(`phase p { on_failure = h, ${PASSES} }`, 'action h { §needs = [p], risk = L1, run = "x" }'),
    "`needs`",
  ],
  ["bad-handler", w(`phase p { on_failure = h, ${PASSES} }`, 'action h { risk = §L3, run = "x" }'), "be L3"],
  [
    "bad-handler",
    w(
      `phase p { on_failure = h, ${PASSES} }`,
      'action h { risk = L1, run = "x" }',
      "gate g { needs = [p, §h] }",
    ),
    "be needed",
  ],
  [
    "bad-handler",
    w(
      `use r: std.fpga { ${FPGA}, on_failure = h }`,
      `action h { ${L2}, run = "cp \${§r.release.netlist} x" }`,
    ),
    "read what a gate publishes",
  ],
  ["bad-retry", w(BUILD, `phase p { needs = [build], retry_from = §build, ${PASSES} }`), "it has no task"],
  [
    "bad-retry",
    w(
      'phase t { task = "Work" }',
      'action a { needs = [t], risk = L1, run = "x" }',
      `phase p { needs = [a], retry_from = §t, ${PASSES} }`,
    ),
    "lies in between",
  ],
  ["risk-not-literal", w('action a { risk = §if true then L0 else L3, run = "x" }'), "written out"],
  ["risk-too-low", w("action a: board.program { risk = §L1 }"), "at least L3"],
  ["shell-syntax", check('run = §"echo \'open"'), "not valid shell"],
  ["value-as-code", w("param x: string", 'phase p { check c { run = "${§x} --help" } }'), "as the program"],
  ["no-blocking-check", w('mandatory phase §p { check c { severity = warn, run = "true" } }'), "will fail"],
  ["no-effect", phase(`§attempts = 3, ${PASSES}`), "without `task`"],
  [
    "empty-glob",
    w('use r: std.fpga { sources = [§"nowhere/*.v"], top = "a", scenarios = ["a.csv"] }'),
    "matches no file",
  ],
];

test.each(MISTAKES.map(([code, source, says]) => ({ code, source, says })))(
  "$code: $says",
  ({ code, source, says }) => {
    const lines = source.slice(0, source.indexOf("§")).split("\n");
    const diagnostics = diagnose(source.replace("§", ""));
    expect(diagnostics).toMatchObject([{ code, line: lines.length, column: lines.at(-1)!.length + 1 }]);
    expect(`${diagnostics[0]!.message}. ${diagnostics[0]!.help}`).toContain(says);
  },
);

test("a param with no value is a mistake only when a plan is wanted", () => {
  const source = w("param issue: string");
  expect(diagnose(source)).toEqual([]);
  expect(compileText(source).diagnostics).toMatchObject([{ code: "missing-param" }]);
});

test("the compiler stops after 50 errors", () => {
  const diagnostics = diagnose(w(...Array.from({ length: 80 }, (_, index) => `phaze p${index} {}`)));
  expect(diagnostics).toHaveLength(51);
  expect(diagnostics.at(-1)!.code).toBe("too-many-errors");
});

test("every code has an example", () => {
  const elsewhere = ["missing-param", "too-many-errors", "bad-rule-file", "rule-meaning"];
  const covered = new Set([...MISTAKES.map(([code]) => code), ...elsewhere]);
  expect(Object.keys(CATALOGUE).filter((code) => !covered.has(code))).toEqual([]);
});

test("independent mistakes are all reported, also past a syntax error", () => {
  const source = w(
    'phase a { check c { run: "true" } }',
    "phase b { needs = [aa] }",
    'action c { run = "x" }',
  );
  expect(diagnose(source).map(({ code, line }) => [code, line])).toEqual([
    ["syntax", 2],
    ["unknown-name", 3],
    ["missing-attribute", 4],
  ]);
});

test("a mistake in a loop or a reused workflow is reported once", () => {
  const source = `workflow part { phase p for x in [1, 2, 3] { check c { run = "echo \${y}" } } }
    workflow whole { use a: part {}, use b: part {} }`;
  expect(diagnose(source)).toMatchObject([{ code: "unknown-name" }]);
});

test("a mistake in an imported file is reported in that file", () => {
  const diagnostics = diagnose('import "lib/a.trellis"', {
    "lib/a.trellis": 'import "b.trellis"',
    "lib/b.trellis": "\nworkflo b {}",
  });
  expect(diagnostics).toMatchObject([{ code: "unknown-block", file: "lib/b.trellis", line: 2 }]);
});
