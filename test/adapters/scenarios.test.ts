import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, filesIn, Project, told } from "./project.js";

const UART = filesIn("test/acceptance/uart");
const UART_ARGS = { top: "uart_tx", clock: "clk" };
const FOLLOWS = "cycle,d,q\n0,1,x\n1,0,1\n2,1,0\n3,,1\n";

const register = (extra = "", assignment = "always @(posedge clk) q <= d;") =>
  `module top(input wire clk, input wire d, output reg q);\n${extra}\n${assignment}\nendmodule\n`;

const simulate = (files: Files, args: ValueRecord = { clock: "clk" }) =>
  new Project(files).run("icarus.scenarios", args);

describe("the uart", () => {
  test("passes, with every value counted and one bench for all scenarios", async () => {
    const project = new Project({ ...UART, "spec/again.csv": UART["spec/frame.csv"]! });
    const outcome = await project.run("icarus.scenarios", UART_ARGS);
    expect(told(outcome)).toBe("pass");
    expect(outcome.summary).toBe("3 scenarios, 114 values compared");
    expect(outcome.compared).toBe(2 * 25 * 2 + 7 * 2);
    expect(project.programs).toEqual(["iverilog", "iverilog", "vvp", "vvp", "vvp"]);
  });

  test("fails on one wrong bit, and shows where", async () => {
    const broken = UART["rtl/uart_tx.v"]!.replace("{1'b1, data, 1'b0}", "{1'b1, data ^ 8'h08, 1'b0}");
    const project = new Project({ ...UART, "rtl/uart_tx.v": broken });
    const { verdict, findings } = await project.run("icarus.scenarios", UART_ARGS);
    expect(verdict).toBe("fail");
    expect(findings).toMatchObject([
      {
        message: expect.stringMatching(/^tx is 1 in cycle 11, but 0 is expected \(REQ-1: a byte/),
        requirement: "REQ-1",
        file: "spec/frame.csv",
        line: 8,
        mismatch: { signal: "tx", time: "11", expected: "0", actual: "1" },
      },
    ]);
    expect(findings[0]!.detail).toMatchInlineSnapshot(`
      "cycle        6   7   8   9   10  11  12  13  14
      rst          ____________________________________
      valid        ____________________________________
      data         0   0   0   0   0   0   0   0   0
      tx expected  ____/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\\_______________
      tx actual    ____/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\\_______
                                       ^"
    `);
    expect(project.read(findings[0]!.attachments![0]!)).toMatch(/\$var reg 10 \S+ frame/);
  });
});

describe("timing", () => {
  test.each([
    ["no delay", register()],
    ["a delay with no timescale", register("", "always @(posedge clk) q <= #1.4 d;")],
    ["a delay in seconds", `\`timescale 1s/1ms\n${register("", "always @(posedge clk) q <= #3 d;")}`],
    ["a delay in picoseconds", `\`timescale 1ps/1fs\n${register("", "always @(posedge clk) q <= #900 d;")}`],
    ["a delayed clock", register("wire late; assign #5 late = clk;", "always @(posedge late) q <= d;")],
    ["no implicit nets", `\`default_nettype none\n${register()}`],
    ["a dump of its own", register('initial begin $dumpfile("own.vcd"); end initial $dumpvars(0, top);')],
  ])("a register shows its input one step later, with %s", async (_, source) => {
    expect(told(await simulate({ "top.v": source, "s.csv": FOLLOWS }))).toBe("pass");
  });

  test("a wire does not pass for a register", async () => {
    const outcome = await simulate({ "top.v": register("", "always @* q = d;"), "s.csv": FOLLOWS });
    expect(told(outcome)).toMatch(/^fail\nerror s.csv:3 q is 0 in cycle 1/);
  });

  test("each scenario starts afresh, with no edge before its first step", async () => {
    const source =
      "module top(input clk, output reg [3:0] n = 0); always @(posedge clk) n <= n + 1; endmodule";
    const table = "cycle,n\n0,0\n1,1\n2,2\n";
    expect(told(await simulate({ "top.v": source, "a.csv": table, "b.csv": table }))).toBe("pass");
  });

  test("the falling edge is in the middle of a step, or at its start under an n clock", async () => {
    const outcome = await simulate({
      "top.v": register("", "always @(negedge clk) q <= d;"),
      "middle.csv": "cycle,d,q\n0,1,1\n1,0,0\n",
      "start.json5": "{signal:[{name:'clk',wave:'n..'},{name:'d',wave:'10.'},{name:'q',wave:'x10'}]}",
    });
    expect(told(outcome)).toBe("pass");
  });

  test("an asynchronous reset acts in the first step", async () => {
    const source = register("", "always @(posedge clk or negedge d) if (!d) q <= 0; else q <= 1;");
    expect(told(await simulate({ "top.v": source, "s.csv": "cycle,d,q\n0,0,0\n1,1,\n2,,1\n3,0,0\n" }))).toBe(
      "pass",
    );
  });

  test("a one-step glitch far between two rows is found, and the dump stays small", async () => {
    const project = new Project({
      "top.v": `module top(input clk, output y, output reg [19:0] n = 0);
        always @(posedge clk) n <= n + 1; assign y = n == 77777; endmodule`,
      "s.csv": "cycle,y\n0,0\n1000000,\n",
    });
    const { findings, summary } = await project.run("icarus.scenarios", { clock: "clk" });
    expect(findings[0]!.mismatch).toEqual({ signal: "y", time: "77777", expected: "0", actual: "1" });
    expect(summary).toContain("never checked: n");
    expect(project.read(findings[0]!.attachments![0]!).length).toBeLessThan(50_000);
  });

  test("a scenario that would overflow the simulator's time is refused", async () => {
    const outcome = await simulate({ "top.v": `\`timescale 1s/1fs\n${register()}`, "s.csv": FOLLOWS });
    expect(told(outcome)).toMatch(/^invalid.*timescale/s);
  });
});

describe("values", () => {
  const ADDER = "module top(input logic [127:0] a, output logic [127:0] y); always_comb y = a + 1; endmodule";

  test("are exact at any width", async () => {
    const table = (sum: bigint) => `cycle,a,y\n0,-1,0\n1,${2n ** 100n},${sum}\n`;
    expect(told(await simulate({ "top.sv": ADDER, "s.csv": table(2n ** 100n + 1n) }, {}))).toBe("pass");
    expect(told(await simulate({ "top.sv": ADDER, "s.csv": table(2n ** 100n) }, {}))).toMatch(/^fail/);
  });

  test("an unknown output is a mismatch", async () => {
    const outcome = await simulate({ "top.v": register(), "s.csv": "cycle,d,q\n0,0,0\n" });
    expect(outcome.findings[0]!.mismatch).toMatchObject({ expected: "0", actual: "x" });
  });

  test("z matches only z", async () => {
    const source = (off: string) => `module top(input e, output y); assign y = e ? 1'b1 : ${off}; endmodule`;
    const table = "cycle,e,y\n0,1,1\n1,0,z\n";
    expect(told(await new Project({ "top.v": source("1'bz"), "s.csv": table }).replay())).toBe("pass");
    expect(told(await simulate({ "top.v": source("1'bz"), "s.csv": table }, {}))).toBe("pass");
    expect(told(await simulate({ "top.v": source("1'bx"), "s.csv": table }, {}))).toMatch(/^fail/);
  });
});

describe("a design whose outputs are right still fails on", () => {
  test.each([
    ["$finish", "always @(posedge clk) if (!d) $finish;", /ended before/],
    ["$finish at once", "initial $finish;", /ended before/],
    ["$stop", "always @(posedge clk) if (!d) $stop;", /ended before/],
    ["$error", 'always @(posedge clk) if (!d) $error("no");', /top.v:2 While running s.csv: no/],
    ["$error on an open line", 'initial begin $write("x"); $error("no"); end', /top.v:2 .*no/],
    ["$fatal", 'always @(posedge clk) if (!d) $fatal(1, "no");', /top.v:2 .*no/],
    ["a failed assertion", "always @(posedge clk) assert (d);", /top.v:2 .*assertion/],
    ["a missing memory image", 'reg m [0:1]; initial $readmemh("absent.hex", m);', /open absent\.hex/],
    [
      "a bench's words",
      'initial begin $display("0 x\\n1 1\\n2 0\\n3 1\\nend 4"); #1 $finish; end',
      /ended before/,
    ],
    ["an unknown system task", "initial $absent;", /did not start/],
    ["an undefined macro", "wire w = 1 `ABSENT;", /ABSENT/],
    ["256 errors", Array.from({ length: 256 }, (_, n) => `absent u${n}();`).join("\n"), /absent/],
  ])("%s", async (_, extra, message) => {
    const report = told(await simulate({ "top.v": register(extra), "s.csv": FOLLOWS }));
    expect(report).toMatch(/^fail/);
    expect(report).toMatch(message);
  });

  test("but not on an assertion that holds", async () => {
    const source = register("always @* assert (d == 0 || d == 1);");
    expect(told(await simulate({ "top.sv": source, "s.csv": FOLLOWS }))).toBe("pass");
  });
});

test.each<[string, Files, ValueRecord, RegExp]>([
  ["no clock", {}, {}, /no clock is given. Set clock = "clk"/],
  ["a clock that is no input", {}, { clock: "q" }, /"q" is not a one-bit input/],
  ["no scenarios", {}, { clock: "clk", scenarios: [] }, /no scenarios/],
  ["a source that is gone", {}, { clock: "clk", sources: ["top.v", "gone.v"] }, /gone.v is not a file/],
  ["one bad scenario of two", { "t.csv": "cycle,d,q\n0,2,0\n" }, { clock: "clk" }, /t.csv:2 .*too wide/],
])("is invalid with %s", async (_, files, args, message) => {
  const report = told(await simulate({ "top.v": register(), "s.csv": FOLLOWS, ...files }, args));
  expect(report).toMatch(/^invalid/);
  expect(report).toMatch(message);
});

test("a mismatch is told also if the design hangs some cycles after it", async () => {
  const hangs = "reg [7:0] n = 0; always @(posedge clk) n <= n + 1; wire o; assign o = n == 30 ? ~o : 0;";
  const design = register(hangs, "always @(posedge clk) q <= n >= 5;");
  const { findings } = await simulate({
    "rtl/top.v": design,
    "spec/a.csv": "cycle,d,q\n0,0,x\n1,,0\n60,,\n",
  });
  expect(findings).toMatchObject([{ mismatch: { time: "6" }, detail: expect.stringContaining("q actual") }]);
});
