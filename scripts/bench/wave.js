// `wave diff` beside GTKWave's vcd2fst, and its memory at two sizes.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { medians } from "./measure.js";
import { writeWavePair } from "./wave-files.js";

const BYTES = 200e6;
const ROUNDS = 5;
const GOAL_RATIO = 0.6;
const GOAL_MEGABYTES = 200;

/** @param {boolean} isMet */
function verdict(isMet) {
  return isMet ? "met" : "MISSED";
}

/** @param {string} cwd @param {number} bytes */
function writeFiles(cwd, bytes) {
  const { signals, changes, sizes } = writeWavePair(
    join(cwd, "expected.vcd"),
    join(cwd, "actual.vcd"),
    bytes,
  );
  const megabytes = sizes.map((size) => (size / 1e6).toFixed(0)).join(" and ");
  console.log(
    `\nTwo VCDs of ${megabytes} MB, with ${signals} signals and ${(changes / 1e6).toFixed(1)} million changes each`,
  );
}

/** @param {string[]} diff @param {string} cwd */
function speed(diff, cwd) {
  if (spawnSync("vcd2fst", ["--help"]).error) return console.log("  Not timed: vcd2fst is not on PATH.");
  const times = medians(
    {
      "trellis wave diff": { command: diff, cwd },
      "vcd2fst, the first file": { command: ["vcd2fst", "expected.vcd", "out.fst"], cwd },
      "vcd2fst, the second file": { command: ["vcd2fst", "actual.vcd", "out.fst"], cwd },
    },
    ROUNDS,
  );
  for (const [name, time] of times) console.log(`  ${name.padEnd(34)}${time.toFixed(0).padStart(6)} ms`);
  const [own = NaN, ...peer] = times.values();
  const ratio = own / Math.min(...peer);
  console.log(
    `  ${ratio.toFixed(2)}× the quicker vcd2fst (goal: at most ${GOAL_RATIO}×): ${verdict(ratio <= GOAL_RATIO)}`,
  );
}

/** The peak is the whole process's, so it includes the threads. @param {string[]} diff @param {string} cwd */
function memory([node = "", ...args], cwd) {
  const probe = join(cwd, "peak.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');
  const { status, stdout, stderr } = spawnSync(node, ["--require", probe, ...args], {
    cwd,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`The files do not match:\n${stdout}${stderr}`);
  const megabytes = (Number(stderr) * 1024) / 1e6;
  console.log(
    `  Peak memory ${megabytes.toFixed(0)} MB (goal: under ${GOAL_MEGABYTES} MB): ${verdict(megabytes < GOAL_MEGABYTES)}`,
  );
}

/** @param {string[]} trellis @param {string} cwd */
export function waveformDiff(trellis, cwd) {
  const diff = [...trellis, "wave", "diff", "expected.vcd", "actual.vcd"];
  writeFiles(cwd, BYTES);
  speed(diff, cwd);
  memory(diff, cwd);
  writeFiles(cwd, BYTES * 10);
  memory(diff, cwd);
  for (const name of ["expected.vcd", "actual.vcd"]) rmSync(join(cwd, name));
}
