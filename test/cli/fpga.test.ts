import { expect, test } from "vitest";
import { BIN, checkOf, Project } from "../support/project.js";
import { diagnose } from "../support/compile.js";
import { inTerminal } from "../support/terminal.js";

const pwm = () => Project.copyOf("examples/pwm");
const GOLDEN = "tb/pwm.vcd";
/** The same duty cycle in another shape, so that only the waveform differs. */
const reshape = (project: Project) =>
  project.edit("rtl/pwm.v", "{1'b0, phase} < held", "{1'b0, ~phase} < held");

test("a gate on a bench closes when its image, its bench or its golden waveform changes", async () => {
  const project = pwm();
  expect((await project.verify()).verdict).toBe("pass");
  for (const file of ["tb/duties.hex", "tb/pwm_tb.v", GOLDEN]) {
    const text = project.read(file);
    project.write(file, `${text}\n`);
    expect((await project.gate("rtl.release")).open, file).toBe(false);
    project.write(file, text);
  }
  expect((await project.gate("rtl.release")).open).toBe(true);
});

test("a gate on a bitstream closes when its pin file changes", async () => {
  const project = Project.copyOf("examples/blink");
  await project.verify();
  expect((await project.gate("rtl.release")).open).toBe(true);
  project.edit("icestick.pcf", "led 95", "led 96");
  expect((await project.gate("rtl.release")).open).toBe(false);
});

test("`wave accept` shows the difference, changes nothing unasked, and keeps the old waveform", async () => {
  const project = pwm();
  const old = project.read(GOLDEN);
  expect((await project.cli("wave accept --yes")).exitCode).toBe(2);
  reshape(project);
  expect(await project.cli("run")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("trellis wave accept"),
  });

  const shown = await project.cli("wave accept");
  expect([shown.exitCode, shown.stdout]).toEqual([3, expect.stringMatching(/out is 0, but 1 is expected/)]);
  const command = [process.execPath, BIN, "wave", "accept"];
  await inTerminal(command, { cwd: project.root, prompt: "[y/N]", answer: "n\n" });
  expect((await project.cli("wave accept other.vcd --yes")).exitCode).toBe(2);
  expect(project.read(GOLDEN)).toBe(old);

  const { exitCode, waveforms } = await project.json(`wave accept ${GOLDEN} --yes`);
  expect([exitCode, project.read(waveforms[0].previous)]).toEqual([0, old]);
  expect((await project.cli("gate rtl.release")).exitCode).toBe(1);
  expect((await project.cli("run")).exitCode).toBe(0);
});

test("`wave accept` makes a first waveform, as FST too, but only from the bytes that the run left", async () => {
  const project = pwm();
  project.edit("main.trellis", GOLDEN, "new/pwm.fst");
  const { candidate } = checkOf(await project.run(), "rtl.simulate.benches").findings[0]!;
  const left = project.read(candidate!.actual);
  project.write(candidate!.actual, left.slice(0, -20));
  expect([(await project.cli("wave accept --yes")).exitCode, project.has("new")]).toEqual([1, false]);
  project.write(candidate!.actual, left);
  expect((await project.cli("wave accept --yes")).exitCode).toBe(0);
  expect((await project.run()).verdict).toBe("pass");
});

test.each([
  ["counter", "cycle,rst,enable,digit,"],
  ["debounce", "cycle,rst,raw,clean,#\n0,,,x,"],
  ["starter", "scan,start,stop,overload,line,star,delta,#\n0,,,,x,x,x,"],
])(
  "`scenario new` writes a table for %s that cannot pass as it is, and never overwrites",
  async (name, rows) => {
    const project = Project.copyOf(`examples/${name}`);
    expect((await project.cli("scenario new spec/new.csv")).exitCode).toBe(0);
    expect(project.read("spec/new.csv")).toContain(rows);
    expect((await project.cli("verify")).exitCode).toBe(2);
    expect(await project.cli("scenario new spec/new.csv")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("exists"),
    });
  },
);

test("`scenario new` needs no workflow, and keeps a port's name from being a formula", async () => {
  const project = new Project("", {
    "a.v": "module a(input clk, input \\=cmd,1 , inout sda, output y); assign y = sda; endmodule",
    "b.v": "module a; wire; endmodule",
  });
  const { stdout } = await project.cli("scenario new --sources a.v --top a --clock clk");
  expect(stdout).toContain('cycle," =cmd,1",sda.in,sda,y,#');
  expect(await project.cli("scenario new --sources b.v --top a")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("b.v:"),
  });
  expect((await project.cli("scenario new --sources gone.v --top a")).exitCode).toBe(2);
});

test("a VCD is a scenario", async () => {
  const project = pwm();
  project.write(
    "main.trellis",
    `workflow w { use rtl: std.fpga { sources = ["rtl/*.v"], top = "pwm", clock = "clk", scenarios = ["${GOLDEN}"] } }`,
  );
  expect(checkOf(await project.run(), "rtl.build.replay").summary).toMatch(
    /^1 scenario, 3\d values compared/,
  );
  reshape(project);
  expect(checkOf(await project.run(), "rtl.simulate.match").findings[0]).toMatchObject({
    file: GOLDEN,
    mismatch: { signal: "out" },
  });
});

test("the tools of a design follow its language, also behind a list", async () => {
  const project = Project.copyOf("examples/debounce");
  project.write("all.f", "rtl/debounce.vhd");
  project.edit("main.trellis", "rtl/*.vhd", "all.f");
  project.edit("main.trellis", 'simulator = "ghdl"', "");
  const { stdout } = await project.cli("doctor");
  expect([/ghdl/.test(stdout), /verilator/.test(stdout)]).toEqual([true, false]);
  expect(await project.cli("run", { PATH: project.root })).toMatchObject({
    exitCode: 4,
    stdout: expect.stringContaining("`ghdl` is not installed"),
  });
});

const design = (settings: string) => `use rtl: std.fpga { sources = ["*.v"], top = "top"\n${settings} }`;

test("with neither scenarios nor benches the gate stays closed", async () => {
  const project = new Project(`workflow w { ${design("")} }`, {
    "top.v": "module top(input a, output y); assign y = a; endmodule",
  });
  expect(await project.cli("run")).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("no scenarios"),
  });
});

test.each([
  ["no synthesis and nothing in its place", design('synthesis = "none"'), /no-blocking-check/],
  ["no static check", design('linter = "none", structure = "none"'), /no-blocking-check/],
  ["a misspelt field of a bench", design('benches = [{ top = "tb", pas = "OK" }]'), /pass/],
  [
    "a check of its own in the place of one that runs",
    design('benches = [{ top = "tb" }]\nphase simulate { check benches { run = "true" } }'),
    /duplicate/,
  ],
  [
    "a board that is programmed below L3",
    `${design('device = "hx1k"')}\naction a: openfpgaloader.program { needs = [rtl.release], risk = L2, impact = ["x"], bitstream = rtl.release.bitstream }`,
    /risk-too-low/,
  ],
])("the compiler reports a workflow with %s", (_, body, message) => {
  expect(JSON.stringify(diagnose(`workflow w { ${body} }`))).toMatch(message);
});

test("a bitstream is never built without the checks of its netlist", async () => {
  const settings = 'synthesis = "none", device = "hx1k-tq144", scenarios = ["s.csv"]';
  const { plan } = await new Project(`workflow w { ${design(settings)} }`).load();
  expect(JSON.stringify(plan)).toMatch(/rtl\.build\.synth.*rtl\.build\.replay.*rtl\.build\.place/);
});

test("a table with repeated values converts to a diagram with no glitches", async () => {
  const project = new Project("", { "t.csv": "cycle,a,n\n0,1,5\n1,1,5\n2,0,5\n" });
  await project.cli("wave convert t.csv t.json");
  expect(JSON.parse(project.read("t.json")).signal).toMatchObject([
    { wave: "1.0" },
    { wave: "=..", data: ["5"] },
  ]);
});

test("a workflow's own checks and files may have the names of those that are off", async () => {
  const own = `scenarios = ["s.csv"]
    phase simulate { check benches { run = "true", inputs = ["top.v"] } }
    phase build { check place { run = "cp top.v out.bin", inputs = ["top.v"], outputs = { image = "out.bin" } } }
    gate release { publish = { bitstream = build.place.image } }`;
  const project = new Project(
    `workflow w { ${design(own)}\naction show { needs = [rtl], risk = L0, run = "cat \${rtl.build.place.image}" } }`,
    {
      "top.v": "module top(input a, output y); assign y = a; endmodule",
      "s.csv": "cycle,a,y\n0,1,1\n",
    },
  );
  expect((await project.run()).verdict).toBe("pass");
  expect(project.has(".trellis/release/w/rtl.release/out.bin")).toBe(true);
});
