// Builds dist/: the bundled command, the library, its types and the licences of what is bundled.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { build, transform } from "esbuild";
import { keepBytecode } from "./build-bytecode.js";
import { bundleHook } from "./build-hook.js";
import { licenceTexts } from "./licences.js";
import { sourceDigest } from "./source-digest.js";

const require = createRequire(import.meta.url);
process.chdir(join(import.meta.dirname, ".."));

const COMMAND = "dist/command/trellis.cjs";

/** Split, so that a command reads only the code that it uses. @type {import("esbuild").BuildOptions} */
const BUNDLE = {
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  legalComments: "none",
  // The first carries a whole TypeScript compiler, which is not bundled twice. The others are an optional install.
  external: ["ts-morph", "@temporalio/*", "@aws-sdk/*"],
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify(sourceDigest()) },
};
const COMPACT = { minifySyntax: true, minifyWhitespace: true, lineLimit: 200 };

/** Compiling the schema when Trellis starts would cost more than a whole cached run. */
async function precompileValidator() {
  const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true });
  ajv.addSchema(JSON.parse(readFileSync("schema/plan.schema.json", "utf8")), "plan");
  const { default: standaloneCode } = require("ajv/dist/standalone/index.js");
  await build({
    stdin: { contents: standaloneCode(ajv, { validate: "plan" }), resolveDir: "." },
    outfile: "src/plan/generated/validator.js",
    bundle: true,
    format: "esm",
  });
}

/** The report's script and styles as texts, with the hashes by which its Content Security Policy allows them. */
async function embedReportAssets() {
  const assets = { SCRIPT: "src/report/browser/main.ts", STYLES: "src/report/html/styles.css" };
  const lines = [];
  for (const [name, entry] of Object.entries(assets)) {
    const { outputFiles } = await build({
      entryPoints: [entry],
      bundle: true,
      minify: true,
      target: "es2022",
      write: false,
    });
    const text = outputFiles[0]?.text.trim() ?? "";
    lines.push(
      `export const ${name} = ${JSON.stringify({ text, sha256: hash("sha256", text, "base64") })};\n`,
    );
  }
  writeFileSync("src/report/generated/assets.js", lines.join(""));
}

/** @returns {Promise<string[]>} the files that went into it */
async function bundleLibrary() {
  const { metafile } = await build({
    ...BUNDLE,
    ...COMPACT,
    entryPoints: { "library/index": "src/api/index.ts" },
    chunkNames: "library/[name]-[hash]",
    metafile: true,
    // Bundled CommonJS packages call `require`.
    banner: {
      js: 'import{createRequire as __requireFor}from"node:module";const require=__requireFor(import.meta.url);',
    },
  });
  return Object.keys(metafile.inputs);
}

/**
 * Node starts CommonJS much faster than modules, but esbuild splits only modules: so each piece is converted.
 * @returns {Promise<string[]>} the files that went into it
 */
async function bundleCommand() {
  const { metafile, outputFiles } = await build({
    ...BUNDLE,
    entryPoints: { "command/main": "src/cli/main.ts" },
    chunkNames: "command/[name]-[hash]",
    outExtension: { ".js": ".cjs" },
    // This puts in the values of constants. Once converted, each use of another piece's would call a getter.
    minifySyntax: true,
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, {
      ...COMPACT,
      format: "cjs",
      supported: { "dynamic-import": false },
      define: { "import.meta.dirname": "__dirname" },
    });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  }
  await bundleHook({ ...BUNDLE, ...COMPACT }, metafile);
  writeFileSync(COMMAND, readFileSync("scripts/piece-loader.cjs"), { mode: 0o755 });
  return Object.keys(metafile.inputs);
}

/** A worker thread starts from a file of its own, which the library and the command share. */
async function bundleScanThread() {
  await build({
    ...BUNDLE,
    ...COMPACT,
    entryPoints: { "threads/scan": "src/adapters/waves/scan-thread.ts" },
    outExtension: { ".js": ".cjs" },
    splitting: false,
    format: "cjs",
  });
}

/** Temporal runs workflow code in a sandbox, from a bundle that its own SDK makes of this one. */
async function bundleWorkflows() {
  await build({
    ...BUNDLE,
    entryPoints: { "temporal/workflows": "src/cluster/temporal/workflows/index.ts" },
    splitting: false,
    platform: "neutral",
  });
}

/** @param {string[]} inputs */
function writeLicences(inputs) {
  // The precompiled validator holds parts of Ajv.
  writeFileSync("dist/THIRD_PARTY_LICENSES.txt", licenceTexts([...inputs, "node_modules/ajv"]));
}

await precompileValidator();
await embedReportAssets();
rmSync("dist", { recursive: true, force: true });
writeLicences([...(await bundleLibrary()), ...(await bundleCommand())]);
await bundleScanThread();
await bundleWorkflows();
keepBytecode(COMMAND);
const compiler = join(dirname(require.resolve("@typescript/native/package.json")), "bin/tsc");
execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
