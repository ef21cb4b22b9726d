import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { createMessageConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

const PEER = "@actions/languageservice@0.3.61";
const SIZES = [2000, 5000, 10_000, 20_000];
const OWN_ROUNDS = { warmUp: 10, timed: 41 };
// The peer takes many seconds for each edit of the larger files.
const PEER_ROUNDS = { warmUp: 2, timed: 5 };
const [EDITS, EDITS_A_SAMPLE] = [10_000, 1000];
const LINES_A_STEP = 10;
const LAYER = 20;

/** @param {string[]} trellis @param {string} scratch */
export async function languageServer(trellis, scratch) {
  console.log("\nFrom an edit to its diagnostics (goal: 50 ms at 2,000 lines, and linear growth)");
  const validate = await loadPeer(scratch);
  for (const lines of SIZES) {
    const editor = await openEditor(trellis, join(scratch, `lsp-${lines}`), lines);
    const first = await timed(editor.edit);
    const [own, slow] = await percentiles(editor.edit, OWN_ROUNDS);
    editor.stop();
    const [peer = NaN] = await percentiles(peerEdit(validate, lines), PEER_ROUNDS);
    const each = `${(((own ?? NaN) * 1000) / lines).toFixed(1)} µs a line`;
    console.log(
      `  ${`${lines} lines`.padEnd(14)}${own?.toFixed(1).padStart(7)} ms  ${each}, 9 in 10 within ${slow?.toFixed(0)} ms, the first in ${first.toFixed(0)} ms;` +
        ` the peer ${peer.toFixed(1)} ms, so ${((own ?? NaN) / peer).toFixed(2)}×`,
    );
  }
  console.log("\nResident memory over 10,000 edits of 2,000 lines, each waited for (goal: flat)");
  const editor = await openEditor(trellis, join(scratch, "lsp-memory"), 2000);
  for (let done = 1; done <= EDITS; done++) {
    await editor.edit();
    if (done % 10 === 0) await editor.look();
    if (done % EDITS_A_SAMPLE === 0)
      console.log(`  ${`${done} edits`.padEnd(14)}${editor.megabytes().toFixed(0).padStart(7)} MB`);
  }
  editor.stop();
}

/** @param {number} lines @param {(id: number, need: number) => string} step */
function steps(lines, step) {
  return Array.from({ length: lines / LINES_A_STEP }, (_, id) => step(id, id - LAYER)).join("");
}

/** Each phase has a glob and a command of its own, and reads an output of the one that it needs. @param {number} lines */
function workflow(lines) {
  const phases = steps(
    lines,
    (id, need) => `  /// Builds part ${id}.
  phase p${id} {
    needs = [${need < 0 ? "" : `p${need}`}]
    check make {
      run = "make part${id} BOARD=\${board} ${need < 0 ? "" : `\${p${need}.make.image} `}&& test -s out/${id}.bin"
      inputs = ["src/${id}/*.c"]
      outputs = { image = "out/${id}.bin" }
    }
  }

`,
  );
  return `workflow big {\n  param board: string = "b"\n${phases}}\n`;
}

/** @param {string[]} trellis @param {string} folder @param {number} lines */
async function openEditor([program = "", ...args], folder, lines) {
  const text = workflow(lines);
  for (let id = 0; id < lines / LINES_A_STEP; id++) {
    mkdirSync(join(folder, `src/${id}`), { recursive: true });
    writeFileSync(join(folder, `src/${id}/a.c`), "");
  }
  writeFileSync(join(folder, "main.trellis"), text);
  const server = spawn(program, [...args, "lsp", "--stdio"]);
  const connection = createMessageConnection(server.stdout, server.stdin);
  /** @type {(count: number) => void} */
  let answer = () => {};
  /** @returns {Promise<number>} */
  const answered = () => new Promise((resolve) => (answer = resolve));
  connection.onNotification("textDocument/publishDiagnostics", ({ diagnostics }) =>
    answer(diagnostics.length),
  );
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });
  const uri = pathToFileURL(join(folder, "main.trellis")).href;
  let version = 0;
  await Promise.all([
    answered(),
    connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "trellis", version, text },
    }),
  ]);
  const start = { line: 2 + lines / 2 + 2, character: "    needs = [".length };
  return {
    /** In turn misspells a name in the middle, anew each time, and mends it. */
    edit: async () => {
      const isMistake = ++version % 2 === 1;
      const slip = `x${String(version).padStart(6, "0")}`;
      const end = { ...start, character: start.character + (isMistake ? 0 : slip.length) };
      const contentChanges = [{ range: { start, end }, text: isMistake ? slip : "" }];
      const [count] = await Promise.all([
        answered(),
        connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version },
          contentChanges,
        }),
      ]);
      if (count !== Number(isMistake)) throw new Error(`Edit ${version} gave ${count} diagnostics`);
    },
    async look() {
      for (const method of ["semanticTokens/full", "hover", "completion", "codeLens"])
        await connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position: start });
    },
    megabytes: () =>
      Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)], { encoding: "utf8" })) / 1024,
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}

/** @typedef {(document: TextDocument) => Promise<unknown[]>} Validate */

/** Its modules load only through a bundler. @param {string} scratch @returns {Promise<Validate>} */
async function loadPeer(scratch) {
  execFileSync("npm", ["install", "--prefix", scratch, PEER], { cwd: scratch });
  const outfile = join(scratch, "peer.cjs");
  // As its own server does on each change, it is told to forget the file.
  const contents = `import { validate } from "@actions/languageservice";
    import { clearCacheEntry } from "@actions/languageservice/utils/workflow-cache";
    export default (document) => (clearCacheEntry(document.uri), validate(document));`;
  await build({
    stdin: { contents, resolveDir: scratch },
    outfile,
    bundle: true,
    platform: "node",
    logLevel: "error",
  });
  return (await import(pathToFileURL(outfile).href)).default.default;
}

/** The same graph as a GitHub workflow of as many lines. @param {Validate} validate @param {number} lines */
function peerEdit(validate, lines) {
  let version = 0;
  return async () => {
    const isMistake = ++version % 2 === 1;
    const jobs = steps(
      lines,
      (id, need) => `  # Builds part ${id}.
  p${id}:
    needs: [${need < 0 ? "" : `p${need}`}]
    ${isMistake && id === lines / LINES_A_STEP / 2 ? "x" : ""}name: Part ${id}
    runs-on: ubuntu-latest
    outputs: { image: out/${id}.bin }
    steps:
      - name: make
        run: make part${id} ${need < 0 ? "" : `\${{ needs.p${need}.outputs.image }} `}&& test -s out/${id}.bin

`,
    );
    const found = await validate(
      TextDocument.create("file:///.github/workflows/big.yml", "yaml", version, `on: push\njobs:\n${jobs}`),
    );
    if (found.length > 0 !== isMistake) throw new Error(`The peer gave ${JSON.stringify(found[0])}`);
  };
}

/** @param {() => Promise<void>} work */
async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median, and the time that 9 in 10 stay within. @param {() => Promise<void>} work @param {typeof OWN_ROUNDS} rounds */
async function percentiles(work, rounds) {
  const times = [];
  for (let round = 0; round < rounds.warmUp + rounds.timed; round++) times.push(await timed(work));
  const sorted = times.slice(rounds.warmUp).sort((a, b) => a - b);
  return [0.5, 0.9].map((share) => sorted[Math.floor(rounds.timed * share)]);
}
