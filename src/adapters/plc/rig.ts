/** The embedded simulator, for properties and searches. */
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import {
  isOf,
  NUMBERS,
  Reach,
  rootOf,
  ScanFault,
  Signals,
  Simulation,
  WHOLE,
  writeDuration,
} from "../../softplc/index.js";
import type { Design, Signal, Stimulus as Changes, Trace } from "../../softplc/index.js";
import {
  changesOf,
  type Input,
  lengthOf,
  type Probe,
  type Rig,
  type Runner,
  startOf,
  type Stimulus,
  type Value,
  type Visit,
} from "../search/rig.js";
import { follow } from "./pacing.js";
import { pickValue, type PlcProbe, plcVocabulary, probeOf } from "./probes.js";
import { loadProgram, placeOf } from "./program.js";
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

const MOST_INPUTS = 1000;
const MOST_LANDMARKS = 100;
/** Statements, over all scans of a search. It takes a few seconds. */
const WORK = 400_000_000;

export async function loadRig(args: ValueRecord, { root, signal }: AdapterHost): Promise<PlcRig> {
  const { design } = await loadProgram(args, root);
  const suite = await loadSuite(design, args, root);
  const { controller } = design;
  const [signals, reach] = [new Signals(design), new Reach(controller)];
  const driven = drivenSignals(signals, suite, reach);
  const checked = suite.cases.flatMap(({ scenario }) => scenario.checked.map((column) => column.signal));
  const shown = distinct([...suite.outputs, ...checked]).filter(
    (each) => !driven.some((input) => overlaps(input, each)),
  );
  const inputs = inputsOf(driven, design, suite, reach);
  const waits = reach.constants.flatMap(({ value, isTime }) =>
    isTime
      ? Math.ceil(Number(value) / Number(controller.period))
      : typeof value === "bigint" && value <= 10_000n
        ? Number(value)
        : [],
  );
  const simulationOf = (from: readonly Signal[], probes: readonly Probe[]): Simulation =>
    new Simulation(controller, {
      driven: from.map(({ place }) => place),
      watched: probes.map((probe) => (probe as PlcProbe).signal.place),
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
    stepBudget: Math.min(20_000_000, Math.ceil(WORK / (reach.statements.length + 1))),
    mostSegments: 16,
    timeOf: (step) => writeDuration(BigInt(step) * controller.period),
    watch(probes): Runner {
      let free: Simulation | undefined;
      return {
        play: (stimulus, visit) =>
          play((free ??= simulationOf(driven, probes)).run(toChanges(stimulus)), visit, signal),
        playScenario(index, visit) {
          const trial = suite.cases[index];
          if (!trial) throw new Error("there is no such scenario");
          return play(simulationOf(trial.driven, probes).run(untilItsEnd(trial).stimulus), visit, signal);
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

/** The inputs, and what only the outside writes: memory that has an address, and variables that a scenario drives. */
function drivenSignals(signals: Signals, { cases }: Suite, reach: Reach): Signal[] {
  const isLeftAlone = (each: Signal): boolean => !each.isConstant && !reach.mayWrite(each.place);
  const memory = signals
    .memory(MOST_INPUTS)
    .filter((each) => isLeftAlone(each) && reach.read.has(rootOf(each.place)));
  const forced = cases.flatMap(({ driven }) => driven).filter((each) => each.isInput || isLeftAlone(each));
  const all = distinct([...signals.inputs(MOST_INPUTS), ...memory, ...forced]);
  return all.filter((each) => !all.some((whole) => whole !== each && each.storage.startsWith(whole.storage)));
}

function overlaps(one: Signal, other: Signal): boolean {
  return one.storage.startsWith(other.storage) || other.storage.startsWith(one.storage);
}

function inputsOf(
  driven: readonly Signal[],
  { controller }: Design,
  { cases }: Suite,
  reach: Reach,
): Input[] {
  const initials = new Simulation(controller, {
    driven: driven.map(({ place }) => place),
    watched: [],
  }).powerUp().inputs;
  const { constants } = reach;
  const numbers = constants.flatMap(({ value, isTime }) =>
    !isTime && /^(?:number|bigint)$/.test(typeof value) ? value : [],
  );
  const times = constants.flatMap(({ value, isTime }) => (isTime ? value : []));
  const texts = constants.flatMap(({ value }) => (typeof value === "string" ? value : []));
  return driven.map((signal, index) => {
    const { type, storage } = signal;
    const idle = initials[index] ?? 0;
    const given = cases
      .flatMap(({ scenario }) => scenario.driven.filter((each) => each.signal.storage === storage))
      .flatMap(({ changes }) => changes.slice(0, 100).map(({ value }) => value));
    const named = isOf(type, ...NUMBERS, "bits")
      ? numbers
      : isOf(type, "time")
        ? times
        : isOf(type, "string")
          ? texts.filter(({ length }) => length <= (type.capacity ?? 0))
          : [];
    const notable = [...new Set<Value>([idle, ...given, ...named])].filter(
      (value) => typeof value !== "number" || Number.isFinite(value),
    );
    return {
      probe: { ...probeOf(signal), heading: signal.isInput ? undefined : `${signal.name} :=` },
      idle,
      pick: (random, near) => pickValue(signal, near === undefined ? notable : [near], random) ?? idle,
    };
  });
}
