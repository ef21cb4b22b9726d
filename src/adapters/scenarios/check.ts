import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { bindScenario, type Port } from "../../waveform/index.js";
import { CaseList } from "../cases.js";
import { invalidCall, judge, type Judgement } from "../outcome.js";
import { readDesign } from "../rtl/design.js";
import { withStage } from "../rtl/stage.js";
import { describeComparison, loadScenarios } from "../scenario-files.js";
import { shareOf } from "../shares.js";
import { alsoRunsFromOnes, openSimulator, type Simulator } from "../simulation/simulators.js";
import { bindClocks, readClocking, spellingOf } from "./clocking.js";
import { Harness } from "./harness.js";
import { type NamedScenario, Player } from "./player.js";

export function runScenarios(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const design = readDesign(args, stage.files);
    return playScenarios(await openSimulator(design, stage, args), design.top, args, host.root);
  });
}

/** Runs the `scenarios` of `args`, all on one compiled bench. */
export async function playScenarios(
  simulator: Simulator,
  top: string,
  args: ValueRecord,
  root: string,
): Promise<Judgement> {
  const harness = await prepareHarness(simulator, top, args);
  const scenarios = await loadBound(harness, args, root);
  const simulation = await simulator.buildHarness(harness);
  const player = new Player(harness, simulation, alsoRunsFromOnes(simulation, args));
  const results = [];
  const list = new CaseList(simulation.stage.host.workDir);
  for (const scenario of shareOf(scenarios, args)) {
    const { recording, ...result } = await player.verify(scenario);
    list.addScenario(scenario, result.findings, recording);
    results.push(result);
  }

  const compared = results.reduce((sum, result) => sum + result.compared, 0);
  const findings = [...results.flatMap((result) => result.findings), ...simulation.warnings];
  const unchecked = uncheckedOutputs(harness.dut.ports, scenarios);
  const judgement = judge(findings, compared, describeComparison(scenarios.length, compared, unchecked));
  return { ...judgement, cases: list.cases, suite: { size: scenarios.length, unchecked } };
}

export async function loadBound(harness: Harness, args: ValueRecord, root: string): Promise<NamedScenario[]> {
  const { clocking } = harness;
  const dumped = {
    ports: [...harness.inputs, ...harness.outputs].map(({ name }) => name),
    clock: clocking.main,
  };
  const scenarios = await loadScenarios(
    root,
    toWords(args["scenarios"] ?? []),
    clocking.pace,
    (scenario) => bindScenario(scenario, harness.ports, clocking.main, [...clocking.running.keys()]),
    dumped,
  );
  const tooLong = scenarios.find(({ lastStep }) => lastStep >= harness.maxSteps);
  if (tooLong) {
    throw invalidCall(
      `${tooLong.file} is too long for the design's \`timescale, which allows ` +
        `${counted(harness.maxSteps, "cycle")}. Bring its units and precision closer together.`,
    );
  }
  return scenarios;
}

export async function prepareHarness(simulator: Simulator, top: string, args: ValueRecord): Promise<Harness> {
  const dut = await simulator.inspect();
  return new Harness(dut, bindClocks(readClocking(args), dut, top), pulledUp(args, dut.ports));
}

function pulledUp(args: ValueRecord, ports: readonly Port[]): string[] {
  const pins = ports.filter(({ direction }) => direction === "inout").map(({ name }) => name);
  return toWords(args["pullups"] ?? []).map((name) => {
    const pin = spellingOf(name, pins);
    if (pin === undefined) throw invalidCall(`${JSON.stringify(name)} in "pullups" is not an inout port.`);
    return pin;
  });
}

function uncheckedOutputs(ports: readonly Port[], scenarios: readonly NamedScenario[]): string[] {
  const checked = new Set(
    scenarios.flatMap(({ outputs }) =>
      outputs.flatMap(({ port, changes }) => (changes.some(({ level }) => level !== "x") ? port : [])),
    ),
  );
  return ports.filter((port) => port.direction !== "input" && !checked.has(port)).map(({ name }) => name);
}
