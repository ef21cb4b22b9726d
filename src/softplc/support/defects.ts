/**
 * The wrong results of OpenPLC v3's library, for the run that shows what the controller will do.
 *
 * It holds a time as seconds and nanoseconds, and leaves 0 s + 1,000,000,000 ns as it is. That compares as
 * less than 1 s and more than any shorter time, so here it is half a nanosecond short of 1 s.
 */
import { SECOND } from "../syntax/literals.js";
import { textToReal } from "./text.js";
import { BILLION, split } from "./times.js";

function joined(seconds: number, nanoseconds: number): number {
  const borrows = nanoseconds < -BILLION || (seconds > 0 && nanoseconds < 0);
  const carries = nanoseconds > BILLION || (seconds < 0 && nanoseconds > 0);
  const rest = nanoseconds + (Number(borrows) - Number(carries)) * BILLION;
  return seconds * BILLION + nanoseconds - (Math.abs(rest) === BILLION ? Math.sign(rest) / 2 : 0);
}

export function addTimesOnTarget(a: number, b: number): number {
  const [first, second] = [split(a), split(b)];
  return joined(first[0] + second[0], first[1] + second[1]);
}

export function multiplyTimeOnTarget(time: number, factor: number): number {
  const [seconds, nanoseconds] = split(time);
  const [scaled, product] = [seconds * factor, Math.trunc(nanoseconds * factor)];
  const held = Math.abs(product) < 2 ** 31 ? product : -(2 ** 31);
  const rest = Math.trunc((held % BILLION) + (scaled - Math.trunc(scaled)) * BILLION);
  return joined(Math.trunc(scaled) + Math.trunc(held / BILLION), rest);
}

export function divideTimeOnTarget(time: number, divisor: number): number {
  const [seconds, nanoseconds] = split(time);
  const scaled = seconds / divisor;
  return joined(Math.trunc(scaled), (nanoseconds / divisor + (scaled - Math.trunc(scaled)) * BILLION) | 0);
}

export function comparePrefixes(a: string, b: string): number {
  const [first, second] = [a.slice(0, b.length), b.slice(0, a.length)];
  return Number(first > second) - Number(first < second);
}

export function findTextOnTarget(text: string, sought: string): number {
  let [start, matched] = [0, 0];
  while (start + matched < text.length && matched < sought.length) {
    [start, matched] =
      text[start + matched] === sought[matched] ? [start, matched + 1] : [start + matched + 1, 0];
  }
  return matched === sought.length - 1 ? 0 : start + 1;
}

/** A length is held in 8 bits with a sign. */
export function replaceTextOnTarget(text: string, added: string, length: number, position: number): string {
  const [start, count] = [Math.min(position - 1, text.length), (length << 24) >> 24];
  return text.slice(0, start) + added.slice(0, count) + text.slice(Math.max(0, start + count));
}

export function deleteTextOnTarget(text: string, length: number, position: number): string {
  return replaceTextOnTarget(text, "", length, position);
}

export function textToTimeOnTarget(text: string): bigint {
  return BigInt(textToReal(text) | 0) * SECOND;
}

/** The first of a month comes out as one day past the end of the month before. */
export function withDayOnTarget(text: string): string {
  return text.replace(/#(\d+)-(0[2-9]|1\d)-01/, (_, year: string, month: string) => {
    const days = new Date(Date.UTC(Number(year), Number(month) - 1, 0)).getUTCDate();
    return `#${year}-${String(Number(month) - 1).padStart(2, "0")}-${days + 1}`;
  });
}
