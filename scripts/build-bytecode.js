// V8 compiles a function when it is first called, so the bytecode to keep comes from running sample commands.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** It needs only Node, and its action copies a file within the project. */
const SAMPLE_PROJECT = "examples/starter";

/** @type {[string, number][]} Each with its exit code. */
const SAMPLE_COMMANDS = [
  ["check", 0],
  ["run", 3],
  ["approve download --yes", 0],
  ["run --format json", 0],
  ["gate logic.release", 0],
];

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

const KEEPER = `process.on("exit", () => {
  for (const { script, bytecode } of process.mainModule.exports.values())
    require("node:fs").writeFileSync(bytecode, script.createCachedData());
});`;

/** @param {string} entry */
export function keepBytecode(entry) {
  const home = mkdtempSync(join(tmpdir(), "trellis-build-"));
  const [cwd, keeper] = [join(home, "project"), join(home, "keeper.cjs")];
  /** @param {string} command @param {number} exitCode @param {string} input */
  const sample = (command, exitCode, input = "") => {
    // Nothing of the builder's own settings, such as those of its CI, may reach a sample.
    const env = { PATH: process.env["PATH"], HOME: home, USER: "build" };
    const args = ["--require", keeper, resolve(entry), ...command.split(" ")];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: "utf8" });
    // The command works without bytecode, only more slowly.
    if (status !== exitCode)
      console.warn(`The sample \`trellis ${command}\` ended with ${status}. ${stderr}`);
  };
  try {
    writeFileSync(keeper, KEEPER);
    cpSync(SAMPLE_PROJECT, cwd, { recursive: true, filter: (path) => !path.endsWith(join("/", ".trellis")) });
    for (const [command, exitCode] of SAMPLE_COMMANDS) sample(command, exitCode);
    writeFileSync(join(cwd, "main.trellis"), SAMPLE_POLICY);
    rmSync(join(cwd, ".trellis"), { recursive: true, force: true });
    for (const [index, call] of SAMPLE_CALLS.entries()) {
      const payload = { hook_event_name: "PreToolUse", cwd, tool_use_id: `${index}`, ...call };
      sample("hook claude", 0, JSON.stringify(payload));
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
