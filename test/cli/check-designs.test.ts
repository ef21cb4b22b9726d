import { expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { workflow as w } from "../support/compile.js";
import { checkOf, Project, statuses } from "../support/project.js";
import { sheet } from "../support/workbook.js";

const TOP = "module t(input [3:0] a, output [3:0] q); assign q = a; endmodule\n";
const TABLE = "cycle,a,q\n0,1,1\n";

const fpga = (sources: string, more = ""): string =>
  `use rtl: std.fpga { sources = [${sources}], top = "t", scenarios = ["spec/*"]${more} }`;

async function found({ root }: Project): Promise<string[]> {
  const { diagnostics } = await check({ cwd: root, designs: true });
  return diagnostics.map(({ code, file, line, message }) => `${code} ${file}:${line} ${message}`);
}

test.each([
  ["a glob of its own", '"rtl/a.v", "rtl/t*.v"'],
  ["a glob that others match", '"rtl/*.v"'],
  ["a list", '"all.f"'],
])("a top that an earlier check writes, and that comes by %s, is awaited", async (_name, sources) => {
  const project = new Project(
    w(
      'phase make { check it { run = "cp t.in rtl/t.v", outputs = ["rtl/t.v"] } }',
      fpga(sources, ", needs = [make]"),
    ),
    { "t.in": TOP, "rtl/a.v": "module a; endmodule\n", "all.f": "rtl/a.v\nrtl/t.v\n", "spec/a.csv": TABLE },
  );
  expect(await found(project)).toEqual([]);
  expect(statuses(await project.verify({ profile: "fast" }))).toMatchObject({ "rtl.static": "passed" });
  project.edit("spec/a.csv", "0,1,1", "0,16,1");
  expect(await found(project)).toEqual([expect.stringMatching(/^invalid-scenario spec\/a.csv:2 .*too wide/)]);
});

test("what a later check writes is not awaited", async () => {
  const later = 'phase pack { needs = [rtl], check it { run = "touch x", outputs = ["x"] } }';
  const project = new Project(w(fpga('"a.v"'), later), { "a.v": "module a; endmodule", "spec/a.csv": TABLE });
  expect(await found(project)).toEqual([expect.stringMatching(/^unknown-top /)]);
});

test("a misspelt source is one mistake, and not also one in the files that use it", async () => {
  const project = new Project(
    w('use logic: std.plc { sources = ["p.st", "lbi.st"], top = "p", scenarios = ["a.csv"] }'),
    { "p.st": "PROGRAM p VAR b : Block; END_VAR b(); END_PROGRAM", "a.csv": TABLE },
  );
  expect(await found(project)).toEqual([expect.stringMatching(/^empty-glob /)]);
});

test.each([
  ["profile fast { bits = 2 }", "standard", 4, 0],
  ["profile quick: fast { bits = 2 }", "standard", 4, 0],
  ["profile narrow: standard { bits = 2 }", "standard", 4, 1],
  ["profile strict { bits = 4 }", "strict", 2, 0],
  ["", "strict", 2, 1],
])(
  "with `%s`, a check from %s is held only to params that it runs with",
  async (profile, from, bits, count) => {
    const args = 'sources = ["t.v"], top = "t", scenarios = ["a.csv"], parameters = { W = bits }';
    const project = new Project(
      w(
        `param bits: number = ${bits}`,
        profile,
        `phase p { check c: rtl.scenarios { from = ${from}, ${args} } }`,
      ),
      {
        "t.v": "module t #(parameter W = 1) (input [W-1:0] a, output q); endmodule",
        "a.csv": "cycle,a,q\n0,9,1\n",
      },
    );
    expect(await found(project)).toEqual(Array(count).fill(expect.stringContaining("too wide")));
  },
);

test("a workbook is refused in the words of a run", async () => {
  const project = new Project(w(fpga('"t.v"')), { "t.v": TOP });
  const rows = (value: number) =>
    sheet([
      ["cycle", "a", "q"],
      [0, 1, value],
    ]);
  project.write("spec/a.xlsx", rows(1));
  expect(await found(project)).toEqual([]);
  project.write("spec/a.xlsx", rows(16));
  const [{ message }] = checkOf(await project.verify(), "rtl.simulate.match").findings;
  expect(message).toContain("C2");
  expect(await found(project)).toEqual([`invalid-scenario spec/a.xlsx:1 ${message}`]);
});

test.each([
  ["nested lists", { "all.f": "// rtl\n-F rtl/rtl.f\r\n", "rtl/rtl.f": "t.v" }, []],
  ["a folder of includes", { "all.f": "+incdir+rtl a.v", "a.v": '`include "t.v"' }, []],
  ["a folder of modules", { "all.f": "-y rtl a.v", "a.v": "" }, []],
  ["a library", { "all.f": "-v rtl/t.v a.v", "a.v": "" }, []],
  ["an include that is missing", { "all.f": "a.v", "a.v": '`include "made.vh"' }, []],
  ["no top", { "all.f": "a.v", "a.v": "" }, [/^unknown-top main.trellis/]],
  [
    "a file that is missing",
    { "all.f": "rtl/t.v\nb.v" },
    [/^invalid-design main.trellis:\d all.f:2: b.v is /],
  ],
  ["other ports", { "all.f": "a.v", "a.v": "module t(input a, output r); endmodule" }, [/"q" is not a port/]],
])("a list with %s", async (_name, files, messages) => {
  const project = new Project(w(fpga('"all.f"')), { "rtl/t.v": TOP, "spec/a.csv": TABLE, ...files });
  expect(await found(project)).toEqual(messages.map((message) => expect.stringMatching(message)));
});
