// What a step costs on Temporal, and what a second worker gains, beside a local run.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { startTemporal } from "../servers.js";
import { medians } from "./measure.js";
import { writeProject } from "./projects.js";

const ROUNDS = 5;
const [FEW, MANY] = [10, 60];
const [SCENARIOS, CYCLES] = [8, 200_000];
/** The first worker is `one`, and both are `two`. */
const WORKERS = [["one", "two"], ["two"]];

const DESIGN = `module noise(input clk, input rst, output reg ready);
  reg [31:0] state;
  always @(posedge clk) begin
    state <= rst ? 1 : state * 1664525 + 1013904223;
    ready <= !rst && state !== 32'bx;
  end
endmodule
`;

/** Each step needs the last, so none of its cost is hidden behind another's. @param {number} count */
function chain(count) {
  const phases = Array.from(
    { length: count },
    (_, index) =>
      `  phase s${index} { needs = [${index > 0 ? `s${index - 1}` : ""}], check it { run = "true", inputs = ["main.trellis"], options = { worker = "one" } } }\n`,
  );
  return { "main.trellis": `workflow bench {\n${phases.join("")}}\n` };
}

/** @param {string} label @param {number} spread */
function regression(label, spread) {
  const check = `check all: rtl.scenarios { sources = ["noise.v"], top = "noise", clock = "clk", scenarios = ["*.csv"], options = { worker = "${label}", spread = ${spread} } }`;
  const tables = Array.from({ length: SCENARIOS }, (_, index) => [
    `${index}.csv`,
    `cycle,rst,ready\n0,1,x\n1,0,0\n2,,1\n${CYCLES + index},,1\n`,
  ]);
  return {
    ...Object.fromEntries(tables),
    "noise.v": DESIGN,
    "main.trellis": `workflow bench { phase simulate { ${check} } }\n`,
  };
}

/** @param {string[]} trellis @param {string} scratch */
export async function workers(trellis, scratch) {
  const [program = "", ...args] = trellis;
  process.env["PATH"] += delimiter + join(import.meta.dirname, "../../.tools/bin");
  if ((await execa("temporal", ["--version"], { reject: false })).failed)
    return console.log("\nWorkers are not measured: run `npm run setup:optional` first.");
  const server = await startTemporal(scratch);
  const env = { ...server.env, TRELLIS_STORE: join(scratch, "store") };
  const started = WORKERS.map((labels, index) => {
    const cwd = join(scratch, `worker-${index}`);
    mkdirSync(cwd);
    const flags = labels.flatMap((label) => ["--label", label]);
    return execa(program, [...args, "worker", "--jobs", "1", ...flags], { cwd, env, reject: false });
  });
  /** @param {string} engine @param {string} name @param {Record<string, string>} files */
  const run = (engine, name, files) => {
    const cwd = join(scratch, `${engine}-${name}`);
    writeProject(cwd, [], files);
    return { command: [...trellis, "run", "--force", "--engine", engine], cwd, env };
  };
  try {
    await Promise.all(started.map(({ stdout }) => once(stdout, "data")));
    printSteps(run);
    printRegression(run);
  } finally {
    for (const worker of started) worker.kill("SIGKILL");
    await server.stop();
  }
}

/** @typedef {(engine: string, name: string, files: Record<string, string>) => import("./measure.js").Contender} Run */

/** @param {Run} run */
function printSteps(run) {
  console.log(`\nA chain of ${FEW} and of ${MANY} trivial checks`);
  const engines = ["local", "temporal"];
  const contenders = engines.flatMap((engine) =>
    [FEW, MANY].map((count) => [`${engine} ${count}`, run(engine, `chain-${count}`, chain(count))]),
  );
  const times = medians(Object.fromEntries(contenders), ROUNDS);
  const timeOf = (/** @type {string} */ name) => times.get(name) ?? NaN;
  const stepOf = (/** @type {string} */ engine) =>
    (timeOf(`${engine} ${MANY}`) - timeOf(`${engine} ${FEW}`)) / (MANY - FEW);
  for (const engine of engines) {
    const step = stepOf(engine);
    const start = timeOf(`${engine} ${FEW}`) - FEW * step;
    const ratio = (step / stepOf("local")).toFixed(1);
    console.log(`  ${engine.padEnd(12)}${start.toFixed(0)} ms, and ${step.toFixed(1)} ms a step (${ratio}×)`);
  }
}

/** @param {Run} run */
function printRegression(run) {
  console.log(`\n${SCENARIOS} scenarios of ${CYCLES} cycles, on Icarus`);
  const contenders = {
    "one worker": run("temporal", "one", regression("one", 1)),
    "two workers": run("temporal", "two", regression("two", 2)),
    local: run("local", "all", regression("one", 1)),
  };
  const times = medians(contenders, ROUNDS);
  for (const [name, time] of times) {
    const ratio = (time / (times.get("one worker") ?? NaN)).toFixed(2);
    console.log(`  ${name.padEnd(12)}${time.toFixed(0).padStart(6)} ms  ${ratio}× one worker's time`);
  }
}
