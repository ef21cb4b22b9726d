import { fork } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createMessageConnection, type PublishDiagnosticsParams } from "vscode-languageserver-protocol/node";
import { version } from "../../src/api/installation.js";
import { grammar } from "../../src/lsp/vscode/grammar.js";
import { Project, REPOSITORY } from "../support/project.js";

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

test("its own server runs with no packages beside it, and knows the stdlib", async () => {
  const project = Project.copyOf("examples/starter");
  const server = fork(
    join(folder, "extension/server/dist/command/trellis.cjs"),
    ["lsp", "--stdio", `--clientProcessId=${process.pid}`],
    { cwd: project.root, silent: true, execArgv: [], env: {} },
  );
  onTestFinished(() => void server.kill());
  const connection = createMessageConnection(server.stdout!, server.stdin!);
  const messages: unknown[] = [];
  connection.onNotification(
    "textDocument/publishDiagnostics",
    ({ diagnostics }: PublishDiagnosticsParams) => {
      messages.push(...diagnostics.map(({ message }) => message));
    },
  );
  connection.listen();
  const rootUri = pathToFileURL(project.root).href;
  await connection.sendRequest("initialize", { processId: process.pid, rootUri, capabilities: {} });
  await connection.sendNotification("initialized", {});
  const text = project.read("main.trellis").replace("requirements =", "requirments =");
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri: `${rootUri}/main.trellis`, languageId: "trellis", version: 1, text },
  });
  await expect
    .poll(() => messages, { timeout: 60_000 })
    .toContainEqual(expect.stringContaining("`requirements`"));
});
