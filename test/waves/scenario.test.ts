import { expect, test } from "vitest";
import { readVcdScenario, type VcdScenarioOptions } from "../../src/waveform/convert/index.js";
import { bindScenario } from "../../src/waveform/index.js";
import { vcd } from "./support.js";

const CLOCKED = { ports: ["clk", "d", "q"], clock: "clk" };
const PORTS = "tb.clk=c tb.d=d tb.Q[3:0]=q/4 tb.other=o";
const BODY = "#0\n0c 0d bx q 1o\n#5\n1c b0 q 1d\n#10\n0c 0o\n#15\n1c b1010 q\n#20\n0c\n#25\n1c b1 q\n#30";

function read(text: string, options: VcdScenarioOptions = CLOCKED) {
  const result = readVcdScenario(Buffer.from(text), options);
  if (!result.ok) return `${result.problem.line}: ${result.problem.message}`;
  const { tracks, lastStep } = result.value;
  const cells = tracks.map(
    ({ name, cells: each }) => `${name} ${each.map(({ step, text: value }) => `${step}=${value}`).join(" ")}`,
  );
  return `${cells.join(", ")}, to ${lastStep}`;
}

test("a step holds the ports as they stand just before a rising edge", () => {
  expect(read(vcd(PORTS, BODY))).toBe("d 0=0 1=1, q 1=0x0 2=0xA, to 2");
});

test("it binds to the ports, and a cell points at its edge's line", () => {
  const text = vcd(PORTS, BODY);
  const result = readVcdScenario(Buffer.from(text), CLOCKED);
  const ports = [
    { name: "clk", direction: "input", width: 1 },
    { name: "d", direction: "input", width: 1 },
    { name: "q", direction: "output", width: 4 },
  ] as const;
  const line = text.split("\n").indexOf("#25") + 1;
  expect(result.ok && bindScenario(result.value, ports, "clk")).toMatchObject({
    value: { outputs: [{ changes: [{ level: 0n }, { step: 2, level: 10n, cell: { line } }] }] },
  });
});

test("the scope with the most ports is taken, and of nested ones the outermost", () => {
  expect(
    read(
      vcd(
        "tb.clk=c tb.d=o tb.dut.clk=c tb.dut.d=d tb.dut.q=q/4 tb.dut.in.clk=c tb.dut.in.d=o tb.dut.in.q=o",
        BODY,
      ),
    ),
  ).toBe(read(vcd(PORTS, BODY)));
});

test("single bits are joined", () => {
  expect(read(vcd("clk=c q[0]=a q[1]=b", "0c 0a 1b #5 1c"))).toBe("q 0=0x2, to 0");
});

test("with no clock, a step is a timestamp at which a port changes, or a period", () => {
  const text = vcd("d=d q=q other=o", "#0 0d 1q #5 1o #20 1d 0q #40");
  expect(read(text, { ports: ["d", "q"], pace: "row" })).toBe("d 0=0 1=1, q 0=1 1=0, to 1");
  expect(read(text, { ports: ["d", "q"], pace: 10 })).toBe("d 0=0 2=1, q 0=1 2=0, to 3");
  expect(read(text, { ports: ["d", "q"], pace: 15 })).toMatch("The change at 20ns falls between two steps");
});

test.each([
  ["a value that is partly x", vcd(PORTS, BODY.replace("b1010", "b1x10")), /^17: q is "0b1x10" in step 2/],
  ["a cut-off file", `${vcd(PORTS, BODY)}b1`, /cut off/],
  ["a damaged file", vcd(PORTS, "1?"), /^7: No \$var declares/],
  ["a clock with no edge", vcd(PORTS, "#0 1c 1d b1 q #9"), /has no edge/],
  ["a gap in the clock", vcd(PORTS, BODY.replace("#10\n0c", "#10\nxc")), /unknown at 10ns/],
  ["no clock", vcd("d=d q=q", "1d 1q"), /The clock clk is not beside/],
  ["no ports", vcd("a=a", "1a"), /No scope has a port/],
  ["two scopes that could be meant", vcd("a.clk=c a.q=q b.clk=c b.q=r", "0c #1 1c"), /Both a and b/],
  ["names that differ only by case", vcd("clk=c Ab=a AB=b", "0c #1 1c"), /only by letter case/],
  ["a bus that lacks a bit", vcd("clk=c q[0]=a q[2]=b", "0c #1 1c"), /bits are missing/],
])("%s is refused", (_, text, message) => {
  expect(read(text, { ...CLOCKED, ports: [...CLOCKED.ports, "ab"] })).toMatch(message);
});
