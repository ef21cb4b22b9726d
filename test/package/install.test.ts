import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Project, REPOSITORY, scratchFolder } from "../support/project.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";

const INSTALL_TIMEOUT_MS = 400_000;
const INSTALL = ["install", "--prefer-offline", "--no-audit", "--no-fund"];

/** The work tree as a fresh clone has it. */
function freshCopy(): string {
  const copy = join(scratchFolder(), "source");
  const isMade = (path: string) =>
    ["node_modules", "dist", ".git", ".tools", ".trellis", "validator.js"].includes(basename(path));
  cpSync(REPOSITORY, copy, { recursive: true, filter: (path) => !isMade(path) });
  return copy;
}

async function installed(specifier: string): Promise<Project> {
  const project = Project.copyOf("test/acceptance/uart");
  project.write("package.json", '{ "type": "module" }');
  await execa("npm", [...INSTALL, specifier], {
    cwd: project.root,
    env: { NODE_EXTRA_CA_CERTS: process.env["CERTS_FOR_DOWNLOADS"] },
  });
  return project;
}

async function expectUartToRun(project: Project): Promise<void> {
  const exitCodes = [];
  for (const args of [["run"], ["approve", "flash", "--yes"], ["run"]]) {
    exitCodes.push(
      (await execa(project.path("node_modules/.bin/trellis"), args, { cwd: project.root, reject: false }))
        .exitCode,
    );
  }
  expect([exitCodes, project.has("board.json")]).toEqual([[3, 0, 0], true]);
  const { dependencies } = JSON.parse(project.read("node_modules/trellis-gates/package.json"));
  expect([Object.keys(dependencies), project.has("node_modules/vitest")]).toEqual([["ts-morph"], false]);
  expect([project.has("node_modules/@temporalio"), project.has("node_modules/@aws-sdk")]).toEqual([
    false,
    false,
  ]);
  const worker = await execa(project.path("node_modules/.bin/trellis"), ["worker", "--store", "store"], {
    cwd: project.root,
    reject: false,
  });
  expect(worker).toMatchObject({ exitCode: 4, stderr: expect.stringContaining("npm install @temporalio/") });
}

test("from npm pack, the command and the typed library work", { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const source = freshCopy();
  // Set-up has just built this, so packing need not.
  cpSync(join(REPOSITORY, "dist"), join(source, "dist"), { recursive: true });
  await execa("npm", ["pkg", "delete", "scripts.prepare"], { cwd: source });
  await execa("npm", ["pack"], { cwd: source });
  const project = await installed(
    join(
      source,
      readdirSync(source).find((name) => name.endsWith(".tgz"))!,
    ),
  );
  await expectUartToRun(project);

  const script =
    'import { load, verify } from "trellis-gates"; console.log((await verify(await load(), { force: true })).status)';
  expect(
    (await execa(process.execPath, ["--input-type=module", "-e", script], { cwd: project.root })).stdout,
  ).toBe("passed");

  const snippets = [...readFileSync("docs/library.md", "utf8").matchAll(/```ts\n([^]*?)```/g)];
  const files = snippets.map(
    ([, text], index) => (writeFileSync(project.path(`snippet${index}.ts`), text!), `snippet${index}.ts`),
  );
  mkdirSync(project.path("node_modules/@types"));
  symlinkSync(join(REPOSITORY, "node_modules/@types/node"), project.path("node_modules/@types/node"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node"];
  const typed = await execa(join(REPOSITORY, "node_modules/.bin/tsc"), [...flags, ...files], {
    cwd: project.root,
    reject: false,
  });
  expect([files.length > 0, typed.stdout, typed.exitCode]).toEqual([true, "", 0]);
});

// It installs the build tools and builds a second time, which takes a minute and a half.
test.runIf(RUNS_SLOW_TESTS)(
  "from a local git URL, the command works",
  { timeout: INSTALL_TIMEOUT_MS },
  async () => {
    const source = freshCopy();
    const identity = ["-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"];
    for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "all"]])
      await execa("git", args, { cwd: source });
    await expectUartToRun(await installed(`git+file://${source}`));
  },
);
