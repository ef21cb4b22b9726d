import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN, Project, REPOSITORY } from "../support/project.js";

async function documentedSetUp() {
  const page = readFileSync(join(REPOSITORY, "docs/editors.md"), "utf8");
  const [current, old] = [...page.matchAll(/```lua\n(.*?)```/gs)].map(([, lua]) => lua!);
  const { stdout } = await execa("nvim", ["--version"]);
  return stdout.startsWith("NVIM v0.7.") ? old! : current!;
}

test("Neovim, set up as the manual says, shows mistakes, mends them and knows the gate", async () => {
  const project = Project.copyOf("examples/starter");
  await project.cli("verify");
  project.edit("src/starter.st", "END_PROGRAM", "(* edited *)\nEND_PROGRAM");
  project.write("../init.lua", await documentedSetUp());
  project.write("../bin/trellis", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  const script = join(import.meta.dirname, "neovim.lua");
  await execa("nvim", ["--headless", "-n", "-i", "NONE", "-u", "../init.lua", "-S", script], {
    cwd: project.root,
    stdin: "ignore",
    env: {
      PATH: project.path("../bin") + delimiter + process.env["PATH"],
      HOME: project.path(".."),
      SEEN: project.path("../seen.json"),
    },
  });
  const seen = JSON.parse(project.read("../seen.json"));
  expect(seen.problem).toBeUndefined();
  expect(seen.misspelt).toEqual({ text: "relaese", message: expect.stringContaining("`release`") });
  expect(seen.text).toContain('\n    assessment = "电机 🚀", needs = [motor.release]\n');
  expect(seen.text).toContain("${motor.release.program}");
  expect(seen.hover).toContain("plc");
  expect(seen.definition).toMatch(/stdlib\/plc\.trellis$/);
  expect(seen.lens).toMatch(/logic\.release: stale.*src\/starter\.st/);
  expect(seen.program.text).toBe("nowhere");
  expect(seen.scenario.text).toBe("strat");
});
