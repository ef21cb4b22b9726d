import { describe, expect, test } from "vitest";
import { filesIn, Project, told } from "./project.js";

const top = (body: string, others = "") =>
  `module top(input wire clk, input wire a, input wire b, output wire y);\n${body}\nendmodule\n${others}\n`;
const INVERTER = "module inv(input wire i, output wire o); assign o = ~i; endmodule";

/** Each fault is on line 2. */
const FAULTS: Record<string, [source: string, message: RegExp]> = {
  latch: [top("reg q; always @* if (a) q = b; assign y = q;"), /latch/i],
  loop: [top("wire p, q; assign p = q & a; assign q = p | b; assign y = q ^ clk;"), /loop|circular/i],
  "undriven wire": [top("wire w; assign y = w & a;"), /drive/],
  "misspelt wire": [top("wire sum; assign sun = a; assign y = sum;"), /implicit/],
  "missing module": [top("absent u(.i(a), .o(y));"), /absent/],
  "missing include": [top('`include "absent.vh"\nassign y = a;'), /absent\.vh/],
  "syntax error": [top("assign y = a +;"), /syntax error/],
};

const FAULTS_FOR_YOSYS: typeof FAULTS = {
  "unused latch": [top("reg q; always @* if (a) q = b; assign y = a;"), /q is a latch/],
  "latch in always_comb": [top("logic q; always_comb if (a) q = b; assign y = q;"), /latch/i],
  "two blocks on one clock": [
    top("reg q; always @(posedge clk) q <= a; always @(posedge clk) q <= b; assign y = q;"),
    /q has more than one driver/,
  ],
  "two assignments": [top("wire w; assign w = a; assign w = b; assign y = w;"), /w has more than one/],
  "constant second driver": [top("wire w; assign w = 0; assign w = a; assign y = w;"), /w has more than one/],
  "two instances on a wire": [
    top("wire w; inv u(a, w); inv v(b, w); assign y = w;", INVERTER),
    /more than one/,
  ],
  "loop of plain wires": [top("wire p, q; assign p = q; assign q = p; assign y = p;"), /loop/],
  "loop through an adder": [top("wire [3:0] s = s + a; assign y = s[3];"), /loop/],
  "loop through a memory": [
    top("reg m [0:1]; always @(posedge clk) m[a] <= b; wire p = m[p]; assign y = p;"),
    /loop/,
  ],
  "one undriven bit": [top("wire [1:0] w; assign w[0] = a; assign y = ^w;"), /w is used, but nothing/],
  "missing memory image": [
    top('reg m [0:1]; initial $readmemh("absent.hex", m); assign y = m[a];'),
    /absent\.hex/,
  ],
};

async function expectBlocked(adapter: string, source: string, message: RegExp) {
  const outcome = await new Project({ "rtl/top.v": source }).run(adapter);
  expect(told(outcome)).toMatch(/^fail/);
  expect(told(outcome)).toMatch(new RegExp(`^error rtl/top.v:2 .*(?:${message.source})`, "mi"));
  expect(outcome.outputs).toEqual({});
}

describe.each(["verilator.lint", "yosys.check", "yosys.synth"])("%s", (adapter) => {
  test.each(Object.entries(FAULTS))("blocks: %s", (_, [source, message]) =>
    expectBlocked(adapter, source, message),
  );

  test("passes the uart", async () => {
    const outcome = await new Project(filesIn("test/acceptance/uart")).run(adapter, { top: "uart_tx" });
    expect(told(outcome)).toBe("pass");
    expect(outcome.compared).toBeGreaterThan(0);
  });

  test("fails on a module defined twice", async () => {
    const project = new Project({ "a.v": top("assign y = a;"), "b.v": top("assign y = b;") });
    expect(told(await project.run(adapter))).toMatch(/^fail/);
  });

  test("does not take a carry chain or a loop index for a fault", async () => {
    const source = `module top(input wire clk, input wire [3:0] g, p, output wire [4:0] c, output reg [3:0] m, n);
      assign c = {g | (p & c[3:0]), 1'b0};
      integer i;
      always @(posedge clk) for (i = 0; i < 4; i = i + 1) m[i] <= g[3-i];
      always @(posedge clk) for (i = 0; i < 4; i = i + 1) n[i] <= p[3-i];
    endmodule`;
    expect(told(await new Project({ "top.v": source }).run(adapter))).toMatch(/^(pass|warn)/);
  });
});

describe("yosys.check", () => {
  test.each(Object.entries(FAULTS_FOR_YOSYS))("blocks: %s", (_, [source, message]) =>
    expectBlocked("yosys.check", source, message),
  );

  test.each([
    ["a loop across modules", top("wire w; inv u(w, y); inv v(y, w);", INVERTER), /:4 A combinational loop/],
    [
      "a loop across kept modules",
      top("wire w; (* keep_hierarchy *) inv u(w, y); inv v(y, w);", `(* keep_hierarchy *) ${INVERTER}`),
      /loop/,
    ],
    ["an empty module", top("inv u(a, y);", "module inv(input i, output o); endmodule"), /u\.o is used/],
    ["a black box", top("inv u(a, y);", `(* blackbox *) ${INVERTER}`), /blackbox/],
    ["an input left open", top("inv u(.o(y));", INVERTER), /u\.i is used/],
    ["a driven input", top("assign a = b; assign y = a;"), /a is an input/],
    ["an undriven output", top(""), /:1 y is used/],
    ["a design with no outputs", "module top(input a); endmodule", /no outputs/],
  ])("blocks %s", async (_, source, message) => {
    const report = told(await new Project({ "top.v": source }).run("yosys.check"));
    expect(report).toMatch(/^fail/);
    expect(report).toMatch(message);
  });
});

test.each([
  [0, "warn"],
  [1, "fail"],
])("an open input of a feature whose parameter is %i is a %s", async (enabled, verdict) => {
  const core =
    "module core #(parameter ON = 0)(input i, extra, output o); assign o = i || (ON && extra); endmodule";
  const project = new Project({ "top.v": top(`core #(${enabled}) u(.i(a), .o(y));`, core) });
  expect((await project.run("yosys.check")).verdict).toBe(verdict);
});

describe("verilator.lint", () => {
  test("only warns of style", async () => {
    const outcome = await new Project({ "top.v": top("wire [1:0] w = {a, b}; assign y = w;") }).run(
      "verilator.lint",
    );
    expect(outcome.verdict).toBe("warn");
    expect(told(outcome)).toMatch(/warning top.v:2 .*expects 1 bits/);
  });

  test("blocks a register on two clocks", () =>
    expectBlocked(
      "verilator.lint",
      top("reg q; always @(posedge clk) q <= a; always @(posedge b) q <= ~a; assign y = q;"),
      /multiple driving/,
    ));

  test("does not pick up a module that is not among the sources", async () => {
    const project = new Project({ "top.v": top("inv u(a, y);"), "inv.v": INVERTER, "lib/inv.v": INVERTER });
    expect(told(await project.run("verilator.lint", { sources: ["top.v"], includes: ["lib"] }))).toMatch(
      /^fail/,
    );
  });
});
