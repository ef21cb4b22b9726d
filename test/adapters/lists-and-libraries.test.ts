import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Halt } from "../../src/adapters/outcome.js";
import { expandLists } from "../../src/adapters/rtl/file-list.js";
import { FileSearch } from "../../src/adapters/rtl/file-search.js";
import { writeFileSync } from "node:fs";
import { type Files, Project, told } from "./project.js";

const INVERTS = "cycle,a,y\n0,0,1\n1,1,0\n";

describe("a .f list", () => {
  const FILES = {
    "rtl/a.v": "",
    "rtl/b c.v": "",
    "lists/near.v": "",
    "cells.v": "",
    "lists/more.f": "near.v",
  };
  const read = (text: string, files: Files = {}) =>
    expandLists(
      ["lists/all.f"],
      new FileSearch(new Project({ ...FILES, "lists/all.f": text, ...files }).root),
    );

  test.each([
    ["plain lines", 'rtl/a.v\n"rtl/b c.v"\nlists/near.v\n'],
    ["paths from beside the list", '../rtl/a.v\n"../rtl/b c.v"\n./near.v'],
    ["a byte-order mark, CRLF and backslashes", '\uFEFFrtl\\a.v\r\n\r\n"rtl\\b c.v"\r\nnear.v\r\n'],
    ["comments", '// all\n# of it\n/* in\norder */ rtl/a.v // first\n"rtl/b c.v" # second\nnear.v// last'],
    ["one line, continued", '-sv -Wall rtl/a.v \\\n\t"rtl/b c.v" near.v'],
    ["another list", 'rtl/a.v "rtl/b c.v" -f lists/more.f -F more.f'],
  ])("may have %s", (_, text) => {
    expect(read(text).sources).toEqual(["rtl/a.v", "rtl/b c.v", "lists/near.v"]);
  });

  test("gives includes, macros and libraries", () => {
    expect(
      read(
        '+incdir+inc+../more -Ione\n+define+A+B=2 -DC="x y" -v cells.v -y lib +libext+.v+.vl -timescale=1us/1ns',
      ),
    ).toMatchObject({
      includes: expect.arrayContaining(["inc", "lists/inc", "more", "one"]),
      macros: new Map([
        ["A", "1"],
        ["B", "2"],
        ["C", '"x y"'],
      ]),
      libraries: ["cells.v"],
      libraryFolders: ["lists/lib", "lib"],
      extensions: [".v", ".vl"],
      timescale: "1us/1ns",
    });
  });

  test.each([
    ["rtl/a.v\nrtl/gone.v", /^fail\nerror all.f:2 rtl\/gone.v is neither/],
    ["rtl/*.v", /takes no globs/],
    ["\n$ROOT/a.v", /^invalid\nerror all.f:2 .*environment/],
    ["rtl/a.v -pvalue+W=2", /does not know the option -pvalue/],
    ["rtl/a.v -f", /needs a value/],
    ["-f all.f", /names itself/],
    ["+define+1=2", /not NAME/],
    ["// nothing", /no sources/],
  ])("%j is refused", async (text, message) => {
    expect(
      told(await new Project({ ...FILES, "all.f": text }).run("yosys.check", { sources: ["all.f"] })),
    ).toMatch(message);
  });

  test("of any text gives files or a located problem", () => {
    const { root } = new Project(FILES);
    const word = fc.constantFrom(
      "rtl/a.v",
      "-f",
      "x.f",
      "+incdir+",
      "+define+",
      "-y",
      '"',
      "/*",
      "*/",
      "//",
      "\n",
      " ",
      "\0",
      "$",
      "+",
      "-D",
    );
    const filesOrPlace = () => {
      try {
        return expandLists(["x.f"], new FileSearch(root)).sources;
      } catch (error) {
        return [error instanceof Halt ? `problem in ${error.judgement.findings[0]!.file}` : String(error)];
      }
    };
    const property = fc.property(fc.array(fc.oneof(word, fc.string())), (words) => {
      writeFileSync(`${root}/x.f`, words.join(""));
      expect(filesOrPlace().filter((file) => file !== "rtl/a.v" && file !== "problem in x.f")).toEqual([]);
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test("feeds every tool, in its order, and all that it names is an input", async () => {
    const project = new Project({
      "all.f": "+incdir+inc +define+OP=~ -y cells z.v a.v",
      "z.v": '`include "w.vh"\n`define INPUT a',
      "a.v": "module top(input [`W-1:0] a, output y); wire n = `OP `INPUT; pass p(n, y); endmodule",
      "inc/w.vh": "`define W 1",
      "cells/pass.v": "module pass(input i, output o); assign #1 o = i; endmodule",
      "s.csv": INVERTS,
    });
    const args = { sources: ["all.f"] };
    for (const adapter of ["rtl.lint", "yosys.check", "rtl.scenarios"]) {
      const outcome = await project.run(adapter, args);
      expect([told(outcome), outcome.read]).toEqual([
        "pass",
        expect.arrayContaining(["a.v", "z.v", "inc/w.vh", "cells/pass.v"]),
      ]);
    }
    expect(told(await project.replay(args))).toBe("pass");
  });
});

describe("libraries", () => {
  const VENDOR = `\`timescale 1ps/1ps
module UNUSED(input a); this is not Verilog; endmodule
(* keep *) module VENDOR_FF (Q, C, D);
  parameter INIT = 1'b0;
  output Q; input C, D;
  tri0 reset = glbl.GSR;
  real spent; reg state = INIT;
  function pick; input i; pick = i; endfunction
  \`ifdef TIMING
  specify (C => Q) = 100; endspecify
  \`endif
  always @(posedge C) begin spent = $realtime; state <= #100 pick(D) && !reset; end
  through t(Q, state);
endmodule
primitive through(o, i); output o; input i; table 0 : 0; 1 : 1; endtable endprimitive
module glbl; wire GSR = 0; endmodule
module top; endmodule`;
  const TOGGLES =
    "`default_nettype none\nmodule top(input wire clk, output wire q);\nVENDOR_FF #(.INIT(1'b1)) ff(.Q(q), .C(clk), .D(~q));\nendmodule";
  const FILES = { "top.v": TOGGLES, "vendor/cells.v": VENDOR, "s.csv": "cycle,q\n0,1\n1,0\n2,1\n" };

  test("are simulated, and stay black boxes for lint and synthesis", async () => {
    const project = new Project(FILES);
    for (const adapter of ["rtl.lint", "yosys.check", "rtl.scenarios"]) {
      expect(told(await project.run(adapter, { clock: "clk" })), adapter).toBe("pass");
    }
    expect((await project.run("yosys.synth")).outputs["cells_by_type"]).toMatchObject({ VENDOR_FF: 1 });
    expect(told(await project.replay({ clock: "clk" }))).toBe("pass");
  });

  test.each([
    [
      "a cell that no library has",
      TOGGLES.replace("VENDOR_FF", "VENDOR_LD"),
      /VENDOR_LD .* not in the sources/,
    ],
    ["a port that the cell lacks", TOGGLES.replace(".D(", ".E("), /port named 'E'/],
    [
      "a cell's output with a second driver",
      TOGGLES.replace("endmodule", "assign q = clk; endmodule"),
      /more than one driver/,
    ],
    [
      "an undriven input of a cell",
      TOGGLES.replace("~q", "open").replace("VENDOR", "wire open; VENDOR"),
      /open is used, but nothing/,
    ],
    [
      "a black box among the sources",
      `${TOGGLES.replace("endmodule", "box b(clk); endmodule")}\n(* blackbox *) module box(input wire a); endmodule`,
      /box/,
    ],
  ])("do not excuse %s", async (_, source, message) => {
    expect(told(await new Project({ ...FILES, "top.v": source }).run("yosys.check"))).toMatch(
      new RegExp(`^fail.*${message.source}`, "s"),
    );
  });

  test("do not hide the design's own faults from the linter", async () => {
    const source = TOGGLES.replace("~q", "open").replace("VENDOR", "wire open; VENDOR");
    expect(told(await new Project({ ...FILES, "top.v": source }).run("rtl.lint"))).toMatch(
      /^fail\nerror top.v:3 .*open/,
    );
  });

  test("are not needed for iCE40 cells, once the family is known", async () => {
    const project = new Project({
      "top.v": `module top(input a, output y, inout pin); wire n;
        SB_LUT4 #(.LUT_INIT(16'h5555)) lut(.I0(a), .I1(1'b0), .I2(1'b0), .I3(1'b0), .O(n));
        SB_IO #(.PIN_TYPE(6'b101001)) io(.PACKAGE_PIN(pin), .OUTPUT_ENABLE(1'b1), .D_OUT_0(n), .D_IN_0(y));
      endmodule`,
      "s.csv": INVERTS,
    });
    const args = { family: "ice40", clock: null };
    expect(told(await project.run("yosys.check"))).toMatch(/^fail.*SB_/s);
    expect(told(await project.run("rtl.lint", args))).toMatch(/^(pass|warn)/);
    expect(told(await project.run("rtl.scenarios", args))).toBe("pass");
    expect(told(await project.replay(args))).toBe("pass");
  });
});
