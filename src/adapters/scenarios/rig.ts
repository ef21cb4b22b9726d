/** The workflow's simulator, for properties and searches. */
import type { ValueRecord } from "../../plan/value.js";
import type { BoundScenario, Port } from "../../waveform/index.js";
import type { Edge } from "../../waveform/scenario.js";
import { readDesign } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import type { Random } from "../search/random.js";
import {
  changesOf,
  type Input,
  lengthOf,
  type Rig,
  startOf,
  type Stimulus,
  type Value,
  type Visit,
} from "../search/rig.js";
import type { Column } from "../search/save.js";
import { alsoRunsFromOnes, openSimulator } from "../simulation/simulators.js";
import { loadBound, prepareHarness } from "./check.js";
import type { Harness } from "./harness.js";
import type { NamedScenario } from "./player.js";
import { type PortProbe, probeOf, rtlVocabulary, valueOf } from "./probes.js";
import { findResets, firstResetIn } from "./reset.js";
import { Watcher } from "./watcher.js";

export interface RtlRig extends Rig {
  readonly harness: Harness;
  readonly edge: Edge;
  readonly bound: readonly NamedScenario[];
}

const LONGEST_FIRST_RESET = 100;

/** One for each clock edge that steps start with in the scenarios. The bench is compiled when it is first run. */
export async function loadRigs(args: ValueRecord, stage: Stage): Promise<[RtlRig, ...RtlRig[]]> {
  const design = readDesign(args, stage.files);
  const simulator = await openSimulator(design, stage, args);
  const harness = await prepareHarness(simulator, design.top, args);
  const bound = await loadBound(harness, args, stage.host.root);
  const resets = findResets(args, harness.inputs, bound);
  const firstResets = bound
    .map((scenario) => firstResetIn(scenario, resets, false))
    .filter((steps) => steps > 0);
  const levels = new Map([...resets].map(([port, level]) => [harness.inputs.indexOf(port), level]));
  const pullups = harness.wirings.flatMap((wiring) =>
    wiring.role === "inout" && wiring.isPulledUp ? wiring.port : [],
  );
  const inputs = harness.inputs.map((port) =>
    inputOf(
      port,
      bound,
      resets.get(port),
      pullups.some((pin) => pin === port.drives),
    ),
  );

  let watcher: Watcher | undefined;
  const watch = async (
    scenario: BoundScenario | undefined,
    probes: readonly PortProbe[],
    visit: Visit,
  ): ReturnType<Watcher["watch"]> => {
    if (!scenario) throw new Error("there is no such scenario");
    if (!watcher) {
      const simulation = await simulator.buildHarness(harness);
      watcher = new Watcher(
        harness,
        simulation,
        alsoRunsFromOnes(simulation, args) ? ["zeros", "ones"] : ["zeros"],
      );
    }
    const startUp = Math.max(
      firstResetIn(scenario, resets, true),
      Number(harness.clocking.main !== undefined),
    );
    return watcher.watch(scenario, probes, startUp, visit);
  };
  const rigFor = (edge: Edge): RtlRig => ({
    ...rtlVocabulary(harness.ports, harness.clocking),
    harness,
    bound,
    inputs,
    outputs: harness.outputs.map(probeOf),
    landmarks: [],
    scenarios: bound.map((scenario) => {
      const changes = harness.inputs.map((port) => valuesIn(scenario, port));
      const cuts = scenario.outputs.map((output) => output.changes);
      return { ...scenario, start: startOf(inputs, changes, cuts, scenario.lastStep) };
    }),
    reset:
      levels.size > 0
        ? { levels, steps: firstResets.length > 0 ? Math.min(LONGEST_FIRST_RESET, ...firstResets) : 1 }
        : undefined,
    fallingClock: edge === "falling" ? harness.clocking.main : undefined,
    waits: [6, 20, 70, 300],
    stepBudget: 1_000_000,
    mostSegments: 40,
    watch: (probes) => ({
      playScenario: (index, visit) => watch(bound[index], probes as PortProbe[], visit),
      play: (stimulus, visit) => watch(toScenario(harness, edge, stimulus), probes as PortProbe[], visit),
    }),
    edge,
  });
  const [first = "rising", ...others] = new Set(bound.map(({ clockEdge }) => clockEdge));
  return [rigFor(first), ...others.map(rigFor)];
}

export function toScenario(
  { inputs, outputs }: Harness,
  clockEdge: Edge,
  stimulus: Stimulus,
  expected: readonly Column[] = [],
): BoundScenario {
  const signalOf = (port: Port, changes: Column["changes"]): BoundScenario["inputs"][number] => ({
    port,
    changes: changes.map(({ step, value }) => ({
      step,
      level: typeof value === "bigint" ? BigInt.asUintN(port.width, value) : value === "z" ? "z" : "x",
      cell: { step, text: "", line: 1, column: 1 },
    })),
  });
  return {
    inputs: inputs.map((port, index) => signalOf(port, changesOf(stimulus, index))),
    outputs: outputs.map((port, index) => signalOf(port, expected[index]?.changes ?? [])),
    lastStep: lengthOf(stimulus) - 1,
    clockEdge,
  };
}

function valuesIn({ inputs }: BoundScenario, port: Port): { step: number; value: Value }[] {
  const changes = inputs.find((input) => input.port === port)?.changes.slice(0, 1000) ?? [];
  return changes.map(({ step, level }) => ({
    step,
    value: typeof level === "bigint" ? valueOf(port, level) : "z",
  }));
}

function inputOf(
  port: Port,
  scenarios: readonly BoundScenario[],
  resetLevel: bigint | undefined,
  isPulledUp: boolean,
): Input {
  const { width, range, drives } = port;
  const half = 1n << BigInt(width - 1);
  const [low = 0n, high = 0n] =
    range?.map(BigInt) ?? (port.isSigned && width > 1 ? [-half, half - 1n] : [0n, 2n * half - 1n]);
  const clamped = (value: bigint): bigint => (value < low ? low : value > high ? high : value);
  const given = scenarios.flatMap((scenario) => valuesIn(scenario, port).map(({ value }) => value));
  const pick = (random: Random, near = random.chance(25) ? random.pick(given) : undefined): Value => {
    if (drives && random.chance(50)) return "z";
    // Nothing drives an open-drain line high.
    if (isPulledUp) return 0n;
    if (width === 1) return random.betweenWide(low, high);
    if (typeof near === "bigint") return clamped(near + BigInt(random.between(-1, 1)));
    // A comparison or an address is more often met by a small number.
    const small = clamped(random.betweenWide(0n, 1n << BigInt(random.between(0, width - 1))));
    const any = random.betweenWide(low, high);
    return random.pick([any, any, any, small, random.chance(50) ? low : high]) ?? any;
  };
  const idle = drives ? "z" : resetLevel === undefined ? clamped(0n) : 1n - resetLevel;
  return { probe: probeOf(port), idle, pick, isRare: resetLevel !== undefined };
}
