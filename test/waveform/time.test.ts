import { expect, test } from "vitest";
import type { Pace } from "../../src/waveform/index.js";
import { meaning, PORTS } from "./meaning.js";

const table = (name: string, [first, second, third]: readonly string[], pace: Pace = 100) =>
  meaning("s.csv", `${name};d;q\n${first};1;x\n${second};;5\n${third};2;6`, PORTS, pace);

test.each([
  ["time", ["0", "100ns", "300 ns"]],
  ["Time", ["0s", "0.1us", "0.0003ms"]],
  ["time (ns)", ["0", "100", "300.0"]],
  ["time_us", ["0", "0,1", "300000ps"]],
  ["time [µs]", ["0", "0.1", "0.3µs"]],
])("%s with %j is counted in periods", (name, times) => {
  expect(table(name, times)).toBe("d=1,1,1,2 q=x,5,5,6");
});

test("with no clock and no period, each row is a step", () => {
  expect(table("time", ["5ns", "7ns", "1s"], "row")).toBe("d=1,1,2 q=x,5,6");
});

test.each([
  [["0", "150ns", "300ns"], /^3:1 150ns falls between two steps, which are 100ns apart/],
  [["0", "1us", "900ns"], /^4:1 Times must rise, but 900ns follows 1us/],
  [["0", "100", "300"], /^3:1 "100" has no unit/],
  [["0", "1,000ns", "2us"], /^3:1 The comma/],
  [["0", "soon", "2us"], /^3:1 "soon" is not a time/],
  [["0", "", "2us"], /^3:1 .*no time/],
  [["0", "1us", "2s"], /^4:1 .*10,000,000/],
  [["100ns", "1us", "2us"], /^2:2 Nothing drives the input d in cycle 0/],
])("the times %j are refused", (times, problem) => {
  expect(table("time", times)).toMatch(problem);
});
