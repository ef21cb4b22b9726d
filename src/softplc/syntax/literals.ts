/** The values of literals. Each reader gives nothing for text that is no such literal. */

export const SECOND = 1_000_000_000n;
export const DAY = 86_400n * SECOND;

const RADIX_PREFIXES: Readonly<Record<string, string>> = { 2: "0b", 8: "0o", 10: "", 16: "0x" };
const UNITS = {
  d: DAY,
  h: 3600n * SECOND,
  m: 60n * SECOND,
  s: SECOND,
  ms: 1_000_000n,
  us: 1000n,
  ns: 1n,
} as const;
const ESCAPES: Readonly<Record<string, string>> = {
  $: "$",
  "'": "'",
  '"': '"',
  L: "\n",
  N: "\n",
  P: "\f",
  R: "\r",
  T: "\t",
};

export type TimeKind = "time" | "tod" | "date" | "dt";

export interface TimeLiteral {
  readonly kind: TimeKind;
  /** A date counts from 1970-01-01, a time of day from midnight. */
  readonly nanoseconds: bigint;
  /** The amount of each unit as it was written, from which OpenPLC computes its own value. */
  readonly amounts: Readonly<Partial<Record<keyof typeof UNITS, string>>>;
}

export function readInteger(text: string): bigint | undefined {
  const [, sign, radix = "10", digits] =
    /^([-+]?)(?:(\d+)#)?([\da-f]{1,400})$/i.exec(text.replaceAll("_", "")) ?? [];
  const prefix = RADIX_PREFIXES[radix];
  if (prefix === undefined || !digits?.split("").every((digit) => parseInt(digit, 16) < Number(radix)))
    return undefined;
  return BigInt(prefix + digits) * (sign === "-" ? -1n : 1n);
}

export function readReal(text: string): number | undefined {
  const plain = text.replaceAll("_", "");
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(plain) ? Number(plain) : undefined;
}

/** A STRING is bytes, so its text becomes UTF-8, one character a byte. A WSTRING stays UTF-16. */
export function encodeText(text: string, isWide: boolean): string {
  return isWide
    ? text
    : Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

export function readString(text: string): string | undefined {
  const isWide = text.startsWith('"');
  let isSound = true;
  const escape = isWide ? /\$([\da-f]{4}|.?)/gi : /\$([\da-f]{2}|.?)/gi;
  const value = encodeText(text.slice(1, -1), isWide).replace(escape, (_, code: string) => {
    const character = code.length > 1 ? String.fromCharCode(parseInt(code, 16)) : ESCAPES[code.toUpperCase()];
    isSound &&= character !== undefined;
    return character ?? "";
  });
  return isSound ? value : undefined;
}

/** In single quotes, with a `$` code for each character that `coded` matches. `width` is a character's, in bits. */
export function writeString(value: string, coded: RegExp, width = 8): string {
  const code = (character: string): string =>
    `$${character
      .charCodeAt(0)
      .toString(16)
      .toUpperCase()
      .padStart(width / 4, "0")}`;
  return `'${value.replace(/[$']/g, "$$$&").replace(coded, (run) => run.split("").map(code).join(""))}'`;
}

export function readTime(text: string): TimeLiteral | undefined {
  const [, prefix = "", rest = ""] = /^l?([a-z_]+)#(.{1,200})$/.exec(text.toLowerCase()) ?? [];
  const plain = rest.replaceAll("_", "");
  if (prefix === "t" || prefix === "time") return readDuration(plain);
  if (prefix === "tod" || prefix === "time_of_day") return readTimeOfDay(plain);
  const [, year, month, day, time] = /^(\d{4})-(\d\d?)-(\d\d?)(?:-(.+))?$/.exec(plain) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  if (date.getUTCMonth() !== Number(month) - 1 || date.getUTCFullYear() !== Number(year)) return undefined;
  const midnight = BigInt(date.getTime()) * UNITS.ms;
  if (prefix === "d" || prefix === "date")
    return time === undefined ? { kind: "date", nanoseconds: midnight, amounts: {} } : undefined;
  const clock = prefix === "dt" || prefix === "date_and_time" ? readTimeOfDay(time ?? "") : undefined;
  return clock && { ...clock, kind: "dt", nanoseconds: midnight + clock.nanoseconds };
}

function readDuration(text: string): TimeLiteral | undefined {
  const terms = Object.keys(UNITS).map((unit) => String.raw`(?:(?<${unit}>\d+(?:\.\d+)?)${unit})?`);
  const amounts = new RegExp(`^[-+]?(?=\\d)${terms.join("")}$`).exec(text)?.groups;
  return (
    amounts && { kind: "time", nanoseconds: total(amounts) * (text.startsWith("-") ? -1n : 1n), amounts }
  );
}

function readTimeOfDay(text: string): TimeLiteral | undefined {
  const amounts = /^(?<h>[01]?\d|2[0-3]):(?<m>[0-5]?\d)(?::(?<s>[0-5]?\d(?:\.\d+)?))?$/.exec(text)?.groups;
  return amounts && { kind: "tod", nanoseconds: total(amounts), amounts };
}

function total(amounts: Readonly<Record<string, string | undefined>>): bigint {
  return Object.entries(UNITS).reduce((sum, [unit, size]) => {
    const [whole = "", fraction = ""] = amounts[unit]?.split(".") ?? [];
    return sum + (BigInt(whole + fraction) * size) / 10n ** BigInt(fraction.length);
  }, 0n);
}

/** In the units that it needs, without the `T#`: `1m30s`. */
export function writeDuration(nanoseconds: bigint): string {
  let rest = nanoseconds < 0n ? -nanoseconds : nanoseconds;
  const terms = Object.entries(UNITS).map(([unit, size]) => {
    const amount = rest / size;
    rest %= size;
    return amount > 0n ? `${amount}${unit}` : "";
  });
  return `${nanoseconds < 0n ? "-" : ""}${terms.join("") || "0s"}`;
}

/** As a decimal number with no needless zeros. */
export function inMilliseconds(nanoseconds: bigint): string {
  const digits = String(nanoseconds < 0n ? -nanoseconds : nanoseconds).padStart(7, "0");
  return `${nanoseconds < 0n ? "-" : ""}${digits.slice(0, -6)}.${digits.slice(-6)}`.replace(/\.?0*$/, "");
}
