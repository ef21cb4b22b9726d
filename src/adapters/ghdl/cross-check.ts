/** GHDL's synthesis builds some VHDL wrongly, and says nothing. So its netlist is held to its simulator. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Finding } from "../../plan/adapter.js";
import { type BoundScenario, entryAt, type Trace } from "../../waveform/index.js";
import { netlistSimulator } from "../icarus/netlist-simulator.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import { Stage } from "../rtl/stage.js";
import { prepareHarness } from "../scenarios/check.js";
import { FILES, type Harness } from "../scenarios/harness.js";
import { runSimulation } from "../simulation/run.js";
import type { RunOptions, Simulation } from "../simulation/simulation.js";
import { clockBitsOf, isVendorCell, type Netlist } from "../yosys/netlist.js";
import { firstComparedStep, randomInputs, scenarioOf } from "./random-inputs.js";
import { ghdlSimulator } from "./simulator.js";

const RUNS = 4;
const RUN_TIMEOUT_MS = 60_000;

/** A bit counts only where both sides know it, so that no power-up value is taken for a fault. */
export async function crossCheck(
  design: Design,
  netlist: Netlist,
  { host, files }: Stage,
): Promise<Finding[]> {
  const skipped = (why: string): Finding[] => [
    {
      severity: "warning",
      rule: "cross-check",
      message: `The netlist was not compared with the VHDL on random inputs: ${why}`,
    },
  ];
  const { cells, ports } = netlist.module;
  if (Object.values(cells).some(isVendorCell)) return skipped("it has vendor cells.");
  // A simulated one reacts to edges, and a real one to levels.
  if (Object.values(cells).some(({ type }) => /^\$_(?:ALDFF|DFFSR)/.test(type)))
    return skipped("it has a register with several asynchronous controls.");
  const clockBits = clockBitsOf(netlist.module);
  const [clock = null, ...others] = Object.entries(ports).flatMap(([name, { direction, bits }]) =>
    direction === "input" && bits.length === 1 && bits.some((bit) => clockBits.delete(bit)) ? name : [],
  );
  if (clockBits.size > 0) return skipped("it makes a clock of its own.");
  const args = { clock, clocks: Object.fromEntries(others.map((name) => [name, null])) };

  try {
    const source = ghdlSimulator(design, new Stage(host, files, "source"));
    const [sourceHarness, gates] = [
      await prepareHarness(source, design.top, args),
      await netlistSimulator(netlist, design, new Stage(host, files, "gates"), "unknown"),
    ];
    const gatesHarness = await prepareHarness(gates, netlist.top, args);
    const [sourceRun, gatesRun] = [
      await source.buildHarness(sourceHarness),
      await gates.buildHarness(gatesHarness),
    ];
    let compared = 0;
    for (let run = 0; run < RUNS; run++) {
      const levels = randomInputs(sourceHarness.inputs, run);
      const scenario = scenarioOf(levels, sourceHarness.inputs);
      // Random inputs break what a design's assertions assume of its inputs.
      const limits = {
        args: ["--assert-level=none"],
        untilNs: (scenario.lastStep + 2) * sourceHarness.clocking.step,
      };
      const expected = await record(sourceHarness, sourceRun, scenario, limits);
      const result = compare(
        firstComparedStep(sourceHarness.inputs),
        expected,
        await record(gatesHarness, gatesRun, scenarioOf(levels, gatesHarness.inputs), {}),
      );
      if (typeof result !== "number") return [result];
      compared += result;
    }
    return compared > 0 ? [] : skipped("no output was known on both sides.");
  } catch (error) {
    if (!(error instanceof Halt) || error.judgement.verdict === "error") throw error;
    return skipped(error.judgement.findings[0]?.message ?? error.message);
  }
}

/** As far as the run got: a random index may be out of range, which ends it. */
async function record(
  harness: Harness,
  simulation: Simulation,
  scenario: BoundScenario,
  options: RunOptions,
): Promise<Trace> {
  const { stage } = simulation;
  const file = stage.pathOf(stage.own(FILES.trace));
  rmSync(file, { force: true });
  writeFileSync(stage.pathOf(stage.own(FILES.stimulus)), [...harness.stimulus(scenario)].join(""));
  await runSimulation(
    simulation,
    { ...options, settings: harness.settings(scenario), timeoutMs: RUN_TIMEOUT_MS },
    () => undefined,
  );
  const rows = (existsSync(file) ? readFileSync(file, "latin1") : "").match(/^\d+ \w+(?=\n)/gm) ?? [];
  return (await harness.readTrace([...rows, `end ${rows.length}`])) ?? { steps: 0, samples: new Map() };
}

/** The first difference, or else how many values were compared. */
function compare(from: number, source: Trace, gates: Trace): Finding | number {
  const built = new Map([...gates.samples].map(([name, samples]) => [name.toLowerCase(), samples]));
  let compared = 0;
  for (let step = from; step < Math.min(source.steps, gates.steps); step++) {
    for (const [signal, samples] of source.samples) {
      const [expected = "", actual = ""] = [samples, built.get(signal.toLowerCase()) ?? []].map(
        (each) => entryAt(each, step)?.bits,
      );
      const pairs = Array.from(expected, (bit, index) => bit + actual.charAt(index));
      if (pairs.some((pair) => pair === "00" || pair === "11")) compared++;
      if (!pairs.some((pair) => pair === "01" || pair === "10")) continue;
      return {
        severity: "error",
        rule: "cross-check",
        message: `The netlist does not behave as the VHDL does: on random inputs, ${signal} is ${actual} in cycle ${step}, and ${expected} in simulation.`,
        detail:
          "Look for an incomplete sensitivity list, translate_off, or a type whose first value is not 0 on a register with no reset.\n" +
          "GHDL 2 also misbuilds a conditional assignment to part of a signal that was given a constant, a function in a port map,\n" +
          "and a comparison with a number that its vector cannot hold.",
        mismatch: { signal, time: String(step), expected, actual },
      };
    }
  }
  return compared;
}
