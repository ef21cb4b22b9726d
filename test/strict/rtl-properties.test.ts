import { expect, test } from "vitest";
import { told } from "../adapters/project.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";
import { SAMPLES } from "./designs.js";
import { rules, saved, Strict } from "./support.js";

const FEW = { search_runs: 2, search_depth: 8 };

test.each(Object.entries(SAMPLES))(
  "with %s, the search finds what the scenario does not",
  async (_, sample) => {
    const { files, args, holds, fails } = sample;
    const project = new Strict(files, { ...args, properties: [holds, fails] });
    const found = await project.check("rtl.search", FEW);
    expect(
      found.cases?.map(({ passed }) => passed),
      told(found),
    ).toEqual([true, false]);
    const again = await project.check("rtl.properties", {
      scenarios: [...project.scenarios, ...saved(found)],
    });
    expect(again.findings.filter(({ severity }) => severity === "error")).toMatchObject([
      { rule: "property-violated", file: saved(found)[0] },
    ]);
  },
);

/** Only the key starts the waves, so random runs never see them. In its long reset, a state repeats. */
const LOCKED = {
  "top.v": `module top(input clk, input rst, input [31:0] key, output a, output b);
  reg [11:0] as, bs;
  assign a = as[11], b = bs[11];
  always @(posedge clk)
    if (rst) {as, bs} <= 0;
    else if (key == 32'hC0DE5EED && !as && !bs) {as, bs} <= {12'b110000000000, 12'b000011100000};
    else {as, bs} <= {as << 1, bs << 1};
endmodule
`,
  "s.csv": "cycle,rst,key,a,b\n0,1,0,x,x\n3,0,,0,0\n",
};

test("the solver keeps each kind of time to the cycle", async () => {
  const pairs = [
    ["after a, b within 4 cycles unless rst", "after a, b within 3 cycles unless rst"],
    ["b only after a is off for 2 cycles", "b only after a is off for 3 cycles"],
    ["after b rises, b for 3 cycles unless rst", "after b rises, b for 4 cycles unless rst"],
  ];
  const project = new Strict(LOCKED, { clock: "clk" });
  const held = await project.check("rtl.search", { ...FEW, properties: pairs.map(([holds]) => holds!) });
  expect(told(held)).toBe("pass");
  expect(held.summary).toMatch(
    /^3 properties: no violation in 12 cycles of any inputs after rst = 1, nor in 2 random runs/,
  );
  const broken = await project.check("rtl.search", { ...FEW, properties: pairs.map(([, fails]) => fails!) });
  expect(
    broken.findings.map(
      ({ message }) =>
        /is violated in cycle (\d+) of the saved scenario[,:] (?:counting|what)/.exec(message)?.[1],
    ),
  ).toEqual(["7", "8", "11"]);
  expect(project.read(saved(broken)[0]!)).toMatchInlineSnapshot(`
    "# inputs found to violate this: after a, b within 3 cycles unless rst
    cycle,rst,key,a
    0,1,0x00000000,
    1,,,0
    2,,,-
    3,0,0xC0DE5EED,
    4,,0x00000000,
    7,,,
    "
  `);
});

test("a trigger that the solver cannot fire within its depth is flagged", async () => {
  const outcome = await new Strict(LOCKED).check("rtl.search", {
    ...FEW,
    clock: "clk",
    search_depth: 3,
    properties: ["b only while not a", "after a, b within 500 cycles"],
  });
  expect(outcome.findings.map(({ message }) => message)).toEqual([
    expect.stringContaining("cannot run out in 3 cycles"),
    expect.stringContaining('its trigger never fired, as "b" is not true'),
    expect.stringContaining("its time never runs out"),
  ]);
});

test("the solver starts from the initial values", async () => {
  const files = {
    "top.v":
      "module top(input clk, input d, output reg [1:0] pair = 1);\n  always @(posedge clk) if (d) pair <= ~pair;\nendmodule\n",
    "s.csv": "cycle,d,pair\n0,0,1\n",
  };
  const outcome = await new Strict(files).check("rtl.search", {
    ...FEW,
    clock: "clk",
    properties: ["always pair[0] != pair[1]"],
  });
  expect(told(outcome)).toBe("pass");
  expect(outcome.summary).toMatch(/^1 property: no violation in 8 cycles of any inputs, nor in/);
});

const counter = (body: string) => ({
  "top.v": `module top(input clk, input init, input en, output full, output spare);\n  reg [5:0] n; reg loose;\n  always @(posedge clk) n <= init ? 0 : n + en;\n${body}\nendmodule\n`,
  "s.csv": "cycle,init,en,full\n0,1,0,x\n2,0,,0\n3,,,\n",
});

test("random runs reach past the solver's depth", async () => {
  const project = new Strict(counter("assign full = n == 40, spare = 0;"), { clock: "clk", reset: "init" });
  const found = await project.check("rtl.search", { search_depth: 5, properties: ["never full"] });
  expect(found.findings[0]?.message).toMatch(/violated in cycle 42 of the saved scenario$/);
});

test("an output that is still unknown after the reset is a violation", async () => {
  const project = new Strict(
    counter("assign full = &n, spare = loose; always @(posedge clk) if (en) loose <= 0;"),
  );
  const outcome = await project.check("rtl.properties", {
    clock: "clk",
    reset: "init",
    properties: ["never spare"],
  });
  expect(told(outcome)).toMatch(/violated in cycle 2 of this scenario: spare is unknown$/);
});

test("logic that only synthesis sees is searched too", async () => {
  const body =
    "assign spare = 0;\n`ifdef SYNTHESIS\nassign full = n == 3;\n`else\nassign full = n == 3 && 0;\n`endif";
  const found = await new Strict(counter(body)).check("rtl.search", {
    ...FEW,
    clock: "clk",
    reset: "init",
    properties: ["never full"],
  });
  expect(told(found)).toMatch(/^fail\n.*by the logic that Yosys builds, though not in simulation/);
});

/** `bad` needs the key, which only the solver finds. */
const keyed = (ports: string, body: string, scenario = "cycle,key,bad\n0,0,0\n") => ({
  "top.v": `module top(input clk, input [31:0] key, ${ports}output bad);\n  wire opens = key == 32'hC0DE5EED;\n${body}\nendmodule\n`,
  [scenario.startsWith("{") ? "s.json5" : "s.csv"]: scenario,
});

test.each([
  [
    "an index out of range",
    keyed("", "wire [5:0] flags = 0 & key; wire [2:0] at = opens ? 7 : 0; assign bad = flags[at];"),
    "never bad",
  ],
  [
    "a word out of range",
    keyed(
      "",
      "reg words [0:4]; integer i; initial for (i = 0; i < 5; i++) words[i] = 0;\nalways @(posedge clk) words[key[1:0]] <= 0; assign bad = words[opens ? 3'd7 : 3'd0];",
    ),
    "never bad",
  ],
  [
    "a table's row out of range",
    keyed(
      "",
      "reg rows [0:4]; integer i; initial for (i = 0; i < 5; i++) rows[i] = i == 1; assign bad = rows[opens ? 3'd7 : 3'd0];",
    ),
    "never bad",
  ],
  [
    "a division by zero",
    keyed("", "wire [1:0] q = 2'd0 / {1'b0, !opens}; assign bad = q == 2;"),
    "never bad",
  ],
  [
    "a pulse from a register that sets another",
    keyed(
      "input clear, ",
      "reg a = 0, b = 0; assign bad = b && !a && clear;\nalways @(posedge clk or posedge clear) if (clear) a <= 0; else a <= opens;\nalways @(posedge clk or posedge a) if (a) b <= 1; else b <= 0;",
      "cycle,key,clear,bad\n0,0,0,0\n",
    ),
    "never bad",
  ],
  ["an x that is assigned", keyed("", "assign bad = opens ? 1'bx : 0;"), "never bad"],
  [
    "a reset that pulses between the edge and the next inputs",
    keyed(
      "",
      "reg was = 0, ok = 1; wire clear = was & opens; assign bad = !ok && !opens && was;\nalways @(posedge clk) was <= opens && !was;\nalways @(posedge clk or posedge clear) if (clear) ok <= 0; else ok <= 1;",
    ),
    "never bad",
  ],
  [
    "steps that start with a falling edge",
    keyed(
      "",
      "reg late = 0; assign bad = late;\nalways @(negedge clk) late <= opens;",
      "{ signal: [{ name: 'clk', wave: 'n' }, { name: 'key', wave: '0' }, { name: 'bad', wave: '0' }] }",
    ),
    "while key is 0xC0DE5EED, bad",
  ],
  [
    "two resets, one of them with a longer name",
    keyed(
      "input wrst, input rst_n_pad, ",
      "reg a, b; assign bad = a ^ b;\nalways @(posedge clk) begin if (wrst) a <= 0; else if (opens) a <= 1; if (!rst_n_pad) b <= 0; end",
      "cycle,key,wrst,rst_n_pad,bad\n0,0,1,0,x\n1,,0,1,0\n",
    ),
    "never bad",
  ],
])("the solver finds a violation with %s", async (_, files, property) => {
  const project = new Strict(files, { clock: "clk", properties: [property] });
  const found = await project.check("rtl.search", { ...FEW, search_depth: 4 });
  expect(project.read(saved(found)[0]!), told(found)).toContain("0xC0DE5EED");
  expect(rules(await project.check("rtl.properties", { scenarios: saved(found) }))).toEqual([
    "error property-violated",
  ]);
});

test.each([
  [
    "resets itself",
    "reg [3:0] n = 0; wire clear = n == 10; assign bad = opens && n == 2;\nalways @(posedge clk or posedge clear) if (clear) n <= 0; else n <= n + 1;",
  ],
  [
    "clock that the design makes",
    "reg half = 0, a = 0, b = 0; assign bad = a && b;\nalways @(posedge clk) begin half <= !half; a <= opens; end\nalways @(posedge half) b <= a;",
  ],
  ["power", "assign bad = opens && key[3:0] ** key[5:4] == 9;"],
])("nothing is claimed for all inputs past a %s", async (cause, body) => {
  const outcome = await new Strict(keyed("", body)).check("rtl.search", {
    ...FEW,
    clock: "clk",
    properties: ["never bad"],
  });
  expect(told(outcome)).toMatch(new RegExp(`^warn\\n.*the solver cannot see into .*${cause}`));
  expect(outcome.summary).not.toContain("any inputs");
});

test("a violation in the first known cycle is saved so that it outlasts the mending", async () => {
  const design = (next: string, scenario: string) =>
    keyed("", `reg r; assign bad = r; always @(posedge clk) r <= ${next};`, scenario);
  const project = new Strict(design("opens", "cycle,key,bad\n0,0,x\n1,,0\n"), {
    clock: "clk",
    properties: ["never bad"],
  });
  const [file] = saved(await project.check("rtl.search", FEW));
  expect(
    told(await new Strict(design("0", project.read(file!))).check("rtl.scenarios", { clock: "clk" })),
  ).toBe("pass");
});

test("what hangs on a vendor's cell is not claimed for all inputs", async () => {
  const { files, args } = SAMPLES["a vendor's cell"]!;
  const outcome = await new Strict(files, args).check("rtl.search", {
    ...FEW,
    properties: ["after y, y stays on for 2 cycles"],
  });
  expect(rules(outcome)).toEqual(["warning search-limited"]);
  expect(outcome.summary).toMatch(/^1 property: no violation in 2 random runs/);
});

test("an output is watched in every cycle of a long scenario", async () => {
  const files = {
    "top.v":
      "module top(input clk, output hit, output one);\n  reg [11:0] n = 0;\n  always @(posedge clk) n <= n + 1;\n  assign hit = n == 3000, one = 1;\nendmodule\n",
    "s.csv": "cycle,one\n0,1\n3500,\n",
  };
  const outcome = await new Strict(files).check("rtl.properties", {
    clock: "clk",
    properties: ["never hit"],
  });
  expect(told(outcome)).toMatch(/violated in cycle 3000 /);
});

test("a run that ends early, or in which nothing is ever known, is no pass", async () => {
  const check = (files: Record<string, string>) =>
    new Strict(files).check("rtl.properties", { clock: "clk", reset: "init", properties: ["never spare"] });
  const early = counter("assign full = 0, spare = 0; always @(posedge clk) if (!init) $finish;");
  expect(rules(await check(early))).toContain("error ended-early");
  const unknown = {
    ...counter("assign full = 0, spare = loose;"),
    "s.csv": "cycle,init,en,full\n0,1,0,0\n3,,,\n",
  };
  expect(told(await check(unknown))).toMatch(/^fail\n.*was never checked/);
});

test.each(["rtl.properties", "rtl.search", "rtl.faults"])(
  "%s reports the file that the design includes",
  async (adapter) => {
    const files = {
      ...counter('`include "limit.vh"\nassign full = n == `LIMIT, spare = 0;'),
      "limit.vh": "`define LIMIT 3\n",
    };
    const args = { ...FEW, clock: "clk", reset: "init", properties: ["never spare"], max_faults: 1 };
    expect((await new Strict(files).check(adapter, args)).read).toContain("limit.vh");
  },
);

test("a property is checked against the ports", async () => {
  const properties = [
    "never c",
    "never clk",
    "never key[32]",
    "never key > -1",
    "never a is x",
    "after a, b within 1us",
  ];
  const { verdict, findings } = await new Strict(LOCKED).check("rtl.properties", {
    clock: "clk",
    properties,
  });
  expect(verdict).toBe("invalid");
  expect(findings.map(({ message }) => message.replace(/^.*?": /, ""))).toMatchInlineSnapshot(`
    [
      ""c" is not a port of the design. Its ports are clk, rst, key, a, b.",
      "clk is a clock, which ticks within a step. Leave it out.",
      "key has the bits 31 to 0, and none at 32.",
      "key has no sign.",
      "A property compares with numbers, and not with x.",
      "A time needs the clock's period. Set "period", as in period = 10ns, or count cycles.",
    ]
  `);
  expect(
    (
      await new Strict(LOCKED).check("rtl.properties", {
        clock: "clk",
        properties: ["never a"],
        reset: "key",
      })
    ).verdict,
  ).toBe("invalid");
});

test.runIf(RUNS_SLOW_TESTS)(
  "on Verilator, what depends on the power-up state is unknown",
  async () => {
    const project = new Strict(
      counter("assign full = &n, spare = loose; always @(posedge clk) if (en) loose <= 0;"),
    );
    const args = {
      clock: "clk",
      reset: "init",
      simulator: "verilator",
      properties: ["never full", "never spare"],
    };
    expect(told(await project.check("rtl.properties", args))).toMatch(
      /^fail\n.*"never spare" is violated in cycle 2 .*unknown$/,
    );
  },
  120_000,
);
