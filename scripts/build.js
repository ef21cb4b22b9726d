// Builds dist/: the bundled command, the library, their types and the licences of what is bundled.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv } from "ajv";
import { build } from "esbuild";

const require = createRequire(import.meta.url);
process.chdir(join(import.meta.dirname, ".."));

/** Compiling the schema when Trellis starts would cost more than a whole cached run. */
async function precompileValidator() {
  const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true });
  ajv.addSchema(JSON.parse(readFileSync("schema/plan.schema.json", "utf8")), "plan");
  const standaloneCode = require("ajv/dist/standalone/index.js");
  await build({
    stdin: { contents: standaloneCode(ajv, { validate: "plan" }), resolveDir: "." },
    outfile: "src/plan/generated/validator.js",
    bundle: true,
    format: "esm",
  });
}

/** @returns {Promise<string[]>} the files that went into the bundle */
async function bundle() {
  rmSync("dist", { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: { trellis: "src/cli/main.ts", index: "src/api/index.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    format: "esm",
    platform: "node",
    target: "node20",
    legalComments: "none",
    metafile: true,
    // Bundled CommonJS packages call `require`.
    banner: { js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);' },
  });
  return Object.keys(metafile.inputs);
}

/** @param {string[]} inputs */
function writeLicences(inputs) {
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set([...bundled, "node_modules/ajv"])].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
  });
  writeFileSync("dist/THIRD_PARTY_LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
}

await precompileValidator();
writeLicences(await bundle());
if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, [require.resolve("typescript/bin/tsc"), "-p", "tsconfig.build.json"], { stdio: "inherit" });
}
