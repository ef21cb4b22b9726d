import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { execa } from "execa";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { version } from "../../src/api/installation.js";
import { grammar } from "../../src/lsp/vscode/grammar.js";
import { REPOSITORY } from "../support/project.js";

let folder: string;
let files: string[];
const read = (path: string) => readFileSync(join(folder, "extension", path), "utf8");

beforeAll(async () => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "trellis-")));
  await execa(process.execPath, [join(REPOSITORY, "scripts/build-vscode.js"), folder]);
  const entries = unzipSync(readFileSync(join(folder, `trellis-gates-${version}.vsix`)));
  for (const [path, bytes] of Object.entries(entries)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  files = Object.keys(entries).map((path) => posix.relative("extension", path));
}, 120_000);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("it has the package's version, and every file that its manifest names", () => {
  const named = [...read("package.json").matchAll(/"\.\/([^"]+)"/g)].map(([, path]) => path);
  expect(named).toContain("extension.cjs");
  expect(files).toEqual(expect.arrayContaining([...named, "readme.md", "LICENSE.txt"]));
  expect(JSON.parse(read("package.json")).version).toBe(version);
  expect(JSON.parse(read("trellis.tmLanguage.json"))).toEqual(grammar);
});

test("it has the licences of what the client and the server bundle", () => {
  expect(read("THIRD_PARTY_LICENSES.txt")).toMatch(/^vscode-languageclient .*\n\nCopyright/m);
  expect(read("server/dist/THIRD_PARTY_LICENSES.txt")).toMatch(/^chevrotain /m);
});

test("it leaves out what the editor does not run", () => {
  expect(files.filter((path) => /node_modules|dist\/(?:library|types)|\.bytecode$/.test(path))).toEqual([]);
});

test("a workspace that is not trusted cannot say which program to start", () => {
  const { capabilities, contributes } = JSON.parse(read("package.json"));
  expect(Object.keys(contributes.configuration.properties)).toEqual(["trellis.path"]);
  expect(capabilities.untrustedWorkspaces).toMatchObject({
    supported: "limited",
    restrictedConfigurations: ["trellis.path"],
  });
});
