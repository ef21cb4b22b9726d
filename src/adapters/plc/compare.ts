/** Holds a trace against a scenario as it is made, so that a long run needs no more memory than a short one. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { isOf, ScanFault, type Scalar, type Signal, type Stretch, type Trace } from "../../softplc/index.js";
import {
  EdgeMatcher,
  entryAt,
  inputsToShow,
  layOut,
  STEPS_BEFORE,
  stepsAround,
  type Row,
} from "../../waveform/index.js";
import { mismatchFinding, type Titled } from "../scenario-files.js";
import type { BoundScenario, Checked, Expectation } from "./bind.js";
import { isWithin } from "./expectation.js";
import { follow } from "./pacing.js";
import { describeValue } from "./values.js";

export type NamedScenario = BoundScenario & Titled;

export interface Comparison {
  readonly compared: number;
  readonly mismatch?: Finding;
}

/** Enough to show an edge that came late. */
const SCANS_RECORDED_AFTER = 250;

interface Miss {
  readonly column: number;
  readonly step: number;
  readonly expectation?: Expectation;
}

/**
 * The trace starts with the scenario's checked signals. It runs `slack` scans past the scenario's end,
 * which are read only while an edge is still due. A `ScanFault` before any mismatch is thrown on.
 */
export async function compare(
  scenario: NamedScenario,
  trace: Trace,
  slack: number,
  signal: AbortSignal,
  recorder: { take(stretch: Stretch): void },
): Promise<Comparison> {
  const end = scenario.lastStep + 1;
  const matchers = scenario.checked.map(({ expectations }) => new EdgeMatcher(expectations, slack, fits));
  const recent: Stretch[] = [];
  let miss: Miss | undefined;
  const visit = (stretch: Stretch): boolean => {
    if (recent.push(stretch) > STEPS_BEFORE + 1 && !miss) recent.shift();
    miss ??= firstMiss(matchers, stretch, end);
    recorder.take(stretch);
    return miss
      ? stretch.to > miss.step + SCANS_RECORDED_AFTER
      : stretch.to >= end && matchers.every(({ isComplete }) => isComplete);
  };
  await follow(trace, signal, visit).catch((error: unknown) => {
    if (!miss || !(error instanceof ScanFault)) throw error;
  });
  const scans = miss ? miss.step + 1 : (recent.at(-1)?.to ?? 0);
  if (!miss && (scans < end || !matchers.every(({ isComplete }) => isComplete)))
    throw new Error("a trace ended before its scenario");
  const compared = scenario.checked.reduce(
    (sum, checked) => sum + countCompared(checked, Math.min(scans, end)),
    0,
  );
  return { compared, mismatch: miss && explain(scenario, miss, recent, slack) };
}

/** The verdict of `compare` alone. It ends the run at the first mismatch. */
export async function matches(
  scenario: BoundScenario,
  trace: Trace,
  slack: number,
  signal: AbortSignal,
): Promise<boolean> {
  const end = scenario.lastStep + 1;
  const matchers = scenario.checked.map(({ expectations }) => new EdgeMatcher(expectations, slack, fits));
  let isMatch = false;
  await follow(trace, signal, (stretch) => {
    if (firstMiss(matchers, stretch, end)) return true;
    return (isMatch = stretch.to >= end && matchers.every(({ isComplete }) => isComplete));
  });
  return isMatch;
}

function fits({ band }: Expectation, value: Scalar | undefined): boolean {
  return !band || (value !== undefined && isWithin(band, value));
}

function firstMiss(
  matchers: readonly EdgeMatcher<Expectation, Scalar | undefined>[],
  { from, to, values }: Stretch,
  end: number,
): Miss | undefined {
  let first: Miss | undefined;
  for (const [column, matcher] of matchers.entries()) {
    let miss = matcher.take(from, Math.min(to, end), values[column]);
    for (let step = Math.max(from, end); step < to && !miss && !matcher.isComplete; step++)
      miss = matcher.take(step, step + 1, values[column]);
    if (miss && (!first || miss.step < first.step)) first = { ...miss, column };
  }
  return first;
}

function countCompared({ expectations }: Checked, scans: number): number {
  return expectations.reduce(
    (sum, { step, band }, index) =>
      sum + (band ? Math.max(0, Math.min(expectations[index + 1]?.step ?? scans, scans) - step) : 0),
    0,
  );
}

function explain(
  scenario: NamedScenario,
  { column, step, expectation }: Miss,
  recent: readonly Stretch[],
  slack: number,
): Finding {
  const checked = scenario.checked[column];
  if (!checked || !expectation) throw new Error("a mismatch has no expectation");
  const { signal, expectations } = checked;
  const actualAt = (at: number): string =>
    describeValue(recent.findLast(({ from }) => from <= at)?.values[column] ?? 0, signal);
  const { line, column: cellColumn } = expectation.cell;
  const difference = {
    signal: signal.name,
    step,
    expected: describeExpectation(expectation, signal),
    actual: actualAt(step),
    place: { line, column: cellColumn },
  };
  const steps = stepsAround(step, Math.max(step, Math.min(scenario.lastStep, (recent.at(-1)?.to ?? 0) - 1)));
  const row = (label: string, { type }: Signal, valueAt: (at: number) => string): Row => ({
    label,
    isLine: isOf(type, "bool"),
    values: steps.map(valueAt),
  });
  const detail = layOut([
    { label: "scan", values: steps.map(String), isLine: false },
    ...inputsToShow(scenario.driven, steps).map(({ signal: input, changes }) =>
      row(input.name, input, (at) => {
        const change = entryAt(changes, at);
        return change ? describeValue(change.value, input) : ".";
      }),
    ),
    row(`${signal.name} expected`, signal, (at) => describeExpectation(entryAt(expectations, at), signal)),
    row(`${signal.name} actual`, signal, actualAt),
    { label: "", values: steps.map((at) => (at === step ? "^" : "")), isLine: false },
  ]);
  const allowance = slack > 0 ? `, even with edges up to ${counted(slack, "scan")} off` : "";
  return { ...mismatchFinding(scenario, difference, "scan", allowance), detail };
}

export function describeExpectation(expectation: Expectation | undefined, signal: Signal): string {
  if (!expectation?.band) return ".";
  const { low, high } = expectation.band;
  if (Object.is(low, high)) return describeValue(low, signal);
  const { text } = expectation.cell;
  return /±|\+\/?-|\.\./.test(text) ? text : `${describeValue(low, signal)}..${describeValue(high, signal)}`;
}
