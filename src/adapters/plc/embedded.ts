/** Runs on the embedded simulator, and asks whether OpenPLC v3 would have done the same. */
import type { Finding } from "../../plan/adapter.js";
import {
  DEFECTS,
  ScanFault,
  Simulation,
  type Design,
  type Instruments,
  type Remark,
  type Signal,
  type Stimulus,
  type Trace,
} from "../../softplc/index.js";
import { describeStep, requirementOf, type Titled } from "../scenario-files.js";
import { findDivergence } from "./divergence.js";
import { placeOf } from "./program.js";

/** One run of a program: what is driven and how, and what is read. */
export interface Trial {
  readonly scenario: Titled;
  readonly driven: readonly Signal[];
  readonly watched: readonly Signal[];
  readonly stimulus: Stimulus;
}

const MAX_BLAMED = 3;

export function simulationOf(
  { controller }: Design,
  { driven, watched }: Pick<Trial, "driven" | "watched">,
  dialect?: "target",
  instruments?: Instruments,
): Simulation {
  const wiring = { driven: driven.map(({ place }) => place), watched: watched.map(({ place }) => place) };
  return new Simulation(controller, wiring, dialect, instruments);
}

export function start(
  design: Design,
  trial: Trial,
  dialect?: "target",
): { simulation: Simulation; trace: Trace } {
  const simulation = simulationOf(design, trial, dialect);
  return { simulation, trace: simulation.run(trial.stimulus) };
}

export function remarkFinding(
  { rule, message, scan, span }: Remark,
  severity: Finding["severity"],
  scenario: Titled,
): Finding {
  const place = span ? placeOf(span) : { file: scenario.file };
  return {
    severity,
    rule,
    message: `${message}, ${describeStep(scenario, "scan", scan)} of ${scenario.file}`,
    ...place,
    requirement: requirementOf(scenario),
  };
}

/** Runs the trial again with OpenPLC v3's known defects, and warns if they show. */
export async function warnOfTarget(design: Design, trial: Trial, signal: AbortSignal): Promise<Finding[]> {
  const twin = start(design, trial, "target");
  let effect;
  try {
    const found = await findDivergence(start(design, trial).trace, twin.trace, trial.watched, signal);
    if (!found) return [];
    effect = `${found.signal} would be ${found.theirs}, not ${found.ours}, ${describeStep(trial.scenario, "scan", found.scan)}`;
  } catch (error) {
    if (!(error instanceof ScanFault)) throw error;
    effect = `the program would go wrong ${describeStep(trial.scenario, "scan", error.remark.scan)}`;
  }
  const { deviations } = twin.simulation;
  const blamed = Object.entries(DEFECTS).flatMap(([name, message]) =>
    deviations.filter(({ defect }) => defect === name).map(({ span }) => ({ span, message })),
  );
  return blamed.slice(0, MAX_BLAMED).map(({ span, message }) => ({
    severity: "warning",
    rule: "target-differs",
    message: `${message} With its defects, ${effect} of ${trial.scenario.file}.`,
    ...placeOf(span),
  }));
}
