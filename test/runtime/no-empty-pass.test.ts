import { expect, test } from "vitest";
import type { Adapter, AdapterOutcome } from "../../src/api/index.js";
import { types } from "../../src/api/index.js";
import { PASSES, workflow as w } from "../support/compile.js";
import { checkOf, Project, statuses, stepOf } from "../support/project.js";

const gated = (check: string) => w(`mandatory phase p { check c${check} }`, "gate g { needs = [p] }");

test.each([
  ['run = "exit 3"', "failed", "exited with code 3"],
  ['run = "kill -9 $$"', "failed", "SIGKILL"],
  ['run = """\nfalse\ntrue\n"""', "failed", "exited with code 1"],
  ['run = "false\\ntrue"', "failed", "exited with code 1"],
  ['run = "true", inputs = if true then [] else ["a"]', "failed", "name no file"],
  ['run = "sleep 600", timeout = 50ms', "failed", "timed out after 50ms"],
  ['run = "echo FAIL", expect = "ALL OK"', "failed", 'never printed "ALL OK"'],
  ['run = "true", inputs = ["main.trellis", "rtl/*.v"]', "failed", "`rtl/*.v` matches no file"],
  ['run = "true", inputs = ["*.trellis", "!main.trellis"]', "failed", "matches no file"],
  ['run = "true", outputs = ["out.bin"]', "failed", "did not write `out.bin`"],
  ['run = "true", outputs = ["old.bin"]', "failed", "what is there is from before"],
  ['run = "true", dir = "nowhere"', "failed", "is no folder"],
  ['run = "no-such-tool"', "error", "`no-such-tool` was not found"],
  ['run = "no-such-tool | cat"', "error", "`no-such-tool` was not found"],
  ['run = ["no-such-tool"]', "error", "`no-such-tool` was not found"],
  ['run = "./old.bin"', "error", "cannot be run"],
  ['run = "no-such-tool", severity = warn', "error", "was not found"],
  ['run = "true", version = "false"', "error", "should print a version"],
])("%s keeps the gate shut", async (body, status, says) => {
  const summary = await new Project(gated(` { ${body} }`), { "old.bin": "" }).run();
  expect([summary.status, statuses(summary)]).toEqual([status, { p: status, g: "blocked" }]);
  expect(checkOf(summary, "p.c").summary).toContain(says);
});

test.each(["severity = warn", "when = false", "from = strict"])(
  "a mandatory phase whose only check has %s fails",
  async (attribute) => {
    const summary = await new Project(gated(` { run = "true", ${attribute} }`)).run();
    expect(statuses(summary)).toEqual({ p: "failed", g: "blocked" });
    expect(stepOf(summary, "p").reason).toContain("no blocking check ran");
  },
);

test("a failure with severity = warn is shown and stops nothing", async () => {
  const source = w(
    `mandatory phase p { check style { run = "false", severity = warn }, ${PASSES} }`,
    "gate g { needs = [p] }",
  );
  const summary = await new Project(source).run();
  expect(summary).toMatchObject({ status: "passed", verdict: "warn" });
  expect([checkOf(summary, "p.style").verdict, statuses(summary)["g"]]).toEqual(["warn", "passed"]);
});

test("the output of a check that only warned of its failure is not used", async () => {
  const source = w(
    'phase p { check a { run = "false", severity = warn }, check b { run = "echo ${p.a.stdout}" } }',
  );
  expect(checkOf(await new Project(source).run(), "p.b")).toMatchObject({ status: "failed" });
});

test("a profile that leaves a stage out blocks the gate, and does not fail the run", async () => {
  const project = new Project(
    w(
      `phase a { ${PASSES} }`,
      `mandatory phase b { from = standard, ${PASSES} }`,
      "gate g { needs = [a, b] }",
    ),
  );
  const summary = await project.run({ profile: "fast" });
  expect([summary.status, statuses(summary)]).toEqual([
    "passed",
    { a: "passed", b: "blocked", g: "blocked" },
  ]);
  expect((await project.gate("g", { profile: "fast" })).open).toBe(false);
});

test("a gate with all before it left out does not open", async () => {
  const summary = await new Project(
    w(`phase a { from = strict, ${PASSES} }`, "gate g { needs = [a] }"),
  ).run();
  expect(statuses(summary)).toEqual({ g: "blocked" });
});

const PASS: AdapterOutcome = {
  verdict: "pass",
  summary: "",
  findings: [],
  compared: 1,
  read: [],
  outputs: { n: 1 },
};
const packages = { apt: "absent-tool", dnf: "absent-tool", brew: "absent-tool" };

test.each<[string, Partial<Adapter>, string, string]>([
  ["compares nothing", { run: async () => ({ ...PASS, compared: 0 }) }, "failed", "nothing was examined"],
  [
    "passes with an error",
    { run: async () => ({ ...PASS, findings: [{ severity: "error", message: "" }] }) },
    "failed",
    "",
  ],
  ["omits an output", { run: async () => ({ ...PASS, outputs: {} }) }, "error", "gave no `n`"],
  ["throws", { run: () => Promise.reject(new Error("oops")) }, "error", "oops"],
  [
    "lacks its tool",
    { tools: [{ program: "absent-tool", versionArgs: [], packages }] },
    "error",
    "install absent-tool",
  ],
])("an adapter that %s does not pass", async (_name, fault, status, says) => {
  const adapter: Adapter = {
    signature: {
      name: "own.count",
      kind: "check",
      doc: "",
      args: {},
      outputs: { n: { type: types.number, doc: "" } },
    },
    tools: [],
    run: async () => PASS,
  };
  const source = gated(": own.count {}");
  expect((await new Project(source, {}, [adapter]).run()).status).toBe("passed");
  const summary = await new Project(source, {}, [{ ...adapter, ...fault }]).run();
  expect(checkOf(summary, "p.c")).toMatchObject({ status, summary: expect.stringContaining(says) });
});
