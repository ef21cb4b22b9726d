import type { WaveComparison, WaveOptions } from "../diff/options.js";
import { pairSignals } from "../diff/pairing.js";
import type { Edge, Scenario } from "../scenario.js";
import { readWave, type Wave } from "../vcd/header.js";
import { signalsOf } from "../vcd/signals.js";
import { sourceOf, WaveError } from "../vcd/source.js";
import { isRealOrText, type Variable } from "../vcd/variable.js";
import { DEFAULT_PERIOD, SteppedWave } from "./stepped-wave.js";
import { writeHeader } from "./write-vcd.js";

/** A table or a diagram that has been read. */
export interface ScenarioFile {
  readonly scenario: Scenario;
  readonly file: string;
}

export type Input = Wave | ScenarioFile;

/** No port has this name. */
export const OWN_CLOCK = "(cycle)";

export function countsCycles(input: Input): input is ScenarioFile {
  return "scenario" in input && input.scenario.timeOf === undefined;
}

export function clockLaneOf(input: Input): { clock: string; clockEdge: Edge } | undefined {
  const lane = "scenario" in input ? input.scenario.tracks.find(({ clockEdge }) => clockEdge) : undefined;
  return lane?.clockEdge && { clock: lane.name, clockEdge: lane.clockEdge };
}

/** The options under which cycles can be compared: they need a clock, and have no times. */
export function optionsFor(expected: Input, actual: Input, options: WaveOptions): WaveOptions {
  const [cyclic, ...others] = [expected, actual].filter(countsCycles);
  if (!cyclic) return options;
  if ((options.start ?? options.end ?? options.edges) !== undefined)
    throw new WaveError(
      "It counts cycles, so a start, an end or a tolerance in time has no meaning.",
      cyclic.file,
    );
  if (others.length > 0) return { ...options, clock: OWN_CLOCK, clockEdge: "rising" };
  const lane = clockLaneOf(cyclic);
  const path = options.clock ?? lane?.clock;
  if (path === undefined) throw new WaveError("It counts cycles. Name the other file's clock.", cyclic.file);
  const clockEdge = options.clockEdge ?? lane?.clockEdge;
  // The columns are looked for beside the clock.
  const split = path.lastIndexOf(".");
  const beside = split > 0 && cyclic === expected ? path.slice(0, split) : undefined;
  const clock = cyclic === expected ? path.slice(split + 1) : path;
  return { ...options, actualScope: options.actualScope ?? beside, clock, clockEdge };
}

/** Gives each side as a VCD. A table states no widths, so it takes them from the other side. */
export function asWaves(
  inputs: readonly [Input, Input],
  options: WaveOptions,
  store: (name: string, text: Iterable<string>) => Wave,
): [expected: Wave, actual: Wave] {
  const clocking = {
    clock: options.clock?.split(".").at(-1) ?? "",
    clockEdge: options.clockEdge ?? "rising",
    period: DEFAULT_PERIOD,
  };
  const stepped = (input: Input): Wave | SteppedWave =>
    "scenario" in input ? new SteppedWave(input.scenario, input.file, clocking) : input;
  const [expected, actual] = [stepped(inputs[0]), stepped(inputs[1])];
  if (!(expected instanceof SteppedWave || actual instanceof SteppedWave)) return [expected, actual];
  const [expectedHints, actualHints] = [
    new Map<number, number | "real">(),
    new Map<number, number | "real">(),
  ];
  const { partners } = pairSignals(draftOf(expected), draftOf(actual), options);
  const groups = new Map<readonly Variable[], Variable[]>();
  for (const [variable, { namesakes }] of partners)
    groups.set(namesakes, [...(groups.get(namesakes) ?? []), variable]);
  for (const [namesakes, variables] of groups) {
    addHint(expectedHints, variables, namesakes);
    addHint(actualHints, namesakes, variables);
  }
  const finished = (side: Wave | SteppedWave, hints: typeof actualHints): Wave =>
    side instanceof SteppedWave ? store(side.file, side.write(side.variables(hints))) : side;
  return [finished(expected, expectedHints), finished(actual, actualHints)];
}

function draftOf(side: Wave | SteppedWave): Wave {
  if (!(side instanceof SteppedWave)) return side;
  return readWave(
    sourceOf(side.file, new TextEncoder().encode([...writeHeader(side.variables(), undefined)].join(""))),
  );
}

function addHint(
  hints: Map<number, number | "real">,
  [column, ...rest]: readonly Variable[],
  others: readonly Variable[],
): void {
  const [signal] = signalsOf(others);
  if (!column || column.range || rest.length > 0 || !signal) return;
  hints.set(
    column.code,
    signal.parts.some((part) => isRealOrText(part) || part.type === "event") ? "real" : signal.width,
  );
}

/** The times of the VCD that stood in for cycles mean nothing to the user. */
export function inCycles(comparison: WaveComparison): WaveComparison {
  const mismatches = comparison.mismatches.map((each) => ({
    ...each,
    time: String(each.cycle),
    when: `cycle ${each.cycle}`,
  }));
  return { ...comparison, mismatches };
}
