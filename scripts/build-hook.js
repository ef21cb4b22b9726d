// A hook runs before every tool call, so its piece of the command is replaced by one that starts faster.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";

const ENTRY = "src/cli/hook.ts";

/** Loading node:crypto costs a tenth of Node's start, and a call seldom needs it. */
const LAZY_CRYPTO = ["createHash", "hash", "randomBytes", "randomUUID"]
  .map((name) => `export const ${name} = (...args) => require("crypto").${name}(...args);`)
  .join("\n");

const SAMPLE_POLICY = `policy sample {
  allow source { write = ["src/**"] }
  deny other { write = ["**/*.{key,pem}"], exec = ["sample --flag"] }
  deny secret { read = [".env*"] }
}`;

/** They are only judged. */
const SAMPLE_CALLS = [
  {
    tool_name: "Bash",
    tool_input: { command: 'cd src && git diff "$BASE" | tail -n 5 > log 2>&1; npm test' },
  },
  {
    tool_name: "Bash",
    tool_input: { command: "cat <<'E' > src/a\ntext\nE\nrm -f src/*.o; sample --flag $(ls)" },
  },
  { tool_name: "Read", tool_input: { file_path: "src/a" } },
  { tool_name: "Write", tool_input: { file_path: "a" } },
];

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
    entryPoints: { "command/hook": ENTRY },
    splitting: false,
    format: "cjs",
    minifyIdentifiers: true,
    supported: { "dynamic-import": false },
    define: { ...options.define, "import.meta.dirname": "__dirname" },
    banner: { js: '(function (module, require, __dirname) {"use strict";' },
    footer: { js: "})" },
    plugins: [{ name: "hook", setup: (bundler) => leaveOutTheRest(bundler, pieceOf) }],
  });
  copyFileSync("scripts/hook-loader.cjs", pieceOf(ENTRY));
  keepBytecode(resolve(pieceOf(ENTRY)));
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

/** V8 compiles a function when it is first called, so each sample call adds to the bytecode. @param {string} loader */
function keepBytecode(loader) {
  const cwd = mkdtempSync(join(tmpdir(), "trellis-build-"));
  const keeper = `const { answerIfHookCall, script } = require(process.argv[1]);
    answerIfHookCall(["-C", ".", "hook", "claude"]).then(() => {
      require("node:fs").writeFileSync(process.argv[2], script.createCachedData());
      process.exitCode = 0;
    });`;
  try {
    writeFileSync(join(cwd, "main.trellis"), SAMPLE_POLICY);
    for (const [tool_use_id, call] of SAMPLE_CALLS.entries()) {
      const input = JSON.stringify({
        hook_event_name: "PreToolUse",
        cwd,
        tool_use_id: `${tool_use_id}`,
        ...call,
      });
      execFileSync(process.execPath, ["-e", keeper, loader, resolve("dist/command/hook.bytecode")], {
        cwd,
        input,
      });
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
