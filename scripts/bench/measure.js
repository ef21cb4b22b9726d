import { spawnSync } from "node:child_process";

/**
 * @typedef {{ command: string[], cwd: string, before?: () => void, env?: Record<string, string>,
 *   input?: () => string, prints?: RegExp }} Contender
 */

// The first makes every Node start about 100 ms slower, which would flatter each ratio to it.
const environment = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  NO_UPDATE_NOTIFIER: "1",
};

/** Gives the wall time in milliseconds. A command that fails is not timed. @param {Contender} contender */
export function timeOnce({ command: [program = "", ...args], cwd, before, env, input, prints }) {
  before?.();
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...environment, ...env },
    input: input?.(),
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  if (status !== 0 || prints?.test(stdout) === false)
    throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return performance.now() - start;
}

/**
 * The median time of each, after one round to warm up. They take turns, so a busy moment slows all alike.
 * @param {Record<string, Contender>} contenders
 * @param {number} rounds
 */
export function medians(contenders, rounds) {
  const entries = Object.entries(contenders);
  const table = Array.from({ length: rounds + 1 }, () => entries.map(([, each]) => timeOnce(each))).slice(1);
  return new Map(
    entries.map(([name], column) => {
      const times = table.map((row) => row[column] ?? NaN).sort((a, b) => a - b);
      return [name, times[Math.floor(rounds / 2)] ?? NaN];
    }),
  );
}
