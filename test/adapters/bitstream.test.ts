import { readFileSync, writeFileSync } from "node:fs";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { toText, type ValueRecord } from "../../src/plan/value.js";
import { scratchFolder } from "../support/project.js";
import { type Files, Project, told } from "./project.js";

const BLINKS = `module top(input clk, output led); reg [7:0] n = 0;
  always @(posedge clk) n <= n + 1; assign led = n[7]; endmodule`;
const WIRE = "module top(input clk, output led); assign led = ~clk; endmodule";
const FAST = `module top(input clk, output led); wire fast; reg [23:0] n = 0;
  SB_PLL40_CORE #(.FEEDBACK_PATH("SIMPLE"), .DIVF(66), .DIVQ(1), .FILTER_RANGE(1))
    pll(.REFERENCECLK(clk), .PLLOUTCORE(fast), .RESETB(1'b1), .BYPASS(1'b0));
  always @(posedge fast) n <= n + 1; assign led = n[23]; endmodule`;
const STORES = `module top(input clk, output led); reg [16:0] m [0:4095]; reg [16:0] n = 0, q;
  always @(posedge clk) begin n <= n + 1; m[n[11:0]] <= n; q <= m[~n[11:0]]; end assign led = ^q; endmodule`;
const PINS = "set_io clk 21\nset_io led 99\n";
const TARGET = { device: "hx1k-tq144", constraints: "pins.pcf", frequency: 12 };

const place = (args: ValueRecord = {}, files: Files = {}, folder?: string) =>
  new Project({ "top.v": BLINKS, "pins.pcf": PINS, ...files }, folder).run("nextpnr.ice40", {
    ...TARGET,
    ...args,
  });

test("a bitstream has the same bytes wherever it is built and however its target is written, and holds the design", async () => {
  const first = await place({ budget: { flip_flops: 8 } });
  const saved = `\uFEFF# pins\r\n${PINS.replaceAll("\n", "\r\n")}set_io -nowarn spare 98\r\n`;
  const second = await place(
    { device: "iCE40HX1K-TQ144", frequency: "12 MHz" },
    { "pins.pcf": saved },
    "my board",
  );
  expect([told(first), told(second)]).toEqual(["pass", "pass"]);
  expect(first.summary).toMatch(/^\d+ of 1,280 logic cells, \d+\.\d MHz$/);
  expect(first.outputs["usage"]).toMatchObject({ flip_flops: 8, rams: 0 });
  const [file, other] = [first, second].map(({ outputs }) => toText(outputs["bitstream"]!));
  expect(readFileSync(file!).equals(readFileSync(other!))).toBe(true);
  expect(execaSync("icepack", ["-u", file!]).stdout).toContain(".device 1k");
});

test.each<[string, ValueRecord, Files, RegExp]>([
  ["no pin file", { constraints: null }, {}, /Without a pin file/],
  ["an empty pin file", {}, { "pins.pcf": "" }, /pins.pcf:\w+ The port \w+ has no pin/],
  [
    "a line for a port that the design lacks",
    {},
    { "pins.pcf": `${PINS}set_io motor 98\n` },
    /pins.pcf:3 The design has no port motor/,
  ],
  ["a pin that the package lacks", {}, { "pins.pcf": PINS.replace("99", "Z9") }, /pins.pcf:2 .*Z9/],
  ["missed timing", { frequency: 900 }, {}, /The clock clk reaches [\d.]+ MHz, and needs 900 MHz/],
  [
    "missed timing that the pin file would excuse",
    { frequency: 900 },
    { "pins.pcf": `${PINS}set_frequency clk 1\n` },
    /needs 900 MHz/,
  ],
  ["a PLL whose input has no frequency", {}, { "top.v": FAST }, /set_frequency clk/],
  [
    "missed timing behind a PLL",
    {},
    { "top.v": FAST, "pins.pcf": `${PINS}set_frequency clk 12\n` },
    /needs 40\d(\.\d)? MHz/,
  ],
  ["too few block RAMs", {}, { "top.v": STORES }, /needs 17 of ICESTORM_RAM, and the hx1k has 16/],
  ["a clock with no frequency", { frequency: null }, {}, /Nothing says how fast/],
  ["a frequency with no clock", {}, { "top.v": WIRE }, /has no clock/],
  [
    "a broken budget",
    { budget: { cells: 1000, flip_flops: 7 } },
    {},
    /takes 8 flip-flops, and its budget is 7/,
  ],
  [
    "a latch",
    {},
    { "top.v": "module top(input clk, output reg led); always @* if (clk) led = 1; endmodule" },
    /latch/,
  ],
  [
    "a vendor cell of another family",
    {},
    {
      "top.v": "module top(input clk, output led); BUFG b(clk, led); endmodule",
      "vendor/x.v": "module BUFG(input I, output O); assign O = I; endmodule",
    },
    /BUFG/,
  ],
])("there is no bitstream with %s", async (_, args, files, message) => {
  const outcome = await place(args, files);
  expect(told(outcome)).toMatch(new RegExp(`^fail.*${message.source}`, "s"));
  expect(outcome.outputs).toEqual({});
});

test("with infer_dsps a multiplier takes a DSP block, which counts against the budget", async () => {
  const source = `module top(input clk, output led); reg [7:0] a = 1, b = 3; reg [15:0] p = 0;
    always @(posedge clk) begin a <= a + 1; b <= b + a; p <= a * b; end assign led = ^p; endmodule`;
  const args = { device: "up5k-sg48", infer_dsps: true, budget: { dsps: 0 } };
  const outcome = await place(args, { "top.v": source, "pins.pcf": "set_io clk 35\nset_io led 11\n" });
  expect(told(outcome)).toMatch(/^fail.*takes 1 DSP block, and its budget is 0/s);
});

test("a pin file may give the frequency, and a device with no package warns", async () => {
  const outcome = await place(
    { device: "hx1k", frequency: null },
    { "pins.pcf": `${PINS}set_frequency clk 50\n` },
  );
  expect(told(outcome)).toMatch(/^warn\nwarning [^\n]*names no package[^\n]*$/);
});

test.each<[ValueRecord, RegExp]>([
  [{ device: null }, /need a "device"/],
  [{ device: "xc7a35t" }, /no iCE40 device/],
  [{ device: "hx1k --run x" }, /no iCE40 device/],
  [{ frequency: 12_000_000 }, /not a number of megahertz/],
  [{ frequency: 0 }, /not a number of megahertz/],
  [{ seed: 1.5 }, /whole number/],
])("%j is invalid", async (args, message) => {
  expect(told(await place(args))).toMatch(new RegExp(`^invalid.*${message.source}`, "s"));
});

test("a bitstream that icepack could write only in part is no pass, though it exits with 0", async () => {
  const real = execaSync("sh", ["-c", "command -v icepack"]).stdout;
  const folder = scratchFolder();
  writeFileSync(`${folder}/icepack`, `#!/bin/sh\ntrap '' XFSZ; ulimit -f 16; '${real}' "$@"; exit 0\n`, {
    mode: 0o755,
  });
  vi.stubEnv("PATH", `${folder}:${process.env["PATH"]}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(told(await place())).toMatch(/^error.*icepack/s);
});
