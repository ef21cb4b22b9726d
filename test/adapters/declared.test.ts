import { rmSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { checkSource } from "../../src/compiler/compile.js";
import { SourceFile } from "../../src/compiler/source.js";
import type { AdapterWork, Declaration, Phase } from "../../src/plan/plan.js";
import { types } from "../../src/plan/type.js";
import { validatePlan } from "../../src/plan/validate.js";
import type { Value } from "../../src/plan/value.js";
import { scriptsOf } from "../../src/runtime/declared/adapter.js";
import { readAnswer } from "../../src/runtime/declared/answer.js";
import { diagnose, hostWith, planOf, signatures, workflow } from "../support/compile.js";
import { checkOf, Project } from "../support/project.js";

const adapter = (...members: string[]) => `adapter own {\n${members.join("\n")}\n}\n`;
const using = (args = "", ...more: string[]) =>
  workflow(`mandatory phase p { check c: own { ${args} } }`, ...more);
const workOf = (source: string) => (planOf(source).steps[0] as Phase).checks[0]!.work as AdapterWork;
const RUN = 'run = ["sh", "own.sh"]';
const FILES = "param files: list<glob>";
const GIVEN = 'files = ["docs/*.md"]';
const PASS = '{"verdict":"pass","compared":1}';

describe("the adapter block", () => {
  test.each([
    ["no command", adapter() + using(), "missing-attribute"],
    ["an empty command", adapter("run = []") + using(), "bad-value"],
    ["a param in its command", adapter(FILES, 'run = ["sh", files]') + using(GIVEN), "bad-value"],
    ["a hole in its command", adapter(FILES, 'run = "sh ${files}"') + using(GIVEN), "bad-value"],
    ["a misspelt attribute", adapter(RUN, "timeot = 1s") + using(), "unknown-attribute"],
    ["a reserved param", adapter(RUN, "param env: string?") + using(), "reserved-name"],
    ["a default of another type", adapter(RUN, 'param n: number = "1"') + using(), "type-mismatch"],
    ["a default for a secret", adapter(RUN, 'param key: secret = "x"') + using(), "bad-value"],
    ["text for a secret", adapter(RUN, "param key: secret") + using('key = "x"'), "type-mismatch"],
    ["a list of outputs", adapter(RUN, 'outputs = ["out"]') + using(), "bad-value"],
    ...['"numbr"', "number", '"secret"', '"map<file>"', '"number = 1"', '""'].map((type) => [
      `the output type ${type}`,
      adapter(RUN, `outputs = { n = ${type} }`) + using(),
      "bad-value",
    ]),
    ["an output twice", adapter(RUN, 'outputs = { n = "bool", n = "bool" }') + using(), "duplicate"],
    ["two of one name", adapter(RUN) + adapter(RUN) + using(), "duplicate"],
    ["a mistake, and no use", adapter(RUN, "timeout = 3"), "type-mismatch"],
    ["a place in a workflow", using("", adapter(RUN)), "misplaced"],
    ["a missing argument", adapter(RUN, FILES) + using(), "missing-attribute"],
    ["an unknown argument", adapter(RUN) + using("n = 1"), "unknown-attribute"],
    ["an argument of another type", adapter(RUN, FILES) + using("files = 1"), "type-mismatch"],
    [
      "an unknown output",
      adapter(RUN) + using("", "gate g { needs = [p], publish = { a = p.c.a } }"),
      "unknown-member",
    ],
    ["a use by an action", adapter(RUN) + workflow("action a: own { risk = L1 }"), "bad-value"],
    ["inputs that match nothing", adapter(RUN, 'inputs = ["nowhere/*"]') + using(), "empty-glob"],
    ["an import that failed", `import "gone.trellis"\n${using()}`, "import-failed"],
  ])("%s gives one message", (_name, source, code) => {
    expect(diagnose(source).map((each) => each.code)).toEqual([code]);
  });

  test("it cannot take the name of an adapter that Trellis has", () => {
    const host = { ...hostWith(), adapters: [{ ...signatures[0]!, name: "own" }] };
    const codes = checkSource(new SourceFile("main.trellis", adapter(RUN)), host).map(({ code }) => code);
    expect(codes).toEqual(["reserved-name"]);
    expect(diagnose(`adapter yosys.check { ${RUN} }`)).toMatchObject([{ severity: "error" }]);
  });

  test("it can be imported, `adapter` stays a name, and a plan holds only what it uses", () => {
    const plain = workflow('param adapter: string = "a"', 'phase p { check adapter { run = "true" } }');
    const files = { "own.trellis": adapter(RUN) };
    const imports = 'import "own.trellis"\n';
    expect(JSON.stringify(planOf(imports + plain, {}, files))).toBe(JSON.stringify(planOf(plain)));
    expect(planOf(imports + using(), {}, files)).toEqual(planOf(adapter(RUN) + using()));
  });

  test.each([
    ["param n: number = 0", "", true],
    ["param at: path", 'at = "docs"', true],
    ["param files: list<glob> = []", "", true],
    ["param one: glob?", "", true],
    ['inputs = ["lib/*"]', "", true],
    [FILES, GIVEN, undefined],
    ["param sets: list<{ of: glob }>", 'sets = [{ of = "a" }]', undefined],
  ])("with `%s` and `%s`, whether it belongs to the whole tree is %s", (member, args, wholeTree) => {
    expect(workOf(adapter(RUN, member) + using(args)).wholeTree).toBe(wholeTree);
  });

  test.each([
    ['["uv", "run", "t/x.py"]', "t/x.py"],
    ['["python3", "-m", "t.x"]', "t/x.py"],
    ['["node", "t/x"]', "t/x.js"],
    ['["lint", "--config=t/x.toml"]', "t/x.toml"],
    [`"deno run 't/a b.ts' | cat"`, "t/a b.ts"],
  ])("%s may run %s", (run, path) => {
    const { command } = workOf(adapter(`run = ${run}`) + using()).declared!;
    expect(Object.values(scriptsOf(command)).flat()).toContain(path);
  });

  type Data = ReturnType<typeof JSON.parse>;
  test.each<[string, (work: Data) => unknown, string]>([
    ["a built-in's name", (work) => (work.adapter = "yosys.check"), "a name for built-in"],
    ["no declaration", (work) => delete work.declared, "no check adapter"],
    ["no command", (work) => delete work.declared.command, "plan schema"],
    [
      "a secret in its command",
      (work) => work.declared.command.args.push({ op: "secret", name: "s" }),
      "a value",
    ],
    ["a secret as an output", (work) => (work.declared.outputs.s = types.secret), "an output of a type"],
    ["no files", (work) => (work.args.files.value = []), "whole work tree"],
    ["an argument of another type", (work) => work.args.files.value.push(1), "`files[1]` must be a glob"],
    ["an unknown argument", (work) => (work.args.n = work.args.files), "does not take"],
  ])("a plan file with %s is refused", (_name, edit, says) => {
    const data = JSON.parse(JSON.stringify(planOf(adapter(RUN, FILES) + using(GIVEN))));
    expect(validatePlan(data, signatures)).toHaveProperty("plan");
    edit(data.steps[0].checks[0].work);
    expect(validatePlan(data, signatures)).toEqual({ problem: expect.stringContaining(says) });
  });
});

describe("an answer", () => {
  const outputs = { n: types.number, log: types.optional(types.file) };
  const declaration: Declaration = { ...workOf(adapter(RUN) + using()).declared!, outputs };
  const folders = { root: import.meta.dirname, workDir: `${import.meta.dirname}/work` };
  const sound = { verdict: "pass", compared: 2, outputs: { n: 1 } };
  const read = (more: object) =>
    readAnswer(JSON.parse(JSON.stringify({ ...sound, ...more })), declaration, folders);

  test.each([
    [{ verdict: undefined }, "`verdict` is missing"],
    [{ verdict: "PASS" }, '`verdict` must be "pass" | "warn"'],
    [{ verdict: true }, "and is a boolean"],
    [{ compared: undefined }, "`compared` is missing"],
    [{ verdict: "warn", compared: null }, "`compared` is missing"],
    [{ compared: "2" }, "`compared` must be a number, and is a string"],
    [{ compared: 0.5 }, "whole number"],
    [{ compared: -1 }, "whole number"],
    [{ finding: [] }, "`finding` is unknown (known: verdict,"],
    [{ findings: ["bad"] }, "`findings[0]` must be an object"],
    [{ findings: [{ severity: "warning" }] }, "`findings[0].message` is missing"],
    [{ findings: [{ message: "m", severity: "fatal" }] }, "`findings[0].severity` must be"],
    [{ findings: [{ message: "m", line: 1.5 }] }, "whole numbers"],
    [{ outputs: undefined }, "`outputs.n` is missing"],
    [{ outputs: { n: "1" } }, "`outputs.n` must be a number"],
    [{ outputs: { n: 1, m: 1 } }, "`outputs.m` is unknown"],
    [{ outputs: { n: 1, log: "declared.test.ts" } }, "wrote in `workDir`"],
    [{ read: [".."] }, "not a folder"],
    [{ read: ["a\0"] }, "must name a file"],
  ])("%j is refused", (more, says) => {
    expect(read(more)).toEqual(expect.stringContaining(says));
  });

  test("what may be left out gets its default", () => {
    const findings = [
      { message: "m", severity: "warning", file: `${folders.root}/a.md`, line: 0, rule: null },
    ];
    expect(read({ findings, summary: null })).toEqual({
      ...sound,
      summary: "2 examined, 1 finding",
      findings: [{ message: "m", severity: "warning", file: "a.md" }],
      outputs: { n: 1, log: null },
      read: [],
    });
    expect(readAnswer({ verdict: "fail" }, declaration, folders)).toMatchObject({ verdict: "fail" });
  });

  test("any JSON in any field gives a message or a sound outcome", () => {
    const field = fc.constantFrom("verdict", "summary", "compared", "findings", "outputs", "read");
    const property = fc.property(field, fc.jsonValue(), (name, value) => {
      const outcome = readAnswer({ ...sound, [name]: value as Value }, declaration, folders);
      if (typeof outcome === "string") return;
      expect(Number.isInteger(outcome.compared) && typeof outcome.summary === "string").toBe(true);
      expect(outcome.outputs["n"]).toBeTypeOf("number");
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

describe("a run", () => {
  const projectWith = (script: string, members: string[] = [], args = GIVEN, ...more: string[]) =>
    new Project(adapter(RUN, FILES, ...members) + using(args, ...more), {
      "own.sh": script,
      "docs/a.md": "a",
    });

  test.each([
    ["nothing", "echo oops >&2", "error", "exited with code 0 and printed no answer"],
    ["text before its answer", `echo hello; echo '${PASS}'`, "error", "not one JSON document"],
    ["two answers", `echo '${PASS}${PASS}'`, "error", "not one JSON document"],
    ["a list", "echo []", "error", "no JSON object"],
    ["a pass and exit code 1", `echo '${PASS}'; exit 1`, "error", "says `pass`, but exited with code 1"],
    ["a pass, and is killed", `echo '${PASS}'; kill -9 $$`, "error", "says `pass`, but"],
    ["nothing, as its program is missing", "exec no-such-program", "error", "is missing"],
    ["a pass of nothing", `echo '{"verdict":"pass","compared":0}'`, "fail", "nothing was examined"],
    [
      "a pass with an error",
      `echo '{"verdict":"pass","compared":1,"findings":[{"message":"m"}]}'`,
      "fail",
      "reports 1 error",
    ],
    ["a failure and exit code 0", `echo '{"verdict":"fail","summary":"no"}'`, "fail", "no"],
    ["a byte order mark and CRLF", `printf '\\357\\273\\277${PASS}\\r\\n'`, "pass", "1 examined"],
  ])("of a command that prints %s", async (_name, script, verdict, summary) => {
    expect(checkOf(await projectWith(script).run(), "p.c")).toMatchObject({
      verdict,
      summary: expect.stringContaining(summary),
    });
  });

  test("a command that hangs is ended", async () => {
    const project = projectWith(`echo '${PASS}'; sleep 600`, ["timeout = 50ms"]);
    expect(checkOf(await project.run(), "p.c")).toMatchObject({
      verdict: "fail",
      summary: "it timed out after 50ms",
    });
  });

  test("a long request may go unread, or be read from /dev/stdin", async () => {
    const members = [`param text: string = "${"x".repeat(400_000)}"`];
    expect((await projectWith(`echo '${PASS}'`, members).run()).status).toBe("passed");
    const project = projectWith(`cat /dev/stdin > ../request; echo '${PASS}'`, members);
    await project.run();
    expect(JSON.parse(project.read("../request"))).toEqual({
      protocol: 1,
      args: { files: ["docs/a.md"], text: "x".repeat(400_000) },
      root: project.root,
      workDir: expect.stringContaining(`${project.root}/.trellis/runs/`),
    });
  });

  test("a result belongs to its script, version, inputs, arguments and what it read", async () => {
    const project = projectWith(`echo '{"verdict":"pass","compared":1,"read":["words","absent"]}'`, [
      'version = "cat ../version"',
      'inputs = ["lib/*"]',
    ]);
    for (const file of ["../version", "lib/x", "words"]) project.write(file, "1");
    const isCached = async () => checkOf(await project.run(), "p.c").cached;
    expect(await isCached()).toBe(false);
    project.write("other", "1");
    expect(await isCached()).toBe(true);
    for (const file of ["own.sh", "../version", "lib/x", "docs/a.md", "docs/b.md", "words", "absent"]) {
      project.write(file, `${project.has(file) ? project.read(file) : ""}\n#`);
      expect([file, await isCached()]).toEqual([file, false]);
    }
    expect(await isCached()).toBe(true);
  });

  test("with no file argument, any change closes the gate", async () => {
    const project = projectWith(`echo '${PASS}'`, [], "files = []", "gate g { needs = [p] }");
    await project.run();
    expect((await project.gate("g")).open).toBe(true);
    project.write("other", "1");
    expect((await project.gate("g")).open).toBe(false);
  });

  test.each([
    ["in its log and as its answer", "cat >&2; echo '{'", "error"],
    ["as its answer", "cat", "error"],
    ["in a finding", `printf '{"verdict":"fail","findings":[{"message":%s}]}' "$key"`, "fail"],
    ["as an output", `printf '{"verdict":"pass","compared":1,"outputs":{"text":%s}}' "$key"`, "fail"],
    ["as a file that it read", `printf '{"verdict":"pass","compared":1,"read":[%s]}' "$key"`, "fail"],
  ])("a secret that the command prints %s is not stored", async (_name, script, verdict) => {
    const project = projectWith(
      `tee ../request >&2; key=$(sed 's/.*"key"://; s/},"root.*//' ../request); { ${script}; } < ../request`,
      ["param key: secret", 'outputs = { text = "string?" }'],
      `${GIVEN}, key = token`,
      "param token: secret",
    );
    const token = 'hunter"two\\three';
    const summary = await project.run({ params: { token } });
    expect(checkOf(summary, "p.c").verdict).toBe(verdict);
    expect(JSON.parse(project.read("../request")).args.key).toBe(token);
    expect(project.state() + JSON.stringify(summary)).not.toMatch(/hunter|three/);
  });

  test("its outputs reach a gate, and every command works with it", async () => {
    const script = `const { args, workDir } = JSON.parse(require("fs").readFileSync(0, "utf8"));
      require("fs").writeFileSync(workDir + "/list.txt", args.files.join());
      console.log(JSON.stringify({ verdict: "pass", compared: args.files.length, outputs: { list: "list.txt" } }));`;
    const project = new Project(
      adapter(FILES, 'run = ["node", "own.cjs"]', 'outputs = { list = "file" }') +
        using(GIVEN, "gate g { needs = [p], approval = true, publish = { list = p.c.list } }"),
      { "own.cjs": script, "docs/a.md": "a" },
    );
    const loaded = await project.load();
    const cwd = project.root;
    expect(await trellis.doctor(loaded)).toMatchObject([{ name: "node", present: true, usedBy: ["p.c"] }]);
    expect((await trellis.dryRun(loaded)).steps[0]).toMatchObject({ id: "p.c", would: "run" });
    expect((await project.run()).status).toBe("waiting");
    await project.approve("g");
    project.write("../plan.json", JSON.stringify(loaded.plan));
    expect((await trellis.run(trellis.loadPlan("../plan.json", { cwd }))).status).toBe("passed");
    expect(project.read(".trellis/release/w/g/list.txt")).toBe("docs/a.md");
    expect((await trellis.report({ cwd })).tools).toMatchObject([{ name: "node" }]);
    project.write("own.cjs", "process.exit(1)");
    const { reproduced, checks } = await trellis.replay("p", { cwd });
    rmSync(dirname(dirname(checks[0]!.folder)), { recursive: true });
    expect(reproduced).toBe(true);
  });
});
