/** What generated programs call for strings. Positions count from 1. */
import { Stop } from "./stop.js";

function before(position: number, site: number): number {
  if (position > 0) return position - 1;
  throw new Stop(
    "index-out-of-range",
    site,
    "The position 0 is outside the string, whose first character is 1",
  );
}

export function leftText(text: string, length: number): string {
  return text.slice(0, length);
}

export function rightText(text: string, length: number): string {
  return text.slice(Math.max(0, text.length - length));
}

export function midText(text: string, length: number, position: number, site: number): string {
  return text.slice(before(position, site)).slice(0, length);
}

export function insertText(text: string, added: string, after: number): string {
  return text.slice(0, after) + added + text.slice(after);
}

export function replaceText(
  text: string,
  added: string,
  length: number,
  position: number,
  site: number,
): string {
  const start = before(position, site);
  return text.slice(0, start) + added + text.slice(start + length);
}

export function deleteText(text: string, length: number, position: number, site: number): string {
  return replaceText(text, "", length, position, site);
}

export function findText(text: string, sought: string): number {
  return text.indexOf(sought) + 1;
}

const DIGITS: readonly (readonly [prefix: string, radix: string, others: RegExp])[] = [
  ["2#", "0b", /[^01]/g],
  ["8#", "0o", /[^0-7]/g],
  ["16#", "0x", /[^\da-f]/gi],
];

/** As OpenPLC v3 reads it: the digits before the first letter or point, and 0 if there are none. */
export function textToInteger(text: string): bigint {
  const [prefix, radix, others] = DIGITS.find(([start]) => text.startsWith(start)) ?? [];
  if (prefix && others) return BigInt(`${radix}0${text.slice(prefix.length).replace(others, "")}`);
  const digits = text.replace(/[./:-\x7f].*/s, "").replace(/\D/g, "");
  return BigInt(`0${digits}`) * (text.startsWith("-") ? -1n : 1n);
}

export function textToReal(text: string): number {
  return text.lastIndexOf(".") > 0 ? parseFloat(text) || 0 : Number(BigInt.asIntN(64, textToInteger(text)));
}

/** C's `%.{digits}g`. */
export function formatReal(value: number, digits: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const [mantissa = "", power = ""] = roundedToEven(Math.abs(value), digits).split("e");
  const [sign, exponent, figures] = [value < 0 ? "-" : "", Number(power), mantissa.replace(".", "")];
  const join = (whole: string, fraction: string): string =>
    `${sign}${whole}.${fraction}`.replace(/\.?0*$/, "");
  if (exponent < -4 || exponent >= digits)
    return `${join(figures.slice(0, 1), figures.slice(1))}e${power.charAt(0)}${power.slice(1).padStart(2, "0")}`;
  if (exponent < 0) return join("0", "0".repeat(-exponent - 1) + figures);
  return join(figures.slice(0, exponent + 1), figures.slice(exponent + 1));
}

const ALL_DIGITS = 100;

/** JavaScript rounds an exact half upwards, and C to the even digit. */
function roundedToEven(value: number, digits: number): string {
  const [, kept, power] =
    new RegExp(String.raw`^(\d\.\d{${digits - 2}}[02468])50*(e.*)$`).exec(value.toExponential(ALL_DIGITS)) ??
    [];
  return kept ? `${kept}${power}` : value.toExponential(digits - 1);
}
