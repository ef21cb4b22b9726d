import { expect, test } from "vitest";
import { listFaults } from "../../src/adapters/mutants/list.js";
import { Selector } from "../../src/adapters/mutants/selector.js";
import { FileSearch } from "../../src/adapters/rtl/file-search.js";
import { Stage } from "../../src/adapters/rtl/stage.js";
import { loadRigs } from "../../src/adapters/scenarios/rig.js";
import { declaredShape } from "../../src/adapters/verilator/declared-shape.js";
import { told } from "../adapters/project.js";
import { SAMPLES } from "./designs.js";
import { rules, saved, Strict, survivors } from "./support.js";

test.each(Object.entries(SAMPLES))(
  "with %s, the saved scenarios pass and catch more",
  async (_, { files, args }) => {
    const project = new Strict(files, { ...args, max_faults: 16, min_score: 100 });
    const first = await project.check("rtl.faults");
    expect(rules(first)[0], told(first)).toBe("error weak-scenarios");
    expect(first.outputs["caught"]).toBeGreaterThan(0);
    expect(first.findings.filter(({ rule, line }) => rule === "surviving-fault" && !line)).toEqual([]);
    const second = await project.check("rtl.faults", { scenarios: [...project.scenarios, ...saved(first)] });
    expect(second.outputs["caught"]).toBeGreaterThan(Number(first.outputs["caught"]));
    expect(told(await project.check("rtl.scenarios", { scenarios: saved(first) }))).toBe("pass");
  },
);

test.each(Object.entries(SAMPLES).slice(0, 2))(
  "with %s, no fault leaves anything behind for the next",
  async (_, sample) => {
    const host = new Strict(sample.files).host();
    const stage = (name: string) => new Stage(host, new FileSearch(host.root), name);
    const args = {
      ...sample.args,
      top: "top",
      sources: ["top.v"],
      scenarios: ["s.csv"],
      seed: 1,
      max_faults: 20,
    };
    const { faults, ...logic } = await listFaults(args, stage("logic"));
    const [{ harness, bound }] = await loadRigs(args, stage("source"));
    const selector = await Selector.build(logic, faults, [], harness, stage("faults"));
    const alone = [];
    for (const fault of faults.keys()) alone.push(...(await selector.play(bound[0]!, [fault])).caught);
    expect([...(await selector.play(bound[0]!, [...faults.keys(), 0])).caught]).toEqual(alone);
    expect(alone.length).toBeGreaterThan(5);
  },
);

test("a long scenario catches on the packed gates just what it does on Icarus", async () => {
  const { files, args } = SAMPLES["an asynchronous reset, initial values and a memory"]!;
  const project = new Strict(
    { ...files, "long.csv": `${files["s.csv"]}4,,,,,x,x,x\n2000,,,,,,,\n` },
    { ...args, max_faults: 70 },
  );
  const [short, long] = await Promise.all(
    ["s.csv", "long.csv"].map((file) => project.check("rtl.faults", { scenarios: [file] })),
  );
  expect(survivors(long!)).toEqual(survivors(short!));
  expect(long!.outputs["caught"]).toBeGreaterThan(31);
});

const GATES = `module top(input a, input b, input c, output y, output z);
  assign y = a & b;
  assign z = a | c;
endmodule
`;

test("a survivor stands at its line, and toggles are counted by the bit", async () => {
  const project = new Strict({
    "top.v": GATES,
    "s.csv": "cycle,a,b,c,y,z\n0,0,1,0,0,0\n1,1,,,1,1\n2,,0,,0,\n3,0,,,,0\n",
  });
  const outcome = await project.check("rtl.faults");
  expect(outcome.summary).toBe("17 of 18 faults caught (94.4%), toggle coverage 60%");
  expect(told(outcome)).toMatchInlineSnapshot(`
    "warn
    warning top.v:3 This fault goes unnoticed: on the way to z, the right operand of \`|\` (c) is stuck at 0
    warning top.v:1 The scenarios do not both raise and lower b.
    warning top.v:1 The scenarios do not both raise and lower c."
  `);
  expect(project.read(saved(outcome)[0]!)).toMatchInlineSnapshot(`
    "# Catches a fault on line 3 where on the way to z, the right operand of \`|\` (c) is stuck at 0
    cycle,a,b,c,y,z
    0,0,0,1,0,1
    "
  `);
});

test("a fault in a state that cannot be reached is left out, and one in a far state is not", async () => {
  const ring = (last: number) => ({
    "top.v": `module top(input clk, input rst, output tick);
  reg [7:0] n;
  always @(posedge clk) n <= rst || n == ${last} ? 0 : n + 1;
  assign tick = n == 1
    || n == 200;
endmodule
`,
    "s.csv": "cycle,rst,tick\n0,1,x\n1,0,0\n2,,1\n3,,0\n4,,\n",
  });
  const isOfFar = (text: string) => /^5 .*of `== 200`.* is stuck at 0/.test(text);
  const [near, far] = await Promise.all(
    [2, 255].map((last) => new Strict(ring(last)).check("rtl.faults", { clock: "clk", max_faults: 40 })),
  );
  expect(near!.summary).toMatch(/\d+ more change nothing/);
  expect(survivors(near!).filter(isOfFar)).toEqual([]);
  expect(survivors(far!).filter(isOfFar)).not.toEqual([]);
});

const ROWS = Array.from({ length: 16 }, (_, row) => [row, (row * 37 + 11) % 128]);

test.each([
  [
    "a case",
    `always @* case (at)\n${ROWS.map(([at, word]) => `${at}: word = ${word};`).join("\n")}\nendcase`,
  ],
  [
    "a memory",
    `reg [6:0] rom [0:15];\ninitial begin ${ROWS.map(([at, word]) => `rom[${at}] = ${word};`).join(" ")} end\nalways @* word = rom[at];`,
  ],
])("a table in %s is not covered by three of its rows", async (_, body) => {
  const table = (rows: number[][]) =>
    `cycle,at,word\n${rows.map((row, cycle) => [cycle, ...row].join()).join("\n")}\n`;
  const files = {
    "top.v": `module top(input [3:0] at, output reg [6:0] word);\n${body}\nendmodule\n`,
    "few.csv": table([0, 5, 15].map((row) => ROWS[row]!)),
  };
  const { verdict, findings } = await new Strict(files).check("rtl.faults", { max_faults: 16 });
  expect(verdict).toBe("fail");
  expect(findings.filter(({ rule, line }) => rule === "surviving-fault" && !line)).toEqual([]);
});

test("zero faults is no pass", async () => {
  const files = {
    "top.v": "module top(input a, output y);\n  assign y = a;\nendmodule\n",
    "s.csv": "cycle,a,y\n0,1,1\n",
  };
  expect(rules(await new Strict(files).check("rtl.faults", { min_score: 0 }))).toEqual(["error no-faults"]);
});

test("a scenario that fails anyway catches nothing", async () => {
  const outcome = await new Strict({ "top.v": GATES, "s.csv": "cycle,a,b,c,y\n0,1,1,0,0\n" }).check(
    "rtl.faults",
  );
  expect(outcome).toMatchObject({ verdict: "fail", findings: [{ rule: "no-baseline", file: "s.csv" }] });
});

const bench = (test: string) =>
  new Strict(
    {
      "top.v": GATES.replace("top(", "top #(parameter SPARE = 1) (").replace(
        "  assign y",
        "  wire inner = a; assign y",
      ),
      "tb/tb.v": `module tb; reg a, b, c, bad = 0; wire y, z; integer i;
  top #(.SPARE(1)) dut(a, b, c, y, z);
  initial begin
    for (i = 0; i < 8; i = i + 1) begin {a, b, c} = i; #1 if (${test}) bad = 1; end
    if (!bad) $display("PASS");
    $finish;
  end
endmodule
`,
    },
    { benches: [{ top: "tb", files: ["tb/tb.v"], pass: "PASS" }] },
  );

test("a bench is put to the test like a scenario", async () => {
  expect((await bench("y !== (a & b) || z !== (a | c)").check("rtl.faults")).summary).toBe(
    "18 of 18 faults caught (100%)",
  );
  const half = await bench("y !== (a & b)").check("rtl.faults");
  expect([half.verdict, half.outputs["score"]]).toEqual(["fail", 50]);
});

test("a bench that cannot run the netlist is no pass", async () => {
  const outcome = await bench("dut.inner !== a").check("rtl.faults");
  expect(told(outcome)).toMatch(/^fail\n.*The bench tb was not run against the faults.*min_score = none/);
});

test.each([
  ["input signed [7:0] a, b, output [0:3] y);", "b", [7, 0], { isSigned: true, indices: [7, 0] }],
  ["input signed [7:0] a, output reg [0:W-1] y);", "y", [3, 0], { isSigned: false, indices: [0, 3] }],
  ["a, y); input a; output [8:1] y; reg signed [8:1] y;", "y", [8, 1], { isSigned: true, indices: [8, 1] }],
  ["input sample_t a);", "a", [7, 0], {}],
  ["input int a);", "a", [31, 0], {}],
] as const)("for Verilator, the shape in (%s is read", (code, name, bounds, shape) => {
  expect(declaredShape(name, bounds, `module top(${code} endmodule`)).toEqual(shape);
});
