import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { COMMANDS, copyOf, projectBefore, recover } from "../support/crash.js";
import type { Project } from "../support/project.js";

// With TRELLIS_KILLS=N it also kills at every change to the disk, and N times at random.
const EXTRA = Number(process.env["TRELLIS_KILLS"] ?? 0);
const MODES = EXTRA > 0 ? ["after a record", "torn record", "any change"] : ["after a record"];
const PRELOAD = join(import.meta.dirname, "../support/kill-at.cjs");
const timeout = EXTRA > 0 ? 3_600_000 : undefined;
const tried: Record<string, number> = {};
const note = (what: string) => (tried[what] = (tried[what] ?? 0) + 1);

afterAll(() => {
  if (EXTRA > 0) console.log(tried);
});

/** Gives `false` if the command ended before it got that far. */
async function killAt(project: Project, command: string, mode: string, at: number): Promise<boolean> {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, KILL: JSON.stringify({ mode, at }) };
  const { signal } = await project.cli(command, env);
  if (signal !== "SIGKILL") return false;
  note(mode);
  if (await recover(project)) note("outcome unknown");
  return true;
}

describe.each(MODES)("SIGKILL, %s", (mode) => {
  test.each([...COMMANDS.entries()])(
    "at every place in command %i, `%s`, loses and repeats nothing",
    { timeout },
    async (position, command) => {
      const before = await projectBefore(position);
      let at = 1;
      while (await killAt(copyOf(before), command, mode, at)) at++;
      expect(at).toBeGreaterThan(1);
    },
  );
});

test.each([
  ["run.started", 0, 1],
  ["approval.given", 3, 1],
  ["action.started", 4, 4],
  ["action.finished", 4, 5],
])("a kill in the middle of writing %s loses and repeats nothing", async (_type, position, at) => {
  expect(await killAt(await projectBefore(position), COMMANDS[position]!, "torn record", at)).toBe(true);
});

test("SIGKILL and Ctrl-C at random moments lose and repeat nothing", { timeout }, async () => {
  const stages = [];
  for (const position of [2, 4, 6]) {
    const before = await projectBefore(position);
    stages.push({ before, durationMs: (await copyOf(before).cli("run")).durationMs });
  }
  const moments = fc.tuple(
    fc.nat(2),
    fc.integer({ min: 30, max: 100 }),
    fc.constantFrom("SIGKILL", "SIGKILL", "SIGINT"),
  );
  for (const [stage, percent, signal] of fc.sample(fc.noBias(moments), { seed: 5, numRuns: 6 + EXTRA })) {
    const { before, durationMs } = stages[stage]!;
    const project = copyOf(before);
    const running = project.cli("run");
    await setTimeout((durationMs * percent) / 100);
    running.kill(signal);
    const { exitCode } = await running;
    if (exitCode === undefined || exitCode === 130) note(`${signal} at random`);
    if (await recover(project)) note("outcome unknown");
  }
  expect(Object.keys(tried)).toContainEqual(expect.stringContaining("at random"));
});
