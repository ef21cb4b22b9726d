// Packages the VS Code extension, with the built dist/ as its own server. An argument names the folder to write to.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { licenceTexts } from "./licences.js";

const ROOT = join(import.meta.dirname, "..");
const SOURCE = "src/lsp/vscode";

const destination = resolve(process.argv[2] ?? ROOT);
process.chdir(ROOT);

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
/** @param {string} path @param {unknown} value */
const writeJson = (path, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

const { name, version, license, type, imports } = readJson("package.json");

/** @param {string} stage */
async function stageClient(stage) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`${SOURCE}/extension.ts`],
    outfile: join(stage, "extension.cjs"),
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    external: ["vscode"],
    minify: true,
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
  });
  writeFileSync(join(stage, "THIRD_PARTY_LICENSES.txt"), licenceTexts(Object.keys(metafile.inputs)));
  for (const file of ["README.md", "language-configuration.json", "snippets.json"]) {
    cpSync(join(SOURCE, file), join(stage, file));
  }
  cpSync("LICENSE", join(stage, "LICENSE"));
  writeJson(join(stage, "package.json"), { ...readJson(`${SOURCE}/manifest.json`), version, license });
}

/** @param {string} stage */
async function stageGrammar(stage) {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`${SOURCE}/grammar.ts`],
    bundle: true,
    format: "esm",
    write: false,
  });
  const { grammar } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
  writeJson(join(stage, "trellis.tmLanguage.json"), grammar);
}

/** It keeps the package's layout, by which the command finds its version and its stdlib. @param {string} server */
function stageServer(server) {
  for (const path of ["dist/command", "dist/threads", "dist/THIRD_PARTY_LICENSES.txt", "stdlib"]) {
    cpSync(path, join(server, path), { recursive: true });
  }
  writeJson(join(server, "package.json"), { name, version, license, type, imports });
}

const stage = mkdtempSync(join(tmpdir(), "trellis-vscode-"));
// On some mistakes vsce ends the process.
process.on("exit", () => rmSync(stage, { recursive: true, force: true }));
await stageClient(stage);
await stageGrammar(stage);
stageServer(join(stage, "server"));
// Bytecode fits only the Node that built it.
writeFileSync(join(stage, ".vscodeignore"), "**/*.bytecode\n");
await createVSIX({
  cwd: stage,
  packagePath: join(destination, `${name}-${version}.vsix`),
  dependencies: false,
  allowMissingRepository: true,
});
