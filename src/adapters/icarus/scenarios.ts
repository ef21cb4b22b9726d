import { createReadStream } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { parseDuration } from "../../plan/duration.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { bindScenario, MAX_FILE_BYTES, type Pace, type Port, readScenario } from "../../waveform/index.js";
import { readDesign } from "../rtl/design.js";
import { counted, Halt, invalidCall, judge, type Judgement } from "../outcome.js";
import { withStage } from "../rtl/stage.js";
import { stageDesign, type StagedDesign } from "../rtl/staged-design.js";
import { BENCH, Bench } from "./bench.js";
import { compile } from "./compile.js";
import { checkClock, inspect } from "./inspect.js";
import { settleAtStart } from "./settle.js";
import { type NamedScenario, Simulator } from "./simulator.js";

const MAX_UNCHECKED_NAMES = 5;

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
  const scenarios = await loadScenarios(stage.host.root, args, dut.ports);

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
  const examined = `${counted(scenarios.length, "scenario")}, ${counted(compared, "value")} compared`;
  const findings = [...results.flatMap((result) => result.findings), ...warnings];
  return judge(findings, compared, examined + describeUnchecked(dut.ports, scenarios));
}

/** Halts with the fault of every invalid scenario, so that one run shows them all. */
async function loadScenarios(
  root: string,
  args: ValueRecord,
  ports: readonly Port[],
): Promise<NamedScenario[]> {
  const files = toWords(args["scenarios"] ?? []);
  if (files.length === 0) throw invalidCall("There are no scenarios, so nothing would be compared.");
  const scenarios: NamedScenario[] = [];
  const problems: Finding[] = [];
  for (const file of new Set(files)) {
    // One byte past the limit is enough to refuse a file of any size.
    const bytes = await buffer(createReadStream(path.resolve(root, file), { end: MAX_FILE_BYTES }));
    const read = readScenario(file, bytes, paceOf(args));
    const bound = read.ok ? bindScenario(read.value, ports, clockOf(args)) : read;
    if (bound.ok) scenarios.push({ ...bound.value, file });
    else problems.push({ severity: "error", rule: "invalid-scenario", file, ...bound.problem });
  }
  if (problems.length > 0) throw new Halt("invalid", counted(problems.length, "invalid scenario"), problems);
  return scenarios;
}

function describeUnchecked(ports: readonly Port[], scenarios: readonly NamedScenario[]): string {
  const checked = new Set(
    scenarios.flatMap(({ outputs }) =>
      outputs.flatMap(({ port, changes }) => (changes.some(({ level }) => level !== "x") ? port : [])),
    ),
  );
  const names = ports
    .filter((port) => port.direction === "output" && !checked.has(port))
    .map(({ name }) => name);
  if (names.length === 0) return "";
  return ` (never checked: ${names.length > MAX_UNCHECKED_NAMES ? counted(names.length, "output") : names.join(", ")})`;
}
