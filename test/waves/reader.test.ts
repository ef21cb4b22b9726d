import { describe, expect, test } from "vitest";
import { readWave, sourceOf } from "../../src/waveform/vcd/index.js";
import { describeWave } from "../../src/waveform/view/index.js";
import { openFeed, source, vcd, verdict } from "./support.js";

const info = async (text: string, ...probes: string[]) =>
  describeWave(readWave(source(text)), probes, openFeed);
const values = async (text: string, ...probes: string[]) =>
  (await info(text, ...probes)).probes.map(({ value }) => value);

test("a header may be written in many ways", async () => {
  const text = `\uFEFF  $date today $end $comment $end $comment $var in a comment$end
    $timescale\r\n\t244 ns\r\n$end $attrbegin misc 02 BIT 1 $end
    $var reg   4 # outside[3:0] $end
    $scope module $unit $end $upscope $end
    $scope vhdl_architecture top $end $scope module $end
    $var wire 1 $end a|b~c/d@e $end $var wire 8 aaaaa \\mem[2] [7:0] $end $var wire 1 $end größe $end
    $upscope $end $upscope $end $enddefinitions $end
    $dumpvars b1 # 1$end bz aaaaa #4 0 $end $comment #1 b2 $end #7.0\n`;
  expect(await info(text, "outside@0", "top.a|b~c/d@e@3", "größe@4", "top.mem[2]@976ns")).toEqual({
    signals: 4,
    timescale: "244ns",
    endTime: "7",
    duration: "1.708us",
    names: ["outside[3:0]", "top.a|b~c/d@e", "top.mem[2][7:0]", "top.größe"],
    probes: [
      { signal: "outside", time: "0", value: "0001" },
      { signal: "top.a|b~c/d@e", time: "3", value: "1" },
      { signal: "größe", time: "4", value: "0" },
      { signal: "top.mem[2]", time: "4", value: "zzzzzzzz" },
    ],
  });
});

test("a header needs no timescale and no $enddefinitions", async () => {
  expect(await info("$var wire 1 ! q $end #3 1!\n", "q@2", "q@3")).toMatchObject({
    timescale: null,
    probes: [{ value: "x" }, { value: "1" }],
  });
});

test("values are extended to the left, and keep their letters", async () => {
  const text = vcd("d=!/4", "#0 bX1 ! #1 BZ ! #2 bUWLH ! #3 b000011 ! #4 1! #5 bH- !");
  expect(await values(text, "d@0", "d@1", "d@2", "d@3", "d@4", "d@9")).toEqual([
    "xxx1",
    "zzzz",
    "uwlh",
    "0011",
    "0001",
    "00h-",
  ]);
});

test("a probe reads reals, strings and a bus of single bits", async () => {
  const text = vcd("r=!/64/real s=%/1/real d[1]=a d[0]=b", "r-1.5e-3 ! sa\\040b % 1a 0b #1 r-inf !");
  expect(await values(text, "r@0", "r@1", "s@0", "d@0", "d[0]@0")).toEqual([
    "-0.0015",
    "-Infinity",
    "a b",
    "10",
    "0",
  ]);
});

test("times past 2^64 and values of a million bits are exact", async () => {
  const [time, wide] = [2n ** 70n + 1n, `1${"0110".repeat(250_000)}`];
  const text = vcd(`d=!/${wide.length}`, `#0 b0 ! #${time} b${wide} !`);
  expect(await info(text, `d@${time - 1n}`, `d@${time}`)).toMatchObject({
    endTime: String(time),
    probes: [{ value: "0".repeat(wide.length) }, { value: wide }],
  });
  expect(await verdict(text, text.replace("b10110", "b10111"))).toMatch(`d@${time} 10110`);
});

test("a timestamp of any length is read whole, and only of digits", async () => {
  for (let length = 1; length <= 20; length++) {
    const time = "98076543210987654321".slice(0, length);
    expect((await info(vcd("q=!", `#${time}`))).endTime).toBe(time);
    for (const stray of ":/?a")
      await expect(info(vcd("q=!", `#${time}${stray}000`))).rejects.toThrow("not a timestamp");
  }
});

test("binary values of every length land on their bits", async () => {
  const digits = Array.from({ length: 130 }, (_, length) =>
    `1${(7n ** 50n).toString(2)}`.slice(0, length + 1),
  );
  const text = vcd("d=!/130", digits.map((value, time) => `#${time}\nb${value} !`).join("\n"));
  expect(await values(text, ...digits.map((_, time) => `d@${time}`))).toEqual(
    digits.map((value) => value.padStart(130, "0")),
  );
});

test("a file that is cut off is described as far as it goes", async () => {
  expect(await info(`${vcd("d=!/4", "#5 b1 !")}b10`)).toMatchObject({
    endTime: "5",
    cutOff: "it ends in the middle of a line",
  });
});

describe("bad input is refused with its line", () => {
  test.each([
    ["#1\n1?", 5, 'No $var declares the id code "?".'],
    ["#5\n#4", 5, "Time runs back from #5 to #4."],
    ["#1.5", 4, '"#1.5" is not a timestamp of whole ticks.'],
    ["#-1", 4, "is not a timestamp"],
    ["b102 !", 4, '"102" is not a binary value.'],
    ["b !", 4, "is not a binary value"],
    ["b10000 !", 4, '"10000" has more bits than the 4 of its $var.'],
    ["bx0000 !", 4, "has more bits"],
    ["r1,5 !", 4, '"1,5" is not a real number.'],
    ["r0x10 !", 4, "is not a real number"],
    ["\nq!", 5, '"q!" is not a value change.'],
    ["1!\0\0\0", 4, "zero byte"],
    ["$scope module again $end", 4, "cannot stand among the value changes"],
  ])("%j in the body", async (body, line, reason) => {
    await expect(info(vcd("d=!/4", body))).rejects.toMatchObject({
      line,
      reason: expect.stringContaining(reason),
    });
  });

  test.each([
    ["", "test.vcd: The file is empty."],
    ["cycle,q\n0,1\n", "test.vcd:1: This is not a VCD file"],
    ["$date\nnow", "test.vcd:2: The file is cut off"],
    ["$timescale 1 lightyear $end", "is not a timescale"],
    ["$timescale 0ns $end", "is not a timescale"],
    ["$timescale 1ns $end\n$timescale 1ps $end", "test.vcd:2: The timescale was already given"],
    ["$var wire 1 ! $end", "A $var needs"],
    ["$var wire 1 ! a\n$var wire 1 # b $end", "test.vcd:2: An $end is missing"],
    ["$var wire 1 ! a $end $var wire 2 ! b $end", "has 2 bits here, but 1 above"],
    ["$var port 1 <0 a $end", "extended VCD"],
    ["$var wire 99999999999 ! a $end", "at most 16,777,216 bits"],
    ["$var wire 16777216 ? a $end ".repeat(17).replaceAll("?", (_, at: number) => `i${at}`), "bits in all"],
    ["$scope module a $end ".repeat(501), "at most 500 deep"],
  ])("header %#", async (text, message) => {
    await expect(info(text)).rejects.toThrow(message);
  });

  test("a compressed file and a UTF-16 one are named for what they are", () => {
    expect(() => readWave(sourceOf("a", Uint8Array.of(31, 139, 8)))).toThrow("gunzip");
    expect(() => readWave(sourceOf("a", Buffer.from("\uFEFF$date", "utf16le")))).toThrow("UTF-16");
  });

  test.each([
    ["q", "is not a probe"],
    ["q@later", "is not a time"],
    ["r@0", 'There is no signal "r". The file has a.q, b.q.'],
    ["q@0", '"q" could be a.q or b.q.'],
  ])("the probe %s", async (probe, message) => {
    await expect(info(vcd("a.q=! b.q=#", ""), probe)).rejects.toThrow(message);
  });
});
