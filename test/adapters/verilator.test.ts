// Each build compiles C++ for several seconds, so one design serves many cases.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { benchWith, COUNTER } from "./bench-fixtures.js";
import { Project, told } from "./project.js";

const OK = `$display("ALL OK");`;
const CASES: Record<string, [code: string, fault?: RegExp, bench?: object]> = {
  sound: [`if (n == 5) ${OK} $finish;`],
  drains: [OK],
  reads: [`f = $fopen("five.txt", "r"); f = $fscanf(f, "%d", i); if (i == 5) ${OK}`],
  loads: [
    `if ($value$plusargs("firmware=%s", name)) $readmemh(name, m); if (m[1] == 5) ${OK}`,
    undefined,
    { args: ["+loads", "+firmware=five.hex"] },
  ],
  ticks: [`${OK} ticking = 1;`, undefined, { until: "1us" }],
  stops: [`${OK} $stop;`, undefined, { ends: "$stop" }],
  golden: ["$finish;", undefined, { pass: null, golden: "golden.vcd" }],
  wrong: ["clk = 1; #0.5 clk = 0; #1 $finish;", /tb\.(dut\.)?clk/, { pass: null, golden: "golden.vcd" }],
  error: [`${OK} $error("wrong");`, /tb\/tb.sv:\d+ .*wrong/],
  assertion: [`${OK} assert (n == 4);`, /tb\/tb.sv:\d+ .*assert/i],
  fatal: [`${OK} $fatal(1, "late");`, /late/],
  halts: [`${OK} $stop;`, /called \$stop/],
  late: [`if (n != 4) $finish; ${OK}`, /never printed/],
  trailing: [`${OK} $finish; $display("MISMATCH");`, /printed "MISMATCH"/, { fail: "MISMATCH" }],
  stall: [`${OK} wait (n == 9); $finish;`, /stalled/],
  image: [`$readmemh("absent.hex", m); ${OK}`, /absent\.hex/],
  vectors: [`f = $fopen("absent.txt", "r"); ${OK}`, /cannot read absent\.txt/],
  endless: [`${OK} while (n == 5) #1 clk = 0;`, /did not end/, { timeout: "300ms" }],
  unreset: [`if (idle == 0) ${OK}`, /start at 1: it never printed/],
};

test("benches on Verilator pass and fail as on Icarus, with one build, in a folder with a space", async () => {
  const declarations =
    "reg ticking = 0; always begin wait (ticking); #1; end reg [7:0] m [0:1]; string name; reg idle; always @(posedge clk) if (n == 15 && !rst) idle <= 0;";
  const branches = Object.entries(CASES).map(
    ([name, [code]]) => `if ($test$plusargs("${name}")) begin ${code} end`,
  );
  const project = new Project(
    {
      "top.v": COUNTER,
      "tb/tb.sv": benchWith(branches.join("\n"), declarations),
      "tb/five.txt": "5",
      "five.hex": "0 5",
    },
    "my project",
  );
  writeFileSync(
    path.join(project.root, "old.v"),
    benchWith("$finish;", `initial begin $dumpfile("golden.vcd"); $dumpvars(0, tb.dut); end`),
  );
  execaSync("iverilog", ["-o", "sim", "old.v", "top.v"], { cwd: project.root });
  execaSync("vvp", ["sim"], { cwd: project.root });

  const benches = Object.entries(CASES).map(([name, [, , bench]]) => ({
    top: "tb",
    files: ["tb/tb.sv"],
    pass: "ALL OK",
    args: [`+${name}`],
    ...bench,
  }));
  const outcome = await project.run("rtl.benches", { benches, simulator: "verilator" });
  const lines = told(outcome).split("\n");
  for (const [index, [name, [, fault]]] of Object.entries(CASES).entries()) {
    const own = lines.filter((line) => line.includes(`(bench ${index + 1})`)).join("\n");
    expect.soft(own, name).toMatch(fault ? new RegExp(`^error.*${fault.source}`, fault.flags) : /^$/);
  }
  expect(outcome.read).toEqual(expect.arrayContaining(["tb/five.txt", "five.hex", "golden.vcd"]));
  expect(project.programs.filter((program) => program === "make")).toHaveLength(1);
});
