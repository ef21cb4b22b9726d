import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, Project } from "./project.js";

export const COUNTER = `module top(input clk, input rst, output reg [3:0] n);
  always @(posedge clk) if (rst) n <= 0; else n <= n + 1;
endmodule
`;

/** Counts to 5, then runs `ending`, on line 8. */
export const benchWith = (ending: string, declarations = "") => `\`timescale 1ns/1ps
module tb;
  reg clk = 0, rst = 1; wire [3:0] n; integer f, i; ${declarations}
  top dut(clk, rst, n);
  initial begin
    #5 clk = 1; #5 clk = 0; rst = 0;
    repeat (5) begin #5 clk = 1; #5 clk = 0; end
    ${ending}
  end
endmodule
`;

export const CHECKS = `if (n === 5) $display("ALL OK"); $finish;`;

export function runBenches(files: Files, benches: readonly ValueRecord[], args: ValueRecord = {}) {
  const project = new Project(files);
  const tb = Object.keys(files).filter((name) => /^tb\/.*\.(s?v|vhd)$/.test(name));
  const run = () =>
    project.run("rtl.benches", {
      benches: benches.map((bench) => ({ top: "tb", files: tb, ...bench })),
      ...args,
    });
  return { project, run };
}
