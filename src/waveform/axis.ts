import { refuseDoubtfulMark } from "./decimal-mark.js";
import { grouped, MAX_STEPS, type Place, quoted, refuse } from "./scenario.js";
import { withoutExponent } from "./value.js";

/**
 * How a `time` column becomes steps: the length of a step in nanoseconds, or `"row"` for one step a
 * row, which is all that a design with no state can tell apart.
 */
export type Pace = number | "row";

/** Reads a table's first column, from the top down. */
export interface Axis {
  next(text: string, place: Place): number;
  /** Only a `time` column has it. */
  readonly timeOf?: (step: number) => string;
}

const FEMTOSECONDS = new Map(
  ["s", "ms", "us", "ns", "ps", "fs"].map((unit, index) => [unit, 1000n ** BigInt(5 - index)]),
);
const SECOND = 1000n ** 5n;
const UNITS = new Map([
  ...FEMTOSECONDS,
  ["m", 60n * SECOND],
  ["min", 60n * SECOND],
  ["h", 3600n * SECOND],
  ["d", 86_400n * SECOND],
]);
const TIME_NAME = /^time(?:[\s_]*(?:[([/]\s*)?([fpnuµm]?s|min|h)\s*[)\]]?)?$/i;
/** An amount and its unit. A time is one or more, as in `1m30s`. */
const TERM = /(\d[\d_]{0,30})(?:[.,](\d{1,30}))?\s*(?:([fpnuµm]?s|min|[mhd])[\s_]?|$)/giy;

export function isAxisName(name: string): boolean {
  return /^(?:cycle|scan)$/i.test(name) || TIME_NAME.test(name);
}

export function axisNamed(name: string, header: Place, pace: Pace | undefined): Axis {
  const time = TIME_NAME.exec(name);
  if (!time) return countingAxis(name.toLowerCase());
  if (pace === undefined) {
    refuse(
      header,
      `A time column needs the clock's period. Set "period" beside "clock", as in period = 10ns, ` +
        `or name the column "cycle" and count cycles.`,
    );
  }
  return timeAxis(time[1], pace);
}

function withinLimit(step: number, place: Place, noun = "step"): number {
  if (step > MAX_STEPS) refuse(place, `A scenario may run to ${noun} ${grouped(MAX_STEPS)} at most.`);
  return step;
}

function countingAxis(noun: string): Axis {
  const capitalised = noun.charAt(0).toUpperCase() + noun.slice(1);
  let previous = -1;
  return {
    next(text, place) {
      if (text === "") refuse(place, `This row has values but no ${noun}.`);
      const digits = /^(\d[\d_]*)(?:[.,]00?)?$/.exec(withoutExponent(text))?.[1];
      if (digits === undefined) {
        refuse(
          place,
          /^\d+[.,](?:\d\d?|\d{4,})$/.test(text)
            ? `${capitalised} ${text} falls between two steps. ${capitalised}s are whole numbers.`
            : `${quoted(text)} is not a ${noun}. Write a whole number from 0, or start a comment with #.`,
        );
      }
      const step = withinLimit(Number(digits.replaceAll("_", "")), place, noun);
      if (step <= previous) refuse(place, `${capitalised}s must rise, but ${step} follows ${previous}.`);
      return (previous = step);
    },
  };
}

function timeAxis(headerUnit: string | undefined, pace: Pace): Axis {
  const period = pace === "row" ? undefined : BigInt(pace) * 1_000_000n;
  const times: bigint[] = [];
  return {
    next(text, place) {
      const time = parseTime(text, headerUnit, place);
      const previous = times.at(-1);
      if (previous !== undefined && time <= previous) {
        refuse(place, `Times must rise, but ${formatTime(time)} follows ${formatTime(previous)}.`);
      }
      times.push(time);
      if (period === undefined) return withinLimit(times.length - 1, place);
      if (time % period !== 0n) {
        refuse(place, `${formatTime(time)} falls between two steps, which are ${formatTime(period)} apart.`);
      }
      return withinLimit(Number(time / period), place);
    },
    timeOf: (step) => formatTime(period === undefined ? (times[step] ?? 0n) : BigInt(step) * period),
  };
}

function parseTime(text: string, headerUnit: string | undefined, place: Place): bigint {
  if (text === "") refuse(place, "This row has values but no time.");
  const bare = text.replace(/^(?:t|time)#/i, "");
  const terms = [...bare.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join("") !== bare) {
    refuse(place, `${quoted(text)} is not a time. Write it like 20ns or 1.5s, or start a comment with #.`);
  }
  const impliedUnit = terms.length === 1 ? headerUnit : undefined;
  return terms.reduce((sum, term) => sum + parseTerm(term, impliedUnit, text, place), 0n);
}

function parseTerm(
  term: RegExpExecArray,
  impliedUnit: string | undefined,
  text: string,
  place: Place,
): bigint {
  const [written, whole = "", fraction = "", unit = impliedUnit] = term;
  const digits = BigInt(whole.replaceAll("_", "") + fraction);
  if (digits === 0n) return 0n;
  const size = UNITS.get(unit?.toLowerCase().replace(/[µμ]/, "u") ?? "");
  if (size === undefined) {
    refuse(place, `${quoted(text)} has no unit. Write it like 20ns, or name the column "time (ns)".`);
  }
  refuseDoubtfulMark(place, written, text);
  const scale = 10n ** BigInt(fraction.length);
  if ((digits * size) % scale !== 0n) refuse(place, `${quoted(text)} is finer than a femtosecond.`);
  return (digits * size) / scale;
}

function formatTime(time: bigint): string {
  if (time > SECOND && time % SECOND !== 0n && time % (SECOND / 1000n) === 0n)
    return `${Number(time / (SECOND / 1000n)) / 1000}s`;
  const [unit, size] = [...FEMTOSECONDS].find(([, candidate]) => time % candidate === 0n) ?? ["fs", 1n];
  return `${time / size}${unit}`;
}
