import { describe, expect, test } from "vitest";
import { types, type Adapter } from "../../src/api/index.js";
import { telling } from "../report/support.js";
import { workflow } from "../support/compile.js";
import { Project } from "../support/project.js";

function recording(name: string, kind: "check" | "action", keys: unknown[] = []): Adapter {
  return {
    signature: { name, kind, doc: "", args: { key: { type: types.secret, doc: "" } }, outputs: {} },
    tools: [],
    run: async ({ key }) => {
      keys.push(key);
      return { verdict: "pass", summary: "", findings: [], compared: 1, read: [], outputs: {} };
    },
  };
}

describe("an adapter of the caller's own", () => {
  test("takes a literal for a secret, which is not stored", async () => {
    const keys: unknown[] = [];
    const source = workflow('action a: own.login { risk = L1, key = "hunter2" }');
    const project = new Project(source, {}, [recording("own.login", "action", keys)]);
    expect((await project.load()).plan.secrets).toEqual(["a.key"]);
    expect([(await project.run()).status, keys]).toEqual(["passed", ["hunter2"]]);
    expect(project.state()).not.toContain("hunter2");
  });

  test("replaces a built-in action of its name", async () => {
    const keys: unknown[] = [];
    const source = workflow('action a: openplc.download { risk = L1, key = "k" }');
    await new Project(source, {}, [recording("openplc.download", "action", keys)]).run();
    expect(keys).toEqual(["k"]);
  });

  test("does not replace a built-in check", async () => {
    const source = workflow('phase p { check c: yosys.check { key = "k" } }');
    const loading = new Project(source, {}, [recording("yosys.check", "check")]).load();
    await expect(loading).rejects.toHaveProperty("diagnostics");
  });
});

test("an adapter that says pass of a case that failed has failed", async () => {
  const cases = [{ name: "a", passed: false, requirements: [] }];
  const project = new Project(workflow("phase p { check c: own.run {} }"), {}, [
    telling("own.run", { cases }),
  ]);
  expect((await project.run()).status).toBe("failed");
});
