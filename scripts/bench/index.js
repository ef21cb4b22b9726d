// Prints Trellis's speed as ratios to Node's own start and to its peers. See docs/benchmarks.md.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { faultInjection } from "./faults.js";
import { hookCall } from "./hook.js";
import { languageServer } from "./lsp.js";
import { medians, timeOnce } from "./measure.js";
import { plcSimulator } from "./plc.js";
import { goTaskFiles, graph, trellisFiles, turboFiles, wireitFiles, writeProject } from "./projects.js";
import { waveformDiff } from "./wave.js";
import { workers } from "./workers.js";

const PEERS = ["turbo@2.11.14", "wireit@0.15.0"];
const JOBS = "2";
const ROUNDS = 15;

const scratch = mkdtempSync(join(tmpdir(), "trellis-bench-"));
const trellis = [process.execPath, join(import.meta.dirname, "../../dist/command/trellis.cjs")];
const node = { command: [process.execPath, "-e", "0"], cwd: scratch };

/** @param {string} name @param {import("./projects.js").Step[]} steps @param {Record<string, string>} files */
function project(name, steps, files) {
  writeProject(join(scratch, name), steps, files);
  return join(scratch, name);
}

/** @param {Map<string, number>} times */
function printAgainstTrellis(times) {
  const own = times.get("trellis") ?? NaN;
  for (const [name, time] of times) {
    const ratio = name === "trellis" ? "" : `trellis takes ${(own / time).toFixed(2)}× as long`;
    console.log(`  ${name.padEnd(34)}${time.toFixed(0).padStart(6)} ms  ${ratio}`);
  }
}

function unchangedRun() {
  console.log(
    "\nAn unchanged run of 200 checks over 2,000 files (goal: at most 6× node, and under 1× each peer)",
  );
  const steps = graph(200, true);
  execFileSync("npm", ["install", "--prefix", scratch, ...PEERS], { cwd: scratch });
  const turbo = project("turbo", steps, turboFiles(steps));
  // Turborepo takes the hashes of committed files from git.
  for (const args of [
    ["init"],
    ["add", "."],
    ["-c", "user.name=bench", "-c", "user.email=bench", "commit", "-m", "files"],
  ]) {
    timeOnce({ command: ["git", ...args], cwd: turbo });
  }
  const contenders = {
    trellis: {
      command: [...trellis, "run", "--jobs", JOBS],
      cwd: project("warm", steps, trellisFiles(steps)),
    },
    "node -e 0": node,
    Turborepo: {
      command: [join(scratch, "node_modules/.bin/turbo"), "run", "all", "--concurrency", JOBS],
      cwd: turbo,
    },
    Wireit: { command: ["npm", "run", "all"], cwd: project("wireit", steps, wireitFiles(steps)) },
  };
  printAgainstTrellis(medians(contenders, ROUNDS));
}

function coldRun() {
  console.log("\n200 trivial steps, cold (goal: under 1× go-task)");
  const goTask = ["go-task", "task"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (!goTask) return console.log("  Not measured: go-task is not on PATH.");
  const steps = graph(200, false);
  const cwd = project("cold", steps, trellisFiles(steps));
  const before = () => rmSync(join(cwd, ".trellis"), { recursive: true, force: true });
  const command = [goTask, "--concurrency", JOBS, "all"];
  const contenders = {
    trellis: { command: [...trellis, "run", "--jobs", JOBS], cwd, before },
    "go-task, with its built-in true": {
      command,
      cwd: project("builtin", steps, goTaskFiles(steps, "true")),
    },
    "go-task, with a shell for each": {
      command,
      cwd: project("shell", steps, goTaskFiles(steps, "sh -c true")),
    },
  };
  printAgainstTrellis(medians(contenders, ROUNDS));
}

function compileGrowth() {
  console.log("\nCompiling (goal: the time for each further step does not grow)");
  const sizes = [20, 200, 2000, 20_000];
  const contenders = sizes.map((size) => [
    String(size),
    {
      command: [...trellis, "compile"],
      cwd: project(`compile-${size}`, [], trellisFiles(graph(size, true))),
    },
  ]);
  const times = [...medians(Object.fromEntries(contenders), 5).values()];
  sizes.forEach((size, index) => {
    const [time = NaN, lastTime, lastSize] = [times[index], times[index - 1], sizes[index - 1]];
    const growth =
      lastTime && lastSize
        ? `${(time / lastTime).toFixed(1)}× the time, ${((time - lastTime) / (size - lastSize)).toFixed(2)} ms for each further step`
        : "";
    console.log(`  ${`${size} steps`.padEnd(34)}${time.toFixed(0).padStart(6)} ms  ${growth}`);
  });
}

const PARTS = {
  unchanged: unchangedRun,
  cold: coldRun,
  compile: compileGrowth,
  plc: () => plcSimulator(scratch),
  faults: () => faultInjection(trellis, scratch),
  wave: () => waveformDiff(trellis, scratch),
  hook: () => hookCall(trellis, scratch),
  lsp: () => languageServer(trellis, scratch),
  workers: () => workers(trellis, scratch),
};
const chosen = process.argv.slice(2);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
try {
  for (const [name, part] of Object.entries(PARTS))
    if (chosen.length === 0 || chosen.includes(name)) await part();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
