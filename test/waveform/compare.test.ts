import fc from "fast-check";
import { expect, test } from "vitest";
import { compareTrace, drawDifference, toBits, type Trace } from "../../src/waveform/index.js";
import { bind, SEEDED } from "./meaning.js";

function scenarioOf(rows: string) {
  const bound = bind("s.csv", `cycle,d,q\n${rows}`);
  if (!bound.ok) throw new Error(bound.problem.message);
  return bound.value;
}

function traceOf(values: readonly (number | "x" | "z")[]): Trace {
  const samples = values
    .map((value, step) => ({ step, bits: toBits(typeof value === "number" ? BigInt(value) : value, 8) }))
    .filter(({ step }) => values[step] !== values[step - 1]);
  return { steps: values.length, samples: new Map([["q", samples]]) };
}

test("a trace that ends early, or lacks the output, is no match", () => {
  const scenario = scenarioOf("0,0,1\n2,,x");
  expect(compareTrace(scenario, traceOf([1, 1, "x"]))).toEqual({
    compared: 2,
    differences: [],
    matches: true,
  });
  expect(compareTrace(scenario, traceOf([1, 1])).matches).toBe(false);
  expect(compareTrace(scenario, { steps: 3, samples: new Map() }).matches).toBe(false);
});

test.each([
  ["0x0A", 11, "0x0A", "0x0B"],
  ["-2", 255, "-2", "-1"],
  ["0b1", 2, "0b00000001", "0b00000010"],
  ["z", 0, "z", "0"],
  ["0", "z", "0", "z"],
] as const)("a difference from %s is told in the same form", (written, value, expected, actual) => {
  expect(compareTrace(scenarioOf(`0,0,${written}`), traceOf([value])).differences).toEqual([
    { signal: "q", step: 0, expected, actual, place: { line: 2, column: 3 } },
  ]);
});

test("the drawing marks the wrong step", () => {
  const scenario = scenarioOf("0,7,x\n1,,0x10\n3,8,");
  const trace = traceOf(["x", 16, 17, 16]);
  expect(drawDifference(scenario, trace, compareTrace(scenario, trace).differences[0]!).split("\n")).toEqual([
    "cycle       0    1    2    3",
    "d           7    7    7    8",
    "q expected  .    0x10 0x10 0x10",
    "q actual    x    0x10 0x11 0x10",
    "                      ^",
  ]);
});

test("the comparison agrees with a step-by-step one", () => {
  const step = fc.tuple(fc.constantFrom("", "", "x", "0", "1"), fc.constantFrom(0, 0, 0, 1));
  fc.assert(
    fc.property(fc.array(step), (rest) => {
      const steps = [["0", 0] as const, ...rest];
      const held = steps.map((_, at) => steps.slice(0, at + 1).findLast(([cell]) => cell !== "")![0]);
      const wrong = steps.findIndex(([, actual], at) => held[at] !== "x" && held[at] !== String(actual));
      const { compared, differences, matches } = compareTrace(
        scenarioOf(steps.map(([cell], at) => `${at},0,${cell}`).join("\n")),
        traceOf(steps.map(([, actual]) => actual)),
      );
      expect(matches).toBe(wrong < 0);
      expect(differences[0]?.step ?? -1).toBe(wrong);
      expect(compared).toBe(
        held.slice(0, wrong < 0 ? undefined : wrong + 1).filter((cell) => cell !== "x").length,
      );
    }),
    SEEDED,
  );
});
