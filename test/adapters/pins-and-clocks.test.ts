import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, Project, told } from "./project.js";

const VERILOG = `module top #(parameter W = 4) (
    input clk, input slow, input sck, input rst_n, input d, input [99:0] wide, input oe,
    output reg [W-1:0] ticks = 0, output reg [3:0] slow_ticks = 0, output reg [3:0] copy = 0,
    output reg [1:0] shift = 0, output reg [1:0] falls = 0, output reg held, output reg unreset,
    output [99:0] inverse, output tri_out, output [1:0] seen, inout [1:0] pins, inout sda);
  always @(posedge clk) ticks <= ticks + 1;
  always @(posedge slow) begin slow_ticks <= slow_ticks + 1; copy <= ticks; end
  always @(posedge sck) shift <= {shift[0], d};
  always @(negedge sck) falls <= falls + 1;
  always @(posedge clk or negedge rst_n) if (!rst_n) held <= 1; else held <= d;
  always @(posedge clk) if (d) unreset <= 0;
  assign inverse = ~wide;
  assign tri_out = oe ? d : 1'bz;
  assign pins = oe ? 2'b10 : 2'bzz;
  assign seen = pins;
  assign sda = oe ? 1'b0 : 1'bz;
endmodule`;

const VHDL = `library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity top is
  generic (W : positive := 4);
  port (clk, slow, sck, rst_n, d : in std_logic; wide : in std_logic_vector(99 downto 0); oe : in boolean;
    ticks : out unsigned(W - 1 downto 0); slow_ticks : out natural range 0 to 15; copy : out std_logic_vector(0 to 3);
    shift : out bit_vector(1 downto 0); falls : out unsigned(1 downto 0); held, unreset : out std_logic;
    inverse : out std_logic_vector(99 downto 0); tri_out : out std_logic; seen : out std_logic_vector(1 downto 0);
    pins : inout std_logic_vector(1 downto 0); sda : inout std_logic);
end;
architecture rtl of top is
  signal t : unsigned(W - 1 downto 0) := (others => '0');
  signal s, c : unsigned(3 downto 0) := x"0";
  signal sh : std_logic_vector(1 downto 0) := "00";
  signal f : unsigned(1 downto 0) := "00";
begin
  t <= t + 1 when rising_edge(clk);
  process (slow) begin if rising_edge(slow) then s <= s + 1; c <= resize(t, 4); end if; end process;
  sh <= sh(0) & d when sck'event and sck = '1';
  f <= f + 1 when sck'event and sck = '0';
  held <= '1' when rst_n = '0' else d when rising_edge(clk);
  process (clk) begin if rising_edge(clk) then if d = '1' then unreset <= '0'; end if; end if; end process;
  ticks <= t; slow_ticks <= to_integer(s); copy <= std_logic_vector(c); shift <= to_bitvector(sh); falls <= f;
  inverse <= not wide;
  tri_out <= d when oe else 'Z';
  pins <= "10" when oe else "ZZ";
  seen <= pins;
  sda <= '0' when oe else 'Z';
end;`;

const IDLE = "sck,rst_n,d,wide,oe";
const PASSING: Files = {
  // Edges of `slow` at 25, 50 and 75 ns. The one at 50 ns sees what `ticks` held before its own.
  "clocks.csv": `cycle,${IDLE},ticks,slow_ticks,copy\n0,0,1,0,0,0,0,0,0\n1,,,,,,1\n2,,,,,,2,1,2\n3,,,,,,3\n4,,,,,,4\n5,,,,,,5,2,4\n6,,,,,,6\n7,,,,,,7,3,7\n`,
  "drawn.csv": `cycle,${IDLE},shift,falls\n0,0,1,1,0,0,0,0\n1,1,,0,,,1\n2,0,,,,,,1\n3,1,,1,,,2\n`,
  "drawn-high.csv": `cycle,${IDLE},shift,falls\n0,1,1,1,0,0,0,0\n1,0,,,,,,1\n`,
  "reset.csv": `cycle,${IDLE},held,inverse\n0,0,0,0,1,0,1,-2\n1,,1\n2,,,,,,0\n`,
  "pins.csv": `cycle,${IDLE},pins.in,sda.in,pins,seen,sda,tri_out\n0,0,1,1,0,0,,,z,x,1,z\n1,,,,,,1,0,1,1,0\n2,,,,,1,z,z,2,2,0,1\n`,
};
const FAILING: Files = {
  "wrong-crossing.csv": `cycle,${IDLE},copy\n0,0,1,0,0,0,x\n5,,,,,,5\n`,
  "floating-pin.csv": `cycle,${IDLE},pins\n0,0,1,0,0,0,0\n`,
  "floating-output.csv": `cycle,${IDLE},tri_out\n0,0,1,0,0,0,0\n`,
  "driven-pin.csv": `cycle,${IDLE},pins\n0,0,1,0,0,0,z\n1,,,,,1\n3\n`,
  "between-rows.csv": `cycle,${IDLE},slow_ticks\n0,0,1,0,0,0,0\n4\n`,
  "missing-reset.csv": `cycle,${IDLE},unreset\n0,0,1,0,0,0,0\n`,
};
const ARGS = { clock: "clk", period: "10ns", clocks: { slow: "25ns", sck: null }, pullups: ["sda"] };
const SOURCES = { "top.v": VERILOG };

describe.each<[string, Files, ValueRecord]>([
  ["icarus", SOURCES, {}],
  ["verilator", SOURCES, { simulator: "verilator" }],
  ["ghdl", { "top.vhd": VHDL }, {}],
])("on %s", (_, sources, args) => {
  test("several clocks and inout pins mean the same, and each wrong scenario fails", async () => {
    const project = new Project({ ...sources, ...PASSING, ...FAILING });
    const outcome = await project.run("rtl.scenarios", { ...ARGS, ...args });
    const errors = outcome.findings.filter(({ severity }) => severity === "error");
    expect(
      errors.map(({ file, mismatch }) => `${file} ${mismatch?.signal}@${mismatch?.time}`),
      told(outcome),
    ).toEqual([
      "wrong-crossing.csv copy@5",
      "floating-pin.csv pins@0",
      "floating-output.csv tri_out@0",
      "driven-pin.csv pins@1",
      "between-rows.csv slow_ticks@2",
      "missing-reset.csv unreset@0",
    ]);
    expect(errors[1]!.detail).toContain("drives it as pins.in");
    expect(project.read(errors[0]!.attachments![0]!)).toMatch(/\$var .* slow_ticks/);
  });
});

test.each([SOURCES, { "top.vhd": VHDL }])(
  "the netlist of design %$ passes the same scenarios",
  async (sources) => {
    expect(told(await new Project({ ...sources, ...PASSING }).replay(ARGS))).toMatch(/^(pass|warn)/);
  },
);

test.each<[string, ValueRecord, RegExp, string?]>([
  ["a period for one clock only", { period: null }, /Set "period"/],
  ["a clock that is no port", { clocks: { absent: "5ns" } }, /"absent" is not a one-bit input/],
  ["one clock twice", { clocks: { clk: "5ns" } }, /in both/],
  ["periods with nothing in common", { clocks: { slow: "1000003ns" } }, /too little in common/],
  ["a pull-up on an input", { pullups: ["d"] }, /not an inout/],
  [
    "a column for a clock that runs",
    {},
    /slow runs at its period/,
    `cycle,slow,${IDLE},ticks\n0,0,0,1,0,0,0,0\n`,
  ],
  [
    "a pin that shows only what the scenario drives",
    {},
    /compares nothing/,
    `cycle,${IDLE},pins.in,pins\n0,0,1,0,0,0,1,1\n`,
  ],
  ["an unknown level on a pin", {}, /a number or z/, `cycle,${IDLE},pins.in,seen\n0,0,1,0,0,0,x,1\n`],
])("a scenario check with %s is invalid", async (_, args, message, table = PASSING["reset.csv"]) => {
  const report = told(
    await new Project({ ...SOURCES, "s.csv": table! }).run("rtl.scenarios", { ...ARGS, ...args }),
  );
  expect(report).toMatch(new RegExp(`^invalid.*${message.source}`, "s"));
});

test("two drivers on a pin are a mismatch", async () => {
  const table = `cycle,${IDLE},pins.in,seen\n0,0,1,0,0,1,1,2\n`;
  const { findings } = await new Project({ ...SOURCES, "s.csv": table }).run("rtl.scenarios", ARGS);
  expect(findings[0]!.mismatch).toMatchObject({ signal: "seen", actual: "x" });
});
