import { readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { benchWith, CHECKS, COUNTER, runBenches } from "./bench-fixtures.js";
import { type Files, told } from "./project.js";

const OK = `$display("ALL OK");`;
const TICKING = "reg tick = 0; always #1 tick = ~tick;";

const run = (ending: string, bench: ValueRecord = {}, files: Files = {}, declarations = "") =>
  runBenches({ "top.v": COUNTER, "tb/tb.v": benchWith(ending, declarations), ...files }, [
    { pass: "ALL OK", ...bench },
  ]).run();

describe("a bench passes", () => {
  test.each<[string, string, ValueRecord?, string?]>([
    ["on its text", CHECKS],
    ["when it ends with no $finish", `if (n !== 5) begin $display("bad"); $finish; end ${OK}`],
    ["beside a monitor that loops for ever", OK, {}, "initial begin forever @(posedge clk) i = n; end"],
    [
      "on text that is printed in pieces, with no last line break",
      `$write("ALL "); #1 $write("OK"); $finish;`,
    ],
    ["on text of two lines", `$display("ALL\\nOK"); $finish;`, { pass: "ALL\nOK" }],
    ["on the start of a word", `$display("PASSED"); $finish;`, { pass: "PASS" }],
    ["on text that looks like a pattern", `$display("[ok] (1+1)"); $finish;`, { pass: "[ok] (1+1)" }],
    ["with a count of no errors", `$display("Errors: 0"); ${OK} $finish;`],
    ["with an assertion in a .v file", `assert (n == 5); ${OK} $finish;`],
    ["with $stop, if it says so", `${OK} $stop;`, { ends: "$stop" }],
    ["with a clock that never stops, given a simulated time", OK, { until: "1us" }, TICKING],
    ["with a plusarg", `if ($value$plusargs("n=%d", i) && i == n) ${OK}`, { args: ["+n=5"] }],
    [
      "with a parameter and a define",
      `if (n == \`N + M) ${OK}`,
      { parameters: { M: 2 }, defines: { N: 3 } },
      "parameter M = 0;",
    ],
    ["on text from a final block", "$finish;", {}, `final ${OK}`],
    [
      "beside a task that loops for ever",
      OK,
      {},
      "task watch; forever @(posedge clk) i = n; endtask initial watch;",
    ],
    ["with a named block", `${OK} end initial begin : named integer k; k = 1;`],
  ])("%s", async (_, ending, bench, declarations) => {
    const outcome = await run(ending, bench, {}, declarations);
    expect([told(outcome), outcome.compared]).toEqual(["pass", 1]);
  });

  test("without a source that it excludes, and warns of a parameter that it never names", async () => {
    const files = { "top.v": COUNTER, "board.v": "module board; not Verilog", "tb/tb.v": benchWith(CHECKS) };
    const outcome = await runBenches(files, [{ pass: "ALL OK", exclude: ["board.v"] }], {
      parameters: { STEP: 2 },
    }).run();
    expect(told(outcome)).toMatch(/^warn\n.*No bench names STEP.*$/);
  });

  test("and warns of a line that reads like a failure, unless it says what one looks like", async () => {
    const ending = `$display("ERROR: wrong sum"); ${OK}`;
    expect(told(await run(ending))).toMatch(/^warn.*reads like a failure/s);
    expect(told(await run(ending, { fail: "BROKEN" }))).toBe("pass");
  });
});

describe("a bench that exits with 0 fails on", () => {
  const MEMORY = "reg [7:0] m [0:1];";
  test.each<[string, string, RegExp, ValueRecord?, string?]>([
    ["no text", "$finish;", /never printed "ALL OK"/],
    ["$error", `$error("wrong"); ${OK} $finish;`, /tb\/tb.v:8 tb: wrong/],
    ["$error on an open line", `$write("."); $error("wrong"); ${OK}`, /tb.v:8 .*wrong/],
    ["$error that holds the text", `$error("ALL OK expected");`, /ALL OK expected/],
    [
      "$error after a flood of warnings",
      `repeat (3000) $warning("w %0d", $random); $error("late"); ${OK}`,
      /late/,
    ],
    ["a failed assertion", `assert (n == 4); ${OK} $finish;`, /tb.v:8 .*assertion failed/],
    ["$fatal after the text", `${OK} $fatal(1, "late");`, /late/],
    ["$stop", `${OK} $stop;`, /called \$stop/],
    ["an exit status of its own", `${OK} $finish_and_return(3);`, /status 3/],
    ["text after $finish", `if (n != 4) $finish; ${OK}`, /never printed/],
    ["a stall before the text", `wait (n == 9); ${OK} $finish;`, /tb.v:5 tb: it stalled/],
    ["a stall after the text", `${OK} wait (n == 9); $finish;`, /stalled/],
    [
      "a stall in a task that is all of an initial",
      OK,
      /stalled/,
      {},
      "task hang; wait (n == 9); endtask initial hang;",
    ],
    [
      "a stall beside a monitor in a fork",
      `${OK} fork forever @(n) i = n; begin wait (n == 9); $finish; end join`,
      /stalled/,
    ],
    [
      "a stall that a simulated time would hide",
      `${OK} wait (n == 9); $finish;`,
      /still waits/,
      { until: "1us" },
      TICKING,
    ],
    [
      "text that follows another process's $finish",
      `-> over; #0 ${OK}`,
      /never printed/,
      {},
      "event over; always @over $finish;",
    ],
    ["an $error that names a standard", `$error("1364-2005 addition is wrong"); ${OK}`, /addition/],
    ["a stall in a task", `${OK} hang;`, /stalled/, {}, "task hang; @(posedge clk); endtask"],
    ["a missing memory image", `$readmemh("absent.hex", m); ${OK}`, /absent\.hex/, {}, MEMORY],
    [
      "a missing image from a plusarg",
      `if ($value$plusargs("f=%s", s)) $readmemh(s, m); ${OK}`,
      /gone\.hex/,
      { args: ["+f=gone.hex"] },
      `${MEMORY} reg [799:0] s;`,
    ],
    ["a file that does not open", `f = $fopen("vectors.txt", "r"); ${OK}`, /cannot read vectors\.txt/],
    ["its text for failure", `$display("3 MISMATCHES"); ${OK}`, /printed "MISMATCH"/, { fail: "MISMATCH" }],
    ["its text inside a number", `$display("10 errors");`, /inside a longer/, { pass: "0 errors" }],
    ["its text before more digits", `$display("passed 12");`, /inside a longer/, { pass: "passed 1" }],
    ["its text inside a word", `$display("UNSUCCESSFUL");`, /inside a longer/, { pass: "SUCCESS" }],
    ["a word that only the simulator prints", "$finish;", /never printed/, { pass: "finish" }],
    ["a timeout after the text", OK, /did not end within 300ms/, { timeout: "300ms" }, TICKING],
    ["a simulated time that is too short", OK, /never printed/, { until: "20ns" }, TICKING],
    ["256 errors", OK, /absent/, {}, Array.from({ length: 256 }, (_, n) => `absent u${n}();`).join("\n")],
    ["a parameter that it lacks", OK, /ABSENT/, { parameters: { ABSENT: 1 } }],
  ])("%s", async (_, ending, message, bench, declarations) => {
    const report = told(await run(ending, bench, {}, declarations));
    expect(report).toMatch(/^fail/);
    expect(report).toMatch(message);
  });

  test("a broken design, and keeps a waveform", async () => {
    const { project, run: again } = runBenches(
      { "top.v": COUNTER.replace("+ 1", "+ 2"), "tb/tb.v": benchWith(CHECKS) },
      [{ pass: "ALL OK" }],
    );
    const { verdict, findings } = await again();
    expect(verdict).toBe("fail");
    expect(project.read(findings[0]!.attachments![0]!)).toMatch(/\$scope module dut[^]*b1010 /);
  });

  test.each([
    ["no design at all", `module tb; initial ${OK} endmodule`, /instantiates no module/],
    [
      "only a model of its own",
      `module model; endmodule module tb; model m(); initial ${OK} endmodule`,
      /instantiates no module/,
    ],
    [
      "a design that an `ifdef leaves out",
      `module tb;\n\`ifdef RTL\ntop dut();\n\`endif\ninitial ${OK} endmodule`,
      /instantiates no module/,
    ],
    ["a copy of the design", COUNTER + benchWith(CHECKS), /already/],
  ])("%s", async (_, bench, message) => {
    expect(told(await run("", {}, { "tb/tb.v": bench }))).toMatch(
      new RegExp(`^fail.*${message.source}`, "s"),
    );
  });

  test("one bench of two", async () => {
    const files = { "top.v": COUNTER, "tb/tb.v": benchWith(`if ($test$plusargs("good")) ${OK}`) };
    const { project, run: both } = runBenches(files, [
      { pass: "ALL OK", args: ["+good"] },
      { pass: "ALL OK" },
    ]);
    expect(told(await both())).toMatch(/^fail\nerror [^\n]* tb \(bench 2\): it never printed[^\n]*$/);
    expect(project.programs.filter((program) => program === "iverilog")).toHaveLength(1);
  });
});

test.each<[string, ValueRecord, RegExp]>([
  ["neither a text nor a waveform", { pass: null }, /Nothing says whether/],
  ["an empty text", { pass: " " }, /"pass" .* is empty/],
  ["an option of the simulator's", { args: ["-none"] }, /takes \+plusargs/],
  ["options for no waveform", { compare: { start: "1ns" } }, /no "golden"/],
  ["no time", { timeout: "0s" }, /more than 0/],
  ["code as its top", { top: "tb; initial $finish" }, /not a Verilog name/],
])("a bench with %s is invalid", async (_, bench, message) => {
  expect(told(await run(CHECKS, bench))).toMatch(new RegExp(`^invalid.*${message.source}`, "s"));
});

describe("files that a bench reads while it runs", () => {
  const SUMS = `f = $fopen(name, "r"); i = $fscanf(f, "%d", value); if (value == n) ${OK}`;
  const NAMED = "reg [799:0] name; integer value;";

  test.each([
    ["beside the bench", `name = "five.txt";`, "tb/five.txt"],
    ["from the root", `name = "data/five.txt";`, "data/five.txt"],
    ["above the bench", `name = "../data/five.txt";`, "data/five.txt"],
    ["with a computed name", `$sformat(name, "data/%0d.txt", n);`, "data/5.txt"],
    ["with a space", `name = "my data/five.txt";`, "my data/five.txt"],
  ])("are inputs: %s", async (_, naming, file) => {
    const outcome = await run(naming + SUMS, {}, { [file]: "5\n" }, NAMED);
    expect([told(outcome), outcome.read]).toEqual(["pass", expect.arrayContaining([file])]);
  });

  test("are inputs by an absolute path too", async () => {
    const files = {
      "top.v": COUNTER,
      "tb/tb.v": benchWith(`i = $value$plusargs("f=%s", name); ${SUMS}`, "reg [3999:0] name; integer value;"),
      "five.txt": "5",
    };
    const { project } = runBenches(files, []);
    const benches = [
      { top: "tb", files: ["tb/tb.v"], pass: "ALL OK", args: [`+f=${project.root}/five.txt`] },
    ];
    const outcome = await project.run("rtl.benches", { benches });
    expect([told(outcome), outcome.read]).toEqual(["pass", expect.arrayContaining(["five.txt"])]);
  });

  test("keep every byte", async () => {
    const ending = `f = $fopen("raw.bin", "rb"); if ($fgetc(f) == 13 && $fgetc(f) == 10 && $fgetc(f) == -1) ${OK}`;
    expect(told(await run(ending, {}, { "raw.bin": "\r\n" }))).toBe("pass");
  });

  test("cost few restarts, however many there are", async () => {
    const vectors = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`vec/${n}.txt`, "1"]));
    const ending = `for (i = 0; i < 40; i = i + 1) begin $sformat(name, "vec/%0d.txt", i); f = $fopen(name, "r"); $fclose(f); end ${OK}`;
    const { project, run: all } = runBenches(
      { "top.v": COUNTER, "tb/tb.v": benchWith(ending, NAMED), ...vectors },
      [{ pass: "ALL OK" }],
    );
    expect(told(await all())).toBe("pass");
    expect(project.programs.filter((program) => program === "vvp")).toHaveLength(3);
  });

  test("may be its own, and none reaches the project or the next bench", async () => {
    const ending = `if ($test$plusargs("write")) begin f = $fopen("out/n.txt", "w"); $fdisplay(f, n); $fclose(f); end name = "out/n.txt"; ${SUMS}`;
    const files = {
      "top.v": COUNTER,
      "tb/tb.v": benchWith(`$dumpfile("own.vcd"); $dumpvars; ${ending}`, NAMED),
    };
    const { project, run: both } = runBenches(files, [
      { pass: "ALL OK", args: ["+write"] },
      { pass: "ALL OK" },
    ]);
    const before = project.listing();
    const report = told(await both());
    expect(report).toMatch(/bench 2\): it cannot read out\/n.txt/);
    expect(report).not.toContain("bench 1");
    expect(project.listing()).toEqual(before);
  });
});

describe("a golden waveform", () => {
  const DUMPING = `initial begin $dumpfile("golden.vcd"); $dumpvars(0, tb); end`;

  /** Recorded by the team's own flow, from the sound design. */
  function recorded(bench: string, changes: Files = {}, settings: ValueRecord = {}) {
    const made = runBenches({ "top.v": COUNTER, "tb/tb.v": bench }, [{ golden: "golden.vcd", ...settings }]);
    const options = { cwd: made.project.root };
    execaSync("iverilog", ["-o", "sim", "tb/tb.v", "top.v"], options);
    execaSync("vvp", ["-n", "sim"], options);
    for (const [name, text] of Object.entries(changes))
      writeFileSync(path.join(made.project.root, name), text);
    return made;
  }
  const BENCH = benchWith("$finish;", DUMPING);

  test.each([
    ["a timescale", BENCH],
    ["no timescale", BENCH.replace(/`timescale.*/, "")],
    [
      "a clock that starts high",
      BENCH.replace("clk = 0,", "clk = 1,").replace("#5 clk = 1; #5 clk = 0; rst", "#5 clk = 0; rst"),
    ],
  ])("matches a bench with %s, and is an input", async (_, bench) => {
    const outcome = await recorded(bench).run();
    expect([told(outcome), outcome.read]).toEqual(["pass", expect.arrayContaining(["golden.vcd"])]);
    expect(outcome.compared).toBeGreaterThan(20);
  });

  test("warns of a run that goes on after it", async () => {
    expect(told(await recorded(BENCH, { "tb/tb.v": BENCH.replace("$finish", "#50 $finish") }).run())).toMatch(
      /^warn.*goes on/s,
    );
  });

  test("shows the first difference, and offers the result", async () => {
    const { findings } = await recorded(BENCH, {
      "top.v": COUNTER.replace("n + 1", "n == 3 ? 0 : n + 1"),
    }).run();
    expect(findings).toMatchObject([
      {
        severity: "error",
        file: "golden.vcd",
        message: expect.stringMatching(/^tb: At 45 ?ns, tb\.(dut\.)?n /),
        mismatch: { time: "45000", expected: "0100", actual: "0000" },
        candidate: { expected: "golden.vcd" },
      },
    ]);
  });

  test.each<[string, Files, RegExp, ValueRecord?]>([
    ["a shorter run", { "tb/tb.v": BENCH.replace("repeat (5)", "repeat (4)") }, /ends|short/],
    ["a missing reset", { "top.v": COUNTER.replace("if (rst) n <= 0; else", "") }, /x/],
    ["a renamed signal", { "tb/tb.v": BENCH.replaceAll("rst", "reset") }, /tb\.rst/],
    ["an empty file", { "golden.vcd": "" }, /golden\.vcd/],
    ["a missing text, though the waveform matches", {}, /never printed/, { pass: "ALL OK" }],
    ["a waveform that does not exist", {}, /does not exist yet/, { golden: "new.vcd" }],
  ])("is no match for %s", async (_, changes, message, settings) => {
    const report = told(await recorded(BENCH, changes, settings).run());
    expect(report).toMatch(/^(fail|invalid)/);
    expect(report).toMatch(message);
  });

  test("is not offered by a run that went wrong", async () => {
    const { verdict, findings } = await recorded(BENCH, {
      "tb/tb.v": benchWith(`$error("no"); $finish;`),
    }).run();
    expect([verdict, findings.some(({ candidate }) => candidate)]).toEqual(["fail", false]);
  });

  test("takes filters", async () => {
    const broken = { "top.v": COUNTER.replace("+ 1", "+ 2") };
    expect(told(await recorded(BENCH, broken, { compare: { ignore: ["**n"] } }).run())).toMatch(
      /^(pass|warn)/,
    );
    expect(
      told(await recorded(BENCH, broken, { compare: { clock: "tb.clk", start: "10ns" } }).run()),
    ).toMatch(/^fail/);
  });

  test("may be FST, and IVERILOG_DUMPER changes nothing", async () => {
    const { project, run: packed } = recorded(BENCH, {}, { golden: "golden.fst" });
    execaSync("vcd2fst", ["golden.vcd", "golden.fst"], { cwd: project.root });
    process.env["IVERILOG_DUMPER"] = "lxt2";
    expect(told(await packed().finally(() => delete process.env["IVERILOG_DUMPER"]))).toBe("pass");
  });

  test("of a bench that never ends is capped, and leaves no large file", async () => {
    const { project, run: endless } = recorded(BENCH, { "tb/tb.v": benchWith("", TICKING) }, { dump_mb: 1 });
    expect(told(await endless())).toMatch(/^fail.*outgrew/s);
    const state = path.join(project.root, ".trellis");
    const sizes = readdirSync(state, { recursive: true, encoding: "utf8" }).map(
      (name) => statSync(path.join(state, name)).size,
    );
    expect(Math.max(...sizes)).toBeLessThan(100_000);
  });
});
