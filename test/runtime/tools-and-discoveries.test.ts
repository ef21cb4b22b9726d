import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Adapter, AdapterOutcome } from "../../src/api/index.js";
import { workflow as w } from "../support/compile.js";
import { checkOf, Project, stepOf } from "../support/project.js";

const PASS: AdapterOutcome = {
  verdict: "pass",
  summary: "",
  findings: [],
  compared: 1,
  read: [],
  outputs: {},
};
const SOURCE = w("phase p { check c: own.tool {} }", "gate g { needs = [p] }");

function adapter(parts: Partial<Adapter>): Adapter {
  const signature = { name: "own.tool", kind: "check", doc: "", args: {}, outputs: {} } as const;
  return { signature, tools: [], run: async () => PASS, ...parts };
}

async function expectPassToEndWith(project: Project, change: () => void): Promise<void> {
  await project.run();
  expect([stepOf(await project.run(), "p").cached, (await project.gate("g")).open]).toEqual([true, true]);
  change();
  expect([(await project.gate("g")).open, stepOf(await project.run(), "p").cached]).toEqual([false, false]);
}

test("an adapter's pass ends with its tool's version", async () => {
  const tools = [{ program: "cat", versionArgs: ["../version"], packages: { apt: "", dnf: "", brew: "" } }];
  const project = new Project(SOURCE, { "../version": "1" }, [adapter({ tools })]);
  await expectPassToEndWith(project, () => project.write("../version", "2"));
});

test("a command's pass ends when a program that it names is replaced", async () => {
  const check = 'check c { run = "tool", inputs = ["main.trellis"], env = { PATH = "../bin" } }';
  const project = new Project(w(`phase p { ${check} }`, "gate g { needs = [p] }"), {
    "../bin/tool": "#!/bin/sh\n",
  });
  await expectPassToEndWith(project, () => project.write("../bin/tool", "#!/bin/sh\n# newer\n"));
});

test("an adapter's pass ends when a file appears where it searched in vain", async () => {
  const project = new Project(SOURCE, {}, [
    adapter({ run: async () => ({ ...PASS, read: ["first/defs.vh"] }) }),
  ]);
  await expectPassToEndWith(project, () => project.write("first/defs.vh", ""));
});

test("an include that is edited after an adapter has read it voids the result", async () => {
  const run: Adapter["run"] = async (_args, { root, workDir }) => {
    readFileSync(join(root, "defs.vh"));
    // File times are coarse, so the edit is repeated until it is dated after the start.
    await vi.waitUntil(() => {
      project.write("defs.vh", "edited");
      return statSync(project.path("defs.vh")).ctimeMs > statSync(workDir).ctimeMs;
    }, 30_000);
    return { ...PASS, read: ["defs.vh"] };
  };
  const project: Project = new Project(SOURCE, { "defs.vh": "" }, [adapter({ run })]);
  expect(checkOf(await project.run(), "p.c")).toMatchObject({
    status: "failed",
    summary: "its result is void: defs.vh changed while it ran",
  });
});
