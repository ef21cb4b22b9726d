import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN, Project } from "../support/project.js";

const [UNTIDY, TIDY] = ["workflow   w{}", "workflow w {}\n"];

test("`--check` names what is not formatted and writes nothing; `fmt` mends it", async () => {
  const project = new Project(TIDY, {
    "lib/a.trellis": UNTIDY,
    "node_modules/b.trellis": UNTIDY,
    ".old/c.trellis": UNTIDY,
  });
  expect(await project.cli("fmt --check -C lib")).toMatchObject({
    exitCode: 1,
    stdout: "Not formatted: lib/a.trellis\n`trellis fmt` mends this.",
  });
  expect(project.read("lib/a.trellis")).toBe(UNTIDY);
  expect(await project.json("fmt")).toEqual({
    exitCode: 0,
    files: [
      { file: "lib/a.trellis", status: "changed" },
      { file: "main.trellis", status: "unchanged" },
    ],
    diagnostics: [],
  });
  expect(
    ["lib/a.trellis", "node_modules/b.trellis", ".old/c.trellis"].map((file) => project.read(file)),
  ).toEqual([TIDY, UNTIDY, UNTIDY]);
  expect(await project.cli("fmt --check")).toMatchObject({
    exitCode: 0,
    stdout: "2 files checked, and nothing to change.",
  });
});

test.each(["fmt a.trellis", "fmt -f a.trellis"])("`%s` formats that file alone", async (command) => {
  const project = new Project(UNTIDY, { "a.trellis": UNTIDY });
  await project.cli(command);
  expect([project.read("a.trellis"), project.read("main.trellis")]).toEqual([TIDY, UNTIDY]);
});

test("the acceptance projects are left as they are", async () => {
  expect(await Project.copyOf("test/acceptance").cli("fmt --check")).toMatchObject({ exitCode: 0 });
});

test.each([
  ["a syntax error", Buffer.from("workflow   w {\n  a = \n}"), "a.trellis:2:5"],
  [
    "a byte that is not UTF-8 in a comment",
    Buffer.from("workflow   w {} // gr\xf6\xdfe", "latin1"),
    "Save the file as UTF-8",
  ],
])("a file with %s is kept, and the others are formatted", async (_name, bytes, words) => {
  const project = new Project(UNTIDY);
  project.write("a.trellis", bytes);
  expect(await project.cli("fmt")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  expect([readFileSync(project.path("a.trellis")), project.read("main.trellis")]).toEqual([bytes, TIDY]);
});

test.each([
  ["fmt main.trellis gone.trellis", "there is no such file"],
  ["fmt empty", "There is no .trellis file"],
])("`%s` writes nothing", async (command, words) => {
  const project = new Project(UNTIDY, { "empty/a.txt": "" });
  expect(await project.cli(command)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  expect(project.read("main.trellis")).toBe(UNTIDY);
});

test("a link stays a link, and a file keeps its mode", async () => {
  const project = new Project(TIDY, { "../real": UNTIDY });
  chmodSync(project.path("../real"), 0o660);
  symlinkSync("../real", project.path("a.trellis"));
  await project.cli("fmt");
  expect([lstatSync(project.path("a.trellis")).isSymbolicLink(), project.read("../real")]).toEqual([
    true,
    TIDY,
  ]);
  expect(statSync(project.path("../real")).mode & 0o777).toBe(0o660);
});

test.each([
  [[], UNTIDY, 0, TIDY],
  [[], "workflow {", 2, ""],
  [["--check"], `\ufeff${TIDY}`, 0, "1 file checked, and nothing to change.\n"],
])("`fmt - %j` reads %j from standard input", async (flags, input, exitCode, stdout) => {
  expect(
    await execa(process.execPath, [BIN, "fmt", "-", ...flags], {
      input,
      reject: false,
      stripFinalNewline: false,
    }),
  ).toMatchObject({ exitCode, stdout });
});

test.each(["counter", "starter", "bugfix"])("what `init` writes for %s is formatted", async (name) => {
  const project = Project.copyOf(`examples/${name}`);
  project.remove("main.trellis");
  await project.cli("init");
  expect((await project.cli("fmt --check")).exitCode).toBe(0);
});

test("what `import` writes is formatted", async () => {
  const project = Project.copyOf("test/acceptance/import");
  project.remove("main.trellis");
  await project.cli("import");
  expect(await project.json("fmt --check")).toMatchObject({ exitCode: 0, files: [{ status: "unchanged" }] });
});
