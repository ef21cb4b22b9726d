import fc from "fast-check";
import { expect, test } from "vitest";
import { EdgeMatcher } from "../../src/waveform/index.js";

function runsOf(wave: string) {
  return [...wave.matchAll(/(.)\1*/g)].map(({ index, 0: run }) => ({
    step: index,
    to: index + run.length,
    value: run[0]!,
  }));
}

const fits = ({ value }: { value: string }, actual: string) => value === "x" || value === actual;

/** The first step that cannot match, -1 if an edge is still due, or nothing for a match. */
function firstMiss(expected: string, actual: string, slack: number) {
  const matcher = new EdgeMatcher(runsOf(expected), slack, fits);
  for (const { step, to, value } of runsOf(actual)) {
    const miss = matcher.take(step, to, value);
    if (miss) return miss.step;
  }
  return matcher.isComplete ? undefined : -1;
}

test.each([
  ["00001111", "00001111", 0, undefined],
  ["00001111", "00000111", 0, 4],
  ["00001111", "00000111", 1, undefined],
  ["00001111", "00011111", 1, undefined],
  ["00001111", "00111111", 1, 2],
  ["00001111", "00000011", 1, 5],
  ["00010000", "00000000", 2, 5],
  ["00001111", "00010111", 2, 4],
  ["00001111", "11111111", 9, 0],
  ["00000001", "00000000", 1, -1],
])("%s against %s, within %i: %s", (expected, actual, slack, miss) => {
  expect(firstMiss(expected, actual, slack)).toBe(miss);
});

test("it matches just where some placing of the edges does", () => {
  const wave = (...levels: string[]) =>
    fc.array(fc.constantFrom(...levels), { minLength: 9, maxLength: 9 }).map((steps) => steps.join(""));
  const agrees = (expected: string, actual: string, slack: number) => {
    const runs = runsOf(expected);
    const canPlace = (index: number, from: number): boolean =>
      Array.from({ length: actual.length - from }, (_, length) => from + length + 1).some((to) => {
        if (
          !actual
            .slice(from, to)
            .split("")
            .every((value) => fits(runs[index]!, value))
        )
          return false;
        return index === runs.length - 1
          ? to === actual.length
          : Math.abs(to - runs[index]!.to) <= slack && canPlace(index + 1, to);
      });
    expect(firstMiss(expected, actual, slack) === undefined).toBe(canPlace(0, 0));
  };
  fc.assert(fc.property(wave("0", "0", "1", "x", "x"), wave("0", "0", "0", "1"), fc.nat(3), agrees), {
    seed: 7,
    numRuns: 3000,
  });
});
