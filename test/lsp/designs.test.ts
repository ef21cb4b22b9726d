import { expect, test, vi } from "vitest";
import { workflow as w } from "../support/compile.js";
import { checkOf, Project } from "../support/project.js";
import { sharedServer } from "./editor.js";

const edit = sharedServer();

async function example(name: string, ...files: string[]) {
  const editor = await edit(Project.copyOf(`examples/${name}`));
  for (const file of files) await editor.open(file);
  return editor;
}

test.each(["alu", "blink", "counter", "debounce", "pwm", "starter", "vendor"])(
  "the example %s has no mark in any file",
  async (name) => {
    const editor = await example(name, "main.trellis");
    await editor.diagnostics();
    const marked = [...editor.server.published].filter(
      ([uri, { diagnostics }]) => uri.startsWith(editor.uri(".")) && diagnostics.length > 0,
    );
    expect(marked).toEqual([]);
  },
);

const ST = "src/starter.st";

test.each([
  ["dead_time.Q;", "dead_tiem.Q;", "dead_tiem", "Did you mean `dead_time`?"],
  ["PT := T#3s", "PT := 3.5", "3.5", "TIME"],
  ["star := line AND", "(* 星 😀 *) star := line AND THEN", "THEN", "THEN"],
])(
  "Structured Text with `%s` changed to `%s` is marked as a run would",
  async (before, after, marked, words) => {
    const editor = await example("starter");
    await editor.open(ST, editor.text(ST).replaceAll("\n", "\r\n"));
    await editor.replace(before, after);
    const [found, ...more] = await editor.diagnostics();
    expect([editor.slice(found.range), found.severity, more]).toEqual([marked, 1, []]);
    expect(found.message).toContain(words);
    await editor.save();
    const { line, character } = found.range.start;
    expect(checkOf(await editor.project.verify(), "logic.static.rules").findings).toMatchObject([
      { message: found.message, line: line + 1, column: character + 1 },
    ]);
  },
);

test("a coding rule is a warning", async () => {
  const editor = await example("starter", ST);
  await editor.replace(
    "  delta := dead_time.Q;",
    "  delta := dead_time.Q;\n  IF FALSE THEN run_up(IN := stop); END_IF;",
  );
  expect((await editor.diagnostics()).map(({ severity }) => severity)).toContain(2);
});

test("a block from another file is known, in its unsaved form", async () => {
  const editor = await example("starter", ST);
  await editor.replace("dead_time : TON", "dead_time : Pause");
  expect(await editor.diagnostics()).toHaveLength(1);
  editor.project.write("src/pause.st", "");
  await editor.open(
    "src/pause.st",
    "FUNCTION_BLOCK Pause VAR_INPUT IN : BOOL; PT : TIME; END_VAR VAR_OUTPUT Q : BOOL; END_VAR Q := IN AND PT > T#0s; END_FUNCTION_BLOCK",
  );
  expect(await editor.marks(ST)).toEqual([]);
});

test("its marks stay while the workflow lacks a brace", async () => {
  const editor = await example("starter", "main.trellis", ST);
  await editor.replace("run_up.Q;", "run_up.Z;");
  await editor.replace("  }\n\n  action", "\n  action", "main.trellis");
  expect(await editor.marks("main.trellis")).toEqual(["unclosed-block: {"]);
  expect(await editor.diagnostics(ST)).toHaveLength(1);
});

test("a file that no workflow names is checked alone, and beside others only for its syntax", async () => {
  const text = "PROGRAM p VAR x : BOOL; END_VAR x := y; END_PROGRAM";
  const editor = await edit(new Project("", { "a/p.st": text, "b/p.st": text, "b/q.st": "" }));
  for (const file of ["a/p.st", "b/p.st"]) await editor.open(file);
  expect((await editor.marks("a/p.st")).join()).toMatch(/: y$/);
  expect(await editor.marks("b/p.st")).toEqual([]);
  await editor.replace("y;", ";");
  expect((await editor.marks("b/p.st")).join()).toMatch(/: ;$/);
});

test.each([
  ["a block", "PROGRAM p VAR b : Pump; END_VAR b(mode := idle); END_PROGRAM"],
  ["a function", "PROGRAM p VAR x : INT; END_VAR x := scaled(x); END_PROGRAM"],
  ["a global", "FUNCTION_BLOCK f VAR_EXTERNAL g : BOOL; END_VAR g := TRUE; END_FUNCTION_BLOCK"],
  [
    "a program",
    "CONFIGURATION c RESOURCE r ON PLC TASK t(INTERVAL := T#20ms, PRIORITY := 0); PROGRAM i WITH t : p; END_RESOURCE END_CONFIGURATION",
  ],
])("a file that no workflow names may take %s from another folder", async (_name, text) => {
  const editor = await edit(new Project("", { "a/p.st": text }));
  await editor.open("a/p.st");
  expect(await editor.marks()).toEqual([]);
});

test.each([
  ["starter", '"main"', '"mian"', "There is no program or function block `mian`. Did you mean `main`?"],
  ["counter", '"counter"', '"countr"', "The sources have no module `countr`. Did you mean `counter`?"],
  ["counter", '"counter"', '"Counter"', "The sources have no module `Counter`. Did you mean `counter`?"],
  ["counter", '"counter"', '"a b"', '"a b" in "top" is not a Verilog name.'],
  ["debounce", '"debounce"', '"other"', "The sources have no entity `other`. They have debounce."],
])("in %s, a top %s changed to %s is marked once", async (name, before, after, message) => {
  const editor = await example(name, "main.trellis");
  await editor.replace(before, after);
  expect(await editor.marks()).toEqual([`unknown-top: ${after}`]);
  expect(await editor.diagnostics()).toMatchObject([{ message }]);
});

test("a top is marked where its text stands, and follows an unsaved module", async () => {
  const text = `workflow board { param name: string, use rtl: std.fpga { sources = ["a.v"], top = name } }\n${w('param it: string = "b"', "use x: board { name = it }")}`;
  const editor = await edit(text, { "a.v": "// module b;\nmodule a; endmodule" });
  expect(await editor.marks()).toEqual(['unknown-top: "b"']);
  await editor.open("a.v", "module b; endmodule");
  expect(await editor.marks("main.trellis")).toEqual([]);
});

test.each([
  ["a list", { "a.f": "b.v", "b.v": "module t; endmodule" }, "a.f"],
  ["an include", { "a.v": '`include "b.vh"', "b.vh": "module t; endmodule" }, "a.v"],
  ["a macro", { "a.v": "`define M(n) module n; endmodule\n`M(t)" }, "a.v"],
  ["a macro's name", { "a.v": "module `NAME; endmodule" }, "a.v"],
  ["another letter case, in VHDL", { "a.vhd": "ENTITY T IS END;" }, "a.vhd"],
])("a top that comes by %s is not marked", async (_name, files, source) => {
  expect(
    await (await edit(w(`use rtl: std.fpga { sources = ["${source}"], top = "t" }`), files)).marks(),
  ).toEqual([]);
});

test("a clock that is no port is marked in the workflow, and a misspelt `clock` only there", async () => {
  const editor = await example("counter", "main.trellis");
  await editor.replace('"clk"', '"clock"');
  expect(await editor.marks()).toEqual(['invalid-design: "clock"']);
  await editor.replace("clock =", "clok =");
  expect(await editor.marks()).toEqual(["unknown-attribute: clok"]);
  expect(await editor.marks("spec/count.csv")).toEqual([]);
});

const RUN_UP = ["starter", "spec/run_up.csv", "logic.simulate.match"] as const;
const COUNT = ["counter", "spec/count.csv", "rtl.simulate.match"] as const;

test.each([
  [...RUN_UP, ",delta", ", detla ", "detla"],
  [...RUN_UP, "300ms,0", "310ms,0", "310ms"],
  [...RUN_UP, "5s,,1", "5s,,maybe", "maybe"],
  [...RUN_UP, "5.2s", "4s", "4s"],
  [...COUNT, "9,,,8,,", '9,,"",16,,"a, b"', "16"],
  [...COUNT, "1,0,1,0", '1,"0",x,0', "x"],
  [...COUNT, "carry,#", "rst,#", "rst"],
])(
  "in %s, %s is marked at its cell as %s would say, with `%s` changed to `%s`",
  async (name, file, check, before, after, cell) => {
    const editor = await example(name, file);
    await editor.replace(before, after);
    expect(await editor.marks()).toEqual([`invalid-scenario: ${cell}`]);
    const [{ message, range }] = await editor.diagnostics();
    expect(editor.text().indexOf(after)).toBeLessThanOrEqual(
      editor.text().split("\n", range.start.line).join("\n").length + range.start.character + 1,
    );
    await editor.save();
    expect(checkOf(await editor.project.verify(), check).findings).toMatchObject([
      { message, line: range.start.line + 1 },
    ]);
  },
);

test.each([
  ["semicolons and CRLF", 'Title\r\n\r\n#;cycle;rst;enable;digit\r\n"😀; 一";0;1;0;99\r\n', "99"],
  ["tabs", "cycle\trst\tenable\tdigit\n0\t1\t0\t 99\n", "99"],
  ["a stated separator", "sep=|\ncycle|rst|enable|digit\n0|1|0|99\n", "99"],
  ["a comment of two lines before it", 'cycle,#,rst,enable,digit\n0,"a\nb",1,0,99\n', "99"],
  ["no header", "0,1,0\n", "0,1,0"],
])("the cell is found in a table with %s", async (_name, text, cell) => {
  const editor = await example("counter");
  await editor.open("spec/count.csv", text);
  expect(await editor.marks()).toEqual([`invalid-scenario: ${cell}`]);
});

test("a diagram is marked, and a table that is no scenario is left alone", async () => {
  const editor = await example("counter", "requirements.csv");
  editor.project.write("spec/new.json5", "");
  await editor.open("spec/new.json5", '{ signal: [\n  { name: "rts", wave: "01" },\n] }');
  expect(await editor.diagnostics()).toMatchObject([
    { range: { start: { line: 1 } }, message: expect.stringContaining("Did you mean rst?") },
  ]);
  expect(await editor.marks("requirements.csv")).toEqual([]);
});

test("a closed scenario is marked when a port is renamed, and again when it is mended on the disk", async () => {
  const editor = await example("starter", ST);
  await editor.type(editor.text().replaceAll("delta", "triangle"));
  expect(await editor.marks("spec/run_up.csv")).toEqual(["invalid-scenario: delta"]);
  editor.project.edit("spec/run_up.csv", ",delta", ",triangle");
  await editor.notify("workspace/didChangeWatchedFiles", { changes: [] });
  await vi.waitFor(async () => expect(await editor.marks("spec/run_up.csv")).toEqual([]), 10_000);
});

test("`check --designs` reports the same, and `check` alone does not", async () => {
  const project = Project.copyOf("examples/starter");
  project.edit("spec/run_up.csv", "5s,,1", "5s,,maybe");
  expect(await project.json("check")).toEqual({ exitCode: 0, diagnostics: [] });
  expect(await project.json("check --designs")).toMatchObject({
    exitCode: 2,
    diagnostics: [{ code: "invalid-scenario", file: "spec/run_up.csv", line: 8, column: 5, endColumn: 10 }],
  });
});
