/** The embedded simulator, for properties and searches. */
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import {
  constantsOf,
  costOfScan,
  isOf,
  Reach,
  ScanFault,
  Signals,
  type Simulation,
  WHOLE,
  writeDuration,
} from "../../softplc/index.js";
import type { Design, Signal, Stimulus as Changes, Trace } from "../../softplc/index.js";
import {
  changesOf,
  lengthOf,
  type Rig,
  type Runner,
  startOf,
  type Stimulus,
  type Visit,
} from "../search/rig.js";
import { simulationOf, start } from "./embedded.js";
import { follow } from "./pacing.js";
import { type PlcProbe, plcVocabulary, probeOf } from "./probes.js";
import { loadProgram, placeOf } from "./program.js";
import { drivenSignals, inputsOf } from "./search-inputs.js";
import { distinct, loadSuite, type Suite, untilItsEnd } from "./suite.js";

export interface PlcRig extends Rig {
  readonly design: Design;
  readonly suite: Suite;
  readonly reach: Reach;
  /** Follows `inputs`. */
  readonly driven: readonly Signal[];
  /** The outputs, and all else that a scenario checks. */
  readonly shown: readonly Signal[];
}

const MOST_LANDMARKS = 100;
/** In the unit of `costOfScan`, over all scans of a search. It takes a few seconds. */
const WORK = 1_500_000_000;
const MOST_SCANS = 20_000_000;
/** A number up to this may count scans. */
const LARGEST_COUNT = 10_000n;

/** One for each list of `drivenSignals`. */
export async function loadRigs(
  args: ValueRecord,
  { root, signal }: AdapterHost,
): Promise<[PlcRig, ...PlcRig[]]> {
  const { design } = await loadProgram(args, root);
  const suite = await loadSuite(design, args, root);
  const reach = new Reach(design.controller);
  const [first, ...others] = drivenSignals(new Signals(design), suite, reach);
  const rigFor = (driven: readonly Signal[]): PlcRig => rigOf({ design, suite, reach, driven }, signal);
  return [rigFor(first), ...others.map(rigFor)];
}

function rigOf(
  { design, suite, reach, driven }: Pick<PlcRig, "design" | "suite" | "reach" | "driven">,
  signal: AbortSignal,
): PlcRig {
  const { controller } = design;
  const signals = new Signals(design);
  const checked = suite.cases.flatMap(({ scenario }) => scenario.checked.map((column) => column.signal));
  const shown = distinct([...suite.outputs, ...checked]).filter(
    (each) => !driven.some((input) => overlaps(input, each)),
  );
  const inputs = inputsOf(driven, design, suite, reach);
  const waits = constantsOf(reach).flatMap(({ value, type }) => {
    if (isOf(type, "time")) return Math.ceil(Number(value) / Number(controller.period));
    return isOf(type, ...WHOLE) && BigInt(value) <= LARGEST_COUNT ? Number(value) : [];
  });
  return {
    ...plcVocabulary(design, signals),
    design,
    suite,
    reach,
    driven,
    shown,
    inputs,
    outputs: shown.map(probeOf),
    landmarks: signals
      .locals(MOST_LANDMARKS)
      .filter(({ type }) => type.kind === "enum" || isOf(type, "bool", ...WHOLE))
      .map(probeOf),
    scenarios: suite.cases.map(({ scenario }) => {
      const changes = driven.map(
        ({ storage }) => scenario.driven.find((each) => each.signal.storage === storage)?.changes ?? [],
      );
      const cuts = scenario.checked.map(({ expectations }) => expectations);
      return { ...scenario, start: startOf(inputs, changes, cuts, scenario.lastStep) };
    }),
    waits,
    stepBudget: Math.min(MOST_SCANS, Math.ceil(WORK / costOfScan(reach))),
    mostSegments: 16,
    timeOf: (step) => writeDuration(BigInt(step) * controller.period),
    watch(probes): Runner {
      const watched = probes.map((probe) => (probe as PlcProbe).signal);
      let free: Simulation | undefined;
      return {
        play: (stimulus, visit) =>
          play((free ??= simulationOf(design, { driven, watched })).run(toChanges(stimulus)), visit, signal),
        playScenario(index, visit) {
          const trial = suite.cases[index];
          if (!trial) throw new Error("there is no such scenario");
          return play(start(design, { ...untilItsEnd(trial), watched }).trace, visit, signal);
        },
      };
    },
  };
}

export function toChanges(stimulus: Stimulus): Changes {
  const changes = (stimulus[0]?.values ?? []).flatMap((_, input) =>
    changesOf(stimulus, input).map(({ step, value }) => ({ scan: step, input, value })),
  );
  return { changes: changes.sort((a, b) => a.scan - b.scan), scans: lengthOf(stimulus) };
}

async function play(trace: Trace, visit: Visit, signal: AbortSignal): Promise<Finding | undefined> {
  try {
    await follow(trace, signal, visit);
    return undefined;
  } catch (error) {
    if (!(error instanceof ScanFault)) throw error;
    const { rule, message, scan, span } = error.remark;
    return { severity: "error", rule, message: `${message}, in scan ${scan}`, ...placeOf(span) };
  }
}

function overlaps(one: Signal, other: Signal): boolean {
  return one.storage.startsWith(other.storage) || other.storage.startsWith(one.storage);
}
