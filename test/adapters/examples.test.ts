import { expect, test } from "vitest";
import { filesIn, Project, told } from "./project.js";

test.each([
  ["counter", { top: "counter", clock: "clk" }],
  ["alu", { top: "alu", parameters: { WIDTH: 16 } }],
])("the %s example passes every check with no warning", async (name, args) => {
  const project = new Project(filesIn(`examples/${name}`));
  for (const adapter of ["verilator.lint", "yosys.check", "icarus.scenarios"]) {
    expect(told(await project.run(adapter, args)), adapter).toBe("pass");
  }
  expect(told(await project.replay(args))).toBe("pass");
});
