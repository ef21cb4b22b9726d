import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, Project, told } from "./project.js";

const READERS = ["verilator.lint", "yosys.check", "icarus.scenarios"];
const IS_42 = "cycle,y\n0,42\n";

const top = (body: string, parameters = "") =>
  `module top ${parameters} (output wire [7:0] y);\n${body}\nendmodule\n`;
const rom = (name: string) => `reg [7:0] m [0:0]; initial $readmemh(${name}, m); assign y = m[0];`;

/** All tools accept the design, and both the RTL and the netlist give 42. Returns what each read. */
async function expectAllAgree(files: Files, args: ValueRecord = {}, folder?: string) {
  const project = new Project({ "s.csv": IS_42, ...files }, folder);
  const before = project.listing();
  const outcomes = await Promise.all([
    ...READERS.map((name) => project.run(name, args)),
    project.replay(args),
  ]);
  for (const outcome of outcomes) expect(told(outcome)).toMatch(/^(pass|warn)/);
  expect(project.listing()).toEqual(before);
  return outcomes.slice(0, READERS.length).map(({ read }) => read);
}

describe("includes", () => {
  test("are found beside the including file first, and every place searched is reported", async () => {
    const reads = await expectAllAgree(
      {
        "rtl/top.v": top('`include "outer.vh"\n// `include "comment.vh"\nassign y = `VALUE;'),
        "inc/outer.vh": '`include "deep/middle.vh"\n`ifdef NEVER\n`include "absent.vh"\n`endif',
        "inc/deep/middle.vh": '`include "value.vh"',
        "inc/deep/value.vh": "`define VALUE 42",
        "inc/value.vh": "`define VALUE 1",
        "value.vh": "`define VALUE 2",
      },
      { includes: ["inc"] },
    );
    const expected = [
      "absent.vh",
      "inc/absent.vh",
      "inc/deep/middle.vh",
      "inc/deep/value.vh",
      "inc/outer.vh",
      "rtl/outer.vh",
    ];
    expect(reads).toEqual([expected, expected, expected]);
  });

  test("may be named by a macro", async () => {
    const files = { "rtl/top.v": top('`define FILE "v.vh"\n`include `FILE\n'), "rtl/v.vh": "assign y = 42;" };
    for (const read of await expectAllAgree(files)) expect(read).toEqual(["rtl/v.vh", "v.vh"]);
  });

  test("carry their own findings", async () => {
    const project = new Project({
      "top.v": top('`include "v.vh"'),
      "v.vh": "\n\nassign y = ;",
      "s.csv": IS_42,
    });
    for (const name of READERS) expect(told(await project.run(name))).toMatch(/^fail\nerror v.vh:3 /);
  });
});

describe("memory images", () => {
  test.each<[string, string, ValueRecord]>([
    ["a literal", top(rom('"../data/rom.hex"')), {}],
    ["a path from the root", top(rom('"data/rom.hex"')), {}],
    ["a parameter", top(rom("F"), '#(parameter F = "absent.hex")'), { parameters: { F: "data/rom.hex" } }],
    ["a macro", top(rom("`F")), { defines: { F: "../data/rom.hex" } }],
  ])("are reported when named by %s", async (_, source, args) => {
    const reads = await expectAllAgree({ "rtl/top.v": source, "data/rom.hex": "2a\n" }, args);
    for (const read of reads) expect(read).toContain("data/rom.hex");
  });

  test("are reported by the tools that load them when the name is put together", async () => {
    const files = { "rtl/top.v": top(rom('{"rom", ".hex"}')), "rtl/rom.hex": "2a\n" };
    for (const read of (await expectAllAgree(files)).slice(1))
      expect(read).toEqual(["rom.hex", "rtl/rom.hex"]);
  });

  test("fail the check when the name fits two different files", async () => {
    const project = new Project({
      "rtl/top.v": top(rom('"m.hex"')),
      "rtl/m.hex": "2a",
      "m.hex": "2b",
      "s.csv": IS_42,
    });
    for (const name of READERS) expect(told(await project.run(name))).toMatch(/^fail.*m.hex or rtl\/m.hex/s);
  });
});

describe("defines and parameters", () => {
  test("mean the same to every tool", async () => {
    const conditions = [
      "N < 0",
      "N / 2 == -2",
      "B == 1",
      'S == "fast"',
      "W == 72'hff0000000000000001",
      "L == 64'd1099511627776",
      "`N < 0",
      '`S == "a/b"',
      "`W == 40'hff00000001",
      "`OFF == 0",
    ];
    const body = `\`ifdef UNSET\nabsent u();\n\`endif
      if (${conditions.join(" && ")}) begin : yes assign y = 42; end else begin : no absent u(); end`;
    await expectAllAgree(
      { "top.v": top(body, '#(parameter N = 0, B = 0, S = "", W = 0, L = 0)') },
      {
        parameters: { N: -5, B: true, S: "fast", W: "72'hff_0000_0000_0000_0001", L: 2 ** 40 },
        defines: { N: -1, S: "a/b", W: "40'hff00000001", OFF: false, UNSET: false },
      },
    );
  });

  test.each<[ValueRecord, RegExp]>([
    [{ parameters: { ABSENT: 1 } }, /^fail.*ABSENT/s],
    [{ parameters: { FIXED: 1 } }, /^fail/],
    [{ top: "absent" }, /^fail.*absent/s],
    [{ top: "top; write_json x" }, /^invalid.*not a Verilog name/s],
    [{ defines: { "A B": 1 } }, /^invalid.*not a Verilog name/s],
    [{ parameters: { "P(1)); //": 1 } }, /^invalid.*not a Verilog name/s],
    [{ parameters: { P: 1.5 } }, /^invalid.*fraction/s],
    [{ parameters: { P: 2 ** 60 } }, /^invalid.*exact/s],
    [{ defines: { BOTH: false } }, /^invalid.*ambiguous/s],
  ])("%j stops every tool", async (args, report) => {
    const body = "localparam FIXED = 0; assign y = P;\n`ifdef BOTH\nwire w = `BOTH;\n`endif";
    const project = new Project({ "top.v": top(body, "#(parameter P = 42)"), "s.csv": IS_42 });
    for (const name of READERS) expect(told(await project.run(name, args)), name).toMatch(report);
  });
});

describe("text stays text", () => {
  test("in file names and in the project's path", async () => {
    const odd = `-o +a 'b' "c"; $HOME é`;
    const files = {
      [`${odd}.v`]: top('`include "a b;é.vh"'),
      [`+${odd}/a b;é.vh`]: rom('"é $x.hex"'),
      "é $x.hex": "2a",
      [`${odd}.csv`]: IS_42,
    };
    await expectAllAgree(files, { includes: [`+${odd}`] }, odd);
  });

  test("in values", async () => {
    const text = 'x"); $finish; // `A \\\n*/ é';
    const literal = `${Buffer.byteLength(text) * 8}'h${Buffer.from(text).toString("hex")}`;
    const body = `if (P == ${literal} && \`D == ${literal}) begin : yes assign y = 42; end`;
    await expectAllAgree(
      { "top.v": top(body, '#(parameter P = "")') },
      { parameters: { P: text }, defines: { D: text } },
    );
  });

  test("in port names", async () => {
    const source = 'module top(output wire [7:0] \\y);$finish;"%d ); assign \\y);$finish;"%d = 42; endmodule';
    await expectAllAgree({ "top.v": source, "s.csv": 'cycle,"y);$finish;""%d"\n0,42\n' });
  });
});

describe("languages", () => {
  test("Verilog may use a SystemVerilog keyword as a name", async () => {
    await expectAllAgree({ "top.v": top("wire [7:0] byte = 42; assign y = byte;") });
  });

  test("a package may be listed after its user, and a file may come from Windows", async () => {
    await expectAllAgree({
      "a.sv": `\uFEFF${top("assign y = values::ANSWER;").replaceAll("\n", "\r\n")}`,
      "z.sv": "package values; localparam logic [7:0] ANSWER = 42; endpackage",
    });
  });
});
