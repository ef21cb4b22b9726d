import { describe, expect, test } from "vitest";
import { toText } from "../../src/plan/value.js";
import { filesIn, Project, told } from "./project.js";

const UART = filesIn("test/acceptance/uart");

test("the netlist has the same bytes wherever the project is", async () => {
  const netlists = [];
  for (const folder of ["here", "over there/ü"]) {
    const project = new Project(UART, folder);
    const { outputs } = await project.run("yosys.synth", {
      top: "uart_tx",
      parameters: { CLOCKS_PER_BIT: 3 },
    });
    expect(outputs).toMatchObject({ flip_flops: expect.any(Number), cells_by_type: expect.any(Object) });
    expect(outputs["cells"]).toBeGreaterThan(22);
    netlists.push(project.read(toText(outputs["netlist"]!)));
  }
  expect(netlists[0]).toBe(netlists[1]);
  expect(Object.keys(JSON.parse(netlists[0]!).modules)).toEqual(["uart_tx"]);
});

describe("icarus.netlist", () => {
  test("passes the uart", async () => {
    const outcome = await new Project(UART).replay({ top: "uart_tx", clock: "clk" });
    expect(told(outcome)).toBe("pass");
    expect(outcome.compared).toBe(64);
  });

  test("passes a memory and registers with initial values", async () => {
    const project = new Project({
      "top.v": `module top(input clk, we, input [9:0] at, input [7:0] d, output reg [7:0] q, output reg t = 1);
        reg [7:0] m [0:1023];
        reg [7:0] mask = 8'h0f;
        always @(posedge clk) begin if (we) m[at] <= d ^ mask; q <= m[at]; t <= ~t; end
      endmodule`,
      "s.csv": "cycle,we,at,d,q,t\n0,1,700,0x55,x,1\n1,0,,,,0\n2,,,,0x5A,1\n",
    });
    expect(told(await project.replay({ clock: "clk" }))).toBe("pass");
  });

  test.each([
    ["`ifdef SYNTHESIS", "`ifdef SYNTHESIS\nalways @* y = 0;\n`else\nalways @* y = a;\n`endif"],
    [
      "translate_off",
      "always @* begin y = 0;\n// synthesis translate_off\ny = a;\n// synthesis translate_on\nend",
    ],
    ["an incomplete sensitivity list", "always @(a) y = a & b;"],
    ["a delay in an initial block", "reg k; initial begin k = 0; #15000 k = 1; end always @* y = k;"],
  ])("fails RTL that passes only because of %s", async (_, body) => {
    const project = new Project({
      "top.v": `module top(input a, b, output reg y);\n${body}\nendmodule`,
      "s.csv": "cycle,a,b,y\n0,0,1,0\n1,1,,1\n2,,0,\n",
    });
    expect(told(await project.run("icarus.scenarios"))).toBe("pass");
    expect(told(await project.replay())).toMatch(/^fail\nerror s.csv:\d In the netlist, y is/);
  });

  test("refuses a second clock", async () => {
    const project = new Project({
      "top.v": "module top(input clk, other, d, output reg q); always @(posedge other) q <= d; endmodule",
      "s.csv": "cycle,other,d,q\n0,0,0,x\n1,1,1,1\n",
    });
    expect(told(await project.replay({ clock: "clk" }))).toMatch(/^invalid.*other clocks registers/s);
  });

  test("refuses a file that is no netlist", async () => {
    const outcome = await new Project({ "n.json": "{" }).run("icarus.netlist", { netlist: "n.json" });
    expect(told(outcome)).toMatch(/^invalid/);
  });
});
