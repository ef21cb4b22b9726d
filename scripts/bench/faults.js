// Fault injection beside a compile for each fault. See docs/benchmarks.md.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { medians } from "./measure.js";

const REPOSITORY = join(import.meta.dirname, "../..");
const ROUNDS = 9;
const UART = {
  sources: ["rtl/uart_tx.v"],
  top: "uart_tx",
  clock: "clk",
  scenarios: ["spec/frame.csv", "spec/abort.json5"],
  seed: 1,
  max_faults: 200,
};
/** The steps of the check are no part of the library. */
const PARTS = `
  export { listFaults } from "./adapters/mutants/list.js";
  export { Trial } from "./adapters/mutants/trial.js";
  export { FileSearch } from "./adapters/rtl/file-search.js";
  export { Stage } from "./adapters/rtl/stage.js";
  export { loadRigs } from "./adapters/scenarios/rig.js";
  export { adapterHost } from "./runtime/process/adapter-host.js";`;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** @param {string} name @param {number} faults @param {number} ms @param {string} [remark] */
function row(name, faults, ms, remark = "") {
  const rate = `${((1000 * faults) / ms).toFixed(0)} faults/s`;
  console.log(`  ${name.padEnd(44)}${ms.toFixed(0).padStart(6)} ms${rate.padStart(16)}  ${remark}`);
}

/** The check as a new command runs it, with nothing warm. @param {string[]} trellis @param {string} cwd */
function wholeCheck([program = "", ...args], cwd) {
  const runs = Array.from({ length: ROUNDS }, () => {
    execFileSync(program, [...args, "verify", "--profile", "strict", "--force"], { cwd });
    const call = [...args, "report", "--format", "json", "-o", "-"];
    /** @type {{ steps: { checks?: { id: string, summary: string, durationMs: number }[] }[] }} */
    const { steps } = JSON.parse(execFileSync(program, call, { cwd, encoding: "utf8" }));
    return steps.flatMap(({ checks = [] }) => checks).filter(({ id }) => id.endsWith(".fault_injection"));
  }).flat();
  const [, judged, harmless = 0] = /of (\d+) faults(?:.*, (\d+) more)?/.exec(runs[0]?.summary ?? "") ?? [];
  return { faults: Number(judged) + Number(harmless), ms: median(runs.map(({ durationMs }) => durationMs)) };
}

/** @param {string[]} trellis @param {string} cwd */
function structuredText(trellis, cwd) {
  console.log("\nFaults in the starter (goal: at least 200 a second)");
  const { faults, ms } = wholeCheck(trellis, cwd);
  const [each = NaN] = medians({ run: { command: [...trellis, "verify", "--force"], cwd } }, ROUNDS).values();
  row(`The whole check, ${faults} faults`, faults, ms);
  row(
    "A `trellis verify` for each fault",
    faults,
    faults * each,
    `${((faults * each) / ms).toFixed(0)}× as long`,
  );
}

/** @param {string[]} trellis @param {string} cwd */
async function rtl(trellis, cwd) {
  console.log("\nFaults in the uart (goal: 10× faster than compiling for each)");
  const outfile = join(cwd, "../parts.cjs");
  buildSync({
    stdin: { contents: PARTS, resolveDir: join(REPOSITORY, "src") },
    bundle: true,
    platform: "node",
    outfile,
    logLevel: "error",
  });
  const { adapterHost, FileSearch, listFaults, loadRigs, Stage, Trial } = await import(
    pathToFileURL(outfile).href
  );
  const options = { signal: new AbortController().signal, onOutput() {} };
  const newStage = () =>
    new Stage(adapterHost(cwd, mkdtempSync(join(cwd, "../work-")), options), new FileSearch(cwd));
  const { faults, ...logic } = await listFaults(UART, newStage());
  const [rig] = await loadRigs(UART, newStage());

  /** Plants each group in one netlist, compiles that, and plays the scenarios. @param {[number, unknown][][]} groups */
  const time = async (groups) => {
    const start = performance.now();
    const survivors = [];
    for (const group of groups) {
      const stage = newStage();
      const trial = new Trial(logic, new Map(group), rig, stage);
      await trial.playScenarios(rig);
      survivors.push(...trial.open.keys());
      rmSync(stage.host.workDir, { recursive: true });
    }
    return { ms: performance.now() - start, survivors: survivors.join() };
  };
  /** @type {Awaited<ReturnType<typeof time>>[][]} */
  const rounds = [];
  for (let round = 0; round < 3; round++)
    rounds.push([await time([[...faults]]), await time([...faults].map((fault) => [fault]))]);
  if (new Set(rounds.flat().map(({ survivors }) => survivors)).size > 1)
    throw new Error("The two ways catch other faults.");
  const [together = NaN, apart = NaN] = [0, 1].map((way) =>
    median(rounds.map((round) => round[way]?.ms ?? NaN)),
  );
  row(`One simulation with a selector, ${faults.size} faults`, faults.size, together);
  row(
    "A netlist and a compile for each fault",
    faults.size,
    apart,
    `${(apart / together).toFixed(1)}× as long`,
  );
  const whole = wholeCheck(trellis, cwd);
  row("The whole check, with proofs and suggestions", whole.faults, whole.ms);
}

/** @param {string[]} trellis @param {string} scratch */
export async function faultInjection(trellis, scratch) {
  cpSync(join(REPOSITORY, "test/acceptance"), join(scratch, "faults"), { recursive: true });
  structuredText(trellis, join(scratch, "faults/starter"));
  await rtl(trellis, join(scratch, "faults/uart"));
}
