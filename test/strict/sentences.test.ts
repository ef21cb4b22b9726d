import fc from "fast-check";
import { expect, test } from "vitest";
import { plcVocabulary } from "../../src/adapters/plc/probes.js";
import { Monitor, Tally } from "../../src/adapters/properties/monitor.js";
import { readProperties } from "../../src/adapters/properties/read.js";
import { compile, Signals } from "../../src/softplc/index.js";

const { design } = compile(
  [
    {
      name: "main.st",
      text: `TYPE Mode : (Idle, Run); END_TYPE
        PROGRAM main
        VAR_INPUT a, b, c : BOOL; speed : INT; limit1 : DINT; level : REAL; END_VAR
        VAR_OUTPUT mode1 : Mode; END_VAR VAR t : TON; bits : ARRAY[1..2, 1..2] OF BOOL; END_VAR
        t(IN := a); END_PROGRAM`,
    },
  ],
  { top: "main", cycle: 20_000_000n },
);
const vocabulary = plcVocabulary(design!, new Signals(design!));

type Lanes = Record<string, string | readonly (number | undefined)[]>;

/** The step of the first violation. A lane of bits is text, in which `x` is unknown. */
function judge(text: string, lanes: Lanes, { startUp = 0, merges = false } = {}) {
  const { properties, probes, mistakes } = readProperties([text], vocabulary);
  expect(mistakes).toEqual([]);
  const tally = new Tally(properties[0]!);
  const monitor = new Monitor(properties[0]!, tally);
  const steps = Object.values(lanes)[0]!.length;
  const valuesAt = (step: number) =>
    probes.map(({ name }) => {
      const value = lanes[name]![step];
      return typeof value === "string" ? (value === "x" ? undefined : value === "1") : value;
    });
  for (let from = 0, to = 1; from < steps; from = to++) {
    while (merges && to < steps && to !== startUp && valuesAt(to).join() === valuesAt(from).join()) to++;
    monitor.take({ from, to, values: valuesAt(from), isStartUp: from < startUp });
  }
  return { step: monitor.violation?.step, tally };
}

test.each<[string, Lanes, number | undefined]>([
  ["never a and b together", { a: "1100", b: "0011" }, undefined],
  ["REQ-1, REQ-2: Never both A and B.", { a: "1110", b: "0011" }, 2],
  ["never a or b and c", { a: "000", b: "101", c: "011" }, 2],
  ["never (a || b) && !c", { a: "100", b: "001", c: "100" }, 2],
  ["always a or b", { a: "100", b: "010" }, 2],
  ["after a, b is off within one scan", { a: "0100", b: "1101" }, undefined],
  ["after a, b is off within one scan", { a: "0100", b: "1110" }, 2],
  ["after a, b is off within 0 scans", { a: "0100", b: "1100" }, 1],
  ["after a then b within 59 ms", { a: "10000", b: "00010" }, 2],
  ["after a, b within T#60ms", { a: "10000", b: "00010" }, undefined],
  ["after a, b within 2 scans unless c", { a: "10000", b: "00000", c: "01000" }, undefined],
  ["while a, b is off", { a: "011", b: "101" }, 2],
  ["a only while b", { a: "011", b: "110" }, 2],
  ["a only after b has been off for 100 ms", { a: "0000001", b: "1000000" }, undefined],
  ["a only after b has been off for 100 ms", { a: "0000010", b: "1000000" }, 5],
  ["a only after b has been off for 81 ms", { a: "0000010", b: "1000000" }, 5],
  ["when a rises, b has been off for 2 scans", { a: "0011", b: "1000" }, 2],
  ["a only when b has been off for 2 scans", { a: "0001", b: "1000" }, undefined],
  ["while a, b stays on", { a: "011", b: "010" }, 2],
  ["never a is on and b is off", { a: "01", b: "00" }, 1],
  ["a only after not b for 1 scan", { a: "1", b: "0" }, 0],
  ["a rises only after b for 1 scan", { a: "0111", b: "1100" }, undefined],
  ["never a for more than 2 scans", { a: "110110" }, undefined],
  ["never a for more than 0.04 seconds", { a: "110111" }, 5],
  ["after a falls, b stays off for 3 scans", { a: "100000", b: "100010" }, undefined],
  ["after a falls, b stays off for 3 scans", { a: "100000", b: "100100" }, 3],
  ["after a, b stays on for 1 min unless c", { a: "1000", b: "1100", c: "0010" }, undefined],
  ["always speed <= limit1", { speed: [1, 5, 6], limit1: [5, 5, 5] }, 2],
  ["never speed is below -5", { speed: [0, -5, -6] }, 2],
  ["while mode1 is Run, speed is at least 16#10", { mode1: [0, 1, 1], speed: [0, 16, 15] }, 2],
  ["always mode1 is not Mode#Run", { mode1: [0, 1] }, 1],
  ["never level > 2.5", { level: [2.5, NaN] }, 1],
  ["never bits[1, 2] and t.Q", { "bits[1,2]": "01", "t.Q": "11" }, 1],
  ["never a and b", { a: "01", b: "xx" }, 1],
])("%s on %j", (text, lanes, step) => expect(judge(text, lanes).step).toBe(step));

test("only the first reset excuses an unknown value, and never a known one", () => {
  expect(judge("never a and b", { a: "xx0", b: "xx0" }, { startUp: 2 }).step).toBeUndefined();
  expect(judge("never a and b", { a: "xx0", b: "xx0" }, { startUp: 1 }).step).toBe(1);
  expect(judge("never a and b", { a: "10", b: "10" }, { startUp: 1 }).step).toBe(0);
  expect(judge("after a, b within 1 scan", { a: "10", b: "x0" }, { startUp: 1 }).step).toBe(1);
  expect(judge("while a, b", { a: "10", b: "x0" }, { startUp: 1 }).step).toBeUndefined();
});

test("a trigger that never fires, and one whose time never runs out, are told apart", () => {
  const missed = (text: string, lanes: Lanes) => {
    const { tally } = judge(text, lanes);
    return [tally.wasMet, ...[...tally.missed].map((occasion) => occasion.text)];
  };
  expect(missed("never a and (b or c)", { a: "10", b: "00", c: "00" })).toEqual([true, "(b or c)"]);
  expect(missed("always not (a and b) and (not a or c)", { a: "1", b: "0", c: "1" })).toEqual([
    true,
    "b",
    "not (c)",
  ]);
  expect(missed("never a for more than 3 scans", { a: "100" })).toEqual([false]);
  expect(missed("never a for more than 3 scans", { a: "1000" })).toEqual([true]);
  expect(missed("after a, b within 1 scan", { a: "00", b: "11" })).toEqual([false, "a"]);
  expect(missed("after a, b within 5 scans", { a: "01", b: "00" })).toEqual([false]);
  expect(missed("after a, b within 5 scans", { a: "10", b: "01" })).toEqual([true]);
});

test.each([
  ["", 1, /reads like "never A and B"/],
  ["a and b must not be on", 1, /reads like/],
  ["never a and sped > 1", 13, /not a variable of main. Did you mean `speed`/],
  ["never speed", 7, /speed is not a single bit/],
  ["never speed > 40000", 15, /too wide/],
  ["never speed > limit", 15, /Did you mean `limit1`/],
  ["never speed = a", 15, /cannot be compared/],
  ["never mode1 is Stop", 16, /has Idle, Run/],
  ["after a, b", 11, /Expected "within" or "for"/],
  ["after a b within 1 scan", 9, /Expected ","/],
  ["after a, b and c are off within 1 scan", 18, /Say it of each signal/],
  ["after a, b within 100", 19, /not a time/],
  ["after a, b within 1.5 scans", 19, /whole numbers/],
  ["after a, b within 99d", 19, /at most/],
  ["while a, b and c is off", 16, /Is b meant to be on or off/],
  ["when a rises, b stays off", 17, /This checks one step/],
  ["after a, b stays off within 2 scans", 12, /This checks one step/],
  ["never a has been on", 9, /"has been" belongs in/],
  ["after a has been on, b within 1 scan", 9, /true in one step/],
  ["a only while b is c", 19, /write = or <>/],
  ["never mode1 is Idle or Run", 24, /as in "mode1 is Run"/],
  ["Guard interlock: never a", 1, /Only the ids/],
  ["a only after b", 15, /"for" and a time/],
  ["never (a and b", 15, /Expected "\)", but it ends here/],
  ["never a within 2 scans", 9, /found "within"/],
  [`never ${"(".repeat(200)}a`, 57, /nest 50 deep/],
  [`never ${"a or ".repeat(3000)}a`, 1, /10,000 characters/],
])("%s is refused at its place", (text, column, message) => {
  const [mistake] = readProperties([text], vocabulary).mistakes;
  expect(mistake).toMatchObject({ column, message: expect.stringMatching(message) });
});

test("any words give a property or a mistake", () => {
  const words =
    "never always after while only for within unless is not and or ( ) , a b speed > = 1 ms scan rises : ' [ . REQ-1";
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words.split(" ")), { maxLength: 10 }), (chosen) => {
      const { properties, mistakes } = readProperties([chosen.join(" ")], vocabulary);
      expect(properties.length + mistakes.length).toBe(1);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("the monitor agrees with the definitions, however the steps are grouped", () => {
  const lane = fc
    .array(fc.tuple(fc.constantFrom("0", "1"), fc.integer({ min: 1, max: 5 })), { minLength: 1 })
    .map((runs) =>
      runs
        .map(([bit, count]) => bit.repeat(count))
        .join("")
        .padEnd(20, "0")
        .slice(0, 20),
    );
  const range = (from: number, to: number) =>
    Array.from({ length: Math.max(to - from + 1, 0) }, (_, at) => from + at);
  fc.assert(
    fc.property(lane, lane, lane, fc.integer({ min: 1, max: 5 }), fc.boolean(), (a, b, c, n, merges) => {
      const fires = (at: number) => a[at] === "1" && c[at] === "0";
      const isLive = (from: number, to: number) =>
        fires(from) && range(from, to).every((at) => c[at] === "0");
      const definitions = {
        [`after a, b within ${n} scans unless c`]: (at: number) =>
          isLive(at - n, at) && range(at - n, at).every((each) => b[each] === "0"),
        [`a only after b for ${n} scans unless c`]: (at: number) =>
          fires(at) && range(at - n, at).some((each) => b[each] !== "1"),
        [`after a, b for ${n} scans unless c`]: (at: number) =>
          b[at] === "0" && range(at - n + 1, at).some((from) => isLive(from, at)),
        [`a rises only while b`]: (at: number) => a[at] === "1" && a[at - 1] !== "1" && b[at] === "0",
      };
      for (const [text, isViolated] of Object.entries(definitions))
        expect(judge(text, { a, b, c }, { merges }).step, text).toBe(range(0, 19).find(isViolated));
    }),
    { seed: 1, numRuns: 300 },
  );
});
