import fc from "fast-check";
import { expect, test } from "vitest";
import { quickReal } from "../../src/waveform/vcd/quick-real.js";
import { readWave, type Source, WaveError } from "../../src/waveform/vcd/index.js";
import { describeWave } from "../../src/waveform/view/index.js";
import {
  fitsDigits,
  type Model,
  models,
  NANOSECONDS,
  PLAIN,
  SEEDED,
  styles,
  track,
  write,
} from "./random.js";
import { diff, openFeed, source } from "./support.js";

const isKnown = (model: Model) => /[^x]/.test(model.flat().join(""));

/** The same shape, with some values replaced. */
const pairs = models.chain((model) =>
  fc
    .tuple(
      fc.tuple(...model.map((values) => track(values[0]!.length, values.length))),
      fc.infiniteStream(fc.nat(9)),
    )
    .map(
      ([other, dice]) =>
        [
          model,
          model.map((values, signal) =>
            values.map((value, tick) => (dice.next().value === 0 ? other[signal]![tick]! : value)),
          ),
        ] as const,
    ),
);

test("the reader gives every value, however the bytes arrive", async () => {
  await fc.assert(
    fc.asyncProperty(models, styles, fc.integer({ min: 1, max: 40 }), async (model, style, size) => {
      const whole = source(write(model, { ...style, nineValued: false }));
      const dripping: Source = {
        name: "",
        read: (into, position) => whole.read(into.subarray(0, size), position),
      };
      const probes = model.flatMap((values, signal) =>
        values.map((_, tick) => `${style.upperCase ? "S" : "s"}${signal}@${tick * NANOSECONDS}ns`),
      );
      const info = await describeWave(readWave(dripping), probes, openFeed);
      expect(info.probes.map(({ value }) => value)).toEqual(model.flat());
      expect(info).toEqual(await describeWave(readWave(whole), probes, openFeed));
    }),
    { ...SEEDED, numRuns: 80 },
  );
});

test("the verdict and the first mismatch are those of a tick-by-tick model, in any two styles", async () => {
  await fc.assert(
    fc.asyncProperty(pairs, styles, styles, async ([expected, actual], one, other) => {
      const first = expected[0]!.findIndex((_, tick) =>
        expected.some((values, signal) => !fitsDigits(values[tick]!, actual[signal]![tick]!)),
      );
      const { match, mismatches } = await diff(write(expected, one), write(actual, other), {
        excerpt: false,
      });
      expect(match).toBe(first < 0 && isKnown(expected));
      expect(mismatches[0]?.time).toBe(
        first < 0 ? undefined : String(BigInt(first * NANOSECONDS) * one.timescale[1]),
      );
    }),
    SEEDED,
  );
});

test("one changed digit is always found, at its time", async () => {
  await fc.assert(
    fc.asyncProperty(
      models,
      styles,
      fc.nat(),
      fc.nat(),
      fc.nat(),
      fc.nat(2),
      async (model, style, a, b, c, d) => {
        const [signal, tick] = [a % model.length, b % model[0]!.length];
        const value = model[signal]![tick]!;
        const at = c % value.length;
        fc.pre(value[at] !== "x");
        const changed = value.slice(0, at) + "01xz".replace(value[at]!, "")[d] + value.slice(at + 1);
        const actual = model.with(signal, model[signal]!.with(tick, changed));
        expect((await diff(write(model, PLAIN), write(actual, style))).mismatches).toMatchObject([
          { signal: `tb.s${signal}`, time: String(tick * NANOSECONDS), expected: value, actual: changed },
        ]);
      },
    ),
    SEEDED,
  );
});

test("an actual file that has lost any of its words is no match", async () => {
  await fc.assert(
    fc.asyncProperty(models, styles, fc.nat(), fc.boolean(), async (model, style, cut, isNearEnd) => {
      // A lost change cannot matter where it repeats a value, or where none is expected.
      const known = model.map((values) => values.map((value) => value.replaceAll("x", "0")));
      const text = write(known, { ...style, repeats: false, glitches: false });
      const { length } = text.trimEnd();
      const kept = isNearEnd ? length - 1 - (cut % 30) : cut % length;
      const outcome = await diff(text, text.slice(0, kept)).catch((error: unknown) => error);
      expect(outcome instanceof WaveError ? { match: false } : outcome).toMatchObject({ match: false });
    }),
    SEEDED,
  );
});

test("on a clock, the verdict is that of the values in the tick before each edge", async () => {
  await fc.assert(
    fc.asyncProperty(pairs, styles, async ([expected, actual], style) => {
      const clock = expected[0]!.map((_, tick) => String(tick % 2));
      const seen = (model: Model) =>
        model.map((values) => values.filter((_, tick) => clock[tick + 1] === "1"));
      const fit = seen(expected).every((values, signal) =>
        values.every((value, cycle) => fitsDigits(value, seen(actual)[signal]![cycle]!)),
      );
      const { match } = await diff(write([clock, ...expected], PLAIN), write([clock, ...actual], style), {
        clock: "s0",
      });
      expect(match).toBe(fit && isKnown(seen(expected)));
    }),
    SEEDED,
  );
});

/** Tries every way to move each edge by up to `slack` ticks that keeps their order. Runs of x may vanish. */
function fitsOnceMoved(expected: readonly string[], actual: readonly string[], slack: number): boolean {
  const starts = expected.flatMap((value, tick) => (value === expected[tick - 1] ? [] : tick));
  const from = (run: number, start: number): boolean => {
    const value = expected[starts[run]!]!;
    const next = starts[run + 1];
    const ends =
      next === undefined
        ? [actual.length]
        : Array.from({ length: 2 * slack + 1 }, (_, shift) => next - slack + shift);
    return ends.some(
      (end) =>
        end >= start + Number(value !== "x") &&
        end <= actual.length &&
        actual.slice(start, end).every((digit) => fitsDigits(value, digit)) &&
        (next === undefined || from(run + 1, end)),
    );
  };
  return from(0, 0);
}

test("with a tolerance, a match is a way to move the edges, and shifted edges match", async () => {
  const padded = (values: string[]) => [
    ...Array<string>(4).fill("0"),
    ...values,
    ...Array<string>(7).fill("0"),
  ];
  const bit = (odd: string) => track(1, 7, odd).map(padded);
  const matches = async (expected: string[], actual: string[], slack: number) =>
    (
      await diff(write([expected], PLAIN), write([actual], PLAIN), {
        edges: `${slack * NANOSECONDS}ns`,
        excerpt: false,
      })
    ).match;
  await fc.assert(
    fc.asyncProperty(
      bit("x"),
      bit("01"),
      bit("01z"),
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: -3, max: 3 }),
      async (loose, strict, actual, slack, shift) => {
        expect(await matches(strict, actual, slack)).toBe(fitsOnceMoved(strict, actual, slack));
        expect(!(await matches(loose, actual, slack)) || fitsOnceMoved(loose, actual, slack)).toBe(true);
        const filled = loose.map((digit, tick) => (digit === "x" ? actual[tick]! : digit));
        const shifted = filled.map(
          (_, tick) => filled[tick - Math.max(Math.min(shift, slack), -slack)] ?? "0",
        );
        expect(await matches(loose, shifted, slack)).toBe(true);
      },
    ),
    { ...SEEDED, numRuns: 300 },
  );
});

test("a tolerance below one tick changes no verdict", async () => {
  await fc.assert(
    fc.asyncProperty(pairs, styles, async ([expected, actual], style) => {
      const texts = [write(expected, PLAIN), write(actual, style)] as const;
      const [exact, tolerant] = [await diff(...texts), await diff(...texts, { edges: "1ns" })];
      expect([tolerant.match, tolerant.mismatches[0]]).toEqual([exact.match, exact.mismatches[0]]);
    }),
    SEEDED,
  );
});

test("a real that is read with no string is the one that Number gives", () => {
  const texts = fc.oneof(
    fc.stringMatching(/^-?[0-9]{1,9}(\.[0-9]{1,16})?$/),
    fc.stringMatching(/^[-0-9.e]{0,5}$/),
  );
  fc.assert(
    fc.property(texts, (text) => {
      expect([NaN, text === "" ? NaN : Number(text)]).toContainEqual(
        quickReal(Buffer.from(text), 0, text.length),
      );
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  expect(quickReal(Buffer.from("-0.1610510000000001"), 0, 19)).toBe(-0.1610510000000001);
});
