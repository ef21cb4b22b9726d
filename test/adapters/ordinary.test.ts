import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, Project, told } from "./project.js";

const CLOCKED = { clock: "clk" };

/** The errors of every check of `std.fpga`; synthesis includes the structure check. */
async function errorsOfFlow(files: Files, args: ValueRecord = {}): Promise<string[]> {
  const project = new Project(files);
  const outcomes = [
    await project.run("verilator.lint", args),
    await project.run("icarus.scenarios", args),
    await project.replay(args),
  ];
  return outcomes.filter(({ verdict }) => verdict !== "pass" && verdict !== "warn").map(told);
}

const PACKAGE = `package ops;
  parameter int W = 8, STEP = $clog2(W) + (1);
  typedef enum logic [1:0] {ADD = 2'd0, SUB = 2'd1, NOT = 2'b10} op_t;
  typedef struct packed { logic [3:0] hi; logic [3:0] lo; } pair_t;
  localparam logic [W-1:0] ONES = {W{1'b1}};
  function automatic logic [W-1:0] invert(input logic [W-1:0] a);
    return a ^ ONES;
  endfunction : invert
endpackage : ops
`;

const RELEASING = "module drive(input e, input [3:0] a, output [3:0] y); assign y = e ? a : 4'bz; endmodule";

test.each<[string, Files, ValueRecord?]>([
  [
    "a package imported in the header",
    {
      "top.sv": `module pass #(parameter W = 2)(input logic [W-1:0] a, output logic [W-1:0] y); assign y = a; endmodule
      module top import ops::*; (input op_t op, input logic [W-1:0] a, output logic [W-1:0] y, output logic [3:0] hi);
        pair_t p; logic [W-1:0] r;
        assign p = a; assign hi = p.hi;
        pass #(.W(W)) u(.a(r), .y(y));
        always_comb case (op) ADD: r = a + STEP; SUB: r = a - 8'hA; default: r = invert(a); endcase
      endmodule`,
      "z.sv": PACKAGE,
      "s.csv": "cycle,op,a,y,hi\n0,0,0x21,0x25,2\n1,1,,0x17,\n2,2,,0xDE,\n",
    },
  ],
  [
    "a local name that hides an imported one",
    {
      "top.sv": `module top(input logic [7:0] a, output logic [7:0] y);
        import ops::*; localparam STEP = 1; assign y = a + STEP + W; endmodule`,
      "z.sv": PACKAGE,
      "s.csv": "cycle,a,y\n0,1,10\n",
    },
  ],
  [
    "one name imported above the module",
    {
      "top.sv":
        "import ops::STEP;\nmodule top(input logic [7:0] a, output logic [7:0] y); assign y = a + STEP; endmodule",
      "z.sv": PACKAGE,
      "s.csv": "cycle,a,y\n0,1,5\n",
    },
  ],
  [
    "an assertion with a message",
    {
      "top.sv": `module top(input logic clk, d, output logic q);
        always @(posedge clk) begin q <= d; assert (d == 1) else $error("low; %b", d); end endmodule`,
      "s.csv": "cycle,d,q\n0,1,x\n1,,1\n",
    },
    CLOCKED,
  ],
  [
    "logic that reads only a register with an initial value",
    {
      "top.v": `module top(input clk, output reg [3:0] y); reg [1:0] s = 2;
        always @(posedge clk) s <= s + 1; always @* y = 1 << s; endmodule`,
      "s.csv": "cycle,y\n0,4\n1,8\n2,1\n",
    },
    CLOCKED,
  ],
  [
    "an $error for a state that is unknown until reset",
    {
      "top.v": `module top(input clk, rst, output y); reg s; assign y = s;
        always @(posedge clk) s <= rst ? 0 : !s;
        \`ifndef SYNTHESIS
        always @* case (s) 0, 1: ; default: $error("lost"); endcase
        \`endif
      endmodule`,
      "s.csv": "cycle,rst,y\n0,1,x\n1,0,0\n2,,1\n",
    },
    CLOCKED,
  ],
  [
    "a reset synchronizer",
    {
      "top.v": `module top(input clk, rst_n, output reg [3:0] q); reg [1:0] s;
        always @(posedge clk or negedge rst_n) if (!rst_n) s <= 0; else s <= {s[0], 1'b1};
        always @(posedge clk or negedge s[1]) if (!s[1]) q <= 9; else q <= q + 1; endmodule`,
      "s.csv": "cycle,rst_n,q\n0,0,9\n1,1,\n4,,10\n",
    },
    CLOCKED,
  ],
  [
    "a tri-state bus",
    {
      "top.v": `${RELEASING}
        module top(input e, f, input [3:0] a, b, output [3:0] y); drive u(e, a, y); drive v(f, b, y); endmodule`,
      "s.csv": "cycle,e,f,a,b,y\n0,1,0,3,4,3\n1,0,1,,,4\n2,,0,,,z\n",
    },
  ],
  [
    "a vector whose bits come from different kinds of block",
    {
      "top.v": `module top(input clk, rst, d, output reg [2:0] q);
        always @(posedge clk or posedge rst) if (rst) q[0] <= 0; else q[0] <= d;
        always @(posedge clk) q[1] <= q[0];
        always @* q[2] = d; endmodule`,
      "s.csv": "cycle,rst,d,q\n0,1,1,x\n1,0,,4\n2,,,5\n3,,,7\n",
    },
    CLOCKED,
  ],
  [
    "spare bits left open",
    {
      "top.v": `module low(input [3:0] a, output y); assign y = a[0]; endmodule
        module top(input a, output y); wire [3:0] w; assign w[0] = a; low u(w, y); endmodule`,
      "s.csv": "cycle,a,y\n0,1,1\n",
    },
  ],
  [
    "a long loop that resets an array",
    {
      "top.v": `module top(input clk, input [6:0] a, output q); reg m [0:127]; integer i;
        always @(posedge clk) for (i = 0; i < 128; i = i + 1) m[i] <= 1; assign q = m[a]; endmodule`,
      "s.csv": "cycle,a,q\n0,100,x\n1,,1\n",
    },
    CLOCKED,
  ],
  [
    "a chain through a constant shift",
    {
      "top.v": "module top(input [3:0] g, output [3:0] b); assign b = g ^ (b >> 1); endmodule",
      "s.csv": "cycle,g,b\n0,6,4\n",
    },
  ],
])("the whole flow accepts %s", async (_, files, args) => {
  expect(await errorsOfFlow(files, args)).toEqual([]);
});

describe("yosys.check", () => {
  const check = async (body: string, others = "") => {
    const source = `module top(input e, f, input [3:0] a, b, output [3:0] y);\n${body}\nendmodule\n${others}`;
    return told(await new Project({ "top.sv": source }).run("yosys.check"));
  };

  test("warns of a tri-state bus", async () => {
    expect(await check("assign y = e ? a : 'z; assign y = f ? b : 'z;")).toMatch(
      /^warn\nwarning top.sv:1 y has several tri-state drivers/,
    );
  });

  test.each([
    ["an input against a tri-state driver", "drive u(e, a, y); assign y = b;", /more than one driver/],
    ["a gate against a tri-state driver", "drive u(e, a, y); assign y = a & b;", /more than one driver/],
    [
      "two blocks that overlap in one bit of a vector, of which the linter only warns",
      "reg [3:0] q; always @(posedge e) q[2:0] <= a[2:0]; always @(posedge f) q[3:2] <= b[3:2]; assign y = q;",
      /more than one driver/,
    ],
    ["a loop through a shift and back", "assign y = a ^ (y >> 1) ^ (y << 1);", /loop/],
    ["a loop through a sign bit", "assign y = $signed(a) ^ ($signed(y) >>> 1);", /loop/],
    ["a loop through a variable shift", "assign y = a ^ (y >> b);", /loop/],
    [
      "a name that two imports offer",
      "import one::*; import two::*; assign y = a + K;",
      /K' is implicitly declared/,
    ],
    [
      "a return in a loop",
      "function [3:0] first(input [3:0] v); for (int i = 0; i < 4; i++) if (v[i]) return i; endfunction assign y = first(a);",
      /top.sv:2 syntax error/,
    ],
  ])("blocks %s", async (_, body, message) => {
    const packages = "package one; localparam K = 1; endpackage package two; localparam K = 2; endpackage";
    const report = await check(body, `${RELEASING}\n${packages}`);
    expect(report).toMatch(/^fail/);
    expect(report).toMatch(message);
  });

  test("says what to do about valid code that it cannot read", async () => {
    const source = "module top(input [3:0] a, output y);\nassign y = a inside {1, 2};\nendmodule";
    const { findings } = await new Project({ "top.sv": source }).run("yosys.check");
    expect(findings).toMatchObject([{ line: 2, detail: expect.stringContaining("Compare with each value") }]);
  });

  test("names a parameter that the top lacks", async () => {
    const project = new Project({ "top.v": "module top(input a, output y); assign y = a; endmodule" });
    expect(told(await project.run("yosys.check", { parameters: { NOPE: 1 } }))).toMatch(/^fail.*NOPE/s);
  });
});

describe("icarus.scenarios", () => {
  const REGISTER = "module top(input clk, d, output reg q); always @(posedge clk) q <= d; endmodule";
  const simulate = async (source: string, table: string, args: ValueRecord = {}) =>
    told(await new Project({ "top.v": source, "s.csv": table }).run("icarus.scenarios", args));

  test("checks a table of times in every period", async () => {
    const table = "time,d,q\n0,1,x\n20ns,0,1\n0.1us,,0\n";
    expect(await simulate(REGISTER, table, { ...CLOCKED, period: "20ns" })).toBe(
      "fail\nerror s.csv:3 q is 0 in cycle 2 (at 40ns), but 1 is expected",
    );
    expect(await simulate(REGISTER, table, CLOCKED)).toMatch(/^invalid.*Set "period"/s);
    expect(await simulate(REGISTER, table, { ...CLOCKED, period: "0s" })).toMatch(/^invalid.*at least 1ns/s);
  });

  test("needs no period for a combinational design", async () => {
    const wire = "module top(input a, output y); assign y = a; endmodule";
    expect(await simulate(wire, "time,a,y\n0,1,1\n15ns,0,\n")).toMatch(
      /^fail.*y is 0 in cycle 1 \(at 15ns\)/s,
    );
  });

  test("fails on an assertion with a message", async () => {
    const source = REGISTER.replace("q <= d;", 'begin q <= d; assert (d) else $error("low"); end');
    expect(await simulate(source, "cycle,d,q\n0,0,x\n1,,0\n", CLOCKED)).toMatch(/^fail.*low/s);
  });

  test("shows two tri-state drivers that fight", async () => {
    const source =
      "module top(input e, output y); assign y = e ? 1 : 1'bz; assign y = e ? 0 : 1'bz; endmodule";
    expect(await simulate(source, "cycle,e,y\n0,1,1\n")).toMatch(/^fail.*y is x/s);
  });
});
