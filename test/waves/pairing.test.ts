import { describe, expect, test } from "vitest";
import { diff, vcd, verdict } from "./support.js";

/** `!` is 1 and `"` is 0. */
const BODY = '#0 1! 0" #10';
const bits = (declarations: string) =>
  vcd(`${declarations}`, declarations.includes('"') ? BODY : "#0 1! #10");

describe("scope roots", () => {
  test.each([
    ["tb.dut.q=!", "TOP.tb.dut.q=!"],
    ["TOP.tb.dut.q=!", "tb.dut.q=!"],
    ['tb.a=! tb.dut.q="', 'bench.a=! bench.dut.q="'],
    ["TOP.tb.q=!", "TOP.bench.q=!"],
    ["q=!", 'tb.q=! tb.dut.q="'],
    ["tb.q=!", "q=!"],
    ['top.q=! top.top.q="', 'bench.q=! bench.top.q="'],
    ['a.q=! b.q="', 'TOP.a.q=! TOP.b.q="'],
    ["dut.q=!", 'tb.q=" tb.ref.q=" tb.dut.q=!'],
    ["top.q=!", 'TOP.q=" TOP.top.q=!'],
    ['TOP.q=! TOP.top.q=! TOP.top.r="', 'top.q=! top.r="'],
    ['TOP.q=! TOP.top.q=! TOP.top.r="', 'tb.q=! tb.top.q=! tb.top.r="'],
    ['counter.q=! counter.state="', 'tb.q=! tb.uut.q=! tb.uut.state="'],
    ['tb.a=! tb.lane[0].q="', 'tb.a=! tb.lane(0).q="'],
  ])("%s is found in %s", async (expected, actual) => {
    expect(await verdict(bits(expected), bits(actual))).toBe("match");
  });

  test.each([
    ["tb.dut.q=!", "tb.dut.other=! tb.ref.q=!"],
    ["dut.q=!", "tb.dut.other=! tb.ref.q=!"],
    ["tb.q=!", "tb.other=! tb.dut.q=!"],
    ["TOP.q=! TOP.top.q=!", "TOP.top.q=!"],
    ["tb.left.q=!", "tb.clk=! tb.right.q=!"],
    ["tb.left.q=! tb.right.q=!", "tb.left.q=!"],
  ])("%s is missing from %s, though another scope has the name", async (expected, actual) => {
    expect(await verdict(bits(expected), bits(actual))).toMatch(/^The actual file is missing the signal/);
  });

  test.each([
    ["dut.q=!", "tb.a.dut.q=! tb.b.dut.q=!", "tb.a.dut, tb.b.dut"],
    ["counter.q=!", "tb.a.q=! tb.b.q=!", "tb.a, tb.b"],
    ["counter.q=! counter.r=!", "tb.uut.q=! tb.model.q=! tb.model.r=!", "tb.uut, tb.model"],
  ])("%s in %s is refused as ambiguous", async (expected, actual, choices) => {
    await expect(diff(bits(expected), bits(actual))).rejects.toThrow(`could be any of ${choices}.`);
  });

  test("named scopes settle it, and the result says what was paired", async () => {
    const [expected, actual] = [bits("tb.extra=! tb.dut.q=!"), bits('x.a.q=! x.b.q="')];
    expect(await diff(expected, actual, { expectedScope: "dut", actualScope: "x.a" })).toMatchObject({
      match: true,
      notes: ["The expected scope tb.dut is compared with the actual scope x.a."],
    });
    expect(await verdict(expected, actual, { expectedScope: "dut", actualScope: "b" })).toBe(
      "tb.dut.q@0 1 0",
    );
    await expect(diff(expected, actual, { actualScope: "c" })).rejects.toThrow('There is no scope "c".');
  });

  test("a filter does not move the pairing to a scope that happens to fit", async () => {
    const [expected, actual] = [bits("tb.q=! tb.dut.q=! tb.dut.r=!"), bits("bench.dut.q=! bench.dut.r=!")];
    expect(await verdict(expected, actual, { signals: ["tb.q"] })).toMatch("missing the signal tb.q");
  });
});

describe("names", () => {
  test("case does not matter where it leaves no doubt", async () => {
    expect(await verdict(bits("TB.Dut.Q=! TB.\\a+b=!"), bits("tb.dut.q=! tb.a+b=!"))).toBe("match");
    expect(await verdict(bits('tb.q=! tb.Q="'), bits('tb.Q=" tb.q=!'))).toBe("match");
  });

  test.each([
    ["tb.q=! tb.Q=!", "tb.q=!"],
    ["tb.Ab=!", "tb.ab=! tb.AB=!"],
  ])("%s is not found in %s", async (expected, actual) => {
    expect(await verdict(bits(expected), bits(actual))).toMatch("letter case tells signals apart");
  });

  test("each alias is compared with its own counterpart", async () => {
    expect(await verdict(bits("tb.a=! tb.b=!"), bits('tb.a=! tb.b="'))).toBe("tb.b@0 1 0");
    expect(await verdict(bits("tb.a=! tb.b=!"), bits("tb.a=!"))).toMatch("missing the signal tb.b");
  });

  test("a name that is declared twice pairs in order, or else must match each", async () => {
    expect(await verdict(bits('q=! q="'), bits('q=! q="'))).toBe("match");
    expect(await verdict(bits("q=!"), bits('q=! q="'))).toBe("q@0 1 0");
  });

  test("parameters are signals unless they are left out", async () => {
    const expected = bits("tb.q=! tb.N=!/1/parameter");
    expect(await verdict(expected, bits("tb.q=!"))).toMatch("missing the signal tb.N");
    expect(await verdict(expected, bits("tb.q=!"), { parameters: false })).toBe("match");
  });

  test("filters keep and leave out, and one that matches nothing is an error", async () => {
    const [expected, actual] = [
      bits("tb.a=! tb.g[0].b=! tb.g[0].c=!"),
      bits('tb.a=! tb.g[0].b=" tb.g[0].c=!'),
    ];
    expect(await verdict(expected, actual, { signals: ["tb.g[0].*"] })).toBe("tb.g[0].b@0 1 0");
    expect(await diff(expected, actual, { ignore: ["B"] })).toMatchObject({ match: true, signals: 2 });
    expect(await verdict(expected, actual, { ignore: ["*"] })).toMatch(/^Nothing was compared/);
    await expect(diff(expected, actual, { signals: ["a", "d*"] })).rejects.toThrow('No signal matches "d*".');
    await expect(diff(expected, actual, { ignore: ["d"] })).rejects.toThrow('No signal matches "d".');
  });
});

describe("buses", () => {
  const whole = (name: string, value = "110") => vcd(`${name}=!/${value.length}`, `#0 b${value} ! #10`);
  const perBit = vcd("d[2]=a d[1]=b d[0]=c", "#0 1a 1b 0c #10");

  test.each([
    [whole("d[2:0]"), perBit],
    [whole("d"), perBit],
    [whole("d[0:2]", "011"), perBit],
    [whole("d[2:0]"), whole("d")],
    [whole("d[2:0]"), whole("d[0:2]")],
    [whole("d[2:0]"), vcd("d[2:1]=a/2 d[0]=b", "#0 b11 a 0b #10")],
    [whole("d[1:-1]"), vcd("d[1]=a d[0]=b d[-1]=c", "#0 1a 1b 0c #10")],
    [whole("m[3][2:0]"), whole("m[3]")],
  ])("the same bits match in any declaration %#", async (one, other) => {
    expect([await verdict(one, other), await verdict(other, one)]).toEqual(["match", "match"]);
  });

  test("bits pair by their index", async () => {
    expect(await verdict(whole("d[0:2]"), perBit)).toBe("d@0 110 011");
    expect(await verdict(perBit, whole("d[2:0]", "100"))).toBe("d[1]@0 1 0");
    expect(await verdict(vcd("d[1]=a", "#0 1a #10"), whole("d[2:0]", "010"))).toBe("match");
    expect(await verdict(vcd("d[1]=a", "#0 1a #10"), vcd("d[2]=a", "#0 1a #10"))).toMatch(
      "missing the signal d[1]",
    );
    expect(await verdict(whole("d[2:0]"), whole("d[5:3]"))).toMatch("missing the signal d");
  });

  test.each([
    [whole("d[2:0]"), whole("d[3:0]", "0110"), 4],
    [whole("d"), whole("d", "10"), 2],
    [whole("d[2:0]"), vcd("d[2]=a d[1]=b", "#0 1a 1b #10"), 2],
  ])("another width is no match %#", async (expected, actual, width) => {
    expect(await verdict(expected, actual)).toMatch(
      `d has a width of 3 in the expected file, but ${width} in`,
    );
  });
});
