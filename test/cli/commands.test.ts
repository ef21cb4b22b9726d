import { describe, expect, test } from "vitest";
import { L2, PASSES, workflow as w } from "../support/compile.js";
import { BIN, Project } from "../support/project.js";
import { inTerminal } from "../support/terminal.js";

const SOUND = w(`phase p { ${PASSES} }`, "gate g { needs = [p] }");

describe("check", () => {
  test("shows the source line, what is wrong and what to do", async () => {
    const project = new Project(
      w(
        `phase 构建 { ${PASSES} }`,
        "gate 门 { needs = [构建, biuld] }",
        `phase build { ${PASSES} }`,
        "gate 门 {}",
      ),
    );
    const { exitCode, stdout } = await project.cli("check");
    expect(exitCode).toBe(2);
    expect(stdout).toMatchInlineSnapshot(`
      "error[unknown-name]: There is no step \`biuld\`
        ┌─ main.trellis:3:25
      3 │   gate 门 { needs = [构建, biuld] }
        │                            ^^^^^
        = Did you mean \`build\`?

      error[duplicate]: \`门\` occurs twice
        ┌─ main.trellis:5:8
      5 │   gate 门 {}
        │        ^^
        ·
      3 │   gate 门 { needs = [构建, biuld] }
        │        -- first here
        = Remove one, or give it another name.

      2 errors"
    `);
  });

  test("gives JSON with each place, also as `lint` from a folder below", async () => {
    const project = new Project("\n  workflo w {}", { "sub/file": "" });
    expect(await project.json("-C sub lint")).toMatchObject({
      exitCode: 2,
      diagnostics: [{ code: "unknown-block", severity: "error", file: "main.trellis", line: 2, column: 3 }],
    });
  });

  test("warns of a glob that matches nothing, unless a check will write it", async () => {
    const project = new Project(
      w(
        'phase p { check a { run = "make", outputs = ["out/*.bin"] }, check b { run = "true", inputs = ["out/a.bin", "rtl/*.v"] } }',
      ),
    );
    expect(await project.json("check")).toMatchObject({
      exitCode: 0,
      diagnostics: [{ severity: "warning", message: "`rtl/*.v` matches no file" }],
    });
    expect(project.has(".trellis")).toBe(false);
  });

  test("reads a file with a byte order mark, and names another encoding", async () => {
    const project = new Project(`\ufeff${SOUND}`);
    expect((await project.cli("check")).exitCode).toBe(0);
    project.write("main.trellis", Buffer.from(`\ufeff${SOUND}`, "utf16le"));
    expect(await project.cli("check")).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining("Save the file as UTF-8"),
    });
  });
});

test.each([
  ["rnu", "Did you mean run?"],
  ["run --jobs 0", "whole number"],
  ["run --param x", "name=value"],
  ["run --profile quick", "no profile `quick`"],
  ["run other", "no workflow `other`"],
  ["run -f lost.trellis", "no such file"],
  ["run -C lost", "no folder"],
  ["run -C ..", "no main.trellis"],
  ["run --plan main.trellis", "not JSON"],
  ["compile --target pdf", "plan"],
  ["gate p", "no gate `p`"],
  ["approve g --yes", "Nothing called g is waiting"],
  ["resolve g --outcome done", "Nothing called g is waiting"],
])("`%s` exits 2 with a message, as text and as JSON", async (args, says) => {
  const project = new Project(SOUND);
  const { exitCode, stderr } = await project.cli(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(says)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(await project.json(args)).toMatchObject({
    exitCode: 2,
    status: "error",
    error: expect.stringContaining(says),
  });
});

describe("run", () => {
  test("runs nothing of a file with a mistake", async () => {
    const project = new Project(w('action a { risk = L1, run = "touch ran" }', "gate g { needs = [b] }"));
    expect(await project.json("run")).toMatchObject({
      exitCode: 2,
      status: "error",
      run: null,
      steps: [],
      diagnostics: [{ line: 3 }],
    });
    expect(project.has("ran")).toBe(false);
  });

  test("takes a workflow's name, params and a secret from the environment", async () => {
    const source = `workflow other {}\n${w("param n: number", "param key: secret", 'phase p { check c { run = "echo ${n} ${key} > ../notes" } }')}`;
    const project = new Project("", { "ci/flow.trellis": source });
    expect((await project.cli("run -f ci/flow.trellis")).stderr).toContain(
      "Name the workflow: `other` or `w`",
    );
    expect(
      (await project.cli("run w -f ci/flow.trellis --param n=4", { TRELLIS_SECRET_KEY: "k=1" })).exitCode,
    ).toBe(0);
    expect([project.read("notes"), project.has("ci/.trellis")]).toEqual(["4 k=1\n", true]);
  });

  test("gives a pipe plain lines, in which a tool's output cannot pass for Trellis's", async () => {
    const project = new Project(
      w(
        'phase p { check style { run = "false", severity = warn }, check c { run = "cat noise; exit 1" } }',
        "gate g { needs = [p] }",
      ),
      { noise: "\u001b[31mred\u001b[0m\n10%\r100%\n::error::x\n\u202eopen\n" },
    );
    const { exitCode, stdout } = await project.cli("run");
    expect(exitCode).toBe(1);
    expect(stdout.replace(/ \(\d+\.\ds\)/g, "").replace(/runs\/[\w-]+/, "runs/RUN")).toMatchInlineSnapshot(`
      "warning  p.style: it exited with code 1
      failed   p.c: it exited with code 1
               │ red
               │ 100%
               │ ::error::x
               │ \\u{202e}open
               log: .trellis/runs/RUN/4-p.c.log
      blocked  g: it needs p, which failed

      w failed (standard): 0 checks passed, 1 warned, 1 failed, 1 step blocked."
    `);
  });

  test("shows a terminal what is running", async () => {
    // The check ends only once the screen has shown it.
    const project = new Project(
      w('phase p { check c { run = "until grep -q running ../screen; do sleep 0.05; done" } }'),
    );
    const { exitCode, screen } = await inTerminal([process.execPath, BIN, "run"], {
      cwd: project.root,
      copy: project.path("../screen"),
    });
    expect([exitCode, screen]).toEqual([0, expect.stringMatching(/running.*p\.c[^]*passed.*p\.c/)]);
  });
});

test.each([
  ["y\n", 0],
  ["\n", 3],
  ["yes please\n", 3],
  ["\u0004", 3],
  ["\u0003", 3],
])("approve asks on a terminal, and %j exits %i", async (answer, exitCode) => {
  const project = new Project(w(`action a { ${L2}, run = "echo ran >> ../notes" }`));
  await project.run();
  const asked = await inTerminal([process.execPath, BIN, "approve", "a"], {
    cwd: project.root,
    prompt: "[y/N]",
    answer,
  });
  expect(asked).toMatchObject({ exitCode, screen: expect.stringContaining("echo ran >> ../notes") });
  await project.run();
  expect(project.notes()).toEqual(exitCode === 0 ? ["ran"] : []);
});

test("approve shows the control characters in a value", async () => {
  const project = new Project(w("param x: string", `action a { ${L2}, run = "echo \${x}" }`));
  await project.run({ params: { x: "a\r\u001b[2Kb" } });
  expect((await project.cli("approve a")).stdout).toContain("echo 'a\\u{d}\\u{1b}[2Kb'");
});
