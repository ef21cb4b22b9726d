import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Gate, Phase } from "../../src/plan/plan.js";
import { checkIds, compileText, diagnose, L2, PASSES, planOf, workflow as w } from "../support/compile.js";

const needsOf = (source: string, profile?: string) =>
  Object.fromEntries(planOf(source, { profile }).steps.map(({ id, needs }) => [id, needs]));
const FPGA = 'sources = ["a.v"], top = "a", scenarios = ["a.csv"]';

describe("values", () => {
  test.each([
    ["string", '"a\\tb \\"c\\" \\\\ \\d \\${x} $y"', 'a\tb "c" \\ \\d ${x} $y'],
    ["string", '"${1} ${true} ${1500ms} ${["a", "b"]} ${"${"deep"}"}"', "1 true 1500ms a b deep"],
    ["string", '"""\n    one\n      two "2"\n    """', 'one\n  two "2"'],
    ["string", 'if 1 == 2 then "a" else if !false && (false || true) then "b" else "c"', "b"],
    ["number", "0xFF", 255],
    ["number", "-1_000.5", -1000.5],
    ["duration", "1h30min", "90min"],
    ["bool", "60s == 1min && [1, 2] != [2, 1] && { a = 1, b = 2 } == { b = 2, a = 1 }", true],
    ["list<list<number>>", "[[1,], [],\n[2\n3]]", [[1], [], [2, 3]]],
    ["map<scalar>", '{ a = 1, "b c" = "d" }', { a: 1, "b c": "d" }],
    ["{ pin: number, note: string? }", "{ pin = 3 }", { pin: 3 }],
    ['"left" | "right"', "left", "left"],
    ["string?", "none", null],
  ])("%s: %s", (type, written, value) => {
    expect(planOf(w(`param x: ${type} = ${written}`)).params["x"]).toEqual(value);
  });

  test("a default may read the params above it", () => {
    const source = w("param b: { pins: list<number> } = { pins = [4, 7] }", "param pin: number = b.pins[1]");
    expect(planOf(source).params["pin"]).toBe(7);
  });

  test("names may be keywords, any letters, or those of JavaScript's objects", () => {
    const names = [
      "plan",
      "static",
      "phase",
      "import",
      "for",
      "构建",
      "place-and-route",
      "constructor",
      "__proto__",
    ];
    const plan = planOf(
      w(...names.map((name) => `phase ${name} { ${PASSES} }`), `gate g { needs = [${names.join(", ")}] }`),
    );
    expect(plan.steps.at(-1)!.needs).toEqual(names);
  });
});

describe("params", () => {
  const source = `profile soak: strict { n = 2, s = "soak" }
    profile longer: soak { n = 3 }
    profile fast { n = 0 }
    ${w("param n: number = 1", 'param s: string = "plain"', "param l: list<string> = []", "param on: bool = false")}`;

  test.each([
    [undefined, {}, { n: 1, s: "plain" }, "standard"],
    ["fast", {}, { n: 0 }, "fast"],
    ["longer", {}, { n: 3, s: "soak" }, "strict"],
    [
      "soak",
      { n: "9", s: '"${n}"', l: "a, b", on: "true" },
      { n: 9, s: '"${n}"', l: ["a", "b"], on: true },
      "strict",
    ],
  ])("profile %s with %o", (profile, params, expected, level) => {
    expect(planOf(source, { profile, params })).toMatchObject({ params: expected, profile: { level } });
  });

  test.each([{ n: "many" }, { on: "yes" }, { n: "1, s = 2" }, { l: "[1]" }])("%o is refused", (params) => {
    expect(compileText(source, { params }).diagnostics).toMatchObject([{ code: "bad-value" }]);
  });

  test.each([
    [{ params: { nn: "1" } }, "Did you mean `n`?"],
    [{ profile: "strcit" }, "Did you mean `strict`?"],
    [{ workflow: "other" }, "There is no workflow `other`"],
  ])("the selection %o is refused", (selection, says) => {
    expect(compileText(source, selection).selectionProblem).toContain(says);
  });

  test("a secret's value is not in the plan", () => {
    const text = w('param key: secret = "hunter2"', 'action a { risk = L0, run = "login ${key}" }');
    const { plan, secrets } = compileText(text);
    expect(JSON.stringify(plan)).not.toContain("hunter2");
    expect([plan!.secrets, secrets]).toEqual([["key"], { key: "hunter2" }]);
  });
});

describe("use and for", () => {
  test("a use puts its needs before its first steps", () => {
    const source = `workflow part { phase a { ${PASSES} }, phase b { needs = [a], ${PASSES} } }
      ${w("gate end { needs = [x] }", "use x: part { needs = [start] }", `phase start { ${PASSES} }`)}`;
    expect(needsOf(source)).toEqual({ start: [], "x.a": ["start"], "x.b": ["x.a"], end: ["x.a", "x.b"] });
  });

  test("a use adds checks and published files", () => {
    const plan = planOf(
      w(`use r: std.fpga {
        ${FPGA}, linter = "none"
        phase build { check pack { run = "pack \${build.synth.netlist}", outputs = { bits = "a.bit" } } }
        gate release { publish = { bits = build.pack.bits } }
      }`),
    );
    expect(checkIds(plan)).toEqual([
      "r.static.structure",
      "r.simulate.match",
      "r.build.synth",
      "r.build.replay",
      "r.build.pack",
    ]);
    expect(Object.keys((plan.steps.at(-1) as Gate).publish)).toEqual(["netlist", "bits"]);
  });

  test("loop instances are keyed by value", () => {
    const list = '["api", "web"]';
    const source = w(
      `phase build for p in ${list} { ${PASSES} }`,
      `phase test for p in ${list} { needs = [build[p]], check c for n in [1, 2] { run = "t \${p} \${n}" } }`,
      "gate g { needs = [test] }",
    );
    expect(needsOf(source)).toMatchObject({
      'test["web"]': ['build["web"]'],
      g: ['test["api"]', 'test["web"]'],
    });
    expect(checkIds(planOf(source))).toContain('test["api"].c[2]');
  });

  test("a file imported twice is read once", () => {
    const files = {
      "a.trellis": 'import "lib/part.trellis"',
      "lib/part.trellis": `workflow part { phase p { ${PASSES} } }`,
    };
    const plan = planOf(`import "a.trellis"\nimport "./lib/part.trellis"\n${w("use x: part {}")}`, {}, files);
    expect(checkIds(plan)).toEqual(["x.p.c"]);
  });
});

describe("profiles", () => {
  test.each([
    ["standard", "1 1"],
    ["strict", "5 1"],
    ["ci", "5 9"],
  ])("under %s, a used workflow gets the params that its `use` leaves alone", (profile, values) => {
    const text = `profile ci: strict { b = 9, c = 9 }
      workflow part {
        param a: number = 1, param b: number = 1, param c: number = 1
        profile strict { a = 5 }
        phase p { check c { run = ["echo", "\${a} \${b} \${c}"] } }
      }
      ${w("use x: part { c = 2 }")}`;
    expect(JSON.stringify(planOf(text, { profile }))).toContain(`"${values} 2"`);
  });

  const source = (mandatory: string) =>
    w(
      `phase a { ${PASSES} }`,
      `${mandatory} phase b { needs = [a], from = standard, ${PASSES} }`,
      "gate g { needs = [b] }",
    );

  test("an ordinary phase that is left out is bridged over", () => {
    expect(needsOf(source(""), "fast")).toEqual({ a: [], g: ["a"] });
  });

  test("a mandatory phase that is left out stays, and says why", () => {
    const { steps } = planOf(source("mandatory"), { profile: "fast" });
    expect(steps.slice(1)).toMatchObject([
      { id: "b", leftOut: "it runs from standard up" },
      { needs: ["b"] },
    ]);
  });
});

describe("no way round", () => {
  const STAGES = [`mandatory phase lint { ${PASSES} }`, `mandatory phase sim { needs = [lint], ${PASSES} }`];
  const gate = (name: string, needs: string) => `gate ${name} { needs = [${needs}], publish = { a = "a" } }`;
  const action = (needs: string) => `action flash { needs = [${needs}], ${L2}, run = "x" }`;

  test.each([
    [
      "a gate before a stage",
      [...STAGES, gate("g", "lint")],
      "`g` can be reached without `sim`: start → lint → g",
    ],
    ["an action with no needs", [...STAGES, action("")], "without `lint` and `sim`"],
    ["an action beside the gate", [...STAGES, gate("g", "sim"), action("sim")], "without `g`"],
    ["a second gate", [...STAGES, gate("g", "sim"), gate("h", "sim"), action("g")], "without `h`"],
    [
      "a stage after the action",
      [action(""), `mandatory phase late { needs = [flash], ${PASSES} }`],
      "without `late`",
    ],
    [
      "a stage of another profile",
      [`mandatory phase s { from = strict, ${PASSES} }`, action("")],
      "without `s`",
    ],
    [
      "a stage that `when` turns off",
      [`mandatory phase s { when = false, ${PASSES} }`, action("")],
      "without `s`",
    ],
    [
      "one instance of a loop",
      [`mandatory phase s for x in [1, 2] { ${PASSES} }`, action("s[1]")],
      "without `s[2]`",
    ],
    [
      "a stage beside a use",
      [`use r: std.fpga { ${FPGA} }`, `mandatory phase s { ${PASSES} }`],
      "`r.release` can be",
    ],
  ])("%s does not compile", (_name, members, says) => {
    const diagnostics = diagnose(w(...members));
    expect(diagnostics).toMatchObject([{ code: "way-round" }]);
    expect(diagnostics[0]!.message).toContain(says);
  });

  test("a param cannot open a way round", () => {
    const source = w("param quick: bool = false", ...STAGES, action("if quick then lint else sim"));
    expect(compileText(source).plan).toBeDefined();
    expect(compileText(source, { params: { quick: "true" } }).diagnostics).toMatchObject([
      { code: "way-round" },
    ]);
  });

  test("L1 actions, handlers and gates that publish nothing are free", () => {
    const members = [
      'action a { risk = L1, run = "x", on_failure = h }',
      `action h { ${L2}, run = "x" }`,
      "gate g { needs = [lint] }",
    ];
    expect(diagnose(w(...STAGES, ...members))).toEqual([]);
  });
});

describe("the plan", () => {
  const uart = readFileSync("test/acceptance/uart/main.trellis", "utf8");

  test.each([
    ["CRLF", uart.replaceAll("\n", "\r\n")],
    ["CR", uart.replaceAll("\n", "\r")],
    ["tabs", uart.replaceAll("  ", "\t")],
    ["empty lines and comments", uart.replaceAll("\n", " // note\n\n")],
    ["no indentation or last line end", uart.replace(/^ +/gm, "").trim()],
  ])("is the same with %s", (_name, text) => {
    expect(JSON.stringify(planOf(text))).toBe(JSON.stringify(planOf(uart)));
  });

  test("holds policies and tasks", () => {
    const rails = planOf(readFileSync("test/acceptance/rails/main.trellis", "utf8"));
    expect(rails.policies[0]!.rules.map(({ effect }) => effect)).toEqual([
      "allow",
      "deny",
      "deny",
      "deny",
      "ask",
    ]);
    const { steps } = planOf(
      w(
        'agent = ["helper"], max_steps = 9',
        'phase p { task = "Fix it", writes = ["src/**"], attempts = 2, policy own { deny net { exec = ["curl"] } } }',
      ),
    );
    expect(steps[0] as Phase).toMatchObject({
      task: {
        text: { value: "Fix it" },
        writes: { value: ["src/**"] },
        attempts: 2,
        agent: ["helper"],
        maxSteps: 9,
      },
      policies: [{ name: "own", rules: [{ effect: "deny", match: { exec: ["curl"] } }] }],
    });
  });
});
