import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { parseDuration } from "../../plan/duration.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { bindScenario, type Pace, type Port } from "../../waveform/index.js";
import { readDesign } from "../rtl/design.js";
import { counted, invalidCall, judge, type Judgement } from "../outcome.js";
import { describeComparison, loadScenarios } from "../scenario-files.js";
import { withStage } from "../rtl/stage.js";
import { stageDesign, type StagedDesign } from "../rtl/staged-design.js";
import { BENCH, Bench } from "./bench.js";
import { compile } from "./compile.js";
import { checkClock, inspect } from "./inspect.js";
import { settleAtStart } from "./settle.js";
import { type NamedScenario, Simulator } from "./simulator.js";

export function runScenarios(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => simulateDesign(stageDesign(readDesign(args), stage), args));
}

export function clockOf(args: ValueRecord): string | undefined {
  return toWords(args["clock"] ?? null)[0];
}

function paceOf(args: ValueRecord): Pace | undefined {
  const [period] = toWords(args["period"] ?? null);
  if (period === undefined) return clockOf(args) === undefined ? "row" : undefined;
  const nanoseconds = Math.round((parseDuration(period) ?? 0) * 1e6);
  if (nanoseconds === 0) throw invalidCall("The period must be at least 1ns.");
  return nanoseconds;
}

/** Runs the `scenarios` of `args`, all on one compiled bench. */
export async function simulateDesign(design: StagedDesign, args: ValueRecord): Promise<Judgement> {
  const { stage } = design;
  const clock = clockOf(args);
  const dut = await inspect(design);
  checkClock(dut, design.top, clock);
  const scenarios = await loadScenarios(
    stage.host.root,
    toWords(args["scenarios"] ?? []),
    paceOf(args),
    (scenario) => bindScenario(scenario, dut.ports, clock),
  );

  const bench = new Bench(design, dut, clock);
  const tooLong = scenarios.find(({ lastStep }) => lastStep >= bench.maxSteps);
  if (tooLong) {
    throw invalidCall(
      `${tooLong.file} is too long for the design's \`timescale, which allows ` +
        `${counted(bench.maxSteps, "cycle")}. Bring its units and precision closer together.`,
    );
  }
  const { program, warnings } = await compile(design, {
    module: BENCH,
    file: stage.write("bench.v", bench.source()),
  });
  settleAtStart(stage.pathOf(program));
  const simulator = new Simulator(stage, bench, program);
  const results = [];
  for (const scenario of scenarios) results.push(await simulator.verify(scenario));

  const compared = results.reduce((sum, result) => sum + result.compared, 0);
  const findings = [...results.flatMap((result) => result.findings), ...warnings];
  return judge(
    findings,
    compared,
    describeComparison(scenarios.length, compared, uncheckedOutputs(dut.ports, scenarios)),
  );
}

function uncheckedOutputs(ports: readonly Port[], scenarios: readonly NamedScenario[]): string[] {
  const checked = new Set(
    scenarios.flatMap(({ outputs }) =>
      outputs.flatMap(({ port, changes }) => (changes.some(({ level }) => level !== "x") ? port : [])),
    ),
  );
  return ports.filter((port) => port.direction === "output" && !checked.has(port)).map(({ name }) => name);
}
