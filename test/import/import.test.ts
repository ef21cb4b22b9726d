import fc from "fast-check";
import { stringify as toToml } from "smol-toml";
import { expect, test } from "vitest";
import { stringify as toYaml } from "yaml";
import { convert } from "../../src/api/import/convert.js";
import { importSettings } from "../../src/api/import/import.js";
import { placeOf } from "../../src/compiler/rule-files/datum.js";
import { SourceFile } from "../../src/compiler/source.js";
import { constant } from "../../src/plan/expr.js";
import { checkIds, diagnose, planOf } from "../support/compile.js";
import { Project, statuses } from "../support/project.js";

function converted(settings: string, name = "trellis.toml", rules: string[] = []) {
  const ruleFiles = rules.map((text) => new SourceFile("rules/r.yaml", text));
  const { text, problems } = convert({
    project: new SourceFile(name, settings),
    ruleFiles,
    folderName: "here",
  });
  expect(diagnose(text ?? "")).toEqual([]);
  const said = problems.map(
    ({ severity, span, message, help }) => `${severity} ${placeOf(span)} ${message}. ${help}`,
  );
  return { text, said };
}

function sample(): Project {
  const project = Project.copyOf("test/acceptance/import");
  project.remove("main.trellis");
  return project;
}

const step = (name: string, ...lines: string[]) => `[[workflow]]\nname = "${name}"\n${lines.join("\n")}\n`;
const TASK = 'description = "Do it"';
const COMMAND = 'verify_command = "true"';

test("the sample settings become a workflow with nothing lost", () => {
  const { text, diagnostics } = importSettings({ cwd: sample().root });
  expect(diagnostics).toMatchObject([
    { severity: "warning", file: "trellis.toml", line: 18, related: [{ line: 17 }] },
  ]);
  expect(diagnose(text!)).toEqual([]);
  const plan = planOf(text!);
  expect(plan.policies.flatMap(({ rules }) => rules.map(({ effect, match }) => [effect, match]))).toEqual([
    ["allow", { write: ["src/**", "tests/**", "docs/**"] }],
    ["deny", { write: ["vendor/**", "dist/**"] }],
    ["deny", { exec: ["git push", "rm -rf"] }],
    ["deny", { sql: ["DROP TABLE"] }],
    ["ask", { exec: ["git merge", "pnpm publish"] }],
    ["deny", { write: ["src/ledger/public/**"] }],
    ["guide", {}],
    ["deny", { write: ["src/deploy/*", "src/deploy/*/**", "**/*.pem"] }],
    ["deny", { exec: ["git rebase*", "git clean -f*"] }],
  ]);
  expect(plan).toMatchObject({
    workflow: "billing-api",
    settings: { memory: { enabled: true, every: 4 } },
    steps: [
      { id: "analyze", task: { attempts: 2, maxSteps: 40 } },
      { id: "plan", needs: ["analyze"] },
      { id: "plan_approved", approval: true, needs: ["plan"] },
      { id: "implement", needs: ["plan_approved"], task: { writes: constant(["src/**", "tests/**"]) } },
      { id: "verify", mandatory: true, retryFrom: "implement" },
      { id: "done", mandatory: true, needs: ["verify"] },
    ],
  });
  expect(checkIds(plan)).toEqual(["implement.L-11", "verify.command", "done.item_1", "done.item_2"]);
});

test("the command writes nothing after a mistake, and replaces a file only by force", async () => {
  const project = sample();
  project.edit("trellis.toml", "max_steps", "max_step");
  expect(await project.json("import")).toMatchObject({ exitCode: 2, file: null, diagnostics: [{ line: 6 }] });
  project.edit("trellis.toml", "max_step", "max_steps");
  const { stdout } = await project.cli("import -o -");
  expect(project.has("main.trellis")).toBe(false);
  project.write("main.trellis", "mine");
  expect(() => importSettings({ cwd: project.root })).toThrow("exists already");
  expect(() => importSettings({ cwd: project.root, output: "trellis.toml", force: true })).toThrow(
    "files to import",
  );
  expect(project.read("main.trellis")).toBe("mine");
  importSettings({ cwd: project.root, force: true });
  expect(project.read("main.trellis")).toBe(`${stdout}\n`);
});

test("paths choose what is imported", () => {
  const project = sample();
  const sources = (...paths: string[]) => importSettings({ cwd: project.root, paths, output: "-" }).sources;
  expect(sources("rules")).toEqual(["rules/ledger.yaml", "rules/patch-policy.yaml"]);
  expect(() => sources("nowhere")).toThrow("no file or folder");
  project.write("trellis.yaml", "project: { name: a }");
  expect(() => sources()).toThrow("each describe a project");
  expect(() => importSettings({ cwd: new Project("").root })).toThrow("There is no trellis.toml");
});

test("an imported command that fails holds its gate", async () => {
  const { text } = converted(step("test", 'verify_command = "x=1; exit ${x}"', "approval_required = true"));
  expect(statuses(await new Project(text!).run())).toEqual({ test: "failed", test_approved: "blocked" });
});

test.each<[string, object[]]>([
  [step("review"), [{ task: { text: constant("Carry out this step: review") } }]],
  [step("review", "approval_required = true"), [{ kind: "gate", id: "review", approval: true }]],
  [step("a", COMMAND, "required = false"), [{ mandatory: false, checks: [{ blocking: false }] }]],
  [
    step("a", TASK) + step("b", TASK, "allowed_files = []") + step("c", COMMAND, "max_attempts = 5"),
    [{ task: { attempts: 5 } }, { task: { writes: constant([]) } }, { retryFrom: "a" }],
  ],
  [
    ["分析 代码", "分析:代码", "1", "if", "done"].map((name) => step(name, TASK)).join("") +
      '[checklist]\nitems = ["x"]',
    ["分析_代码", "分析_代码_2", "step_1", "step_if", "done", "done_2"].map((id) => ({ id })),
  ],
])("%j gives its steps", (settings, steps) => {
  expect(planOf(converted(settings).text!).steps).toMatchObject(steps);
});

test("with no task, norms come before the first gate", () => {
  const rules = "rules: [{ id: N, type: norm, check: { command: make } }]";
  const { text } = converted(step("a", COMMAND, "approval_required = true"), undefined, [rules]);
  expect(planOf(text!).steps.map(({ id }) => id)).toEqual(["norms", "a", "a_approved"]);
});

test.each<[string, says: RegExp]>([
  ['[agent]\n\nmodel = "big"', /^warning trellis.toml:5 .*`model`/],
  ['[memory]\nstorage = "notes"', /^warning trellis.toml:4 .*`storage`/],
  ['[notifications.webhook]\nurl = "${HOOK}"', /^warning trellis.toml:4 .*secret/],
  ['[notifications]\nwebhook = { url = "x" }', /^error trellis.toml:4 .*no web address/],
  [
    '[notifications.webhook]\nurl = ""\nevents = [ # ]\n "task_failure",\n "task_falure" ]',
    /^error trellis.toml:7 .*`task_failure`\?/,
  ],
  ['[checklist]\nenforce = false\nitems = ["x"]', /^note trellis.toml:4 .*advice/],
  ['[constraint]\nallowed_dirs = ["src"]', /^error trellis.toml:3 .*`constraints`\?/],
  ['[agent]\n"max_steps" = 0', /^error trellis.toml:4 .*whole number/],
  ["[agent]\nmax_steps = \n", /^error trellis.toml:4 This is not valid TOML/],
  [step("a"), /^error trellis.toml:4 .*already used at trellis.toml:2/],
  [
    step("b", "description = '''\n[x]\n'''", "verify_comand = 'x'"),
    /^error trellis.toml:8 .*`verify_command`\?/,
  ],
  [step("b", "verify_command = 'if x'"), /^error trellis.toml:5 .*not valid shell/],
  [
    step("b", 'allowed_files = ["lib/**"]') + '[constraints]\nallowed_dirs = ["src"]',
    /^warning trellis.toml:5 .*outside/,
  ],
])("%j is reported by line", (settings, says) => {
  expect(converted(`[[workflow]]\nname = "a"\n${settings}`).said).toContainEqual(expect.stringMatching(says));
});

test("users' text stays text, from TOML and from YAML", () => {
  const piece = fc.constantFrom(
    "${",
    "}",
    '"',
    '"""',
    "'",
    "\\",
    "\\n",
    "\n",
    "\r",
    "\t",
    "  ",
    "//",
    "#",
    "账",
    "a",
    "\u2028",
    "`",
  );
  const text = fc.string({ unit: piece, maxLength: 8 }).map((middle) => `<${middle}>`);
  const survives = (said: string, isToml: boolean) => {
    const script = `echo '${said.replaceAll("'", "")}'`;
    const settings = {
      project: { name: said, description: said },
      agent: { model: said },
      workflow: [{ name: said, description: said, on_success: said, verify_command: script }],
      checklist: { items: [said] },
    };
    const rule = { id: said, type: "constraint", description: said, tags: [said], match: { files: ["a/b"] } };
    const result = converted((isToml ? toToml : toYaml)(settings), isToml ? "trellis.toml" : "trellis.yaml", [
      JSON.stringify({ rules: [rule] }),
    ]);
    const parts = script.includes("\n") ? ["set -e\n", script] : [script];
    expect(planOf(result.text!)).toMatchObject({
      policies: [{ rules: [{ message: said, tags: [said] }] }],
      steps: [
        { task: { text: constant(said) }, checks: [{ work: { command: { parts } } }] },
        { checks: [{ work: { text: said } }] },
      ],
    });
  };
  fc.assert(fc.property(text, fc.boolean(), survives), { seed: 1, numRuns: 50 });
});

test("a hidden rule file is named, and not read", () => {
  const project = sample();
  project.write("rules/.team/b.yaml", "rules: []\n");
  expect(JSON.stringify(importSettings({ cwd: project.root }))).toMatch(/rules\/\.team\/b\.yaml[^}]*hidden/);
});
