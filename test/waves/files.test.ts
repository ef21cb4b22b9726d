import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { feedsFor } from "../../src/adapters/waves/feeds.js";
import { WaveFiles } from "../../src/adapters/waves/files.js";
import { convertWave, diffWaves, showWave, type WaveOptions } from "../../src/api/index.js";
import { compareWaves } from "../../src/waveform/diff/index.js";
import { readScenario } from "../../src/waveform/index.js";
import { drawView } from "../../src/waveform/view/index.js";
import { BIN, REPOSITORY, scratchFolder } from "../support/project.js";
import { vcd } from "./support.js";

const COUNTER = vcd(
  "tb.clk=c tb.en=e tb.dut.clk=c tb.dut.en=e tb.dut.q[3:0]=q/4",
  "#0 0c 0e bx q #5 1c b0 q 1e #10 0c #15 1c b1 q #20 0c #25 1c b10 q #30 0c #35 1c b11 q #38",
);
const WRONG = COUNTER.replace("b10 q", "b110 q");

function folder(files: Record<string, string>) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const cli = (args: string, env = {}) =>
    execa(process.execPath, [BIN, "wave", ...args.split(" ")], {
      cwd,
      env: { NO_COLOR: "1", ...env },
      reject: false,
    });
  return { cwd, cli, read: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

describe("converting", () => {
  test("on a clock, a table has a row for each cycle, which a scenario reads back", async () => {
    const { cwd, read } = folder({ "a.vcd": COUNTER });
    await convertWave("a.vcd", "a.csv", { cwd, clock: "clk", scope: "dut" });
    expect(read("a.csv")).toBe("cycle,en,q[3:0]\n0,0,x\n1,1,0x0\n2,1,0x1\n3,1,0x2\n");
    expect(readScenario("a.csv", Buffer.from(read("a.csv")))).toMatchObject({ value: { lastStep: 3 } });
  });

  test.each([
    [["b.csv", "c.json5", "d.vcd", "e.fst"], { clock: "clk" }],
    [["b.json", "c.tsv", "d.fst"], { clock: "clk" }],
    [["b.csv", "c.vcd", "d.fst", "e.vcd"], {}],
  ])("each of %j still matches the run, and not a wrong one", async (names, options) => {
    const { cwd } = folder({ "a.vcd": COUNTER, "wrong.vcd": WRONG });
    let from = "a.vcd";
    for (const to of names) {
      await convertWave(from, to, { cwd, ...(!/vcd|fst/.test(to) || !/vcd|fst/.test(from) ? options : {}) });
      expect(await diffWaves(to, "a.vcd", { cwd, ...options }), to).toMatchObject({ match: true });
      expect((await diffWaves(to, "wrong.vcd", { cwd, ...options })).mismatches[0], to).toMatchObject({
        expected: "0010",
        actual: "0110",
      });
      from = to;
    }
  });

  test("reals, strings and partly known values survive a table", async () => {
    const text = vcd("r=r/64/real s=s/0/string d=d/4", "#0 r2 r s=1+1,\\040a s b1x0z d #5 r-0.25 r #9");
    const { cwd, read } = folder({ "a.vcd": text });
    await convertWave("a.vcd", "a.csv", { cwd });
    expect(read("a.csv")).toBe(`time,r,s,d[3:0]\n0s,2.0,"'=1+1, a'",0b1x0z\n5ns,-0.25,,\n9ns,,,\n`);
    expect([
      (await diffWaves("a.vcd", "a.csv", { cwd })).match,
      (await diffWaves("a.csv", "a.vcd", { cwd })).match,
    ]).toEqual([true, true]);
  });

  test("a name stays text in a spreadsheet", async () => {
    const names = ["=SUM(A1,A2)", "+a", "@b", "#c"];
    const { cwd, read } = folder({
      "a.vcd": `$timescale 1ns $end ${names.map((name) => `$var wire 1 ! ${name} $end`).join(" ")} #0 1!\n`,
    });
    await convertWave("a.vcd", "a.csv", { cwd });
    expect(read("a.csv")).toBe('time,"\\=SUM(A1,A2)",\\+a,\\@b,\\#c\n0s,1,1,1,1\n');
    expect(await diffWaves("a.vcd", "a.csv", { cwd })).toMatchObject({ match: true, signals: 4 });
  });

  test.each([
    [`${COUNTER}b1`, "out.vcd", "cut off"],
    [`${COUNTER}b1`, "out.csv", "cut off"],
    [vcd("s=!/1/real q=q", "#0 sidle ! 1q #5"), "out.fst", "An FST cannot hold the values of s."],
    [vcd("q=!", "#0 1!", null), "out.csv", "no $timescale"],
    [COUNTER, "out.png", "must end in .vcd"],
    [COUNTER, "nowhere/out.vcd", "Its folder does not exist."],
  ])("what would be lost is refused, and nothing is written %#", async (text, to, message) => {
    const { cwd } = folder({ "a.vcd": text });
    await expect(convertWave("a.vcd", to, { cwd })).rejects.toThrow(message);
    expect(readdirSync(cwd)).toEqual(["a.vcd"]);
  });
});

describe("a table as one side", () => {
  const compare = (table: string, options: WaveOptions = { clock: "dut.clk" }) =>
    diffWaves("a.csv", "a.vcd", { cwd: folder({ "a.csv": table, "a.vcd": COUNTER }).cwd, ...options });

  test("takes its widths from the other, and is told in cycles", async () => {
    expect(await compare("cycle,q\n1,0\n2,1\n3,2\n")).toMatchObject({ match: true, compared: 3 });
    expect((await compare("cycle,q\n1,0\n2,-1\n")).mismatches).toMatchObject([
      { signal: "q", time: "2", expected: "1111", actual: "0001" },
    ]);
  });

  test.each([
    ["cycle,q\n1,0\n9,x\n", "4 of the 10 expected cycles"],
    ["cycle,q,typo\n1,0,1\n", "missing the signal typo"],
    ["cycle,q\n1,x\n", "Nothing was compared"],
  ])("%j is no match", async (table, problem) => {
    expect(await compare(table)).toMatchObject({
      match: false,
      problems: [expect.stringContaining(problem)],
    });
  });

  test("a value that is too wide is not cut down, and cycles need a clock", async () => {
    expect((await compare("cycle,q\n1,16\n")).problems[0]).toMatch("q has a width of 5");
    await expect(compare("cycle,q\n1,0\n", {})).rejects.toThrow("Name the other file's clock.");
    await expect(compare("cycle,q\n1,many\n")).rejects.toThrow(/a\.csv:2: "many" is not a value/);
  });
});

describe("showing", () => {
  test("a window starts with the values that hold there", async () => {
    const { cwd } = folder({ "a.vcd": COUNTER });
    const view = await showWave("a.vcd", { cwd, signals: ["dut.*"], start: "12ns", end: "25ns" });
    expect(`\n${drawView(view, 80)[0]?.chart}`).toBe(String.raw`
time    12ns  15ns  20ns  25ns
clk     ______/‾‾‾‾‾\_____/‾‾‾‾‾
en      ‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾
q[3:0]  0x0   0x1   .     0x2`);
  });

  test("it fits the width, and a file's text cannot steer the terminal", async () => {
    const text = vcd(
      `${"long".repeat(30)}=s/0/string d=d/200`,
      `#0 s\\033[2J\\012x s b1 d #1 b${"1".repeat(200)} d #2 b0 d #3`,
    );
    const { stdout } = await folder({ "a.vcd": text.replace(" d $end", " d\u202E\u009B $end") }).cli(
      "show a.vcd --width 50 --end 3",
    );
    expect(stdout).toContain("\\u{1b}[2J");
    expect(
      stdout.split("\n").filter((line) => line.length > 50 || /[\p{Cc}\p{Bidi_Control}]/u.test(line)),
    ).toEqual([]);
  });
});

describe("threads", () => {
  const cycles = Array.from(
    { length: 60_000 },
    (_, at) =>
      `#${at * 2}\n1c\nb${at.toString(2)} n\nb${at.toString(2)}x w\nr${at}.5 r\nsv${at} s\n#${at * 2 + 1}\n0c`,
  );
  const long = vcd("clk=c n=n/32 w=w/40 r=r/64/real s=s/0/string", cycles.join("\n"));

  function compare(cwd: string, threadFromBytes: number, signal = new AbortController().signal) {
    const host = { workDir: cwd, signal, exec: () => Promise.reject(new Error("Nothing is run")) };
    return WaveFiles.using(host, async (files) =>
      compareWaves(
        await files.wave(join(cwd, "a.vcd")),
        await files.wave(join(cwd, "b.vcd")),
        { excerpt: false },
        feedsFor(signal, threadFromBytes),
      ),
    );
  }

  test.each([
    ["a match", long, { match: true, compared: 360_000 }],
    [
      "a late mismatch and a cut",
      `${long.replace("r59990.5", "r0")}b1`,
      { mismatches: [{ time: "119980" }], problems: [expect.stringContaining("cut off")] },
    ],
    ["a damaged line", long.replace("sv59990 s", "sv59990 ?"), { line: 479_933 }],
  ])("give what one thread gives for %s", async (_, actual, outcome) => {
    const { cwd } = folder({ "a.vcd": long, "b.vcd": actual });
    const threaded = await compare(cwd, 0).catch((error: unknown) => error);
    expect(threaded).toMatchObject(outcome);
    expect(threaded).toEqual(await compare(cwd, Infinity).catch((error: unknown) => error));
  });

  test.each([0, Infinity])("a signal ends the work, with threads from %d bytes", async (threadFromBytes) => {
    const controller = new AbortController();
    const work = compare(folder({ "a.vcd": long, "b.vcd": long }).cwd, threadFromBytes, controller.signal);
    setImmediate(() => controller.abort(new Error("Time is up")));
    await expect(work).rejects.toThrow("Time is up");
  });

  test("start from the built command and the built library", async () => {
    const { cwd, cli } = folder({
      "a.vcd": `${COUNTER}$comment ${"padding\n".repeat(1.1e6)} $end\n`,
      "b.vcd": WRONG,
    });
    expect((await cli("diff a.vcd b.vcd --format json")).exitCode).toBe(1);
    const script = `import { diffWaves } from ${JSON.stringify(join(REPOSITORY, "dist/library/index.js"))}; console.log((await diffWaves("b.vcd", "a.vcd")).mismatches.length)`;
    expect((await execa(process.execPath, ["--input-type=module", "-e", script], { cwd })).stdout).toBe("1");
  });
});

describe("the command", () => {
  test("exits 0 for a match, 1 for a difference and 2 for a bad file", async () => {
    const { cli } = folder({ "a.vcd": COUNTER, "b.vcd": WRONG, "c.vcd": "hello" });
    const [same, different, bad] = await Promise.all(
      ["a", "b", "c"].map((name) => cli(`diff a.vcd ${name}.vcd --format json`)),
    );
    expect([same, different, bad].map((each) => [each!.exitCode, JSON.parse(each!.stdout)])).toMatchObject([
      [0, { match: true, mismatches: [] }],
      [
        1,
        { match: false, mismatches: [{ signal: "tb.dut.q", time: "25", expected: "0010", actual: "0110" }] },
      ],
      [2, { match: false, error: expect.stringMatching(/^c\.vcd:1: This is not a VCD/) }],
    ]);
  });

  test("tells and draws a mismatch, and describes a file", async () => {
    const { cli } = folder({ "a.vcd": COUNTER, "b.vcd": WRONG });
    expect((await cli("diff a.vcd b.vcd --clock clk --signals q")).stdout)
      .toBe(`no match: 1 signal, 3 values compared
  At 35ns (cycle 3), tb.dut.q is 0110, but 0010 is expected.
  │ cycle     0    1    2    3
  │ expected  x    0x0  0x1  0x2
  │ actual    x    0x0  0x1  0x6
  │                          ^`);
    expect(JSON.parse((await cli("info a.vcd --probe tb.dut.q@24 --format json")).stdout)).toEqual({
      signals: 5,
      timescale: "1ns",
      endTime: "38",
      probes: [{ signal: "tb.dut.q", time: "24", value: "0001" }],
    });
  });

  test("an FST that is cut off exits 2, and one with no converter 4", async () => {
    const { cwd, cli } = folder({ "a.vcd": COUNTER });
    await convertWave("a.vcd", "a.fst", { cwd });
    writeFileSync(join(cwd, "cut.fst"), readFileSync(join(cwd, "a.fst")).subarray(0, -20));
    expect(await cli("diff a.vcd cut.fst")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("cut off"),
    });
    expect(await cli("diff a.vcd a.fst", { PATH: cwd })).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining("gtkwave"),
    });
  });
});
