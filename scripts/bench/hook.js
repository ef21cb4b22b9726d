import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { medians } from "./measure.js";

const REPOSITORY = join(import.meta.dirname, "../..");
const PEER = "cc-safety-net@2.4.5";
const ROUNDS = 41;
const LIBRARY_CALLS = 2001;
/** They are only judged. Both tools let the first through and deny the second. */
const COMMANDS = {
  allowed: "git status && npm test -- --run | tail -20",
  denied: "cd src && git reset --hard",
};

/** @param {string[]} trellis @param {string} scratch */
export async function hookCall(trellis, scratch) {
  console.log("\nOne hook call for a shell command (goal: at most 1.7× node)");
  const cwd = join(scratch, "rails");
  cpSync(join(REPOSITORY, "test/acceptance/rails"), cwd, { recursive: true });
  execFileSync("npm", ["install", "--prefix", scratch, PEER], { cwd: scratch });
  const hooks = {
    trellis: [...trellis, "hook", "claude"],
    "cc-safety-net": [
      process.execPath,
      join(scratch, "node_modules/.bin/cc-safety-net"),
      "hook",
      "--coding-cli",
    ],
  };
  /** @type {Record<string, import("./measure.js").Contender>} */
  const contenders = { "node -e 0": { command: [process.execPath, "-e", "0"], cwd } };
  let serial = 0;
  for (const [name, command] of Object.entries(hooks)) {
    for (const [verdict, judged] of Object.entries(COMMANDS)) {
      contenders[`${name}, ${verdict}`] = {
        command,
        cwd,
        // The peer keeps its log in the home folder.
        env: { HOME: scratch, CLAUDE_PROJECT_DIR: cwd },
        input: () => payload(cwd, judged, ++serial),
        prints: verdict === "allowed" ? /^$/ : /"permissionDecision":"deny"/,
      };
    }
  }
  const times = medians(contenders, ROUNDS);
  for (const [name, time] of times) {
    const ratio = time / (times.get("node -e 0") ?? NaN);
    console.log(`  ${name.padEnd(34)}${time.toFixed(1).padStart(6)} ms  ${ratio.toFixed(2)}× node`);
  }
  rmSync(join(cwd, ".trellis"), { recursive: true, force: true });
  await libraryCall(cwd);
}

/** @param {string} cwd @param {string} command @param {number} serial */
function payload(cwd, command, serial) {
  return JSON.stringify({
    session_id: "bench",
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
    tool_use_id: `call_${serial}`,
  });
}

/** @param {string} cwd */
async function libraryCall(cwd) {
  console.log("\nThe library's checkTool, which also records the call (goal: under 1 ms)");
  /** @type {typeof import("../../src/api/rails/check-tool.js")} */
  const { checkTool } = await import(pathToFileURL(join(REPOSITORY, "dist/library/index.js")).href);
  for (const [verdict, command] of Object.entries(COMMANDS)) {
    /** @type {number[]} */
    const times = [];
    for (let call = 0; call < LIBRARY_CALLS; call++) {
      const start = performance.now();
      const { decision } = await checkTool({ tool: "shell", command }, { cwd, session: verdict });
      times.push(performance.now() - start);
      if ((decision === "allow") !== (verdict === "allowed")) throw new Error(`${command} got ${decision}`);
    }
    times.sort((a, b) => a - b);
    const [median, slow] = [0.5, 0.99].map((share) => times[Math.floor(LIBRARY_CALLS * share)]?.toFixed(2));
    console.log(`  ${verdict.padEnd(34)}${median?.padStart(6)} ms  99 in 100 within ${slow} ms`);
  }
}
