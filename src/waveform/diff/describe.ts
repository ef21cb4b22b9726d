import { harmless, shortBits } from "../vcd/text.js";
import { drawChart } from "../view/chart.js";
import type { WaveComparison, WaveMismatch } from "./options.js";

const MAX_VALUE_LENGTH = 72;
const MAX_CELL_LENGTH = 18;

/** Of two long values, the part where they start to differ. */
function aroundDifference(expected: string, actual: string, length: number): [string, string] {
  let first = 0;
  while (first < expected.length && (expected[first] === actual[first] || expected[first] === "x")) first++;
  const from = Math.max(Math.min(first - length / 2, Math.max(expected.length, actual.length) - length), 0);
  const part = (text: string): string =>
    text.length <= length
      ? text
      : `${from > 0 ? "…" : ""}${text.slice(from, from + length)}${from + length < text.length ? "…" : ""}`;
  return [part(expected), part(actual)];
}

export function describeWaveMismatch({ signal, when, expected, actual }: WaveMismatch): string {
  const [wanted, seen] = aroundDifference(expected, actual, MAX_VALUE_LENGTH);
  return harmless(`At ${when}, ${signal} is ${seen || '""'}, but ${wanted || '""'} is expected.`);
}

/** Expected and actual around the first mismatch, with a column for each change or cycle. Empty if there is none. */
export function drawWaveMismatch({ excerpt }: WaveComparison): string {
  if (!excerpt) return "";
  const { axis, columns, isBits } = excerpt;
  const isLine =
    isBits && columns.every(({ expected, actual }) => expected.length === 1 && actual.length === 1);
  const shown = isBits ? shortBits : harmless;
  const cells = columns.map(({ expected, actual }) =>
    aroundDifference(shown(expected), shown(actual), MAX_CELL_LENGTH),
  );
  return drawChart([
    { label: axis, cells: columns.map(({ at }) => at) },
    { label: "expected", cells: cells.map(([expected]) => expected), isLine },
    { label: "actual", cells: cells.map(([, actual]) => actual), isLine },
    { label: "", cells: columns.map(({ isMismatch }) => (isMismatch ? "^" : "")) },
  ]);
}
