/** What generated programs call for times and dates, which are nanoseconds. */
import { DAY, readTime, SECOND } from "../syntax/literals.js";
import { divideReal } from "./numbers.js";
import { Stop } from "./stop.js";
import { formatReal, textToReal } from "./text.js";

export const BILLION = 1e9;

/** OpenPLC v3 holds the seconds in 32 bits. */
function checked(nanoseconds: number, site: number): number {
  if (!(Math.abs(nanoseconds) < 2 ** 31 * BILLION))
    throw new Stop("time-out-of-range", site, "This time is longer than the 68 years that a TIME holds");
  // 0.57 is a little less than that in binary, which must not cost a nanosecond.
  const nearest = Math.round(nanoseconds);
  return Math.abs(nanoseconds - nearest) < 1e-3 ? nearest : Math.trunc(nanoseconds);
}

export function multiplyTime(time: number, factor: number, site: number): number {
  return checked(time * factor, site);
}

export function divideTime(time: number, divisor: number, site: number): number {
  return checked(divideReal(time, divisor, site), site);
}

export function timeOfSeconds(seconds: number, site: number): number {
  const whole = Math.trunc(seconds);
  return checked(whole * BILLION, site) + Math.trunc((seconds - whole) * BILLION);
}

/** Seconds and the rest, both with the time's sign. `defects.ts` says why a time may end in a half. */
export function split(time: number | bigint): [seconds: number, nanoseconds: number] {
  if (typeof time === "bigint") return [Number(time / SECOND), Number(time % SECOND)];
  const rest = time % BILLION;
  return [Math.round((time - rest) / BILLION), Math.sign(rest) * Math.ceil(Math.abs(rest))];
}

export function wholeSecondsOf(time: number | bigint): number {
  return split(time)[0];
}

export function secondsOf(time: number | bigint): number {
  const [seconds, nanoseconds] = split(time);
  return seconds + nanoseconds / BILLION;
}

export function todOf(moment: bigint): number {
  return Number(((moment % DAY) + DAY) % DAY);
}

export function dateOf(moment: bigint): bigint {
  return moment - BigInt(todOf(moment));
}

export function timeToText(time: number): string {
  const [seconds, nanoseconds] = split(time);
  const amounts = [seconds / 86_400, (seconds % 86_400) / 3600, (seconds % 3600) / 60, seconds % 60].map(
    Math.trunc,
  );
  const terms = amounts.map((amount, index) => `${amount}${"dhms".charAt(index)}`);
  if (nanoseconds !== 0) return `T#${terms.join("")}${formatReal(nanoseconds / 1e6, 6)}ms`;
  return `T#${terms.slice(0, Math.max(1, amounts.findLastIndex((amount) => amount !== 0) + 1)).join("")}`;
}

function calendar(moment: bigint): string {
  const date = new Date(Number(dateOf(moment) / 1_000_000n));
  return Number.isNaN(date.getTime()) ? "ERROR" : date.toISOString().slice(0, -14);
}

function clock(time: number): string {
  const [seconds, nanoseconds] = split(time);
  const text = new Date(seconds * 1000).toISOString().slice(-13, -5);
  return nanoseconds === 0
    ? text
    : text.slice(0, 6) + ((seconds % 60) + nanoseconds / BILLION).toFixed(6).padStart(9, "0");
}

export function todToText(time: number): string {
  return `TOD#${Math.abs(time) < DAY ? clock(time) : "ERROR"}`;
}

export function dateToText(moment: bigint): string {
  return `D#${calendar(moment)}`;
}

export function dtToText(moment: bigint): string {
  return `DT#${calendar(moment)}-${clock(todOf(moment))}`;
}

/** A literal, or else a number of seconds. */
export function textToTime(text: string): bigint {
  const nanoseconds = Math.round(textToReal(text) * BILLION);
  return readTime(text.trim())?.nanoseconds ?? BigInt(Number.isFinite(nanoseconds) ? nanoseconds : 0);
}
