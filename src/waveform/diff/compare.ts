import type { Recording } from "../recording.js";
import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { findClock, selectVariables } from "../vcd/select.js";
import { Timeline } from "../vcd/timeline.js";
import { valueText } from "../vcd/value.js";
import { addCoverage, type Remarks } from "./coverage.js";
import { ExcerptTaker } from "./excerpt.js";
import { type Difference, ExactJudge, MAX_MISMATCHES } from "./judge.js";
import {
  checkOptions,
  type WaveComparison,
  type WaveExcerpt,
  type WaveMismatch,
  type WaveOptions,
} from "./options.js";
import { describeUnpaired, type Pairing, pairSignals } from "./pairing.js";
import { type Pair, Pass, type Setting } from "./pass.js";
import { recordPair } from "./recorder.js";
import { TolerantJudge } from "./tolerant-judge.js";

/** Compares two waveforms by meaning. docs/waveforms.md has the rules. */
export async function compareWaves(
  expected: Wave,
  actual: Wave,
  options: WaveOptions,
  open: OpenFeed,
  /** Gets what a report draws, which costs one more reading. */
  onRecording?: (recording: Recording) => void,
): Promise<WaveComparison> {
  checkOptions(options);
  const remarks: Remarks = { problems: [], notes: [] };
  const { timeline, span } = timingOf(expected, actual, options, remarks);
  const { partners, note } = pairSignals(expected, actual, options);
  if (note !== undefined) remarks.notes.push(note);
  const chosen = selectVariables(expected.header.variables, options, expected.source.name).flatMap(
    (variable) => {
      const partner = partners.get(variable);
      return partner && (options.parameters !== false || !variable.type.endsWith("parameter"))
        ? { variable, partner }
        : [];
    },
  );
  remarks.problems.push(...describeUnpaired(chosen.map(({ partner }) => partner)));
  const clock = clockOf(expected, partners, options);
  if (clock === "missing") {
    remarks.problems.push(`Nothing was compared: the actual file does not have the clock ${options.clock}.`);
    return { match: false, compared: 0, signals: 0, mismatches: [], ...remarks };
  }

  const pairs = chosen
    .flatMap(({ variable, partner: { label, counterparts } }) =>
      counterparts.map((counterpart) => ({ label, variable, counterpart })),
    )
    .filter((pair) => !isClock(pair, clock));
  const signals = new Set(pairs.map(({ label }) => label)).size;
  const setting = { expected, actual, timeline, span, analog: options.analog ?? 0, clock, open };
  const pass = new Pass(setting, pairs);
  const judge = span.slack === 0 ? new ExactJudge(pass.checker) : new TolerantJudge(pass.checker, span.slack);
  await pass.run(judge);
  addCoverage(pass, judge, setting, remarks);

  const differences = judge.differences.toSorted((a, b) =>
    a.time === b.time ? a.check - b.check : a.time < b.time ? -1 : 1,
  );
  const mismatches = differences
    .slice(0, MAX_MISMATCHES)
    .flatMap((each) =>
      (pass.checker.checks[each.check]?.labels ?? []).map((label) => mismatchOf(label, each, timeline)),
    )
    .slice(0, MAX_MISMATCHES);
  const first = pairs.find(({ label }) => label === mismatches[0]?.signal);
  const excerpt =
    first && differences[0] && options.excerpt !== false
      ? await excerptOf(setting, first, differences[0])
      : undefined;
  if (onRecording && pairs.length > 0)
    onRecording(await recordPair(setting, pairs, mismatches, differences[0]?.time));
  const match = mismatches.length === 0 && remarks.problems.length === 0;
  return { match, compared: judge.compared, signals, mismatches, ...remarks, ...(excerpt && { excerpt }) };
}

function timingOf(
  expected: Wave,
  actual: Wave,
  { start, end, edges }: WaveOptions,
  { problems, notes }: Remarks,
): Pick<Setting, "timeline" | "span"> {
  const [wanted, seen] = [expected.header, actual.header];
  const timeline = new Timeline(wanted.tick ?? seen.tick, seen.tick, [start, end, edges]);
  const span = { ...timeline.spanOf({ start, end }), slack: timeline.timeOf(edges, 0) };
  if ((wanted.tick === undefined) !== (seen.tick === undefined)) {
    const side = wanted.tick === undefined ? "expected" : "actual";
    notes.push(
      `The ${side} file has no $timescale, so it is read in the other's: ${wanted.timescale ?? seen.timescale}.`,
    );
  }
  if (
    wanted.timeZero * BigInt(timeline.scaleOf(wanted.tick)) !==
    seen.timeZero * BigInt(timeline.scaleOf(seen.tick))
  )
    problems.push("The files have different $timezero offsets, so their times do not mean the same.");
  return { timeline, span };
}

function clockOf(
  expected: Wave,
  partners: Pairing["partners"],
  options: WaveOptions,
): Setting["clock"] | "missing" {
  if (options.clock === undefined) return undefined;
  const variable = findClock([...partners.keys()], options.clock, expected.source.name);
  const [counterpart] = partners.get(variable)?.counterparts ?? [];
  const actual = counterpart && ("code" in counterpart ? { variable: counterpart, bit: 0 } : counterpart[0]);
  return actual ? { expected: variable, actual, edge: options.clockEdge ?? "rising" } : "missing";
}

/** Just before its edge a clock is always the same, so it must not count as something that was compared. */
function isClock({ variable, counterpart }: Pair, clock: Setting["clock"]): boolean {
  if (variable === clock?.expected) return true;
  return (
    variable.code === clock?.expected.code &&
    "code" in counterpart &&
    counterpart.code === clock.actual.variable.code
  );
}

function mismatchOf(
  signal: string,
  { time, cycle, expected, actual }: Difference,
  timeline: Timeline,
): WaveMismatch {
  const when = timeline.readable(time) + (cycle === undefined ? "" : ` (cycle ${cycle})`);
  return {
    signal,
    time: timeline.inTicks(time),
    expected: valueText(expected),
    actual: valueText(actual),
    when,
    ...(cycle !== undefined && { cycle }),
  };
}

async function excerptOf(setting: Setting, pair: Pair, difference: Difference): Promise<WaveExcerpt> {
  const pass = new Pass({ ...setting, span: { ...setting.span, slack: 0 } }, [pair]);
  const taker = new ExcerptTaker(pass.checker, difference.time);
  await pass.run(taker);
  return {
    signal: pair.label,
    axis: setting.clock ? "cycle" : "time",
    isBits: taker.columns.every(
      ({ expected, actual }) => typeof expected === "string" && typeof actual === "string",
    ),
    columns: taker.columns.map(({ time, cycle, expected, actual }) => ({
      at: cycle === undefined ? setting.timeline.readable(time) : String(cycle),
      expected: valueText(expected),
      actual: valueText(actual),
      isMismatch: time === difference.time,
    })),
  };
}
