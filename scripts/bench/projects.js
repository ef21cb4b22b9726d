// One graph, written for Trellis and for each peer: layers of 20 steps, each needing one of the layer before.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const LAYER = 20;
const FILES_PER_STEP = 10;

/** @typedef {{ name: string, needs: string[], inputs: string[] }} Step */

/** @param {number} count @param {boolean} hasInputs @returns {Step[]} */
export function graph(count, hasInputs) {
  return Array.from({ length: count }, (_, index) => ({
    name: `s${index}`,
    needs: index < LAYER ? [] : [`s${index - LAYER}`],
    inputs: hasInputs ? [`src/s${index}/*.txt`] : [],
  }));
}

/** @param {string} folder @param {Step[]} steps @param {Record<string, string>} files */
export function writeProject(folder, steps, files) {
  const sources = steps.flatMap(({ name, inputs }) =>
    Array.from({ length: inputs.length * FILES_PER_STEP }, (_, index) => [
      `src/${name}/${index}.txt`,
      `${name} ${index}\n`.padEnd(2048, "."),
    ]),
  );
  for (const [path = "", text = ""] of [...sources, ...Object.entries(files)]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** @param {Step[]} steps */
export function trellisFiles(steps) {
  const phases = steps.map(({ name, needs, inputs }) => {
    const declared = inputs.length > 0 ? `, inputs = ${JSON.stringify(inputs)}` : "";
    return `  phase ${name} {\n    needs = [${needs.join(", ")}]\n    check it { run = "true"${declared} }\n  }\n`;
  });
  return { "main.trellis": `workflow bench {\n${phases.join("")}}\n` };
}

/** @param {Step[]} steps */
export function turboFiles(steps) {
  const tasks = byName(steps, ({ needs, inputs }) => ({ dependsOn: needs, inputs, outputs: [] }));
  const scripts = byName(steps, () => "true");
  return {
    ".gitignore": ".turbo\n",
    "package.json": JSON.stringify({ name: "bench", packageManager: "npm@10.0.0", scripts }),
    "package-lock.json": JSON.stringify({ name: "bench", lockfileVersion: 3, packages: {} }),
    "turbo.json": JSON.stringify({
      tasks: { ...tasks, all: { dependsOn: lastLayer(steps), inputs: ["turbo.json"] } },
    }),
  };
}

/** @param {Step[]} steps */
export function wireitFiles(steps) {
  const tasks = byName(steps, ({ needs, inputs }) => ({
    command: "true",
    dependencies: needs,
    files: inputs,
    output: [],
  }));
  const scripts = { ...byName(steps, () => "wireit"), all: "wireit" };
  return {
    "package.json": JSON.stringify({
      scripts,
      wireit: { ...tasks, all: { dependencies: lastLayer(steps) } },
    }),
  };
}

/** go-task has `true` built into its shell; `program` says whether a process must start. @param {Step[]} steps @param {string} program */
export function goTaskFiles(steps, program) {
  const tasks = byName(steps, ({ needs }) => ({ deps: needs, cmds: [program] }));
  // JSON is YAML.
  return {
    "Taskfile.yml": JSON.stringify({
      version: "3",
      run: "once",
      tasks: { ...tasks, all: { deps: lastLayer(steps) } },
    }),
  };
}

/** @template T @param {Step[]} steps @param {(step: Step) => T} describe */
function byName(steps, describe) {
  return Object.fromEntries(steps.map((step) => [step.name, describe(step)]));
}

/** @param {Step[]} steps */
function lastLayer(steps) {
  return steps.slice(-LAYER).map(({ name }) => name);
}
