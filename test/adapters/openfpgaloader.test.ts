import { chmodSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Project, told } from "./project.js";

const ARGS = { bitstream: "-top.bin", board: "ice40_generic" };

// It stops at the name, before it looks for any device.
test("the real program takes the options, and its refusal is a failure", async () => {
  const project = new Project({ "-top.bin": "" });
  const outcome = await project.run("openfpgaloader.program", {
    ...ARGS,
    board: "no such board",
    serial: "--x",
    memory: "flash",
  });
  expect(told(outcome)).toMatch(/^fail.*cannot find board 'no such board'/s);
});

/** With no board to load, a script prints what the program's source does, and exits with 0 as that does. */
test.each([
  ["Loading to CRAM: [=====] 100.00%\\nDone\\nWait for CDONE DONE", "pass"],
  ["Loading to CRAM: [=====] 100.00%\\nDone\\nWait for CDONE FAIL", "fail"],
  ["Writing: [=====] 100.00%\\nDone\\nVerification failed at 512", "fail"],
  ["Erasing: [=====] 100.00%\\nDone\\nError: block protection is set", "fail"],
  ["Parse file DONE", "fail"],
])("the log %j is a %s", async (log, verdict) => {
  const project = new Project({
    "-top.bin": "",
    "bin/openFPGALoader": `#!/bin/sh\nprintf '%b\\n' '${log}'\n`,
  });
  chmodSync(`${project.root}/bin/openFPGALoader`, 0o755);
  vi.stubEnv("PATH", `${project.root}/bin`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await project.run("openfpgaloader.program", ARGS)).verdict).toBe(verdict);
});

test.each([
  [{ board: null }, /"board" or "cable"/],
  [{ bitstream: "top" }, /needs its ending/],
])("%j starts nothing", async (args, message) => {
  const project = new Project({ top: "" });
  expect([told(await project.run("openfpgaloader.program", { ...ARGS, ...args })), project.programs]).toEqual(
    [expect.stringMatching(message), []],
  );
});
