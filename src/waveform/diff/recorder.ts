import { ChangeLog, type History } from "../change-log.js";
import { record, type Recording, type SignalSource } from "../recording.js";
import { entryAt } from "../steps.js";
import { formatBits } from "../value.js";
import type { Time } from "../vcd/time.js";
import { isSame, isUnknown, type Value, valueText } from "../vcd/value.js";
import type { Checker } from "./checker.js";
import { fits } from "./fit.js";
import type { Observer } from "./judge.js";
import type { WaveMismatch } from "./options.js";
import { type Pair, Pass, type Setting } from "./pass.js";

type Values = readonly [expected: Value, actual: Value];

const MAX_SIGNALS = 16;
/** How many times or cycles are looked at from the start of a match, and after a difference. */
const LOOKS = { match: 1000, after: 200 };

/** Reads both files once more: as far as a little past the first mismatch, or else only their start. */
export async function recordPair(
  setting: Setting,
  pairs: readonly Pair[],
  mismatches: readonly WaveMismatch[],
  firstTime: Time | undefined,
): Promise<Recording> {
  const { span, clock, timeline, analog } = setting;
  const wrong = [...new Set(mismatches.map(({ signal }) => signal))];
  const depthOf = (label: string): number => label.split(".").length;
  const labels = [...new Set(pairs.map(({ label }) => label))].sort((a, b) => depthOf(a) - depthOf(b));
  const chosen = new Set([...new Set([...wrong.slice(0, MAX_SIGNALS / 2), ...labels])].slice(0, MAX_SIGNALS));
  const pass = new Pass(
    { ...setting, span: { ...span, slack: 0 } },
    pairs.filter(({ label }) => chosen.has(label)),
  );
  const taker = new Taker(pass.checker, firstTime);
  await pass.run(taker);

  const [first] = mismatches;
  const focus = first?.cycle ?? Number(firstTime ?? taker.lastStep);
  const start = clock ? 0 : Number(span.start);
  const histories = taker.logs.map((log) => log.history());
  const signals = histories.map((history, check): SignalSource => {
    const aliases = pass.checker.checks[check]?.labels ?? [];
    const name = aliases.find((label) => label === first?.signal) ?? aliases[0] ?? "";
    return signalOf(name, history, (step, [expected, actual]) => {
      // With a tolerance for edges, values may differ and still match.
      const counts = span.slack === 0 || (name === first?.signal && step === focus);
      return counts && !fits(expected, actual, analog);
    });
  });
  const difference = first && firstDifference(first, focus, signals);
  const notes = [
    ...(pass.walk.wasStopped ? ["The waveforms go on after the last step that is drawn."] : []),
    ...(start > 0 ? [`Nothing before ${timeline.readable(span.start)} is compared.`] : []),
    ...(span.slack === 0 ? [] : [`An edge may be up to ${timeline.readable(span.slack)} early or late.`]),
  ];
  return record({
    axis: clock ? { noun: "cycle" } : { noun: "tick", stepSeconds: timeline.stepSeconds },
    steps: Math.max(taker.lastStep, focus) + 1,
    focus,
    signals,
    signalCount: labels.length - chosen.size + signals.length,
    unknown: histories.flatMap(({ lost }) => lost),
    difference,
    notes,
  });
}

class Taker implements Observer {
  readonly logs: ChangeLog<Values>[];
  lastStep = 0;
  private readonly latest: Values[] = [];
  private looksLeft: number;
  private hasLooked = false;

  constructor(
    private readonly checker: Checker,
    private readonly centre: Time | undefined,
  ) {
    this.logs = checker.checks.map(() => new ChangeLog());
    this.looksLeft = centre === undefined ? LOOKS.match : LOOKS.after;
  }

  look(time: Time, cycle?: number): boolean {
    const { checker } = this;
    const isPast = time >= (this.centre ?? 0);
    const touched = checker.touched.subarray(0, checker.findTouched());
    this.lastStep = cycle ?? Number(time);
    for (const check of this.hasLooked ? touched : this.logs.keys()) {
      const [expected, actual] = [checker.expectedValue(check), checker.actualValue(check)];
      const last = this.latest[check];
      if (!last || !isSame(last[0], expected) || !isSame(last[1], actual))
        this.logs[check]?.add(this.lastStep, (this.latest[check] = [expected, actual]));
    }
    this.hasLooked = true;
    if (isPast && (touched.length > 0 || cycle !== undefined)) this.looksLeft--;
    return this.looksLeft > 0;
  }
}

function signalOf(
  name: string,
  { changes }: History<Values>,
  isWrong: (step: number, values: Values) => boolean,
): SignalSource {
  return {
    name,
    isBit: changes.every(({ value }) => value.every((each) => typeof each === "string" && each.length === 1)),
    changes: [changes],
    expectedAt: (step) => {
      const expected = entryAt(changes, step)?.value[0];
      return expected === undefined || isUnknown(expected) ? null : spell(expected);
    },
    actualAt: (step) => {
      const actual = entryAt(changes, step)?.value[1];
      return actual === undefined ? null : spell(actual);
    },
    isWrongAt: (step) => {
      const values = entryAt(changes, step)?.value;
      return values !== undefined && isWrong(step, values);
    },
  };
}

/** In the spelling of the lanes. */
function firstDifference(
  { signal, when, expected, actual }: WaveMismatch,
  step: number,
  signals: readonly SignalSource[],
): Recording["difference"] {
  const source = signals.find(({ name, isWrongAt }) => name === signal && isWrongAt?.(step));
  return {
    signal,
    step,
    when,
    expected: source?.expectedAt?.(step) ?? expected,
    actual: source?.actualAt(step) ?? actual,
  };
}

function spell(value: Value): string {
  if (typeof value === "object") return JSON.stringify(value.text);
  return typeof value === "string" && /^[01xz]+$/.test(value) ? formatBits(value, 16) : valueText(value);
}
