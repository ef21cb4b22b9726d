/** Designs that each use one thing that the selector and the solver must get right, with a property that holds and one that does not. */
import type { ValueRecord } from "../../src/plan/value.js";
import type { Files } from "../adapters/project.js";

export interface Sample {
  readonly files: Files;
  readonly args: ValueRecord;
  readonly holds: string;
  /** Only for inputs that no scenario has. */
  readonly fails: string;
}

export const SAMPLES: Readonly<Record<string, Sample>> = {
  "an asynchronous reset, initial values and a memory": {
    files: {
      "top.v": `module top(input clk, input rst_n, input we, input [1:0] at, input [3:0] d, output [3:0] q, output reg [1:0] n, output reg odd = 1);
  reg [3:0] words [0:3];
  initial begin words[0] = 1; words[1] = 2; words[2] = 4; words[3] = 8; end
  assign q = words[at];
  always @(posedge clk) if (we) begin words[at] <= d; odd <= !odd; end
  always @(posedge clk or negedge rst_n) if (!rst_n) n <= 2; else if (we) n <= n + 1;
endmodule
`,
      "s.csv": "cycle,rst_n,we,at,d,q,n,odd\n0,0,0,0,0,1,2,1\n1,1,1,1,7,2,,\n2,,0,,,7,3,0\n3,,,3,,8,,\n",
    },
    args: { clock: "clk" },
    holds: "while rst_n is off, n is 2",
    fails: "never q is 13 and not we",
  },
  "two clocks and a falling edge": {
    files: {
      "top.v": `module top(input clk, input slow, input [7:0] d, output reg [7:0] a = 0, output reg [7:0] b = 0);
  always @(negedge clk) a <= d ^ 8'h01;
  always @(posedge slow) b <= a + 1;
endmodule
`,
      "s.csv": "cycle,d,a,b\n0,4,5,0\n1,6,7,\n2,,,8\n3,0,1,\n4,,,2\n",
    },
    args: { clock: "clk", period: "10ns", clocks: { slow: "20ns" } },
    holds: "while d is 0, a is 1",
    fails: "never b is 200 and a is 17",
  },
  "an inout port": {
    files: {
      "top.v": `module top(input clk, input pull, input mute, inout sda, output reg seen = 0, output busy);
  assign busy = pull & !mute;
  assign sda = busy ? 1'b0 : 1'bz;
  always @(posedge clk) seen <= !sda;
endmodule
`,
      "s.csv": "cycle,pull,mute,sda,seen,busy\n0,0,0,1,0,0\n1,1,,0,,1\n2,0,,1,1,0\n3,,,,0,\n",
    },
    args: { clock: "clk", pullups: ["sda"] },
    holds: "while mute, busy is off",
    fails: "while not busy, sda is on",
  },
  "a vendor's cell": {
    files: {
      "top.v": `module top(input clk, input a, input b, output y, output both);
  assign both = a & b;
  HOLD held(.C(clk), .D(y | (a ^ b)), .Q(y));
endmodule
`,
      "vendor/hold.v":
        "module HOLD(input C, input D, output reg Q = 0);\n  always @(posedge C) Q <= #1 D;\nendmodule\n",
      "s.csv": "cycle,a,b,y,both\n0,1,1,0,1\n1,,0,,0\n2,0,,1,\n3,,,,\n",
    },
    args: { clock: "clk" },
    holds: "both only while a",
    fails: "never y and both",
  },
  "signed and ascending ports, and no clock": {
    files: {
      "top.v": `module top(input signed [7:0] x, input [1:4] pick, output signed [7:0] y);
  assign y = pick[1] ? -x : x;
endmodule
`,
      "s.csv": "cycle,x,pick,y\n0,5,0,5\n1,,8,-5\n",
    },
    args: {},
    holds: "while pick[1] and x > 0, y < 0",
    fails: "while pick[1] and x < 0, y > 0",
  },
  VHDL: {
    files: {
      "top.vhd": `library ieee; use ieee.std_logic_1164.all;
entity top is port (Clk, Reset : in std_logic; Step : in integer range 0 to 2; Count : out integer range 0 to 9; Wraps : out std_logic); end;
architecture rtl of top is
  signal n : integer range 0 to 9 := 0;
begin
  process (Clk) begin
    if rising_edge(Clk) then
      if Reset = '1' or n > 7 then n <= 0; else n <= n + Step; end if;
    end if;
  end process;
  Count <= n;
  Wraps <= '1' when n > 7 else '0';
end;
`,
      "s.csv":
        "cycle,reset,step,count,wraps\n0,1,0,x,x\n1,0,2,0,0\n2,,,2,\n3,,,4,\n4,,,6,\n5,,,8,1\n6,,,0,0\n",
    },
    args: { clock: "clk" },
    holds: "always count <= 9",
    fails: "never count is 9",
  },
};
