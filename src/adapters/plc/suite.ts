/** The scenarios of one check, whichever engine runs them. */
import type { Finding } from "../../plan/adapter.js";
import { isRecord, toWords, type ValueRecord } from "../../plan/value.js";
import { ScanFault, Signals, type Design, type Signal } from "../../softplc/index.js";
import { CaseList } from "../cases.js";
import { invalidCall, judge, type Judgement } from "../outcome.js";
import { describeComparison, loadScenarios } from "../scenario-files.js";
import { shareOf } from "../shares.js";
import { bindScenario, isCompared, stimulusOf } from "./bind.js";
import type { NamedScenario } from "./compare.js";
import { remarkFinding, type Trial } from "./embedded.js";
import { nanosecondsOf } from "./program.js";
import { Recorder } from "./recorder.js";

export interface Case extends Trial {
  readonly scenario: NamedScenario;
  /** By how many scans an edge may be off. */
  readonly slack: number;
}

export interface Suite {
  readonly cases: readonly Case[];
  /** Those that run here. */
  readonly share: readonly Case[];
  readonly outputs: readonly Signal[];
  readonly period: bigint;
}

/** Outputs that no scenario names are watched too, up to this many values. */
export const MAX_OUTPUTS = 10_000;
const MAX_SLACK = 10_000_000;

export async function loadSuite(design: Design, args: ValueRecord, root: string): Promise<Suite> {
  const { period } = design.controller;
  const tolerance = isRecord(args["tolerance"]) ? args["tolerance"] : {};
  const analog = Number(tolerance["analog"] ?? 0);
  const slack = Number((nanosecondsOf(tolerance["edges"]) ?? 0n) / period);
  if (!(analog >= 0)) throw invalidCall("The analog tolerance cannot be negative.");
  if (slack > MAX_SLACK) throw invalidCall("The tolerance for edges is longer than a scenario can be.");
  const signals = new Signals(design);
  const outputs = signals.outputs(MAX_OUTPUTS);
  const scenarios = await loadScenarios(root, toWords(args["scenarios"] ?? []), Number(period), (scenario) =>
    bindScenario(scenario, signals, analog),
  );
  const cases = scenarios.map((scenario) => ({
    scenario,
    slack,
    driven: scenario.driven.map(({ signal }) => signal),
    watched: distinct([...scenario.checked.map(({ signal }) => signal), ...outputs]),
    stimulus: stimulusOf(scenario, scenario.lastStep + 1 + slack),
  }));
  return { cases, share: shareOf(cases, args), outputs, period };
}

/** The first of each value, in the given order. */
export function distinct(signals: readonly Signal[]): Signal[] {
  const firsts = new Map<string, Signal>();
  for (const signal of signals) if (!firsts.has(signal.storage)) firsts.set(signal.storage, signal);
  return [...firsts.values()];
}

/** Without the scans that only a late edge needs. */
export function untilItsEnd(trial: Case): Trial {
  return { ...trial, stimulus: { ...trial.stimulus, scans: trial.scenario.lastStep + 1 } };
}

/** A program that stops fails its scenario, and the others still run. */
export async function runSuite(
  { cases, share, outputs, period }: Suite,
  workDir: string,
  verify: (trial: Case, recorder: Recorder) => Promise<{ compared: number; findings: Finding[] }>,
): Promise<Judgement> {
  const findings: Finding[] = [];
  let compared = 0;
  const list = new CaseList(workDir);
  for (const trial of share) {
    const recorder = new Recorder(trial.scenario, trial.slack, period);
    const result = await verify(trial, recorder).catch((error: unknown) => {
      if (!(error instanceof ScanFault)) throw error;
      return { compared: 0, findings: [remarkFinding(error.remark, "error", trial.scenario)] };
    });
    compared += result.compared;
    findings.push(...result.findings);
    list.addScenario(trial.scenario, result.findings, recorder.recording(result.findings));
  }
  const checked = new Set(
    cases.flatMap(({ scenario }) => scenario.checked.filter(isCompared).map(({ signal }) => signal.storage)),
  );
  const unchecked = outputs.filter(({ storage }) => !checked.has(storage)).map(({ name }) => name);
  return {
    ...judge(findings, compared, describeComparison(cases.length, compared, unchecked)),
    cases: list.cases,
    suite: { size: cases.length, unchecked },
  };
}
