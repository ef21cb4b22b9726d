import { expect, test } from "vitest";
import { compileProject } from "../../src/api/compile.js";
import { checkIds, diagnose, L2, PASSES, planOf, workflow as w } from "../support/compile.js";
import { checkOf, Project, statuses } from "../support/project.js";

const norm = (command: string, more = "") =>
  `rules:\n  - { id: N, type: norm, check: { command: ${JSON.stringify(command)}, expect: ok }${more} }\n`;
const FILES = { "rules/n.yaml": norm("echo ok") };
const POLICY = 'policy p { rules = ["rules/**/*.yaml"] }';
const BUILD = 'check c { run = "make", outputs = ["a"] }';

test.each<[string, string, string[], profile?: string]>([
  [
    "the phase of its policy",
    w(`mandatory phase a { ${POLICY} }`, 'phase b { needs = [a], task = "x" }'),
    ["a"],
  ],
  [
    "the last tasks, and not before a plan's approval",
    w(
      POLICY,
      'phase a { task = "x" }',
      "gate g { needs = [a], approval = true }",
      'phase b { needs = [g], task = "x" }',
      `phase c { needs = [b], ${PASSES} }`,
    ),
    ["b"],
  ],
  [
    "the last phases",
    POLICY + "\n" + w(`phase a { ${PASSES} }`, `phase b { needs = [a], ${PASSES} }`, `phase c { ${PASSES} }`),
    ["b", "c"],
  ],
  [
    "a phase before an earlier gate",
    w(POLICY, `phase a { ${PASSES} }`, "gate g { needs = [a] }", `phase b { needs = [g], ${PASSES} }`),
    ["a", "b"],
  ],
  [
    "a phase before a gate that publishes, though a task follows",
    w(
      POLICY,
      `phase a { ${BUILD} }`,
      "gate g { needs = [a], publish = { a = a.c.outputs } }",
      'phase b { needs = [g], task = "x" }',
    ),
    ["a", "b"],
  ],
  [
    "a branch with no task",
    w(
      POLICY,
      'phase a { task = "x" }',
      `phase b { ${PASSES} }`,
      `action d { needs = [b], ${L2}, run = "true" }`,
    ),
    ["a", "b"],
  ],
  [
    "a phase that the profile keeps",
    w(
      POLICY,
      `phase a { ${PASSES} }`,
      'phase b { needs = [a], from = strict, task = "x" }',
      "gate g { needs = [b] }",
    ),
    ["a"],
  ],
  [
    "a phase that can run",
    w(POLICY, `phase a { ${PASSES} }`, `mandatory phase b { needs = [a], from = standard, ${PASSES} }`),
    ["a"],
    "fast",
  ],
  ["a phase of its own where there is none", w(POLICY, "gate norms { approval = true }"), ["norms_2"]],
  [
    "a used workflow",
    `workflow part { ${POLICY}, phase a { ${PASSES} } }\n${w("use u: part {}", `phase b { ${PASSES} }`)}`,
    ["u.a"],
  ],
  [
    "the user of a workflow with no steps",
    `workflow part { ${POLICY} }\n${w("use u: part {}", `phase b { ${PASSES} }`)}`,
    ["b"],
  ],
])("a norm is checked in %s", (_name, source, phases, profile) => {
  expect(diagnose(source, FILES)).toEqual([]);
  const ids = checkIds(planOf(source, { profile }, FILES));
  expect(ids.filter((id) => id.endsWith(".N"))).toEqual(phases.map((id) => `${id}.N`));
});

test("a norm's check takes no other's name", () => {
  expect(checkIds(planOf(w(POLICY, 'phase a { check N { run = "true" } }'), {}, FILES))).toEqual([
    "a.N",
    "a.N_2",
  ]);
});

test.each([
  ["x=ok; echo ${x}", "", "passed", "pass"],
  ["echo no", "", "blocked", "fail"],
  ["false\necho ok", "", "blocked", "fail"],
  ["echo no", ", action: warn", "passed", "warn"],
])("the norm %j%s leaves the gate %s", async (command, more, gate, verdict) => {
  const source = w(POLICY, `phase a { ${PASSES} }`, "gate g { needs = [a] }");
  const summary = await new Project(source, { "rules/n.yaml": norm(command, more) }).run();
  expect([statuses(summary)["g"], checkOf(summary, "a.N").verdict]).toEqual([gate, verdict]);
});

test("mistakes are told at the rule file's line", () => {
  expect(diagnose(POLICY, { ...FILES, "rules/sub/o.yaml": `\n${norm("true")}` })).toMatchObject([
    {
      code: "bad-rule-file",
      file: "rules/sub/o.yaml",
      line: 3,
      related: [{ file: "rules/n.yaml", line: 2 }],
    },
  ]);
  expect(diagnose(POLICY, { "rules/n.yaml": norm("true", ", scope: worktree") })).toMatchObject([
    { code: "rule-meaning", severity: "warning", line: 2 },
  ]);
  expect(
    diagnose('policy p { rules = ["rules", "!rules/x.*"] }', {
      ...FILES,
      "rules/x.yaml": "[",
      "rules/a.md": "",
    }),
  ).toMatchObject([{ code: "rule-meaning", message: expect.stringContaining("rules/a.md") }]);
});

test("the plan cache notices a rule file that is edited, added or removed", async () => {
  const project = new Project(`import "team/p.trellis"\n${w(`phase a { ${PASSES} }`)}`, {
    "team/p.trellis": POLICY,
    "team/rules/n.yaml": norm("echo ok"),
  });
  const ids = async () => checkIds((await project.load({ cache: true })).plan).slice(1);
  expect(await ids()).toEqual(["a.N"]);
  project.edit("team/rules/n.yaml", "id: N", "id: M");
  expect(await ids()).toEqual(["a.M"]);
  project.write("team/rules/deep/o.yaml", norm("true"));
  expect(await ids()).toEqual(["a.N", "a.M"]);
  project.remove("team/rules/n.yaml");
  expect(await ids()).toEqual(["a.N"]);
  const { ruleFiles, plan } = compileProject({ root: project.root, name: "main.trellis" }, [], {});
  expect(ruleFiles).toEqual(["team/rules/**/*.yaml"]);
  expect(plan.policies.at(-1)!.files).toEqual(ruleFiles);
});
