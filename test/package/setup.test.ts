import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Project, REPOSITORY } from "../support/project.js";
import { inTerminal } from "../support/terminal.js";

const SETUP = [process.execPath, "scripts/setup.js"];

/** A machine that has only Yosys, and whose package manager takes notes and installs nothing. */
function bareMachine(): Project {
  const machine = new Project("", { "bin/yosys": "#!/bin/sh\n", "bin/sudo": '#!/bin/sh\n"$@"\n' });
  machine.write("bin/apt-get", `#!/bin/sh\necho "$*" >> '${machine.path("../notes")}'\necho installing\n`);
  // A copy, since a build of the repository would pull `dist` from under other tests.
  for (const file of ["scripts/build.js", "package-lock.json", "node_modules/.package-lock.json"])
    machine.write(file, "");
  machine.write("package.json", '{ "type": "module" }');
  for (const file of ["scripts/setup.js", "scripts/installing.js"])
    cpSync(join(REPOSITORY, file), machine.path(file));
  return machine;
}

test("set-up says what it installs before it does, and stops if that did not help", async () => {
  const machine = bareMachine();
  const options = {
    cwd: machine.root,
    env: { PATH: machine.path("bin") },
    stdin: "ignore",
    reject: false,
  } as const;
  const { exitCode, stdout, stderr } = await execa(SETUP[0]!, SETUP.slice(1), options);
  expect(stdout).toMatch(/missing: iverilog, verilator, .*icepack.*\.[^]*apt-get install[^]*installing/);
  expect(machine.notes()).toEqual([
    "update",
    expect.stringMatching(/^install --yes --no-install-recommends iverilog verilator .*fpga-icestorm/),
  ]);
  expect([exitCode, stderr]).toEqual([4, expect.stringContaining("Install iverilog, verilator")]);
});

test.each([
  ["n\n", 0],
  ["y\n", 2],
])("on a terminal it asks first, and %j starts the package manager %i times", async (answer, calls) => {
  const machine = bareMachine();
  await inTerminal(SETUP, { cwd: machine.root, env: { PATH: machine.path("bin") }, prompt: "[y/N]", answer });
  expect(machine.notes()).toHaveLength(calls);
});
