import { describe, expect, test } from "vitest";
import { describeWaveMismatch, drawWaveMismatch } from "../../src/waveform/diff/index.js";
import { diff, vcd, verdict } from "./support.js";

const bit = (body: string, timescale?: string | null) => vcd("q=!", body, timescale);
const bus = (body: string) => vcd("d=!/4", body);
const real = (body: string, width = 64) => vcd(`r=!/${width}/real`, body);

describe("values", () => {
  test.each([
    ["b1 !", "b0001 !"],
    ["bz1 !", "bZZZ1 !"],
    ["b0101 !", "bLHLH !"],
    ["b1x0x !", "b1z01 !"],
    ["b1U-W !", "b1010 !"],
    ["b1 !", "b1111 ! b0 ! #0 1!"],
  ])("%s is met by %s", async (expected, actual) => {
    expect(await verdict(bus(`#0 ${expected} #9`), bus(`#0 ${actual} #9`))).toBe("match");
  });

  test.each([
    ["b1 !", "bx1 !", "0001 xxx1"],
    ["b1 !", "b000U !", "0001 000x"],
    ["b1 !", "b000- !", "0001 000x"],
    ["bz !", "bx !", "zzzz xxxx"],
    ["bz !", "b0 !", "zzzz 0000"],
    ["bx1 !", "b0 !", "xxx1 0000"],
    ["b1 !", "", "0001 xxxx"],
    ["b1 !", "r1 !", "0001 1"],
  ])("%s is not met by %s", async (expected, actual, values) => {
    expect(await verdict(bus(`#0 ${expected} #9`), bus(`#0 ${actual} #9`))).toBe(`d@0 ${values}`);
  });

  test("reals agree to 16 digits, or within the tolerance", async () => {
    expect(await verdict(real("r0.1610510000000001 !", 1), real("r1.6105100000000008e-1 !"))).toBe("match");
    expect(await verdict(real("r1 !"), real("r1.000000000000001 !"))).toBe("r@0 1 1.000000000000001");
    expect(await verdict(real("r1 !"), real("r1.25 !"), { analog: 0.25 })).toBe("match");
    expect(await verdict(real("r1 !"), real("r1.26 !"), { analog: 0.25 })).toBe("r@0 1 1.26");
    expect(await verdict(real("r1 !"), real("rnan !"), { analog: 1e300 })).toBe("r@0 1 NaN");
    expect(await verdict(real("rNaN !"), real("r1 !"))).toBe("r@0 NaN 1");
  });

  test("strings are compared as text, in which x is only a letter", async () => {
    const text = (value: string) => vcd("s=!/0/string", `#0 s${value} !`);
    expect(await verdict(text("a\\040b"), text("a\\x20b"))).toBe("match");
    expect(await verdict(text("x"), text("y"))).toBe("s@0 x y");
  });

  test("an event must fire at the same times, whatever $dumpvars lists", async () => {
    const event = (body: string) => vcd("e=!/1/event", `${body} #30`);
    expect(await verdict(event("#0 $dumpvars 1! $end #5 1! 1! #9 1!"), event("#5 1! #9 1!"))).toBe("match");
    expect(await verdict(event("#5 1! #9 1!"), event("#5 1!"))).toBe("e@9 2 1");
    expect(await verdict(event("#5 1!"), event("#5 1! #9 1!"))).toBe("e@9 1 2");
    expect(await verdict(event("#9 1!"), event("#5 1! #9 1!"), { start: "6ns" })).toBe("match");
  });

  test.each(["$dumpoff x! $end", "$dumpoff $end"])(
    "%s is unchecked if expected, and a mismatch if not",
    async (off) => {
      const [paused, steady] = [bit(`#0 1! #5 ${off} #8 $dumpon 1! $end #9`), bit("#0 1! #9")];
      expect([await verdict(paused, steady), await verdict(steady, paused)]).toEqual(["match", "q@5 1 x"]);
    },
  );
});

describe("time", () => {
  test("timescales are converted, and times told in the expected file's ticks", async () => {
    expect(await verdict(bit("#0 0! #2 1! #3", "244 ns"), bit("#0 0! #488000 1! #732000", "1ps"))).toBe(
      "match",
    );
    expect(await verdict(bit("#0 0! #2 1! #3"), bit("#0 0! #1500 1! #3000", "1ps"))).toBe("q@1.5 0 1");
    expect(await verdict(bit("#0 0! #2 1! #3"), bit("#0 0! #2 1! #3", "10ns"))).toBe("q@2 1 0");
  });

  test("times past 2^53 are exact", async () => {
    const late = (time: bigint) => bit(`#0 0! #${time} 1! #20000000000000000`, "1fs");
    expect(await verdict(late(2n ** 53n), late(2n ** 53n + 1n))).toBe("q@9007199254740992 1 0");
    expect(await verdict(bit("#0 0! #10 1! #20", "1s"), late(10n ** 16n))).toBe("match");
    expect(await verdict(bit("#0 0! #10 1! #20", "1s"), late(10n ** 16n - 1n))).toBe(
      "q@9.999999999999999 0 1",
    );
  });

  test("a file with no timescale is read in the other's, and the result says so", async () => {
    expect(await diff(bit("#0 0! #2 1!", null), bit("#0 0! #2 1!", "1ps"))).toMatchObject({
      match: true,
      notes: ["The expected file has no $timescale, so it is read in the other's: 1ps."],
    });
    await expect(diff(bit("0!", null), bit("0!", null), { start: "1ns" })).rejects.toThrow("no $timescale");
  });

  test("the last timestamp counts, and what comes after it does not", async () => {
    expect(await verdict(bit("#0 0! #9 1!"), bit("#0 0! #9"))).toBe("q@9 1 0");
    expect(await diff(bit("#0 0! #9"), bit("#0 0! #10 1!"))).toMatchObject({
      match: true,
      notes: ["The actual run goes on to 10ns. Nothing after 9ns is compared."],
    });
  });

  test("a start and an end bound the comparison, and a value that holds across the start is checked", async () => {
    const [expected, actual] = [bit("#0 0! #20"), bit("#0 x! #5 0! #15 1!")];
    expect(await verdict(expected, actual, { start: "5ns", end: "14" })).toBe("match");
    expect(await verdict(expected, actual, { start: "4.5ns", end: "14" })).toBe("q@4.5 0 x");
    expect(await verdict(expected, actual, { start: "5ns", end: "15ns" })).toBe("q@15 0 1");
  });

  test.each([
    [{ start: "soon" }, "is not a time"],
    [{ start: "2ns", end: "1ns" }, "lies before the start"],
    [{ analog: NaN }, "must be a number from 0"],
    [{ clock: "q", edges: "1ns" }, "Give only one"],
    [{ clock: "clk" }, 'There is no signal "clk"'],
  ])("%o is refused", async (options, message) => {
    await expect(diff(bit("0!"), bit("0!"), options)).rejects.toThrow(message);
  });
});

describe("never a match", () => {
  const good = bit("#0 0! #5 1! #9");

  test.each([
    ["a missing signal", vcd("q=! r=!", "#0 0! #5 1! #9"), good, "missing the signal r"],
    ["a missing signal that is all x", vcd("q=! r=a", "#0 0! xa #5 1! #9"), good, "missing the signal r"],
    ["a shorter run", good, bit("#0 0! #5 1! #8"), "it ends at 8ns, and the expected one at 9ns"],
    ["an actual run that ends before the expected one begins", bit("#20 1! #30"), good, "is shorter"],
    ["an actual run that begins after the expected one ends", good, bit("#20 1! #30"), "q@0 0 x"],
    ["an expectation of only x", bit("#0 x! #9"), good, "Nothing was compared"],
    ["no changes at all", bit(""), bit(""), "Nothing was compared"],
    [
      "only an event that never fires",
      vcd("e=!/1/event", "#9"),
      vcd("e=!/1/event", "#9"),
      "Nothing was compared",
    ],
    ["no signals", "$enddefinitions $end\n#9\n", good, "Nothing was compared"],
    ["another $timezero", `$timezero 5 $end ${good}`, good, "$timezero"],
  ])("%s", async (_, expected, actual, reason) => {
    expect(await verdict(expected, actual)).toContain(reason);
  });

  test("a start after the end, or an end that the expectation does not reach", async () => {
    expect(await verdict(good, bit("#0 1! #99"), { start: "10ns" })).toMatch("before the start");
    expect(await verdict(good, good, { end: "10ns" })).toMatch("before the end that was asked for");
  });

  const whole = vcd("q=! r=!a/2", "#0 0! b0 !a #15 1!");
  test.each([
    "b1",
    "b1 ",
    "b1\n",
    "1",
    "#",
    "#1",
    "b1 !",
    "$dumpall 1!\n",
    "$comment a\n",
    "$dump",
    "r1.",
    "$comment Dump file limit (9 bytes) exceeded. $end\n",
  ])("a file that ends in %j, on either side or both", async (tail) => {
    expect(await verdict(whole, whole + tail)).toMatch(/^The actual file is cut off/);
    expect(await verdict(whole + tail, whole)).toMatch(/^The expected file is cut off/);
    expect(await verdict(whole + tail, whole + tail)).toMatch("cut off");
  });

  test("a last line with no end, unless both runs end at that time", async () => {
    expect(await verdict(good.trimEnd(), good)).toBe("match");
    expect(await verdict(good.trimEnd(), bit("#0 0! #5 1! #90"))).toBe(
      "The expected file is cut off: its last line has no end.",
    );
    expect(await verdict(good, `${good}#20`)).toBe("The actual file is cut off: its last line has no end.");
  });
});

describe("on a clock", () => {
  const clocked = (body: string) => vcd("clk=c q=!", body);
  const expected = clocked("#0 0c 0! #5 1c 1! #10 0c #15 1c 0! #20 0c #25 1c");
  const clock = "clk";

  test("only the value strictly before each edge counts", async () => {
    const delayed = clocked("#0 0c 0! #5 1c #6 x! #7 1! #10 0c #15 1c #19 0! #20 0c #25 1! 1c");
    expect(await diff(expected, delayed, { clock })).toMatchObject({ match: true, compared: 3 });
    const late = clocked("#0 0c 0! #5 1c #10 0c #15 1! 1c #20 0c 0! #25 1c");
    expect(await verdict(expected, late, { clock })).toBe("q@15 1 0");
    expect(await verdict(expected, late, { clock, clockEdge: "falling" })).toBe("q@10 1 0\nq@20 0 1");
    expect(await verdict(expected, late, { clock, start: "16ns" })).toBe("match");
  });

  test("each file is sampled on its own clock", async () => {
    expect(await verdict(expected, clocked("#0 0c 0! #1 1c 1! #2 0c #3 1c 0! #4 0c #5 1c"), { clock })).toBe(
      "match",
    );
  });

  test.each([
    ["too few cycles", expected, clocked("#0 0c 0! #5 1c 1! #99"), "it has 1 of the 3 expected cycles"],
    ["no edge", clocked("#0 1c 0! #9"), clocked("#0 1c 0! #9"), "the clock has no edge"],
    ["no clock", expected, bit("#0 0! #99"), "does not have the clock"],
    ["nothing but the clock", clocked("#0 0c #5 1c"), expected, "Nothing was compared"],
    [
      "a gap in the clock",
      clocked("#0 0c 0! #5 1c #6 xc #20 0c #25 1c"),
      clocked("#0 0c 0! #5 1c #10 0c #15 1c"),
      "unknown at 6ns",
    ],
  ])("%s is no match", async (_, one, other, reason) => {
    expect(await verdict(one, other, { clock })).toContain(reason);
  });
});

describe("with a tolerance for edges", () => {
  const edges = "3ns";
  const pulse = bit("#0 0! #10 1! #12 0! #30");

  test.each(["#13 1! #15 0!", "#7 1! #9 0!", "#7 1! #15 0!"])("a pulse may move to %s", async (moved) => {
    expect(await verdict(pulse, bit(`#0 0! ${moved} #30`), { edges })).toBe("match");
  });

  test.each([
    ["too late", "#14 1! #15 0!", "q@10 1 0"],
    ["too early", "#6 1! #12 0!", "q@6 0 1"],
    ["missing", "", "q@10 1 0"],
    ["doubled", "#9 1! #10 0! #11 1! #12 0!", "q@10 1 0"],
    ["followed by one at the very end", "#10 1! #12 0! #29 1!", "q@29 0 1"],
    ["reached through x", "#9 x! #10 1! #12 0!", "q@9 0 x"],
  ])("a pulse that is %s is no match", async (_, changes, first) => {
    expect((await verdict(pulse, bit(`#0 0! ${changes} #30`), { edges })).split("\n")[0]).toBe(first);
  });

  test("the bits of a bus may arrive one by one, also after the expected end", async () => {
    expect(
      await verdict(bus("#0 b0111 ! #10 b1000 !"), bus("#0 b0111 ! #9 b0110 ! #11 b0 ! #13 b1000 !"), {
        edges,
      }),
    ).toBe("match");
  });

  test("a real may move in time and in value", async () => {
    const [expected, options] = [real("#0 r0 ! #10 r5 ! #30"), { edges, analog: 0.5 }];
    expect(await verdict(expected, real("#0 r0.1 ! #4 r0.2 ! #12 r4.6 ! #20 r5 ! #30"), options)).toBe(
      "match",
    );
    expect(await verdict(expected, real("#0 r0 ! #10 r5 ! #20 r6 ! #21 r5 ! #30"), options)).toBe("r@20 5 6");
  });
});

test("a mismatch is told in a sentence and drawn", async () => {
  const comparison = await diff(bit("#0 0! #1500 1! #2000 0! #3000"), bit("#0 0! #1750 1! #2000 0! #3000"));
  expect(describeWaveMismatch(comparison.mismatches[0]!)).toBe("At 1.5us, q is 0, but 1 is expected.");
  expect(`\n${drawWaveMismatch(comparison)}`).toBe(String.raw`
time      0s   1.5us  1.75us  2us
expected  _____/‾‾‾‾‾‾‾‾‾‾‾‾‾‾\____
actual    ____________/‾‾‾‾‾‾‾\____
               ^`);
});

test("the comparison stops at 100 mismatches", async () => {
  const toggling = Array.from({ length: 500 }, (_, time) => `#${time} ${time % 2}!`).join(" ");
  const { mismatches, notes } = await diff(bit(toggling), bit("#0 0! #500"));
  expect([mismatches.length, mismatches.at(-1)?.time, notes.length]).toEqual([100, "199", 1]);
});
