// A hook runs before every tool call, so its piece of the command is replaced by one that starts faster.
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";

const ENTRY = "src/cli/hook.ts";

/** Loading node:crypto costs a tenth of Node's start, and a call seldom needs it. */
const LAZY_CRYPTO = ["createHash", "hash", "randomBytes", "randomUUID"]
  .map((name) => `export const ${name} = (...args) => require("crypto").${name}(...args);`)
  .join("\n");

/**
 * One file holds all that a tool call needs. What the hook imports on demand stays in the other pieces.
 * @param {import("esbuild").BuildOptions} options
 * @param {import("esbuild").Metafile} pieces
 */
export async function bundleHook(options, { outputs }) {
  /** @param {string} source */
  const pieceOf = (source) => {
    const piece = Object.keys(outputs).find((path) => outputs[path]?.entryPoint === source);
    if (piece === undefined) throw new Error(`${source} is no piece of the command`);
    return piece;
  };
  await build({
    ...options,
    entryPoints: [ENTRY],
    outdir: undefined,
    outfile: pieceOf(ENTRY),
    splitting: false,
    format: "cjs",
    minifyIdentifiers: true,
    supported: { "dynamic-import": false },
    define: { ...options.define, "import.meta.dirname": "__dirname" },
    banner: { js: '"use strict";' },
    plugins: [{ name: "hook", setup: (bundler) => leaveOutTheRest(bundler, pieceOf) }],
  });
}

/** @param {import("esbuild").PluginBuild} bundler @param {(source: string) => string} pieceOf */
function leaveOutTheRest(bundler, pieceOf) {
  bundler.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ kind, path, resolveDir }) => {
    const source = relative(".", join(resolveDir, path)).replace(/\.js$/, ".ts");
    if (!source.startsWith("src/")) return undefined;
    if (kind === "dynamic-import") return { path: `./${basename(pieceOf(source))}`, external: true };
    // So that a module of which nothing is used, such as the list of adapters, is dropped whole.
    return { path: resolve(source), sideEffects: false };
  });
  bundler.onResolve({ filter: /^node:crypto$/ }, ({ path }) => ({ path, namespace: "lazy" }));
  bundler.onLoad({ filter: /./, namespace: "lazy" }, () => ({ contents: LAZY_CRYPTO }));
}
