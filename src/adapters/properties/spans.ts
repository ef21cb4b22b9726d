import { parseDuration, toNanoseconds } from "../../plan/duration.js";
import { refuse } from "../../waveform/index.js";
import { grouped, MAX_STEPS } from "../../waveform/scenario.js";
import type { Vocabulary } from "../search/rig.js";
import type { Words } from "./words.js";

const NUMBERS = "zero one two three four five six seven eight nine ten".split(" ");
const STEPS = ["scan", "clock cycle", "cycle", "clock", "step"].flatMap((noun) => [noun, `${noun}s`]);
const UNITS = new Map([
  ...["ns", "us", "ms", "s", "min", "h", "d"].map((unit) => [unit, unit] as const),
  ...Object.entries({ millisecond: "ms", second: "s", sec: "s", minute: "min", hour: "h" }).flatMap(
    ([word, unit]) => [[word, unit] as const, [`${word}s`, unit] as const],
  ),
  ["µs", "us"],
]);

/** Reads `2 scans` or `100 ms` as a number of steps. A time is rounded whichever way asks more of the design. */
export function readSpan(words: Words, { noun, stepNs }: Vocabulary, round: "up" | "down"): number {
  const example = `"2 ${noun}s" or "100 ms"`;
  const first = words.word(`a time, such as ${example}`);
  const text = first.text
    .toLowerCase()
    .replace(/^(?:t|time)#/, "")
    .replace("µ", "u");
  const amount = NUMBERS.includes(text) ? String(NUMBERS.indexOf(text)) : text;
  let steps = Number(amount);
  if (words.take(...STEPS)) {
    if (!/^\d+$/.test(amount)) refuse(first, `Count ${noun}s in whole numbers.`);
  } else {
    const milliseconds = parseDuration(amount + (UNITS.get(words.take(...UNITS.keys()) ?? "") ?? ""));
    if (milliseconds === undefined) refuse(first, `This is not a time. Write it like ${example}.`);
    if (stepNs === undefined)
      refuse(first, `A time needs the clock's period. Set "period", as in period = 10ns, or count cycles.`);
    steps = Math[round === "up" ? "ceil" : "floor"](toNanoseconds(milliseconds) / stepNs);
  }
  return steps <= MAX_STEPS ? steps : refuse(first, `A time may be ${grouped(MAX_STEPS)} ${noun}s at most.`);
}
