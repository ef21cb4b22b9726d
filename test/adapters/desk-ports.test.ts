import { expect, test } from "vitest";
import { verilogPorts } from "../../src/adapters/desk/verilog-ports.js";
import { vhdlPorts } from "../../src/adapters/desk/vhdl-ports.js";
import type { WrittenPort } from "../../src/adapters/desk/widths.js";
import { readDesign } from "../../src/adapters/rtl/design.js";
import { FileSearch } from "../../src/adapters/rtl/file-search.js";
import { withStage } from "../../src/adapters/rtl/stage.js";
import { withoutComments } from "../../src/adapters/rtl/verilog-text.js";
import { withoutVhdlComments } from "../../src/adapters/rtl/vhdl-text.js";
import { judge } from "../../src/adapters/outcome.js";
import { openSimulator } from "../../src/adapters/simulation/simulators.js";
import type { ValueRecord } from "../../src/plan/value.js";
import { Project, told } from "./project.js";

/** What the text shows, what the simulator finds if that is more, and further arguments. */
type Case = [name: string, code: string, shown: string | undefined, found?: string, args?: ValueRecord];

const MARKS = { input: "<", output: ">", inout: "=" };
const SILENT = undefined;
const VERILATOR = { simulator: "verilator" };

function listed(ports: readonly WrittenPort[] | undefined): string | undefined {
  return ports?.map(({ name, direction, width }) => `${name}${MARKS[direction]}${width ?? "?"}`).join(" ");
}

async function expectPorts(file: string, [, code, shown, found = shown, more]: Case): Promise<void> {
  const project = new Project({ [file]: code, "w.vh": "localparam W = 6;" });
  const args = { top: "top", sources: [file], ...more };
  const design = readDesign(args, new FileSearch(project.root));
  let real: string | undefined;
  const outcome = await withStage(project.host(), async (stage) => {
    real = listed((await (await openSimulator(design, stage, args)).inspect()).ports);
    return judge([], 1, "");
  });
  const written = design.isVhdl
    ? vhdlPorts(design, [withoutVhdlComments(code)])
    : verilogPorts(design, [withoutComments(code)]);
  expect({ shown: listed(written), found: real ?? told(outcome) }).toEqual({ shown, found });
}

const top = (header: string, body = ""): string => `module top ${header};\n${body}\nendmodule\n`;

// prettier-ignore
test.each<Case>([
  ["ANSI ports", top("(input clk, input wire [7:0] a, b, output reg signed [0:3] q = 0, inout p)"), "clk<1 a<8 b<8 q>4 p=1"],
  ["no spaces", top("#(parameter W=3)(input[W-1:0]a,output reg[W:0]q)"), "a<3 q>4"],
  ["comments and attributes", `(* x = "module y (input z);" *) ${top('((* k = "a,b)" *) input /* [3:0] */ a, // input b,\n output q)', "reg r; always @(*) r = a;")}`, "a<1 q>1"],
  ["a module before it", `module other(input x); endmodule\n${top("(input a)")}`, "a<1"],
  ["arithmetic", top("#(parameter N = 10, parameter M = (N + 2) / 4) (input [$clog2(N)-1:0] a, input [2**M*2-1:0] b)"), "a<4 b<16"],
  ["a list of parameters", top("#(parameter A = 2, B = A * 2) (input [B-1:0] a)"), "a<4"],
  ["an override", top("#(parameter W = 8, parameter V = W * 2) (input [V-1:0] a)"), "a<6", undefined, { parameters: { W: 3 } }],
  ["a sized override", top("#(parameter W = 8) (input [W-1:0] a)"), "a<?", "a<3", { parameters: { W: "4'd3" } }],
  ["a parameter that wraps round", top("#(parameter [1:0] V = 1, W = 7) (input [W:0] a)"), "a<?", "a<4"],
  ["a comparison in a range", top("#(parameter W = 1) (input [(W == 1 ? 0 : 3):0] a, output [(W >= 2 ? 1 : 2):0] q)"), "a<? q>?", "a<1 q>3"],
  ["a comparison in a later statement", top("(a)", "parameter W = 1; input [(W == 1 ? 1 : 3):0] a;"), "a<?", "a<2"],
  ["a negative bound", top("(input [3:-2] a)"), "a<?", "a<6"],
  ["a function in a range", top("(a)", "function integer f(input integer n); f = n; endfunction\ninput [f(3):0] a;"), "a<?", "a<4"],
  ["a parameter of an inner block", `localparam W = 8;\n${top("(input [W-1:0] a)", "if (1) begin : g localparam W = 2; end")}`, "a<?", "a<8"],
  ["a parameter of a function", `package p; localparam W = 8; endpackage\n${top("import p::*; (input [W-1:0] a)", "function f(input x); localparam W = 2; f = x; endfunction")}`, "a<?", "a<8"],
  ["ports in the body", top("(q, a, b)", "parameter W = 4; input [W-1:0] a, b; output q; reg q; task t; input x; ; endtask"), "a<4 b<4 q>1", "q>1 a<4 b<4"],
  ["a port that is given a type later", top("(n)", "output n; initial begin end integer n;"), "n>?", "n>32", VERILATOR],
  ["a port that becomes a long integer", top("(n)", "output n; longint m, n;"), "n>?", "n>64", VERILATOR],
  ["a port under another name", top("(.a(x))", "input x;"), SILENT, "a<1"],
  ["a macro in a range", `\`define W 5\n${top("(input [`W-1:0] a)")}`, "a<?", "a<5"],
  ["a macro for ports", `\`define MORE input b,\n${top("(`MORE input a)")}`, SILENT, "b<1 a<1"],
  ["a macro for a type", `\`define BUS [3:0]\n${top("(a)", "input `BUS a;")}`, "a<?", "a<4"],
  ["an included parameter", top("(a)", '`include "w.vh"\ninput [W-1:0] a;'), "a<?", "a<6"],
  ["a conditional port", top("(\n`ifdef X\ninput b,\n`endif\ninput a)"), SILENT, "b<1 a<1", { defines: { X: 1 } }],
  ["a conditional parameter", top("(a)", "`ifdef X\nparameter W = 2;\n`else\nparameter W = 3;\n`endif\ninput [W-1:0] a;"), "a<?", "a<3"],
  ["a conditional width", top("(a)", "`ifdef X\ninput a;\n`else\ninput [1:0] a;\n`endif"), SILENT, "a<2"],
  ["two headers", "`ifdef X\nmodule top(input a);\n`else\nmodule top(input b);\n`endif\nendmodule", SILENT, "b<1"],
  ["two modules", `\`ifdef X\n${top("(input a)")}\`else\n${top("(input b)")}\`endif`, SILENT, "b<1"],
  ["a second that shares a header", `\`ifdef X\n${top("(input a)")}\`else\n\`ifdef Y\nmodule other(input c);\n\`else\n${top("(input b)", "`endif")}\`endif`, SILENT, "b<1"],
  ["a second that a macro names", `\`define NAME top\n\`ifdef X\n${top("(input a)")}\`else\nmodule \`NAME (input b); endmodule\n\`endif`, SILENT, "b<1"],
  ["an escaped name", top("(input \\a+b , output q)"), SILENT, "a+b<1 q>1"],
  ["an escaped bit", top("(input \\d[0]x , input \\a,b )"), SILENT, "d[0]x<1 a,b<1"],
  ["SystemVerilog's types", `typedef logic [4:0] word;\n${top("(input logic a, input bit [1:0] b, input word c, d, output int e, input logic [1:0][3:0] f)")}`, "a<1 b<2 c<? d<? e>? f<?", "a<1 b<2 c<5 d<5 e>32 f<8"],
  ["a struct", top("(input struct packed { logic a, b; } s, output q)"), "s<? q>1", "s<2 q>1"],
  ["a name like a keyword", top("(input input_a, input reg$1, output wire_q, output_r)"), "input_a<1 reg$1<1 wire_q>1 output_r>1"],
  ["a name that starts with a direction", top("(a, input$b)", "input a; output input$b;"), "a<1 input$b>1"],
])("Verilog with %s", (...each) => expectPorts("top.sv", each));

// Icarus 11 reads none of these.
test.each([
  ["an interface", "(input a, bus_if.slave bus)"],
  ["an interface after a vector", "(input [3:0] a, bus_if bus)"],
  ["a generic interface", "(interface bus, input a)"],
  ["an array", "(input logic [7:0] a [2])"],
  ["a reference", "(input a, ref logic b)"],
  ["a header that is being typed", "(input a, output"],
  ["a direction with no name yet", "(input a, output reg)"],
  ["a comma left out", "(input a output q)"],
])("nothing is said of Verilog with %s", (_name, header) => {
  const design = readDesign({ top: "top", sources: ["top.sv"] }, new FileSearch("."));
  expect(verilogPorts(design, [top(header)])).toBeUndefined();
});

const entity = (clauses: string, before = ""): string =>
  `${before}\nlibrary ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n` +
  `entity top is ${clauses}; end;\narchitecture a of top is begin end;\n`;

// prettier-ignore
test.each<Case>([
  ["modes and vectors", entity("port (clk, rst : std_logic; a : in unsigned(7 downto 0) := x\"00\"; q : buffer std_logic_vector(0 to 2); p : inout std_logic := 'Z')"), "clk<1 rst<1 a<8 q>3 p=1"],
  ["capitals", entity("GENERIC (Width : NATURAL := 4); PORT (Din : IN STD_LOGIC_VECTOR(WIDTH-1 DOWNTO 0))").replace("entity top", "ENTITY Top"), "Din<4"],
  ["an override in another case", entity("generic (W : natural := 4); port (a : in signed(2**W-1 downto 0))"), "a<8", undefined, { parameters: { w: 3 } }],
  ["a generic that follows another", entity("generic (W : natural := 4; V : natural := 2*W); port (a : in signed(V-1 downto 0))"), "a<8"],
  ["comments", entity("port ( -- b : in bit;\n a : in std_logic /* ; c : out bit */)"), "a<1"],
  ["discrete types", entity("port (n : in natural range 0 to 9; b : in boolean; c : out bit)"), "n<? b<? c>?", "n<4 b<1 c>1"],
  ["a package", entity("port (a : in work.p.byte; b : in unsigned(work.p.N downto 0))", "library ieee; use ieee.std_logic_1164.all; package p is constant N : natural := 2; subtype byte is std_logic_vector(7 downto 0); end;"), "a<? b<?", "a<8 b<3"],
  ["a default beside an override", entity("generic (W : natural := 4; U : natural := 1; V : natural := 2*W); port (a : in signed(V-1 downto 0))"), "a<?", "a<8", { parameters: { U: 2 } }],
  ["a generic that another bounds", entity("generic (K : unsigned(3 downto 0) := \"0101\"); port (a : in unsigned(K'range); b : in unsigned(K'length downto 0))"), "a<? b<?", "a<4 b<5"],
  ["a based number", entity("generic (W : natural := 16#A#); port (a : in bit_vector(W downto 1))"), "a<?", "a<10"],
  ["an empty range", entity("generic (W : natural := 0); port (a : in std_logic_vector(W-1 downto 0); b : in std_logic)"), "a<? b<1", "a<0 b<1"],
])("VHDL with %s", (...each) => expectPorts("top.vhd", each));
