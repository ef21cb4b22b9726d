import { expect, test } from "vitest";
import { init } from "../../src/api/init/init.js";
import { Project, statuses } from "../support/project.js";

async function initialised(project: Project) {
  project.remove("main.trellis");
  return { ...(await init({ cwd: project.root })), text: project.read("main.trellis") };
}

const INVERTER = "module inv (input wire a, output wire y); assign y = ~a; endmodule\n";
const PROGRAM = "PROGRAM main VAR_INPUT a : BOOL; END_VAR VAR_OUTPUT y : BOOL; END_VAR y := a; END_PROGRAM\n";
const bench = (body: string) =>
  `module tb; wire y; inv dut (.a(1'b0), .y(y)); initial begin ${body} end endmodule\n`;

test.each([
  [
    "examples/counter",
    [
      'top = "counter"',
      'clock = "clk"',
      '["spec/*.csv", "spec/*.json5"]',
      'requirements = "requirements.csv"',
    ],
  ],
  ["examples/debounce", ['sources = ["rtl/*.vhd"]', 'top = "debounce"', 'clock = "clk"']],
  ["examples/pwm", ['top = "pwm_tb"', 'pass = "ALL OK"', 'fail = "WRONG"', 'golden = "tb/pwm.vcd"']],
  ["examples/vendor", ['sources = ["rtl/*.v"]', 'libraries = ["models/*.v"]']],
  ["examples/starter", ["std.plc", 'sources = ["src/*.st"]', 'top = "main"', 'scenarios = ["spec/*.csv"]']],
  ["examples/bugfix", ["use code: std.web {}"]],
])("%s is recognised", async (folder, parts) => {
  const { text, workflows, diagnostics } = await initialised(Project.copyOf(folder));
  expect([workflows.length, diagnostics]).toEqual([1, []]);
  for (const part of ["policy safe: std.safe {}", ...parts]) expect(text).toContain(part);
});

test.each<[string, Record<string, string>, has: string[], lacks: string[]]>([
  [
    "the top, its package and its includes",
    {
      "rtl/inv.sv": INVERTER,
      "rtl/unused.sv": "// module fake (input a); inv u (a); endmodule\n",
      "pkg/p.sv": "package p; endpackage",
      "inc/d.svh": "",
      "rtl/soc.sv":
        '`include "d.svh"\nmodule soc import p::*; (input rst_n, sys_clk, clk_en, output y); inv u (.a(rst_n), .y(y)); endmodule',
    },
    [
      'sources = ["pkg/*.sv", "rtl/inv.sv", "rtl/soc.sv"]',
      'includes = ["inc"]',
      'top = "soc"',
      'clock = "sys_clk"',
    ],
    ["clocks"],
  ],
  [
    "no bench whose failure could be missed",
    { "inv.v": INVERTER, "tb.v": bench('$display("1 ok"); $display("error"); $display("wrong");') },
    ["spec/*.csv"],
    ["benches", "clock"],
  ],
  [
    "no table of other things",
    { "inv.v": INVERTER, "t/a.csv": "cycle,a,y\n0,0,1", "t/log.csv": "time,volts\n0,1" },
    ['scenarios = ["t/a.csv"]'],
    [],
  ],
  [
    "a package's own scripts",
    { "package.json": '{"name":"@a/b","scripts":{"test":"make","test:unit":"jest"}}', "a.js": "" },
    [
      "workflow b ",
      'compiler = "none"',
      'linter = "none"',
      'test_script = "test:unit"',
      "build_script = none",
    ],
    [],
  ],
  [
    "the folder that a build writes",
    {
      "package.json": '{"scripts":{"build":"rm -rf lib && tsc -p tsconfig.build.json"}}',
      "tsconfig.json": '{"compilerOptions":{"outDir":"./lib/"}}',
      "tsconfig.build.json": '{"extends":"./tsconfig"}',
      "a.ts": "",
    },
    ['artifacts = ["lib"]'],
    [],
  ],
  [
    "a workspace's packages, where only they have types",
    {
      "package.json": '{"workspaces":["p/*"],"scripts":{"test":"vitest run"}}',
      "p/a/package.json": '{"name":"a"}',
      "p/a/tsconfig.json": "{}",
      "p/a/a.ts": "",
    },
    ['folder = "p/a"'],
    ["compiler"],
  ],
  [
    "the tools that Python names",
    { "pyproject.toml": '[project]\nname = "a.b"\n[tool.mypy]', "a.py": "" },
    ["workflow a_b ", '"mypy"', '"pytest"'],
    ["ruff"],
  ],
])("it takes %s", async (_name, files, has, lacks) => {
  const { text } = await initialised(new Project("", files));
  for (const part of has) expect(text).toContain(part);
  for (const part of lacks) expect(text).not.toContain(part);
});

test("a mixed project gets a workflow for each product", async () => {
  const { workflows } = await initialised(
    new Project("", {
      "rtl/inv.v": INVERTER,
      "plc/main.st": PROGRAM,
      "package.json": '{"workspaces":["apps/*"]}',
      "apps/ui/package.json": '{"name":"inv"}',
      "apps/ui/a.ts": "",
      "service/setup.py": "",
    }),
  );
  expect(workflows.map(({ kind, name, firstScenario }) => [kind, name, firstScenario])).toEqual([
    ["rtl", "inv", "spec/inv/first.csv"],
    ["plc", "main", "spec/main/first.csv"],
    ["web", "inv_2", null],
    ["python", "service", null],
  ]);
});

test("a design fails until it has a scenario, and nothing is replaced", async () => {
  const project = new Project("", { "main.st": PROGRAM });
  project.remove("main.trellis");
  expect((await project.cli("init")).stdout).toContain("trellis scenario new spec/first.csv");
  expect(statuses(await project.verify())).toMatchObject({
    "logic.simulate": "failed",
    "logic.release": "blocked",
  });
  project.write("spec/first.csv", "scan,a,y\n0,1,1\n");
  expect((await project.verify()).status).toBe("passed");
  await expect(init({ cwd: project.root })).rejects.toThrow("exists already");
});

test("what people did not write is passed over", async () => {
  const project = new Project("", {
    "node_modules/a/package.json": "{}",
    "node_modules/a/a.js": "",
    "build/inv.v": INVERTER,
    "env/pyvenv.cfg": "",
    "env/bin/a.py": "",
    ".gitignore": "made/\n",
    "made/main.st": PROGRAM,
    "proof.v": "Theorem t : True.",
  });
  await expect(initialised(project)).rejects.toThrow("Found no project");
  expect(project.has("main.trellis")).toBe(false);
});
