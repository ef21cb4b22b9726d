import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/runtime/process/tools.js";
import { checkOf, Project, scratchFolder, statuses } from "../support/project.js";

const uart = () => Project.copyOf("test/acceptance/uart");
const RELEASE = ".trellis/release/uart/rtl.release";
const STAGES = {
  "rtl.static": "passed",
  "rtl.simulate": "passed",
  "rtl.build": "passed",
  "rtl.release": "passed",
};

test("it goes through the tools, waits for an approval, and only then is flashed", async () => {
  const project = uart();
  expect(await project.json("check")).toEqual({ exitCode: 0, diagnostics: [] });
  const waiting = await project.json("run");
  expect([waiting.exitCode, waiting.status, statuses(waiting)]).toEqual([
    3,
    "waiting",
    { ...STAGES, flash: "waiting" },
  ]);
  expect(checkOf(waiting, "rtl.build.synth").outputs).toMatchObject({
    cells: expect.any(Number),
    flip_flops: 21,
  });
  expect((await project.cli("gate rtl.release")).exitCode).toBe(0);

  const shown = await project.cli("approve flash");
  expect(shown.exitCode).toBe(3);
  for (const text of [`cp ${RELEASE}/netlist.json board.json`, "bench board", "old image", "serial link"]) {
    expect(shown.stdout).toContain(text);
  }
  expect([(await project.cli("run")).exitCode, project.has("board.json")]).toEqual([3, false]);

  expect((await project.cli("approve flash --yes")).exitCode).toBe(0);
  expect(await project.json("run")).toMatchObject({ exitCode: 0, status: "passed", run: waiting.run });
  expect(project.read("board.json")).toBe(project.read(`${RELEASE}/netlist.json`));
  expect(JSON.parse(project.read("board.json")).modules).toHaveProperty("uart_tx");

  project.remove("board.json");
  const again = await project.json("run");
  expect([again.exitCode, project.has("board.json")]).toEqual([3, false]);
  expect(again.steps.slice(0, 3)).toMatchObject([{ cached: true }, { cached: true }, { cached: true }]);
});

test("one wrong bit stops it, approved or not, with the signal and the cycle named", async () => {
  const project = uart();
  await project.cli("run");
  await project.cli("approve flash --yes");
  project.edit("rtl/uart_tx.v", "{1'b1, data, 1'b0}", "{1'b1, data ^ 8'h10, 1'b0}");
  expect(await project.json("gate rtl.release")).toMatchObject({
    exitCode: 1,
    reason: expect.stringContaining("rtl/uart_tx.v changed"),
  });

  const { exitCode, stdout } = await project.cli("run");
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/REQ-1.*\btx\b.*cycle 13|\btx\b.*cycle 13[^]*REQ-1/);
  expect(project.read(/kept: (.*\.vcd)/.exec(stdout)![1]!)).toContain("$enddefinitions");
  expect([project.has("board.json"), project.has(RELEASE)]).toEqual([false, false]);

  const summary = await project.json("verify");
  expect(statuses(summary)).toEqual({
    ...STAGES,
    "rtl.simulate": "failed",
    "rtl.build": "blocked",
    "rtl.release": "blocked",
  });
  expect(checkOf(summary, "rtl.simulate.match").findings[0]!.mismatch).toEqual({
    signal: "tx",
    time: "13",
    expected: "0",
    actual: "1",
  });
});

test("the fast profile passes, and opens nothing", async () => {
  const project = uart();
  const summary = await project.json("run --profile fast");
  expect([summary.exitCode, ...Object.values(statuses(summary))]).toEqual([
    0,
    "passed",
    "blocked",
    "blocked",
    "blocked",
    "blocked",
  ]);
  expect((await project.cli("gate rtl.release --profile fast")).exitCode).toBe(1);
});

test("a scenario with an unknown column exits 2, naming its place", async () => {
  const project = uart();
  project.edit("spec/frame.csv", "ready,tx", "ready,txd");
  expect(await project.cli("verify")).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/spec\/frame.csv:2:\d+.*txd/),
  });
});

test("an edited include or memory image closes the gate", async () => {
  const project = new Project(
    'workflow w { use r: std.fpga { sources = ["rom.v"], top = "rom", scenarios = ["s.csv"] } }',
    {
      "rom.v": `\`include "mask.vh"
      module rom (input a, output [7:0] q);
        reg [7:0] words[0:1];
        initial $readmemh("rom.hex", words);
        assign q = words[a] & \`MASK;
      endmodule\n`,
      "mask.vh": "`define MASK 8'hff\n",
      "rom.hex": "11\n22\n",
      "s.csv": "cycle,a,q\n0,0,0x11\n1,1,0x22\n",
    },
  );
  for (const [file, good, bad] of [
    ["mask.vh", "ff", "0f"],
    ["rom.hex", "22", "23"],
  ] as const) {
    expect((await project.run()).status).toBe("passed");
    project.edit(file, good, bad);
    expect((await project.gate("r.release")).reason).toContain(`${file} changed`);
    expect(statuses(await project.run())["r.simulate"]).toBe("failed");
    project.edit(file, bad, good);
  }
});

test("a missing tool exits 4 and says how to install it, even with a cached pass", async () => {
  const project = uart();
  await project.cli("verify");
  const PATH = scratchFolder();
  symlinkSync(findProgram("cp", "/")!, join(PATH, "cp"));
  expect(await project.cli("verify", { PATH })).toMatchObject({
    exitCode: 4,
    stdout: expect.stringMatching(/`yosys` is not installed.*install yosys/),
  });
  const { exitCode, needs } = await project.json("doctor", { PATH });
  expect([
    exitCode,
    needs.map(({ name, present }: { name: string; present: boolean }) => `${name} ${present}`),
  ]).toEqual([4, ["verilator false", "yosys false", "iverilog false", "vvp false", "cp true"]]);
  expect((await project.cli("doctor")).exitCode).toBe(0);
});

test("its plan is the same bytes in any folder, and runs without its source", async () => {
  const [project, elsewhere] = [uart(), uart()];
  const { stdout: plan } = await project.cli("compile --profile standard --target plan");
  expect((await elsewhere.cli("-C spec compile", { TZ: "Asia/Tokyo", LANG: "tr_TR.UTF-8" })).stdout).toBe(
    plan,
  );
  project.write("plan.json", plan);
  project.remove("main.trellis");
  expect((await project.cli("run --plan plan.json")).exitCode).toBe(3);
  expect((await project.cli("approve flash --yes")).exitCode).toBe(0);
  expect([(await project.cli("run --plan plan.json")).exitCode, project.has("board.json")]).toEqual([
    0,
    true,
  ]);
});
