import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compileTo, type LoadOptions } from "../../src/api/index.js";
import { lacks } from "../support/optional.js";
import { Project, REPOSITORY } from "../support/project.js";
import { expand, GithubRun, type GithubWorkflow } from "./github-runner.js";
import { GitlabRun, SOURCES } from "./gitlab-runner.js";
import { BOARD, folders, Origin } from "./support.js";

const newFolder = folders();
const board = new Origin(newFolder, BOARD);
const CHECK = 'mandatory phase p { check c { run = "true" } }';
const RISKY = 'risk = L2, impact = ["Harm"], run = "true"';

const compiled = (steps: string, options: LoadOptions = {}, files: Record<string, string> = {}) =>
  compileTo("github", { cwd: new Project(`workflow w {\n${steps}\n}`, files).root, ...options });
const jobsOf = (text: string) => (parse(text) as GithubWorkflow).jobs;
const example = (name: string): LoadOptions => ({ cwd: join(REPOSITORY, "examples", name) });

describe("by default", () => {
  test.each([
    ["push", "fast", "push"],
    ["pull request", "standard", "pull request"],
    ["merge queue", "standard", "pull request"],
    ["tag", "strict", "tag"],
  ] as const)("a %s on GitHub runs %s, under a check of its own name", async (event, profile, name) => {
    const { workflow, context } = new GithubRun(board, await board.pipeline("github"), event);
    expect(expand(workflow.jobs["verify"]!.env!["TRELLIS_PROFILE"]!, context)).toBe(profile);
    expect(expand(workflow.jobs["result"]!.name, context)).toBe(`Trellis board: ${name} (${profile})`);
  });

  test("GitLab runs one pipeline for a push, and none under `fast` beside a merge request", async () => {
    const pipeline = await board.pipeline("gitlab");
    const chosen = (Object.keys(SOURCES) as (keyof typeof SOURCES)[]).map((source) => {
      const run = new GitlabRun(board, pipeline, source);
      return [source, run.rule("verify")?.variables?.["TRELLIS_PROFILE"], run.rule("release") !== undefined];
    });
    expect(chosen).toEqual([
      ["push", "fast", false],
      ["push to a merge request's branch", undefined, false],
      ["run by hand on that branch", "standard", false],
      ["pull request", "standard", false],
      ["tag", "strict", true],
    ]);
  });
});

test("a fork's tag starts no release job", async () => {
  const run = new GithubRun(board, await board.pipeline("github"), "tag");
  run.isFork = true;
  run.needs["verify"] = { result: "success" };
  expect((await run.job("release")).result).toBe("skipped");
});

test("the release job is alone, is not interrupted, and is the only one with its secret", async () => {
  const text = await board.pipeline("github");
  const { permissions, jobs } = parse(text) as GithubWorkflow;
  expect(permissions).toEqual({});
  expect(jobs).toMatchObject({
    verify: { permissions: { contents: "read" } },
    release: {
      environment: "release-board",
      concurrency: { "cancel-in-progress": false },
      permissions: { contents: "read", actions: "read" },
    },
  });
  const steps = Object.values(jobs).flatMap((job) => job.steps);
  expect(steps.filter((step) => JSON.stringify(step).includes("secrets.")).map(({ name }) => name)).toEqual([
    "Release",
  ]);
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  expect(JSON.stringify(jobs["release"])).not.toContain("actions/cache");
  const gitlab = new GitlabRun(board, await board.pipeline("gitlab"), "tag");
  expect(gitlab.definition("release")[1]).toMatchObject({
    when: "manual",
    allow_failure: false,
    interruptible: false,
    retry: 0,
    resource_group: "trellis-release-board",
    cache: [],
  });
  expect(gitlab.definition("verify")[1].before_script).toContain("unset TRELLIS_SECRET_TOKEN");
});

test("pipelines that differ in folder, file or params never share a check's name", async () => {
  const source = `workflow w { param n: number = 1\n${CHECK} }`;
  const { root } = new Origin(newFolder, {
    "main.trellis": source,
    "other.trellis": source,
    "sub/main.trellis": source,
  });
  const choices = [
    {},
    { file: "other.trellis" },
    { file: "sub/main.trellis" },
    { params: { n: "2" } },
    { params: { n: "3" } },
  ];
  const texts = await Promise.all(
    choices.map(async (choice) => (await compileTo("github", { cwd: root, ...choice })).text),
  );
  expect(new Set(texts.map((text) => jobsOf(text)["result"]!.name)).size).toBe(choices.length);
});

test("the bytes are the same in any clone, however the project is named", async () => {
  const origin = new Origin(newFolder, BOARD, "sub");
  const elsewhere = await compileTo("github", {
    cwd: origin.clone(),
    file: "sub/main.trellis",
    workflow: "board",
  });
  expect(elsewhere.text).toBe(await origin.pipeline("github"));
  expect(elsewhere.text).toContain("#   trellis -f sub/main.trellis compile board --target github\n");
});

test("each job and profile gets only its own tools", async () => {
  const { text, notes } = await compileTo("github", example("blink"));
  const toolsOn = (event: "push" | "tag", job: string) =>
    expand(jobsOf(text)[job]!.env!["TRELLIS_TOOLS"]!, new GithubRun(board, text, event).context);
  expect(toolsOn("push", "verify")).toBe("verilator=verilator yosys=yosys");
  expect(toolsOn("tag", "verify")).toContain(
    "icepack=fpga-icestorm iverilog=iverilog nextpnr-ice40=nextpnr-ice40",
  );
  expect(toolsOn("tag", "release")).toBe("openFPGALoader=openfpgaloader");
  expect(notes.join()).toContain("`load` needs a machine of yours");
  const placed = await compiled(
    `${CHECK}\naction a { needs = [p], ${RISKY}, options = { worker = "bench" } }`,
  );
  expect(placed.notes.join()).toContain("`a` needs a machine of yours");
  expect((await compileTo("gitlab", example("debounce"))).text).toContain("ghdl=ghdl");
});

test.each([
  [{ "package-lock.json": "{}" }, "npm ci", "."],
  [
    { "app/pnpm-lock.yaml": "" },
    'corepack enable --install-directory "$TRELLIS_BIN" pnpm && pnpm install --frozen',
    "app",
  ],
  [
    { "yarn.lock": "" },
    'corepack enable --install-directory "$TRELLIS_BIN" yarn && yarn install --frozen',
    ".",
  ],
  [
    { "package-lock.json": "{}", ".gitignore": "package-lock.json" },
    "npm install --include=dev --no-package-lock",
    "app",
  ],
])("a web project with %j installs by `%s`", async (files, command, folder) => {
  const source = 'workflow w { use web: std.web { folder = "app" } }';
  const text = await new Origin(newFolder, {
    "main.trellis": source,
    "package.json": "{}",
    "app/package.json": "{}",
    ...files,
  }).pipeline("github");
  expect(text).toContain(`(cd "./$TRELLIS_PACKAGE_1" && ${command}`);
  expect(
    Object.entries((parse(text) as GithubWorkflow).env).filter(([name]) => name.includes("PACKAGE")),
  ).toEqual([["TRELLIS_PACKAGE_1", folder]]);
});

test("runners, Node, submodules and large files follow the project", async () => {
  const settings =
    'options = { ci = { runner = ["big"], release_runner = ["self-hosted", "on"], node = "24" } }';
  const files = { ".gitmodules": "", ".gitattributes": "*.bin filter=lfs" };
  const { verify, release } = jobsOf(
    (await compiled(`${settings}\n${CHECK}\naction a { needs = [p], ${RISKY} }`, {}, files)).text,
  );
  expect([verify, release]).toMatchObject([{ "runs-on": ["big"] }, { "runs-on": ["self-hosted", "on"] }]);
  expect(release!.steps.slice(0, 2)).toMatchObject([
    { with: { submodules: "recursive", lfs: true } },
    { with: { "node-version": "24" } },
  ]);
});

test.each<[string, string, LoadOptions?]>([
  [
    'CHECK\nmandatory phase q { from = standard, check c { run = "true" } }\naction a { needs = [p, q], RISKY }',
    "Under fast, a job passes without `q`.\nThe profile fast does not reach `a`",
    { profile: "fast" },
  ],
  ['CHECK\naction a { risk = L1, run = "true" }', "runs `a` with no approval"],
  ['CHECK\naction a { needs = [p], RISKY, approval = { by = ["ada"] } }', "`a` takes signed approvals"],
  [
    'CHECK\naction a { needs = [p], RISKY }\nchecklist l { needs = [a], item i { confirm = "It blinks" } }',
    "a person must tick `l.i`, behind an L2 or L3 action",
  ],
  [
    'CHECK\naction a { needs = [p], RISKY }\nphase q { needs = [a], check c { run = "true", outputs = { f = "f" } } }\naction b { needs = [q], RISKY }',
    "`b` is given what `q.c` makes only after the approval",
  ],
  [
    'CHECK\naction a { needs = [p], RISKY }\nphase q { needs = [a], check c { run = "true" } }\naction b { needs = [q], RISKY }',
    "`b` has no `inputs`",
  ],
  [
    'phase p { on_failure = a, check c { run = "true" } }\naction a { RISKY }',
    "No job can carry out the handler `a`",
  ],
  ['phase p { check c { run = "vivado -mode batch" } }', "Nothing installs `vivado`"],
  ["CHECK", "Nothing installs Trellis"],
  ["use web: std.web {}", "Only tags run `web.static.signatures`"],
])("%j has no release job, and a note says: %s", async (steps, note, options = {}) => {
  const { text, notes } = await compiled(steps.replace("CHECK", CHECK).replaceAll("RISKY", RISKY), options);
  expect(Object.keys(jobsOf(text))).toEqual(["verify", "result"]);
  expect(notes.join("\n")).toContain(note);
});

test.each<[string, string, LoadOptions?]>([
  ['phase t { task = "Fix it" }', "under the profile fast: `t` has a task"],
  [
    'checklist l { from = strict, item i { confirm = "Signed off" } }',
    "under the profile strict: a person must tick `l.i`",
  ],
  ["gate g { needs = [p], approval = true }", "the gate `g` takes an approval"],
  ['action a { risk = L1, run = "true", approval = { expires = 1h } }', "`a` takes an approval"],
  [
    "param key: secret",
    "`key` is a secret, and would stand in the pipeline's file",
    { params: { key: "hunter22" } },
  ],
  [
    'param on: string = "a"\nprofile strict { on = "b" }\noptions = { ci = { runner = [on] } }',
    "differs between the profiles",
  ],
  ['options = { ci = { setup = "gone.sh" } }', "names gone.sh, and there is no such file"],
  ...["trellis", "trellis-gates@1", "npm:trellis", "--global", "/home/ada/t.tgz"].map(
    (install): [string, string] => [
      `options = { ci = { install = "${install}" } }`,
      "main.trellis:3:11: `ci.install` cannot be",
    ],
  ),
  ['options = { ci = { install = "git+https://ada:pw@example.com/t.git" } }', "holds a login"],
  ['options = { ci = { runner = ["$CI_JOB_TOKEN"] } }', "`ci.runner` cannot be"],
  ['options = { ci = { environment = "\\${{ x }}" } }', "`ci.environment` cannot be"],
  ['options = { ci = { packages = ["-o"] } }', "`ci.packages` cannot be"],
  ['options = { ci = { node = "18" } }', "`ci.node` cannot be"],
  ['options = { ci = { image = "$IMAGE" } }', "`ci.image` cannot be"],
])("%j is refused: %s", async (steps, why, options = {}) => {
  await expect(compiled(`${CHECK}\n${steps}`, options)).rejects.toThrow(why);
});

test.each([
  ['mandatory phase p { from = strict, check c { run = "false" } }', "standard"],
  [
    'param on: bool = true\nprofile strict { on = false }\nmandatory phase p { when = on, check c { run = "false" } }',
    "strict",
  ],
  ['phase p { check c { run = "false", severity = warn } }', "standard"],
])("%j would pass with no check, and is refused", async (steps, profile) => {
  await expect(compiled(steps)).rejects.toThrow(
    `Under the profile ${profile}, the verify job of \`w\` would pass`,
  );
});

test("two profiles' jobs have two names, and a rule for large files is found in any folder", async () => {
  const origin = new Origin(newFolder, { ...BOARD, "spec/.gitattributes": "*.vcd filter=lfs" });
  const [fast, strict] = await Promise.all(
    ["fast", "strict"].map(async (profile) =>
      Object.keys(parse(await origin.pipeline("gitlab", { profile }))),
    ),
  );
  expect([fast, strict]).toEqual([
    ["workflow", "verify:board-fast"],
    ["workflow", "verify:board-strict", "release:board-strict"],
  ]);
  expect(await origin.pipeline("github")).toContain("lfs: true");
});

test("a file or a folder that the platform would expand is refused", async () => {
  const file = "${{ github.actor }}.trellis";
  await expect(compiled(CHECK, { file }, { [file]: `workflow w { ${CHECK} }` })).rejects.toThrow(
    "cannot name the file",
  );
  await expect(new Origin(newFolder, BOARD, "$HOME").pipeline("gitlab")).rejects.toThrow(
    'cannot name the folder "$HOME"',
  );
});

test.skipIf(lacks("actionlint"))("actionlint accepts the pipelines, and not a broken one", async () => {
  const settings =
    'options = { ci = { install = "git+https://example.com/t.git#v1", setup = "s.sh", packages = ["gcc"], release_runner = ["self-hosted"] } }';
  const odd = `${settings}\nparam text: string\nparam key: secret\nprofile nightly: strict {}\nphase p { check c { run = "npm test \${text} \${key}" } }\naction a { needs = [p], ${RISKY} }`;
  const texts = await Promise.all([
    compileTo("github", example("blink")),
    compileTo("github", { ...example("counter"), profile: "fast" }),
    compiled(
      odd,
      { profile: "nightly", params: { text: "${{ github.event.issue.title }} }} '\n\u0085" } },
      { "s.sh": "", "package.json": "{}" },
    ),
  ]);
  const lint = (input: string) => execa("actionlint", ["-"], { input, reject: false, all: true });
  for (const { text } of texts) expect(await lint(text)).toMatchObject({ all: "", exitCode: 0 });
  expect((await lint(texts[0].text.replace("needs: verify", "needs: nothing"))).exitCode).toBe(1);
});

test("`--check` passes a CRLF checkout, and otherwise shows the difference and the command that mends it", async () => {
  const project = new Project(BOARD["main.trellis"], BOARD);
  const { stdout, stderr } = await project.cli("compile --target gitlab --profile strict");
  expect(stderr).toMatch(/^note: Nothing installs Trellis/);
  project.write("ci.yml", `${stdout}\n`.replaceAll("\n", "\r\n"));
  expect(await project.cli("compile --check ci.yml")).toMatchObject({
    exitCode: 0,
    stdout: "ci.yml is up to date.",
  });
  project.edit("main.trellis", "grep -q good design.txt", "make lint");
  const stale = await project.cli("compile --check ci.yml");
  expect(stale.exitCode).toBe(1);
  expect(stale.stdout).toMatch(
    /^ci.yml is out of date\.[^]*│ \+ +TRELLIS_TOOLS: "make=make"[^]*\n {2}trellis compile board --target gitlab --profile strict > ci.yml$/,
  );
  expect(await project.json("compile --target github --check gone.yml")).toMatchObject({
    exitCode: 1,
    upToDate: false,
    note: "It cannot be read: there is no such file.",
  });
  expect(await project.json("compile --check design.txt")).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("Add --target") as string,
  });
});

test.each(["github", "mermaid", "plan"] as const)(
  "`--check` reads from a file for %s how it was made",
  async (target) => {
    const project = new Project(
      `workflow other { ${CHECK} }\nworkflow w { param text: string = ""\n${CHECK} }`,
    );
    const params = target === "github" ? { text: `it's "a=b" --profile \\ fast` } : undefined;
    project.write(
      "made",
      (await compileTo(target, { cwd: project.root, workflow: "w", profile: "strict", params })).text,
    );
    const calls = ["compile --check made", "compile --profile fast --check made"];
    expect(await Promise.all(calls.map((args) => project.json(args)))).toMatchObject([
      { exitCode: 0 },
      { exitCode: 1 },
    ]);
  },
);

test("the example in the manual compiles to a pipeline with no note", async () => {
  const source = /```trellis\n([^]*?)```/.exec(readFileSync(join(REPOSITORY, "docs/ci.md"), "utf8"))![1]!;
  const { root } = new Project(source, { "tools/trellis-gates-0.1.0.tgz": "" });
  const { text, notes } = await compileTo("github", { cwd: root });
  expect([Object.keys(jobsOf(text)), notes]).toEqual([["verify", "release", "result"], []]);
});

test("Mermaid gets each step's kind and links, and names only as text", async () => {
  const { root } = new Project(`workflow w {
    phase end { task = "Fix it", attempts = 2 }
    phase pkg for name in ["a\\"<b>#1;", "电机 direction LR", "_a_b_"] { needs = [end], retry_from = end, on_failure = tell, check c { run = "true", severity = warn } }
    mandatory phase slow { needs = [end], from = strict, check c { run = "true" } }
    gate graph { needs = [slow], approval = true }
    action tell { risk = L2, impact = ["Harm"], run = "true" }
  }`);
  expect((await compileTo("mermaid", { cwd: root })).text).toMatchInlineSnapshot(`
    "flowchart TD
      %% Workflow w, profile standard
      s1["end<br>phase with a task"]
      s2["pkg#91;#34;a#92;#34;#60;b#62;#35;1#59;#34;#93;<br>phase<br>• c, not blocking"]
      s3["pkg#91;#34;电机 direction#32;LR#34;#93;<br>phase<br>• c, not blocking"]
      s4["pkg#91;#34;#95;a_b#95;#34;#93;<br>phase<br>• c, not blocking"]
      s5["slow<br>mandatory phase<br>left out"]
      s6{{"graph<br>gate with an approval<br>blocked"}}
      s7(["tell<br>L2 action with an approval"])
      s1 --> s2
      s2 -. on failure .-> s7
      s1 --> s3
      s3 -. on failure .-> s7
      s1 --> s4
      s4 -. on failure .-> s7
      s1 --> s5
      s5 --> s6
      s2 -. retry .-> s1
      s3 -. retry .-> s1
      s4 -. retry .-> s1
      classDef risky stroke:#d1242f,stroke-width:3px
      class s7 risky
      classDef blocked stroke-dasharray:4 4,opacity:0.6
      class s5,s6 blocked
    "
  `);
});
